"""A balance report of the Duel fixes the classes in its rules, so it needs no notes of a game."""

from cardrules._fast.compiling import kernel
from cardrules._fast.structs import Cells
from duelcreatures._kernels.board import Board, Options


@kernel
def note(board: Board, rules: Options, seat: int, move: int, sign: int, notes: Cells[int]) -> None:
    pass
