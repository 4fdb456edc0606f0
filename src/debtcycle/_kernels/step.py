"""A step on a board. The kernels use the dice exactly as `apply` uses its rng."""

from cardrules._fast.bits import highest_bit, lowest_bit
from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import NOBODY
from debtcycle._engine.state import Ending
from debtcycle._kernels.board import DRAW, DRAW_PHASE, PASS, PLAY_PHASE, Board
from debtcycle._kernels.effects import draw_card, play_card
from debtcycle._players.codes import Options

_DEBT_FREE, _DECK_EMPTY = Ending.DEBT_FREE.value, Ending.DECK_EMPTY.value
_ROUND_LIMIT = Ending.ROUND_LIMIT.value


@kernel
def start(board: Board, rules: Options) -> None:
    """DC3. The dice are left as they are."""
    board.to_move = board.leader = board.plays_left = board.doubled = board.deck_size = 0
    board.round = board.direction = 1
    board.phase = DRAW_PHASE
    board.waiting = (1 << rules.players) - 2
    for kind in range(rules.kind_count):
        board.deck[kind] = rules.kinds[kind].copies
        board.deck_size += rules.kinds[kind].copies
        board.discard[kind] = 0
    for seat in range(rules.players):
        board.debts[seat] = rules.starting_debt
        board.held[seat] = board.hand_sizes[seat] = 0
        for kind in range(rules.kind_count):
            board.hands[seat][kind] = 0


@kernel
def step(board: Board, rules: Options, move: int) -> None:
    """Make a legal move."""
    seat, freed = board.to_move, False
    if move == DRAW:
        draw_card(board, seat)
    elif move == PASS:
        board.plays_left = 0
    else:
        play_card(board, rules, seat, move)
        freed = _someone_is_free(board, rules)

    if freed:  # DC11, DC13
        _finish(board, _DEBT_FREE)
    elif board.deck_size == 0:
        _finish(board, _DECK_EMPTY)
    elif board.plays_left == 0:
        _end_turn(board, rules, seat)


@kernel
def _someone_is_free(board: Board, rules: Options) -> bool:
    free = False
    for seat in range(rules.players):
        free |= board.debts[seat] == 0
    return free


@kernel
def _end_turn(board: Board, rules: Options, seat: int) -> None:
    """DC4, DC9."""
    waiting = board.waiting
    if waiting == 0:
        if board.phase == PLAY_PHASE and board.round == rules.max_rounds:
            _finish(board, _ROUND_LIMIT)
            return
        board.round += board.phase == PLAY_PHASE
        board.phase = DRAW_PHASE + PLAY_PHASE - board.phase
        waiting = (1 << rules.players) - 1
        seat = board.leader
    elif board.direction > 0:
        above = waiting >> seat << seat
        seat = lowest_bit(above if above else waiting)
    else:
        beneath = waiting & ((1 << seat) - 1)
        seat = highest_bit(beneath if beneath else waiting)
    board.waiting = waiting - (1 << seat)
    board.to_move = seat
    board.plays_left = int(board.phase == PLAY_PHASE)
    board.doubled = 0


@kernel
def _finish(board: Board, ending: int) -> None:
    board.ending = ending
    board.to_move = NOBODY
    board.waiting = board.plays_left = board.doubled = 0


@kernel
def payoff(board: Board, rules: Options, seat: int) -> float:
    """DC11: those with the least debt share the win."""
    sharing = 0
    for other in range(rules.players):
        if board.debts[other] < board.debts[seat]:
            return 0.0
        sharing += board.debts[other] == board.debts[seat]
    return 1 / sharing
