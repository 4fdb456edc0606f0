"""A rule set as plain numbers, and what a card is worth to its player in debts.

Verbs and targets are numbered from the engine's own lists, so a new word needs no line here.

Numba compiles these same functions, so they keep to numbers and named tuples. The network's
features are made from an `Outlook`, so train it again after a change here.
"""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple, Protocol

from cardrules._core.card_lists import MAX_EFFECTS, MAX_OWN_CARDS
from cardrules._search.bits import Int16, lowest_bit, numbered
from debtcycle._engine.cards import PUBLISHED, TARGETS, VERBS, CardDesign

VERB = numbered(VERBS, range(len(VERBS)))
TO = numbered(TARGETS, range(len(TARGETS)))
MOST_KINDS = len(PUBLISHED) + MAX_OWN_CARDS  # With passing, a bit for each must fit in an integer.
SURE = 10  # the odds of an effect that is no gamble


class EffectRow(NamedTuple):
    verb: Int16
    to: Int16
    amount: Int16
    odds: Int16


class Kind(NamedTuple):
    copies: int
    effect_count: int
    effects: Annotated[Sequence[EffectRow], MAX_EFFECTS]


class Options(NamedTuple):
    """`Rules`. The kernels hold a record that is laid out by the same hints."""

    players: int
    starting_debt: int
    max_rounds: int  # 0 for no limit
    must_play: int
    self_target: int
    lost_gamble_draws: int
    reverse_restarts: int
    kind_count: int
    extending: int  # a bit for each kind that can give extra plays
    debt_share: float  # of the deck
    usual_worth: float  # of an action card
    kinds: Annotated[Sequence[Kind], MOST_KINDS]


class Table(Protocol):
    """What a `View` and the kernels' `Board` have in common."""

    @property
    def to_move(self) -> int | None: ...
    @property
    def round(self) -> int: ...
    @property
    def direction(self) -> int: ...
    @property
    def plays_left(self) -> int: ...
    @property
    def doubled(self) -> int: ...
    @property
    def deck_size(self) -> int: ...
    @property
    def debts(self) -> Sequence[int]: ...
    @property
    def hand_sizes(self) -> Sequence[int]: ...


def coded(design: CardDesign) -> Kind:
    effects = tuple(
        EffectRow(
            getattr(VERB, effect.verb),
            getattr(TO, effect.to or "self"),
            effect.amount,
            effect.odds or SURE,
        )
        for effect in design.on_play
    )
    return Kind(design.count, len(effects), effects)


NO_CARD = -1
_PLENTY = 8  # rounds, at about half a debt shed in each
_BURDEN = 0.85  # A debt for every rival is worth less than one shed, which also nears the end.
_ENDING = 2.0  # Winning or losing on the spot.
_LUCK = 0.1
_KEEPING = 1e-6  # A card that would do nothing is kept.


class Position(NamedTuple):
    """A seat's place in the game."""

    debt: int
    least: int  # The debts of the rivals: the fewest, the mean, the next seat's and the last's.
    mean: float
    first: int
    last: int
    rival_cards: float  # the mean size of their hands
    spare: float  # how many more cards it would have time to play
    in_need: bool  # whether it is too far behind to catch up without luck


class Aim(NamedTuple):
    """Whom a target reaches."""

    own: float  # The chances that it reaches the player, any rival, and the leading rival.
    rival: float
    leader: float
    rivals: int  # how many, if any
    debt: float  # that of the last of them


class Outlook(NamedTuple):
    """What a card can be expected to do."""

    shed: float  # the player's debts
    burden: float  # debts for each rival, with the leader counting most
    cards: float  # action cards for the player
    win: float  # The chances that it frees the player of debt, and that it frees a rival.
    loss: float
    plays: float  # extra ones
    luck: float  # how much it leaves to the target's die


def position_of(game: Table, rules: Options, seat: int) -> Position:
    players, debt = rules.players, game.debts[seat]
    least = 1 << 30
    debts = 0
    cards = 0
    for other in range(players):
        least = least if other == seat else min(least, game.debts[other])
        debts += game.debts[other]
        cards += game.hand_sizes[other]
    rounds_left = min(_PLENTY, game.deck_size // players)
    if rules.max_rounds:
        rounds_left = min(rounds_left, rules.max_rounds - game.round)
    return Position(
        debt,
        least,
        (debts - debt) / (players - 1),
        game.debts[(seat + game.direction) % players],
        game.debts[(seat - game.direction) % players],
        (cards - game.hand_sizes[seat]) / (players - 1),
        0.8 * rounds_left + max(0, game.plays_left - 1),
        debt - least >= rounds_left // 2,
    )


def _aim(rules: Options, at: Position, to: int, turned: bool) -> Aim:
    """DC6, DC14. `turned` says that the card has reversed the direction."""
    rivals = rules.players - 1
    first, last = (at.last, at.first) if turned else (at.first, at.last)
    if to == TO.self:
        return Aim(1.0, 0.0, 0.0, 1, 0.0)
    if to == TO.rolled:
        face = 1 / (rivals + rules.self_target)
        return Aim(face * rules.self_target, face * rivals, face, 1, at.mean)
    if to == TO.next:
        return Aim(0.0, 1.0, 1.0 * (first == at.least), 1, 1.0 * first)
    if to == TO.others or to == TO.everyone:
        return Aim(1.0 * (to == TO.everyone), 1.0, 1.0, rivals, 1.0 * last)
    if to == TO.fewest_debts:
        return Aim(0.0, 1.0, 1.0, 1, 1.0 * at.least)
    raise NotImplementedError("the players cannot judge this target")


def _drawn(rules: Options, at: Position, count: int) -> tuple[float, float]:
    """The debts among so many cards, and the action cards that there is time to play."""
    debts = count * rules.debt_share
    return debts, min(count - debts, at.spare)


def outlook(rules: Options, at: Position, kind: int) -> Outlook:
    """DC14 on the average: each effect meets the debts that those before it are likely to leave."""
    row = rules.kinds[kind]
    debt = 1.0 * at.debt
    turned = False
    burden = cards = win = loss = plays = luck = 0.0
    for place in range(row.effect_count):
        effect = row.effects[place]
        aim = _aim(rules, at, effect.to, turned)
        odds = effect.odds / SURE
        amount = effect.amount
        own, rival = odds * aim.own, odds * aim.rival
        pressure = (rival * aim.rivals / (rules.players - 1) + odds * aim.leader) / 2
        if effect.verb == VERB.give_debt:
            given = min(1.0 * amount * aim.rivals, debt)
            win += (1 - win) * rival * (given == debt)
            debt -= rival * given
            burden += pressure * given / aim.rivals
        elif effect.verb == VERB.swap_debts:
            gap = debt - aim.debt
            win, loss = win * (1 - rival), max(loss, win * rival)
            debt -= rival * gap
            burden += pressure * gap / aim.rivals
        elif effect.verb == VERB.take_card:
            taken = min(1.0 * amount, at.rival_cards) / 2  # The good ones have mostly been played.
            cards += rival * min(taken * aim.rivals, at.spare)
            burden += pressure * min(taken, at.spare) * rules.usual_worth
        elif effect.verb == VERB.discard_debt:
            win += (1 - win) * own * (amount >= debt)
            loss = max(loss, odds * aim.leader * (amount >= at.least))
            debt -= own * min(1.0 * amount, debt)
            burden -= pressure * min(1.0 * amount, at.mean)
        elif effect.verb == VERB.draw:
            debts, useful = _drawn(rules, at, amount)
            win *= 1 - own * min(1.0, debts)
            debt += own * debts
            cards += own * useful * (1 - aim.own / 2)  # It is a poor use of a play to get cards.
            burden += pressure * (debts - useful * rules.usual_worth)
            luck += odds * math.sqrt(amount) * (effect.to == TO.rolled)
        elif effect.verb == VERB.extra_plays:
            plays = odds * amount
        elif effect.verb == VERB.reverse:
            turned ^= odds > 0.5
        else:
            raise NotImplementedError("the players cannot judge this verb")
        if rules.lost_gamble_draws:
            debts, useful = _drawn(rules, at, rules.lost_gamble_draws)
            debt += (1 - odds) * debts
            cards += (1 - odds) * useful
    return Outlook(at.debt - debt, burden, cards, win, loss, plays, luck)


def gain(rules: Options, seen: Outlook) -> float:
    """How far it moves the player ahead."""
    return seen.shed + _BURDEN * seen.burden + rules.usual_worth * seen.cards


def worth(rules: Options, at: Position, seen: Outlook) -> float:
    """Without its extra plays. Passing is worth 0."""
    ending = seen.win - seen.loss * (1 - seen.win / 2)  # Those who are freed together share.
    return gain(rules, seen) + _ENDING * ending + _LUCK * seen.luck * at.in_need - _KEEPING


def best_few(plays: float, best: float, total: float, count: int) -> float:
    """About what the best `plays` of `count` cards are worth, from their best and their total."""
    others = max(0.0, min(plays, 1.0 * count) - 1)
    return min(plays, 1.0) * best + others * (total - best) / max(1, count - 1)


def best_card(
    rules: Options, at: Position, hand: Sequence[int], playable: int, may_pass: bool
) -> int:
    """Of the kinds whose bits are set in `playable`, the one to play; or NO_CARD."""
    choice, top = NO_CARD, 0.0 if may_pass else -math.inf
    best, total, useful = 0.0, 0.0, 0
    extending = playable & rules.extending
    playable -= extending
    while playable or extending:
        # Extra plays are worth the cards that would fill them, so those are judged first.
        kind = lowest_bit(playable or extending)
        playable &= ~(1 << kind)
        extending &= ~(1 << kind)
        seen = outlook(rules, at, kind)
        value = worth(rules, at, seen)
        if seen.win == 1 and seen.loss == 0:
            return kind
        if seen.plays:
            value += best_few(seen.plays, best, total, useful)
        elif value > 0:
            best = max(best, value)
            total += value * hand[kind]
            useful += hand[kind]
        if value >= top:
            choice, top = kind, value
    return choice
