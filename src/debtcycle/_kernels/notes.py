"""What a balance report wants to know of each game."""

from cardrules._fast.compiling import kernel
from cardrules._fast.structs import Cells
from debtcycle._engine.rules import MAX_PLAYERS
from debtcycle._kernels.board import DRAW, PASS, Board, Options

# A row for each kind of card: the plays by each seat, then their summed swing in the player's
# lead. The swing is multiplied by the number of rivals, which keeps it whole.
SWING = MAX_PLAYERS


@kernel
def note(board: Board, rules: Options, seat: int, move: int, sign: int, notes: Cells[int]) -> None:
    if move not in (DRAW, PASS):
        notes[move, seat] += sign > 0
        for other in range(rules.players):
            notes[move, SWING] += sign * (board.debts[other] - board.debts[seat])
