"""The observation vector and the action numbers."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from cardrules._core.card_lists import MAX_AMOUNT, MAX_EFFECTS
from cardrules._rl.encoding import Encoding, Feature, amount
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.card_list import EFFECT_FEATURES, effect_numbers
from duelcreatures._engine.cards import (
    KEYWORDS,
    STATS,
    TRIGGERS,
    Creature,
    HeroClass,
    HeroStats,
    Tier,
    TierStats,
)
from duelcreatures._engine.events import HeroAttacked, Summoned, TurnEnded
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import CHOOSE_PHASE
from duelcreatures._engine.views import View
from duelcreatures._engine.wounds import HIGHEST_STAT

_TIERS = len(Tier)
_USUAL_ROUNDS = 20
_USUAL_AMOUNT = 10
_PLAIN = [0] * len(EFFECT_FEATURES)
_TRAITS = [
    *map(Feature, KEYWORDS),
    *[Feature(name, _USUAL_AMOUNT, MAX_EFFECTS * MAX_AMOUNT) for name in EFFECT_FEATURES],
]


def _stats(rules: Rules, card: str, rows: Sequence[HeroStats | TierStats]) -> list[Feature]:
    """Attack, defence and health, each 1 at the best roll of the published class that suits it.

    So own cards and classes change no scale, and a number means the same under every list.
    """

    def best(stat: str, classes: Iterable[HeroClass]) -> int:
        bonus: int = max(getattr(rules.class_bonuses[each], f"{card}_{stat}") for each in classes)
        return bonus + max(int(getattr(row, stat)[1]) for row in rows)

    grows = rules.cards or any(row.on_turn for row in rules.class_bonuses.values())
    return [
        amount(
            stat, HIGHEST_STAT if grows else best(stat, rules.class_bonuses), best(stat, HeroClass)
        )
        for stat in STATS
    ]


def _most_gained(rules: Rules, hero_class: HeroClass, verb: str, turns: int) -> int:
    """What effects could give a seat in some turns, if each list ran in every one of them."""
    effects = [(effect, 1) for effect in rules.class_bonuses[hero_class].on_turn]
    for name, copies in rules.army(hero_class).items():
        effects += [(e, copies) for when in TRIGGERS for e in getattr(rules.card_list[name], when)]
    return turns * sum(effect.amount * copies for effect, copies in effects if effect.verb == verb)


def _most_dead(rules: Rules, tier: Tier) -> int:
    armies = [rules.army(each).items() for each in rules.class_bonuses]
    return max(sum(n for name, n in army if rules.card_list[name].tier is tier) for army in armies)


class DuelEncoding(Encoding[Rules, View, Action]):
    def _layout(self) -> Mapping[str, tuple[int, Sequence[Feature]]]:
        rules, rounds = self.rules, self.rules.max_rounds
        mana = max(
            rules.mana(round, 1, each) + _most_gained(rules, each, "mana", 1)
            for round in (1, rounds)
            for each in rules.class_bonuses
        )
        hero_mana = max(
            rounds * row.hero_mana + _most_gained(rules, each, "hero_mana", rounds)
            for each, row in rules.class_bonuses.items()
        )
        dearest = max(design.cost for design in rules.card_list.values())
        creature = _stats(rules, "creature", [*rules.tiers.values()])
        creature += _TRAITS if rules.cards else []
        table = [
            amount("round", rounds, min(rounds, _USUAL_ROUNDS)),
            Feature("choosing"),
            Feature("second_seat"),
            Feature("to_move"),
            amount("mana", mana, rules.max_mana),
        ]
        side = [
            *[Feature(hero_class.name.lower()) for hero_class in rules.class_bonuses],
            *_stats(rules, "hero", [rules.hero]),
            amount("hero_mana", hero_mana, rules.hero_attack_cost),
            amount("hand_size", rules.hand_size),
            amount("deck_size", rules.army_size),
            *[amount(f"dead_{tier.name.lower()}", _most_dead(rules, tier)) for tier in Tier],
        ]
        lane = [Feature("present"), Feature("ready"), *creature]
        slot = [Feature("present"), amount("cost", dearest, rules.max_mana), *creature]
        return {
            "table": (1, table),
            "sides": (2, side),
            "own_lanes": (rules.lanes, lane),
            "enemy_lanes": (rules.lanes, lane),
            "hand": (rules.hand_size, slot),
        }

    def _action_layout(self) -> Mapping[str, int]:
        return {
            "choose_class": len(self._classes),
            "summon": self.rules.hand_size * self.rules.lanes,
            "attack_lane": self.rules.lanes,
            "attack_hero": 1,
            "end_turn": 1,
        }

    @cached_property
    def _classes(self) -> tuple[HeroClass, ...]:
        return tuple(self.rules.class_bonuses)

    @cached_property
    def _class_flags(self) -> dict[HeroClass | None, list[bool]]:
        return {held: [held is each for each in self._classes] for held in (*self._classes, None)}

    @cached_property
    def _effects(self) -> dict[str | None, list[int]]:
        return {name: effect_numbers(self.rules.card_list[name]) for name in self.rules.cards}

    @cached_property
    def _no_card(self) -> tuple[int, ...]:
        return (0,) * len(self.blocks["hand"].features)

    def _numbers(self, view: View) -> list[int]:
        seat, no_card, has_traits = view.seat or 0, self._no_card, bool(self._effects)
        numbers = [view.round, view.phase is CHOOSE_PHASE, seat, seat == view.to_move, view.mana]
        own, enemy = view.sides[seat], view.sides[1 - seat]
        for side in (own, enemy):
            hero = side.hero
            dead = [0] * _TIERS
            for buried in side.graveyard:
                dead[buried.tier._value_] += 1
            numbers += self._class_flags[side.hero_class]
            numbers += (hero.attack, hero.defence, hero.health)
            numbers += (side.hero_mana, side.hand_size, side.deck_size)
            numbers += dead
        for card in own.lanes + enemy.lanes:
            numbers += (1, card.ready, card.attack, card.defence, card.health) if card else no_card
            if has_traits and card:
                numbers += self._traits(card)
        for card in view.hand:
            numbers += (1, card.cost, card.attack, card.defence, card.health)
            if has_traits:
                numbers += self._traits(card)
        numbers += no_card * (self.rules.hand_size - len(view.hand))
        return numbers

    def _traits(self, card: Creature) -> list[int]:
        return [
            *[word in card.keywords for word in KEYWORDS],
            *self._effects.get(card.name, _PLAIN),
        ]

    def _indices(self, view: View, actions: Iterable[Action]) -> list[int]:
        lanes, end_turn, first_summon = self.rules.lanes, self.action_count - 1, len(self._classes)
        indices = []
        hand, slot = view.hand, 0
        for action in actions:
            if type(action) is Summon:
                while hand[slot].id != action.card_id:  # Summons come in the order of the hand.
                    slot += 1
                indices.append(first_summon + slot * lanes + action.lane)
            elif type(action) is HeroAttack:
                indices.append(end_turn - 1 - (0 if action.lane is None else lanes - action.lane))
            elif type(action) is ChooseClass:
                indices.append(self._classes.index(action.hero_class))
            else:
                indices.append(end_turn)
        return indices

    def _action(self, view: View, index: int) -> Action:
        ranges = self.action_ranges
        if index in ranges["choose_class"]:
            return ChooseClass(self._classes[index])
        if index in ranges["summon"]:
            slot, lane = divmod(index - ranges["summon"].start, self.rules.lanes)
            if slot >= len(view.hand):
                raise ValueError(f"action {index} summons from hand slot {slot}, which is empty")
            return Summon(view.hand[slot].id, lane)
        if index in ranges["attack_lane"]:
            return HeroAttack(index - ranges["attack_lane"].start)
        return HeroAttack(None) if index in ranges["attack_hero"] else EndTurn()

    def _public_move_count(self) -> int:
        return 2 * self.rules.lanes + 2

    def _public_move(self, event: object) -> tuple[int, int] | None:
        lanes = self.rules.lanes
        if type(event) is Summoned:
            return event.seat, event.lane
        if type(event) is HeroAttacked:
            return event.seat, lanes + (lanes if event.lane is None else event.lane)
        return (event.seat, 2 * lanes + 1) if type(event) is TurnEnded else None
