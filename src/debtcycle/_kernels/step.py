"""The rules on a board. The kernels use the dice exactly as `apply` uses its rng."""

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.kernels import NOBODY
from cardrules._fast.primitives import below
from cardrules._search.bits import highest_bit, lowest_bit
from debtcycle._engine.state import DEBTS, Ending
from debtcycle._kernels.board import DRAW, DRAW_PHASE, FEWEST_KINDS, PASS, PLAY_PHASE, Board, Pile
from debtcycle._players.worth import SURE, TO, VERB, EffectRow, Options


@kernel
def targets(board: Board, rules: Options, seat: int, to: int) -> tuple[int, int]:
    """How many seats away the first is, and how many there are."""
    if to == TO.self:
        return 0, 1
    if to == TO.rolled:
        return _rolled(board, rules), 1
    if to == TO.next:
        return 1, 1
    if to == TO.others:
        return 1, rules.players - 1
    if to == TO.everyone:
        return 0, rules.players
    if to == TO.fewest_debts:
        return _fewest_debts(board, rules, seat), 1
    raise NotImplementedError("the kernels do not know this target")


@kernel
def seat_at(board: Board, rules: Options, seat: int, away: int) -> int:
    """DC6: seats are counted in the current direction, at most once round the table."""
    target = seat + away * board.direction
    return target + rules.players * (target < 0) - rules.players * (target >= rules.players)


@kernel
def _rolled(board: Board, rules: Options) -> int:
    """DC6: the top face lands on the player, unless the rules stop one short."""
    return 1 + below(board.dice, rules.players - 1 + rules.self_target)


@kernel
def _fewest_debts(board: Board, rules: Options, seat: int) -> int:
    """DC14: of the others with the fewest debts, the first."""
    first, fewest = 0, 1 << 30
    for away in range(1, rules.players):
        debts = board.debts[seat_at(board, rules, seat, away)]
        if debts < fewest:
            first, fewest = away, debts
    return first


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


@kernel
def redeal(board: Board, rules: Options, viewer: int) -> None:
    """`sample_state` of the viewer's view, in place and on the same random numbers."""
    # Drawn debts are public, so those in the deck stay there.
    deck_debts = board.deck[DEBTS]
    board.deck[DEBTS] = 0
    board.deck_size -= deck_debts
    for seat in range(rules.players):
        if seat != viewer:
            board.deck_size += board.hand_sizes[seat]
            for kind in range(rules.kind_count):
                board.deck[kind] += board.hands[seat][kind]
                board.hands[seat][kind] = 0
    for seat in range(rules.players):
        if seat != viewer:
            size = board.hand_sizes[seat]
            board.held[seat] = board.hand_sizes[seat] = 0
            for _ in range(size):
                draw_card(board, seat)
    board.deck[DEBTS] = deck_debts
    board.deck_size += deck_debts
