"""Drawing and playing a card: whom it reaches, and what each verb does (DC4 to DC10, DC14)."""

from collections.abc import Callable, Sequence

from cardrules._core.chance import Source, draw, pick_index
from debtcycle._engine import events
from debtcycle._engine.cards import Card, Effect, Target
from debtcycle._engine.events import Log
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import DEBTS, Draft, plus
from debtcycle._engine.turns import everyone_but

D10 = range(1, 11)


def draw_card(game: Draft, seat: int, rng: Source, log: Log) -> None:
    _take_from_deck(game, seat, pick_index(rng, "card", game.rules._kinds, game._deck), log)


def _force_draw(game: Draft, seat: int, count: int, rng: Source, log: Log) -> None:
    """DC11: a forced draw takes what is left."""
    for kind in draw(rng, "card", game.rules._kinds, game._deck, min(count, sum(game._deck))):
        _take_from_deck(game, seat, kind, log)


def _take_from_deck(game: Draft, seat: int, kind: int, log: Log) -> None:
    """DC4: a debt joins the player's debts, and an action card their hand."""
    game._deck = plus(game._deck, kind, -1)
    if kind == DEBTS:
        game._debts = plus(game._debts, seat, 1)
    else:
        _change_hand(game, seat, kind, 1)
    if log is not None:
        log.append(events.CardDrawn(seat, game.rules._kinds[kind]))


def _change_hand(game: Draft, seat: int, kind: int, change: int) -> None:
    hands = [*game._hands]
    hand = [*hands[seat]]
    hand[kind] += change
    hands[seat] = tuple(hand)
    game._hands = tuple(hands)


def play_card(game: Draft, seat: int, card: Card, rng: Source, log: Log) -> None:
    """DC5, DC13: the card goes to the discard pile, and then its effects happen in order."""
    kind = game.rules._places[card]
    _change_hand(game, seat, kind, -1)
    game._discard = plus(game._discard, kind, 1)
    game._plays_left -= 1
    if log is not None:
        log.append(events.CardPlayed(seat, card))
    for effect in game.rules._on_play[kind]:
        if effect.odds is None or _gamble(game, seat, effect.odds, rng, log):
            for target in _targets(game, seat, effect.to, rng, log):
                _VERBS[effect.verb](game, seat, target, effect, rng, log)


def target_die(rules: Rules) -> range:
    """DC6: the top face lands on the player, unless the rules stop one short."""
    return range(1, rules.players + 1 if rules.self_target else rules.players)


def target_of(seat: int, roll: int, direction: int, rules: Rules) -> int:
    """DC6: the roll counts seats in the current direction."""
    return (seat + roll * direction) % rules.players


def _targets(game: Draft, seat: int, to: Target | None, rng: Source, log: Log) -> Sequence[int]:
    """DC14: the seats that an effect reaches, in order."""
    if to is None or to == "self":
        return (seat,)
    if to == "rolled":
        return (_roll_target(game, seat, rng, log),)
    if to == "next":  # Whether or not it has had its turn.
        return (target_of(seat, 1, game._direction, game.rules),)
    others = [target_of(seat, n, game._direction, game.rules) for n in range(1, game.rules.players)]
    match to:
        case "others":
            return others
        case "everyone":
            return (seat, *others)
        case "fewest_debts":
            return (min(others, key=game._debts.__getitem__),)


def _roll_target(game: Draft, seat: int, rng: Source, log: Log) -> int:
    """DC6, with a new roll for each effect."""
    faces = target_die(game.rules)
    roll = faces[pick_index(rng, "target roll", faces)]
    target = target_of(seat, roll, game._direction, game.rules)
    if log is not None:
        log.append(events.TargetRolled(seat, roll, target))
    return target


def _gamble(game: Draft, seat: int, odds: int, rng: Source, log: Log) -> bool:
    """DC8: whether the d10 is low enough."""
    roll = D10[pick_index(rng, "gamble roll", D10)]
    if log is not None:
        log.append(events.GambleRolled(seat, roll, roll <= odds))
    if roll > odds and game.rules.lost_gamble_draws:
        _force_draw(game, seat, game.rules.lost_gamble_draws, rng, log)
    return roll <= odds


def _give_debt(game: Draft, seat: int, target: int, effect: Effect, _: Source, log: Log) -> None:
    """DC7: a player gives no more debts than they hold."""
    if target != seat and (count := min(effect.amount, game._debts[seat])):
        game._debts = plus(plus(game._debts, seat, -count), target, count)
        if log is not None:
            log.append(events.DebtsGiven(seat, target, count))


def _swap_debts(game: Draft, seat: int, target: int, effect: Effect, _: Source, log: Log) -> None:
    """DC14: the two exchange their debts."""
    if target != seat:
        gap = game._debts[target] - game._debts[seat]
        game._debts = plus(plus(game._debts, seat, gap), target, -gap)
        if log is not None:
            log.append(events.DebtsSwapped(seat, target, game._debts[seat], game._debts[target]))


def _take_card(game: Draft, seat: int, target: int, effect: Effect, rng: Source, log: Log) -> None:
    """DC14: cards at random from the target's hand, or what there is."""
    kinds, hand = game.rules._kinds, game._hands[target]
    count = 0 if target == seat else min(effect.amount, sum(hand))
    for kind in draw(rng, "taken card", kinds, hand, count):
        _change_hand(game, target, kind, -1)
        _change_hand(game, seat, kind, 1)
        if log is not None:
            log.append(events.CardTaken(seat, target, kinds[kind]))


def _discard_debt(game: Draft, seat: int, target: int, effect: Effect, _: Source, log: Log) -> None:
    """DC14: the target discards no more debts than they hold."""
    count = min(effect.amount, game._debts[target])
    game._debts = plus(game._debts, target, -count)
    game._discard = plus(game._discard, DEBTS, count)
    if log is not None:
        log += [events.DebtDiscarded(target)] * count


def _draw(game: Draft, seat: int, target: int, effect: Effect, rng: Source, log: Log) -> None:
    """DC14: the target draws."""
    _force_draw(game, target, effect.amount, rng, log)


def _reverse(game: Draft, seat: int, target: int, effect: Effect, _: Source, log: Log) -> None:
    """DC9: the direction flips at once."""
    game._direction = -game._direction
    if game.rules.reverse_restarts:
        game._leader = seat
        game._waiting = everyone_but(seat, game.rules.players)
    if log is not None:
        log.append(events.Reversed(game._direction))


def _extra_plays(game: Draft, seat: int, target: int, effect: Effect, _: Source, log: Log) -> None:
    """DC10: the card itself is not one of the plays. If they are sure, `CardPlayed` told them."""
    game._plays_left = effect.amount
    game._doubled = True
    if log is not None and effect.odds is not None:
        log.append(events.PlaysGranted(seat, effect.amount))


_VERBS: dict[str, Callable[[Draft, int, int, Effect, Source, Log], None]] = {
    "give_debt": _give_debt,
    "swap_debts": _swap_debts,
    "take_card": _take_card,
    "discard_debt": _discard_debt,
    "draw": _draw,
    "reverse": _reverse,
    "extra_plays": _extra_plays,
}
