"""What a balance report wants to know of each game."""

from cardrules._fast.compiling import kernel
from cardrules._fast.structs import Cells
from duelcreatures._kernels.board import Board, Options

NOTES: tuple[int, ...] = (2,)  # each seat's class


@kernel
def note(board: Board, rules: Options, seat: int, move: int, sign: int, notes: Cells[int]) -> None:
    notes[seat] = board.sides[seat].hero_class
