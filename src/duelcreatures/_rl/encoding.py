"""The observation vector and the action numbers."""

from collections.abc import Iterable, Mapping, Sequence

from cardrules._rl.coder import Coder, Feature, amount
from cardrules._rl.encoding import Encoding
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.cards import HeroClass, Tier
from duelcreatures._engine.designs import STATS, HeroStats, TierStats
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import CHOOSE_PHASE
from duelcreatures._engine.views import View
from duelcreatures._game.game import GAME

_FIRST_SUMMON = len(HeroClass)
_TIERS = len(Tier)
_CLASS_FLAGS = {held: [held is each for each in HeroClass] for held in (*HeroClass, None)}
_NO_CARD = (0, 0, 0, 0, 0)

_USUAL_ROUNDS = 20


def _stats(rules: Rules, card: str, rows: Iterable[HeroStats | TierStats]) -> list[Feature]:
    """Attack, defence and health, each 1 at the best roll of the class that suits it best."""
    return [
        amount(
            stat,
            max(getattr(row, stat)[1] for row in rows)
            + max(getattr(bonus, f"{card}_{stat}") for bonus in rules.class_bonuses.values()),
        )
        for stat in STATS
    ]


class DuelCoder(Coder[Rules, View, Action]):
    def layout(self) -> Mapping[str, tuple[int, Sequence[Feature]]]:
        rules = self.rules
        mana = max(rules.mana(r, 1, each) for r in (1, rules.max_rounds) for each in HeroClass)
        hero_mana = rules.max_rounds * max(row.hero_mana for row in rules.class_bonuses.values())
        dearest = max(row.cost for row in rules.tiers.values())
        creature = _stats(rules, "creature", [*rules.tiers.values()])
        table = [
            amount("round", rules.max_rounds, min(rules.max_rounds, _USUAL_ROUNDS)),
            Feature("choosing"),
            Feature("second_seat"),
            Feature("to_move"),
            amount("mana", mana, rules.max_mana),
        ]
        side = [
            *[Feature(hero_class.name.lower()) for hero_class in HeroClass],
            *_stats(rules, "hero", [rules.hero]),
            amount("hero_mana", hero_mana, rules.hero_attack_cost),
            amount("hand_size", rules.hand_size),
            amount("deck_size", rules.army_size),
            *[amount(f"dead_{tier.name.lower()}", row.count) for tier, row in rules.tiers.items()],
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

    def action_layout(self) -> Mapping[str, int]:
        return {
            "choose_class": len(HeroClass),
            "summon": self.rules.hand_size * self.rules.lanes,
            "attack_lane": self.rules.lanes,
            "attack_hero": 1,
            "end_turn": 1,
        }

    def numbers(self, view: View) -> list[int]:
        seat = view.seat or 0
        numbers = [view.round, view.phase is CHOOSE_PHASE, seat, seat == view.to_move, view.mana]
        own, enemy = view.sides[seat], view.sides[1 - seat]
        for side in (own, enemy):
            hero = side.hero
            dead = [0] * _TIERS
            for buried in side.graveyard:
                dead[buried.tier._value_] += 1
            numbers += _CLASS_FLAGS[side.hero_class]
            numbers += (hero.attack, hero.defence, hero.health)
            numbers += (side.hero_mana, side.hand_size, side.deck_size)
            numbers += dead
        for card in own.lanes + enemy.lanes:
            numbers += (1, card.ready, card.attack, card.defence, card.health) if card else _NO_CARD
        for card in view.hand:
            numbers += (1, card.cost, card.attack, card.defence, card.health)
        numbers += _NO_CARD * (self.rules.hand_size - len(view.hand))
        return numbers

    def indices(self, view: View, actions: Iterable[Action]) -> list[int]:
        lanes, end_turn = self.rules.lanes, self.action_count - 1
        indices = []
        hand, slot = view.hand, 0
        for action in actions:
            if type(action) is Summon:
                while hand[slot].id != action.card_id:  # Summons come in the order of the hand.
                    slot += 1
                indices.append(_FIRST_SUMMON + slot * lanes + action.lane)
            elif type(action) is HeroAttack:
                indices.append(end_turn - 1 - (0 if action.lane is None else lanes - action.lane))
            elif type(action) is ChooseClass:
                indices.append(action.hero_class._value_)
            else:
                indices.append(end_turn)
        return indices

    def action(self, view: View, index: int) -> Action:
        ranges = self.action_ranges
        if index in ranges["choose_class"]:
            return ChooseClass(HeroClass(index))
        if index in ranges["summon"]:
            slot, lane = divmod(index - _FIRST_SUMMON, self.rules.lanes)
            if slot >= len(view.hand):
                raise ValueError(f"action {index} summons from hand slot {slot}, which is empty")
            return Summon(view.hand[slot].id, lane)
        if index in ranges["attack_lane"]:
            return HeroAttack(index - ranges["attack_lane"].start)
        return HeroAttack(None) if index in ranges["attack_hero"] else EndTurn()


def encoding(rules: Rules | None = None) -> Encoding[Rules, View, Action]:
    """How views become vectors, and actions indices, in every environment for `rules`."""
    return Encoding(DuelCoder(GAME, rules))
