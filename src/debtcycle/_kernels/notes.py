"""What a balance report wants to know of each game."""

from cardrules._fast.compiling import kernel
from cardrules._fast.structs import Cells
from cardrules._lab.worth import WHOLE
from debtcycle._engine.rules import MAX_PLAYERS
from debtcycle._kernels.board import DRAW, PASS, Board, Options

# A row for each kind of card: the plays by each seat, then their summed swing in the player's
# lead. The swing is multiplied by the number of rivals, which keeps it whole.
# Then the copies dealt to each seat, and those due, in parts of WHOLE.
SWING = MAX_PLAYERS
DEALT, DUE, COLUMNS = (SWING + 1 + n * MAX_PLAYERS for n in range(3))


@kernel
def note(board: Board, rules: Options, seat: int, move: int, sign: int, notes: Cells[int]) -> None:
    if move == DRAW:
        for kind in range(rules.kind_count):
            copies = board.deck[kind] * WHOLE
            notes[kind, DEALT + seat] -= sign * copies
            if sign < 0:
                notes[kind, DUE + seat] += copies // board.deck_size
    elif move != PASS:
        notes[move, seat] += sign > 0
        for other in range(rules.players):
            notes[move, SWING] += sign * (board.debts[other] - board.debts[seat])
