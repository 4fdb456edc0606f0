"""The rules on a board. They use the dice exactly as `apply` uses its rng."""

from cardrules._fast.bits import highest_bit, lowest_bit
from cardrules._fast.compiling import kernel
from cardrules._fast.dice import below
from cardrules._fast.kernels import NOBODY
from debtcycle._engine.cards import Card
from debtcycle._engine.state import Ending
from debtcycle._kernels.board import (
    DEBT,
    DOUBLE_TURNS,
    DRAW,
    DRAW_PHASE,
    KINDS,
    PASS,
    PLAY_PHASE,
    Board,
    Options,
)

_STEALS = 1 << Card.STEAL_1.value | 1 << Card.STEAL_2.value
_GAMBLES = 1 << Card.GAMBLE_30.value | 1 << Card.GAMBLE_50.value | 1 << Card.GAMBLE_70.value
_DRAWS = 1 << Card.DRAW_2.value | 1 << Card.DRAW_4.value
_DISCARD, _REVERSE = Card.DISCARD.value, Card.REVERSE.value
_DEBT_FREE, _DECK_EMPTY = Ending.DEBT_FREE.value, Ending.DECK_EMPTY.value
_ROUND_LIMIT = Ending.ROUND_LIMIT.value


@kernel
def start(board: Board, rules: Options) -> None:
    """DC3. The dice are left as they are."""
    board.to_move = board.leader = board.plays_left = board.doubled = board.deck_size = 0
    board.round = board.direction = 1
    board.phase = DRAW_PHASE
    board.waiting = (1 << rules.players) - 2
    for kind in range(KINDS):
        board.deck[kind] = rules.deck[kind]
        board.deck_size += rules.deck[kind]
        board.discard[kind] = 0
    for seat in range(rules.players):
        board.debts[seat] = rules.starting_debt
        board.held[seat] = board.hand_sizes[seat] = 0
        for kind in range(KINDS):
            board.hands[seat, kind] = 0


@kernel
def step(board: Board, rules: Options, move: int) -> None:
    """Make a legal move."""
    seat = board.to_move
    if move == DRAW:
        draw_card(board, seat)
    elif move == PASS:
        board.plays_left = 0
    else:
        _play_card(board, rules, seat, move)

    # DC11. Only the seat that moved can have lost a debt.
    if board.debts[seat] == 0:
        _finish(board, _DEBT_FREE)
    elif board.deck_size == 0:
        _finish(board, _DECK_EMPTY)
    elif board.plays_left == 0:
        _end_turn(board, rules, seat)


@kernel
def draw_card(board: Board, seat: int) -> None:
    """DC4."""
    ticket = below(board.dice, board.deck_size)
    kind = 0
    for earlier in range(KINDS - 1):  # No early exit: a wrong guess costs more than the loop.
        ticket -= board.deck[earlier]
        kind += ticket >= 0
    board.deck[kind] -= 1
    board.deck_size -= 1
    is_action = int(kind != DEBT)
    board.debts[seat] += 1 - is_action
    board.hands[seat, kind] += is_action
    board.hand_sizes[seat] += is_action
    board.held[seat] |= is_action << kind


@kernel
def _play_card(board: Board, rules: Options, seat: int, kind: int) -> None:
    """DC5 to DC10."""
    board.hands[seat, kind] -= 1
    board.hand_sizes[seat] -= 1
    board.held[seat] ^= int(board.hands[seat, kind] == 0) << kind
    board.discard[kind] += 1
    board.plays_left -= 1
    amount = rules.amounts[kind]
    drawer, draws = seat, 0
    if 1 << kind & _GAMBLES:
        won = int(below(board.dice, 10) < amount)
        board.debts[seat] -= won
        board.discard[DEBT] += won
        draws = (1 - won) * rules.lost_gamble_draws
    elif kind == _DISCARD:
        board.debts[seat] -= 1
        board.discard[DEBT] += 1
    elif 1 << kind & _STEALS:
        given = min(amount, board.debts[seat])
        board.debts[seat] -= given
        board.debts[_roll_target(board, rules, seat)] += given
    elif 1 << kind & _DRAWS:
        drawer, draws = _roll_target(board, rules, seat), amount
    elif kind == DOUBLE_TURNS:
        board.plays_left = amount
        board.doubled = 1
    elif kind == _REVERSE:
        board.direction = -board.direction
        if rules.reverse_restarts:
            board.leader = seat
            board.waiting = (1 << rules.players) - 1 - (1 << seat)
    else:
        raise NotImplementedError("the kernels do not know this kind of card")
    for _ in range(min(draws, board.deck_size)):
        draw_card(board, drawer)


@kernel
def _roll_target(board: Board, rules: Options, seat: int) -> int:
    """DC6."""
    roll = 1 + below(board.dice, rules.players - 1 + rules.self_target)
    target = seat + roll * board.direction
    return target + rules.players * (int(target < 0) - int(target >= rules.players))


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
