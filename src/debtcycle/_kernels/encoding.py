"""`debtcycle._rl.encoding` on a board. It reads only what the seat's view shows."""

from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import NO_MOVE
from cardrules._fast.structs import Cells
from debtcycle._kernels.board import KINDS, PASS, PLAY_PHASE, Board, Options
from debtcycle._kernels.legality import legal_bits


@kernel
def observe(board: Board, rules: Options, viewer: int, numbers: Cells[float]) -> None:
    numbers[0] = board.round
    numbers[1] = board.phase == PLAY_PHASE
    numbers[2] = board.direction < 0
    numbers[3] = board.plays_left
    numbers[4] = board.doubled
    numbers[5] = board.deck_size
    at, seat = 6, viewer
    for _ in range(rules.players):
        numbers[at] = board.debts[seat]
        numbers[at + 1] = board.hand_sizes[seat]
        numbers[at + 2] = seat == board.to_move
        numbers[at + 3] = board.waiting >> seat & 1
        numbers[at + 4] = seat == board.leader
        at += 5
        seat += board.direction
        seat += rules.players * (int(seat < 0) - int(seat == rules.players))
    for kind in range(1, KINDS):
        numbers[at + kind - 1] = board.hands[viewer, kind]
    for kind in range(KINDS):
        numbers[at + KINDS - 1 + kind] = board.discard[kind]


@kernel
def action_index(board: Board, rules: Options, move: int) -> int:
    return move


@kernel
def move_at(board: Board, rules: Options, index: int) -> int:
    return index if 0 <= index <= PASS and legal_bits(board, rules) >> index & 1 else NO_MOVE
