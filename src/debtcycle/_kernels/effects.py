"""Drawing a card, playing one, and what each verb does (DC4, DC5, DC7 to DC10, DC14)."""

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.dice import below
from debtcycle._engine.piles import DEBTS
from debtcycle._kernels.board import FEWEST_KINDS, Board, Pile
from debtcycle._kernels.targets import seat_at, targets
from debtcycle._players.codes import SURE, TO, VERB, EffectRow, Options


@kernel
def _pick(board: Board, pile: Pile, size: int) -> int:
    """A kind, by its count."""
    ticket, kind = below(board.dice, size), 0
    for earlier in range(FEWEST_KINDS):  # No early exit: a wrong guess costs more than the loop.
        ticket -= pile[earlier]
        kind += ticket >= 0
    while ticket >= 0:
        ticket -= pile[kind]
        kind += ticket >= 0
    return kind


@kernel
def draw_card(board: Board, seat: int) -> None:
    """DC4: a debt joins the player's debts, and an action card their hand."""
    kind = _pick(board, board.deck, board.deck_size)
    board.deck[kind] -= 1
    board.deck_size -= 1
    board.debts[seat] += kind == DEBTS
    _add_to_hand(board, seat, kind, 1 - (kind == DEBTS))


@kernel
def _add_to_hand(board: Board, seat: int, kind: int, count: int) -> None:
    board.hands[seat][kind] += count
    board.hand_sizes[seat] += count
    board.held[seat] |= count << kind


@kernel
def _remove_from_hand(board: Board, seat: int, kind: int) -> None:
    board.hands[seat][kind] -= 1
    board.hand_sizes[seat] -= 1
    board.held[seat] ^= (board.hands[seat][kind] == 0) << kind


@kernel
def play_card(board: Board, rules: Options, seat: int, kind: int) -> None:
    """DC5, DC13: the card goes to the discard pile, and then its effects happen in order."""
    _remove_from_hand(board, seat, kind)
    board.discard[kind] += 1
    board.plays_left -= 1
    row = rules.kinds[kind]
    for place in range(row.effect_count):
        effect = row.effects[place]
        won = _gamble(board, rules, seat, effect.odds)
        if (effect.verb == VERB.discard_debt) & (effect.to == TO.self):
            # Most effects are this one, and the processor cannot guess which are won.
            _discard_debt(board, seat, effect.amount * won)
        elif won:
            first, count = targets(board, rules, seat, effect.to)
            for away in range(first, first + count):
                _do(board, rules, seat, seat_at(board, rules, seat, away), effect)


@kernel
def _gamble(board: Board, rules: Options, seat: int, odds: int) -> bool:
    """DC8: whether the d10 is low enough. A sure effect leaves the dice as they were."""
    unrolled = board.dice.word
    won = below(board.dice, 10) < odds
    board.dice.word = unrolled if odds == SURE else board.dice.word
    if rules.lost_gamble_draws and not won:
        _draw(board, seat, rules.lost_gamble_draws)
    return won


@kernel
def _do(board: Board, rules: Options, seat: int, target: int, effect: EffectRow) -> None:
    if effect.verb == VERB.discard_debt:
        _discard_debt(board, target, effect.amount)
    elif effect.verb == VERB.give_debt:
        _give_debt(board, seat, target, effect.amount)
    elif effect.verb == VERB.draw:
        _draw(board, target, effect.amount)
    elif effect.verb == VERB.reverse:
        _reverse(board, rules, seat)
    elif effect.verb == VERB.extra_plays:
        _extra_plays(board, effect.amount)
    elif effect.verb == VERB.swap_debts:
        _swap_debts(board, seat, target)
    elif effect.verb == VERB.take_card:
        _take_card(board, seat, target, effect.amount)
    else:
        raise NotImplementedError("the kernels do not know this verb")


@kernel
def _give_debt(board: Board, seat: int, target: int, amount: int) -> None:
    """DC7: a player gives no more debts than they hold."""
    given = min(amount, board.debts[seat])
    board.debts[seat] -= given
    board.debts[target] += given


@kernel
def _swap_debts(board: Board, seat: int, target: int) -> None:
    """DC14: the two exchange their debts."""
    board.debts[seat], board.debts[target] = board.debts[target], board.debts[seat]


@routine
def _take_card(board: Board, seat: int, target: int, amount: int) -> None:
    """DC14: cards at random from the target's hand, or what there is."""
    for _ in range(0 if target == seat else min(amount, board.hand_sizes[target])):
        kind = _pick(board, board.hands[target], board.hand_sizes[target])
        _remove_from_hand(board, target, kind)
        _add_to_hand(board, seat, kind, 1)


@kernel
def _discard_debt(board: Board, target: int, amount: int) -> None:
    """DC14: the target discards no more debts than they hold."""
    count = min(amount, board.debts[target])
    board.debts[target] -= count
    board.discard[DEBTS] += count


@routine
def _draw(board: Board, target: int, amount: int) -> None:
    """DC11, DC14: the target draws, or takes what is left."""
    for _ in range(min(amount, board.deck_size)):
        draw_card(board, target)


@kernel
def _reverse(board: Board, rules: Options, seat: int) -> None:
    """DC9: the direction flips at once."""
    board.direction = -board.direction
    if rules.reverse_restarts:
        board.leader = seat
        board.waiting = (1 << rules.players) - 1 - (1 << seat)


@kernel
def _extra_plays(board: Board, amount: int) -> None:
    """DC10: the card itself is not one of the plays."""
    board.plays_left = amount
    board.doubled = 1
