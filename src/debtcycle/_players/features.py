"""What the value network is told of a position. Each feature is a number from 0 to 15.

Numba compiles these same functions for the trainer, so they keep to numbers and named tuples.
Changing one means training the network again.
"""

from typing import Any, NamedTuple

from cardrules._search.network import signed, soft

RIVAL, SETTING = range(2)


class Cards(NamedTuple):
    """A count for each `Card`, in its order."""

    debt: int
    steal_1: int
    steal_2: int
    reverse: int
    gamble_30: int
    gamble_50: int
    gamble_70: int
    discard: int
    double_turns: int
    draw_2: int
    draw_4: int


class Player(NamedTuple):
    debt: int
    hand_size: int
    moving: int
    to_come: int  # 1 if its turn in this phase is not over


class Clock(NamedTuple):
    round: int
    max_rounds: int  # 0 for no limit
    playing: int  # 1 in the play phase
    plays_left: int
    doubled: int
    deck_size: int


class Field(NamedTuple):
    """The rivals' debts."""

    least: int
    second: int
    leaders: int  # how many owe the least


EMPTY_FIELD = Field(1 << 30, 1 << 30, 0)


def joined(field: Field, debt: int) -> Field:
    """`field` with one more rival."""
    if debt < field.least:
        return Field(debt, field.least, 1)
    return Field(field.least, min(field.second, debt), field.leaders + int(debt == field.least))


def rival_features(
    rules: Any, clock: Clock, own: Player, rival: Player, field: Field, unseen: Cards, away: int
) -> tuple[float, ...]:
    """`away` counts seats from the viewer, in the direction of play."""
    turns = _turns_left(rules, clock, rival)
    outlook = rival.debt + _drift(clock, rival, unseen, turns, rival.hand_size)
    return (
        rival.debt,
        signed(rival.debt - own.debt, 3),
        rival.debt - field.least,
        rival.hand_size,
        4 * clock.playing + 2 * rival.moving + rival.to_come,
        rival.moving * (clock.plays_left + 3 * clock.doubled),
        away,
        soft(turns, 4),
        signed(outlook - own.debt, 3),
        signed(outlook, 4),
        rules.players,
    )


def setting_features(rules: Any, clock: Clock, unseen: Cards) -> tuple[float, ...]:
    """`unseen` has the deck and the hands that the viewer cannot see."""
    actions = _actions(unseen) + 1
    return (
        rules.players,
        2 * rules.must_play + rules.self_target,
        rules.lost_gamble_draws,
        rules.reverse_restarts,
        soft(clock.deck_size / rules.players, 8),
        soft(unseen.debt / (clock.deck_size + 1), 0.4),
        soft(_shedding(unseen) / actions, 0.5),
        soft((unseen.steal_1 + 2 * unseen.steal_2) / actions, 0.25),
        soft(unseen.discard / actions, 0.2),
        soft((unseen.gamble_30 + unseen.gamble_50 + unseen.gamble_70) / actions, 0.35),
        soft(unseen.double_turns / actions, 0.1),
        soft((2 * unseen.draw_2 + 4 * unseen.draw_4) / actions, 0.3),
        soft(_rounds_left(rules, clock), 4),
    )


def table_features(
    rules: Any, clock: Clock, own: Player, field: Field, hand: Cards, unseen: Cards
) -> tuple[float, ...]:
    """`hand` is empty if the viewer has not looked at it."""
    turns, hidden = _turns_left(rules, clock, own), own.hand_size - _actions(hand)
    plays = clock.plays_left if own.moving and clock.playing else 1
    plays += int(hand.double_turns > 0 and not (own.moving and clock.doubled))
    at_once = _best_shedding(hand, plays)
    in_time = _best_shedding(hand, min(turns, 1) * plays + max(0, turns - 1))
    outlook = own.debt - in_time + _drift(clock, own, unseen, max(0, turns - in_time), hidden)
    return (
        own.debt,
        soft(own.debt, 6),
        field.least,
        7 + field.least - own.debt,
        signed(field.least - own.debt, 4),
        field.second - field.least,
        field.leaders,
        rules.players,
        4 * clock.playing + 2 * own.moving + own.to_come,
        own.moving * (clock.plays_left + 3 * clock.doubled),
        soft(turns, 4),
        soft(_rounds_left(rules, clock), 4),
        hidden,
        signed(own.debt - at_once, 2),
        signed(own.debt - in_time, 3),
        signed(field.least - own.debt + in_time, 3),
        signed(field.least - outlook, 3),
        signed((field.least - outlook) / (turns + 0.5) ** 0.5, 1.5),
        hand.steal_1,
        hand.steal_2,
        hand.reverse,
        hand.gamble_30,
        hand.gamble_50,
        hand.gamble_70,
        hand.discard,
        hand.double_turns,
        hand.draw_2,
        hand.draw_4,
    )


def _rounds_left(rules: Any, clock: Clock) -> float:
    """After this one. The deck may run out before the limit."""
    by_deck: float = clock.deck_size / (rules.players + 0.25) - 1 + clock.playing / 2
    return max(0.0, min(by_deck, clock.max_rounds - clock.round) if clock.max_rounds else by_deck)


def _turns_left(rules: Any, clock: Clock, player: Player) -> float:
    """In which to play a card."""
    return _rounds_left(rules, clock) + (player.to_come if clock.playing else 1)


def _actions(cards: Cards) -> int:
    gambles = cards.gamble_30 + cards.gamble_50 + cards.gamble_70
    others = cards.reverse + cards.double_turns + cards.draw_2 + cards.draw_4
    return cards.steal_1 + cards.steal_2 + cards.discard + gambles + others


def _shedding(cards: Cards) -> float:
    """Roughly, the debt that playing all of them would shed."""
    return _best_shedding(cards, _actions(cards))


def _best_shedding(cards: Cards, plays: float) -> float:
    shed = 0.0
    for count, worth in (
        (cards.steal_2, 1.6),
        (cards.discard, 1.0),
        (cards.steal_1, 0.8),
        (cards.gamble_70, 0.7),
        (cards.gamble_50, 0.5),
        (cards.gamble_30, 0.3),
    ):
        played = min(count, plays)
        shed, plays = shed + played * worth, plays - played
    return shed


def _drift(clock: Clock, player: Player, unseen: Cards, turns: float, hidden: int) -> float:
    """The debt that a player is likely to gain by drawing, less what unseen cards will shed."""
    draws = max(0.0, turns - (player.to_come if clock.playing else 1 - player.to_come))
    debts = draws * unseen.debt / (clock.deck_size + 1)
    playable = min(turns, draws - debts + hidden / 3)
    return debts - playable * _shedding(unseen) / (_actions(unseen) + 1)
