"""What drawing a card and playing each kind of card do (DC2, DC4 to DC10)."""

from collections.abc import Callable

from cardrules._core.chance import Source, draw, pick_index
from debtcycle._engine.cards import CARDS, DEBT, Card, plus
from debtcycle._engine.events import (
    CardDrawn,
    CardPlayed,
    DebtDiscarded,
    DebtsGiven,
    GambleRolled,
    Log,
    Reversed,
    TargetRolled,
)
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Draft
from debtcycle._engine.turns import everyone_but

D10 = range(1, 11)


def draw_card(game: Draft, seat: int, rng: Source, log: Log) -> None:
    _take_from_deck(game, seat, pick_index(rng, "card", CARDS, game.deck), log)


def _force_draw(game: Draft, seat: int, count: int, rng: Source, log: Log) -> None:
    """DC11: a forced draw takes what is left."""
    for kind in draw(rng, "card", CARDS, game.deck, min(count, sum(game.deck))):
        _take_from_deck(game, seat, kind, log)


def _take_from_deck(game: Draft, seat: int, kind: int, log: Log) -> None:
    """DC4: a debt joins the player's debts, and an action card their hand."""
    card = CARDS[kind]
    game.deck = plus(game.deck, kind, -1)
    if card is DEBT:
        game.debts = plus(game.debts, seat, 1)
    else:
        hands = [*game.hands]
        hands[seat] = plus(hands[seat], kind, 1)
        game.hands = tuple(hands)
    if log is not None:
        log.append(CardDrawn(seat, card))


def play_card(game: Draft, seat: int, card: Card, rng: Source, log: Log) -> None:
    """DC5: the card goes to the discard pile, and takes effect."""
    hands = [*game.hands]
    hands[seat] = plus(hands[seat], card.value, -1)
    game.hands = tuple(hands)
    game.discard = plus(game.discard, card.value, 1)
    game.plays_left -= 1
    if log is not None:
        log.append(CardPlayed(seat, card))
    effect, amount = EFFECTS[card]
    effect(game, seat, amount, rng, log)


def target_die(rules: Rules) -> range:
    """DC6: the top face lands on the player, unless the rules stop one short."""
    return range(1, rules.players + 1 if rules.self_target else rules.players)


def target_of(seat: int, roll: int, direction: int, rules: Rules) -> int:
    """DC6: the roll counts seats in the current direction."""
    return (seat + roll * direction) % rules.players


def _roll_target(game: Draft, seat: int, rng: Source, log: Log) -> int:
    faces = target_die(game.rules)
    roll = faces[pick_index(rng, "target roll", faces)]
    target = target_of(seat, roll, game.direction, game.rules)
    if log is not None:
        log.append(TargetRolled(seat, roll, target))
    return target


def _steal(game: Draft, seat: int, most: int, rng: Source, log: Log) -> None:
    """DC7: a player gives no more debts than they hold."""
    target = _roll_target(game, seat, rng, log)
    if target != seat:
        count = min(most, game.debts[seat])
        game.debts = plus(plus(game.debts, seat, -count), target, count)
        if log is not None:
            log.append(DebtsGiven(seat, target, count))


def _make_target_draw(game: Draft, seat: int, count: int, rng: Source, log: Log) -> None:
    _force_draw(game, _roll_target(game, seat, rng, log), count, rng, log)


def _gamble(game: Draft, seat: int, highest_win: int, rng: Source, log: Log) -> None:
    """DC8: a low enough d10 discards a debt."""
    roll = D10[pick_index(rng, "gamble roll", D10)]
    won = roll <= highest_win
    if log is not None:
        log.append(GambleRolled(seat, roll, won))
    if won:
        _discard_debt(game, seat, 1, rng, log)
    elif game.rules.lost_gamble_draws:
        _force_draw(game, seat, game.rules.lost_gamble_draws, rng, log)


def _discard_debt(game: Draft, seat: int, _amount: int, _rng: Source, log: Log) -> None:
    game.debts = plus(game.debts, seat, -1)
    game.discard = plus(game.discard, DEBT.value, 1)
    if log is not None:
        log.append(DebtDiscarded(seat))


def _reverse(game: Draft, seat: int, _amount: int, _rng: Source, log: Log) -> None:
    """DC9: the direction flips at once."""
    game.direction = -game.direction
    if game.rules.reverse_restarts:
        game.leader = seat
        game.waiting = everyone_but(seat, game.rules.players)
    if log is not None:
        log.append(Reversed(game.direction))


def _double_turns(game: Draft, _seat: int, plays: int, _rng: Source, _log: Log) -> None:
    """DC10: the card itself is not one of the plays."""
    game.plays_left = plays
    game.doubled = True


# DC2: each card's effect, and the number that the effect is given.
EFFECTS: dict[Card, tuple[Callable[[Draft, int, int, Source, Log], None], int]] = {
    Card.STEAL_1: (_steal, 1),
    Card.STEAL_2: (_steal, 2),
    Card.REVERSE: (_reverse, 0),
    Card.GAMBLE_30: (_gamble, 3),
    Card.GAMBLE_50: (_gamble, 5),
    Card.GAMBLE_70: (_gamble, 7),
    Card.DISCARD: (_discard_debt, 0),
    Card.DOUBLE_TURNS: (_double_turns, 2),
    Card.DRAW_2: (_make_target_draw, 2),
    Card.DRAW_4: (_make_target_draw, 4),
}
