"""`debtcycle._encoding` on a board. It reads only what the seat's view shows."""

from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import NO_MOVE
from cardrules._fast.structs import Cells
from debtcycle._kernels.board import PASS, PLAY_PHASE, Board, legal_bits
from debtcycle._kernels.step import seat_at
from debtcycle._players.worth import Options


@kernel
def observe(board: Board, rules: Options, viewer: int, numbers: Cells[float]) -> None:
    numbers[0] = board.round
    numbers[1] = board.phase == PLAY_PHASE
    numbers[2] = board.direction < 0
    numbers[3] = board.plays_left
    numbers[4] = board.doubled
    numbers[5] = board.deck_size
    at, kinds = 6, rules.kind_count
    for away in range(rules.players):
        seat = seat_at(board, rules, viewer, away)
        numbers[at] = board.debts[seat]
        numbers[at + 1] = board.hand_sizes[seat]
        numbers[at + 2] = seat == board.to_move
        numbers[at + 3] = board.waiting >> seat & 1
        numbers[at + 4] = seat == board.leader
        at += 5
    for kind in range(1, kinds):
        numbers[at + kind - 1] = board.hands[viewer][kind]
    for kind in range(kinds):
        numbers[at + kinds - 1 + kind] = board.discard[kind]


@kernel
def action_index(board: Board, rules: Options, move: int) -> int:
    return min(move, rules.kind_count)  # Passing comes right after the last kind.


@kernel
def public_index(rules: Options, index: int) -> int:
    return index


@kernel
def move_at(board: Board, rules: Options, index: int) -> int:
    move = PASS if index == rules.kind_count else index
    known = 0 <= index <= rules.kind_count
    return move if known and legal_bits(board, rules) >> move & 1 else NO_MOVE
