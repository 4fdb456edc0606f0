"""The value network's opinion of a view."""

import random
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import cycle

from cardrules._core.checks import shown
from cardrules._search.network import Network, Piece
from duelcreatures._engine.actions import Action
from duelcreatures._engine.cards import Creature, Hero, HeroClass, Tier
from duelcreatures._engine.legality import legal_actions
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.sampling import sample_state
from duelcreatures._engine.state import Phase, State
from duelcreatures._engine.step import apply
from duelcreatures._engine.views import View
from duelcreatures._engine.views import view as view_of
from duelcreatures._players.features import (
    CARD,
    LANE,
    NO_PRESSURE,
    NOBODY,
    SETTING,
    Camp,
    Fighter,
    Prospects,
    card_features,
    fight,
    lane_features,
    pressed,
    setting_features,
    table_features,
)

WEIGHTS = files(__package__) / "network.bin"
_HERO_ROLLS = 8


class _BalancedRolls:
    """Dice for one of eight trials, over which any two stats are high and low equally often."""

    def __init__(self, trial: int, seat: int) -> None:
        patterns = (3, 5, 6) if seat else (1, 2, 4)  # for the hero's stats, which are rolled first
        self._rolls = cycle([0.7 if (trial & bits).bit_count() % 2 else 0.3 for bits in patterns])

    def random(self) -> float:
        return next(self._rolls)


def win_chance(view: View) -> float:
    """The learned estimate of the payoff of `view`'s seat, from 0 to 1, if both seats play well.

    A spectator looks from seat 0. Once the game is over, it is the payoff itself.
    """
    if not isinstance(view, View):
        raise TypeError(f"view must be duelcreatures's View, not {shown(view)}")
    if view.result is not None:
        return view.result.payoffs[view.seat or 0]
    if view.phase is Phase.BATTLE:
        return judge(view, view.hand)
    chances = [chance for _, chance in class_chances(view)]
    return max(chances) if view.to_move == (view.seat or 0) else min(chances)


def evaluate(state: State, seat: int) -> float:
    """`seat`'s expected payoff, for a search that stops before the end."""
    return win_chance(view_of(state, seat))


def class_chances(view: View) -> Iterator[tuple[Action, float]]:
    """What each class that the mover may pick is worth to `view`'s seat."""
    world = sample_state(view, random.Random(0))
    for choice in legal_actions(world):
        yield choice, _after_choice(view, world, choice)


@lru_cache(maxsize=64)
def _after_choice(view: View, world: State, choice: Action) -> float:
    """The mean over some rolls of the heroes, if a seat that chooses later chooses well."""
    seat = view.seat or 0
    rolls = [apply(world, choice, _BalancedRolls(n, view.to_move or 0)) for n in range(_HERO_ROLLS)]

    def mean(states: list[State]) -> float:
        return sum(judge(view_of(state, seat), view.hand) for state in states) / len(states)

    if view.to_move == 1:
        return mean(rolls)
    chances = [
        mean([apply(state, reply, _BalancedRolls(n, 1)) for n, state in enumerate(rolls)])
        for reply in legal_actions(rolls[0])
    ]
    return max(chances) if seat == 1 else min(chances)


def judge(view: View, seen: tuple[Creature, ...]) -> float:
    """The seat's expected payoff in an open battle, if it has looked at `seen` of its hand."""
    rules, seat = view.rules, view.seat or 0
    own, enemy = _camp(view, seat), _camp(view, 1 - seat)
    pieces: list[Piece] = []

    push = pull = NO_PRESSURE
    for card, foe in zip(view.own.lanes, view.enemy.lanes, strict=True):
        movers = card if own.moving else foe
        fresh = int(movers is not None and not movers.ready)
        stand, against = fight(rules, own, enemy, _fighter(card), _fighter(foe), fresh)
        push, pull = pressed(push, stand, own.moving), pressed(pull, against, enemy.moving)
        pieces.append((LANE, lane_features(rules, own, enemy, stand, against, fresh)))

    hope, fear = _prospects(view, seat, seen), _prospects(view, 1 - seat, ())
    mana = view.mana if own.moving else hope.mana
    for card in seen:
        features = card_features(rules, own, enemy, _fighter(card), card.cost, card.cost <= mana)
        pieces.append((CARD, features))

    pieces.append((SETTING, setting_features(rules, own, enemy, hope, fear, seat, view.round)))
    table = table_features(rules, own, enemy, push, pull, view.mana, len(seen))
    return _network().payoff(table, pieces)


@cache
def _network() -> Network:
    return Network(WEIGHTS.read_bytes())


def _fighter(card: Creature | Hero | None) -> Fighter:
    return NOBODY if card is None else Fighter(card.attack, card.defence, card.health)


def _class_of(view: View, seat: int) -> HeroClass:
    hero_class = view.sides[seat].hero_class
    assert hero_class is not None
    return hero_class


def _camp(view: View, seat: int) -> Camp:
    rules, side, hero_class = view.rules, view.sides[seat], _class_of(view, seat)
    moving, gain = int(view.to_move == seat), rules.class_bonuses[hero_class].hero_mana
    return Camp(
        _fighter(side.hero),
        _average(rules, Tier.SILVER, hero_class),
        _average(rules, Tier.GOLD, hero_class),
        moving,
        side.hero_mana + gain * (1 - moving),
        gain,
        side.deck_size + side.hand_size - rules.hand_size,
        (sum(rules.hero.health) + 1) / 2,
    )


def _average(rules: Rules, tier: Tier, hero_class: HeroClass) -> Fighter:
    row, bonus = rules.tiers[tier], rules.class_bonuses[hero_class]
    return Fighter(
        (sum(row.attack) + 1) // 2 + bonus.creature_attack,
        sum(row.defence) // 2 + bonus.creature_defence,
        sum(row.health) // 2 + bonus.creature_health,
    )


def _prospects(view: View, seat: int, seen: tuple[Creature, ...]) -> Prospects:
    rules, side, hero_class = view.rules, view.sides[seat], _class_of(view, seat)
    coming = view.round + int(seat <= (view.to_move or 0))
    mana = [rules.mana(coming + turns, seat, hero_class) for turns in (0, 1, 5)]
    known = [card.tier for card in (*seen, *side.lanes, *side.graveyard) if card is not None]
    return Prospects(*mana, *[row.count - known.count(tier) for tier, row in rules.tiers.items()])
