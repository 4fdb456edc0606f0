"""What a balance report wants to know of each game."""

from cardrules._balance.worth import COLUMNS, DEALT, DRAWN, DUE, PLAYS, SWING, WHOLE
from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import NOBODY
from cardrules._fast.structs import Cells
from debtcycle._engine.piles import DEBTS
from debtcycle._kernels.board import DRAW, PASS, Board
from debtcycle._players.codes import Options


@kernel
def note(board: Board, rules: Options, seat: int, move: int, sign: int, notes: Cells[int]) -> None:
    own = seat * COLUMNS
    if move == DRAW:
        for kind in range(rules.kind_count):
            copies = board.deck[kind] * WHOLE
            notes[kind, own + DEALT] -= sign * copies
            if sign < 0:
                notes[kind, own + DUE] += copies // board.deck_size
    elif move != PASS:
        notes[move, own + PLAYS] += sign > 0
        for other in range(rules.players):
            notes[move, own + SWING] += sign * (board.debts[other] - board.debts[seat])
    if board.to_move == NOBODY:
        for kind in range(DEBTS + 1, rules.kind_count):
            notes[kind, own + DRAWN] = rules.kinds[kind].copies - board.deck[kind]
