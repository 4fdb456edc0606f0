"""The game for learning programs: its vector, its action numbers, and its tree for OpenSpiel."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter

from cardrules._core.card_lists import MAX_AMOUNT, MAX_EFFECTS
from cardrules._core.chance import Rng, pick_index
from cardrules._rl.encoding import Encoding, Feature, TreeSize, amount
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.armies import army_designs, army_reach, roll_creatures
from duelcreatures._engine.card_list import EFFECT_FEATURES, effect_numbers
from duelcreatures._engine.cards import (
    KEYWORDS,
    STATS,
    Creature,
    HeroClass,
    HeroStats,
    Tier,
    TierStats,
)
from duelcreatures._engine.events import CardDrawn, ClassChosen, HeroAttacked, Summoned, TurnEnded
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import CHOOSE_PHASE
from duelcreatures._engine.views import View
from duelcreatures._engine.wounds import HIGHEST_STAT
from duelcreatures._game.game import GAME

_TIERS = len(Tier)
_STATS_OF = attrgetter(*STATS)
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


def _most_hero_mana(rules: Rules) -> int:
    rows = rules.class_bonuses.items()
    income = max(row.hero_mana + army_reach(rules, each)["hero_mana"] for each, row in rows)
    return rules.max_rounds * income


def _most_dead(rules: Rules, tier: Tier) -> int:
    armies = [rules.army(each).items() for each in rules.class_bonuses]
    return max(sum(n for name, n in army if rules.card_list[name].tier is tier) for army in armies)


class DuelEncoding(Encoding[Rules, View, Action]):
    _game = GAME
    _title = "The Duel of Creatures"
    _most_players = 2
    _public_picks = ("target lane",)

    def __init__(self, rules: Rules) -> None:
        self._classes = classes = tuple(rules.class_bonuses)
        super().__init__(rules)
        self._class_flags = {held: [held is each for each in classes] for held in (*classes, None)}
        self._effects = {name: effect_numbers(rules.card_list[name]) for name in rules.cards}
        self._no_card = (0,) * len(self.blocks["hand"].features)
        self._public_moves = 2 * rules.lanes + 2

    def _layout(self) -> Mapping[str, tuple[int, Sequence[Feature]]]:
        rules, rounds = self.rules, self.rules.max_rounds
        mana = max(
            rules.mana(round, 1, each) + army_reach(rules, each)["mana"]
            for round in (1, rounds)
            for each in rules.class_bonuses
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
            amount("hero_mana", _most_hero_mana(rules), rules.hero_attack_cost),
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
            *self._effects.get(card.name or "", _PLAIN),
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

    def _public_move(self, event: object) -> tuple[int, int] | None:
        lanes = self.rules.lanes
        if type(event) is Summoned:
            return event.seat, event.lane
        if type(event) is HeroAttacked:
            return event.seat, lanes + (lanes if event.lane is None else event.lane)
        return (event.seat, 2 * lanes + 1) if type(event) is TurnEnded else None

    def _tree_size(self) -> TreeSize:
        rules = self.rules
        # A seat chooses a class, ends each turn, summons each card and spends its hero mana.
        attacks = _most_hero_mana(rules) // rules.hero_attack_cost
        decisions = 1 + rules.max_rounds + rules.army_size + attacks
        aims = max(army_reach(rules, each)["random_enemy"] for each in self._classes)
        picks = len(STATS) * (1 + rules.army_size) + rules.army_size + rules.max_rounds * aims
        rows = (rules.hero, *rules.card_list.values())
        dice = [high - low + 1 for row in rows for low, high in _STATS_OF(row)]
        return TreeSize(2 * decisions, 2 * picks, max(rules.army_size, *dice))

    def _sample_secrets(self, events: Sequence[object], rng: Rng) -> list[int | None]:
        events = [event for event in events if type(event) in (ClassChosen, CardDrawn, Summoned)]
        seen: dict[int, Creature] = {
            event.creature.id: event.creature
            for event in events
            if isinstance(event, CardDrawn | Summoned) and event.creature is not None
        }
        answers: list[int | None] = []
        # For each seat, the places in `answers` of the hidden cards that it holds.
        hidden: tuple[list[int], list[int]] = ([], [])
        unseen: tuple[list[int], list[int]] = ([], [])
        for event in events:
            match event:
                case ClassChosen(seat, hero_class, hero):
                    answers += _STATS_OF(hero)
                    designs = army_designs(self.rules, seat, hero_class)
                    rolled = roll_creatures(
                        [design for design in designs if design.id not in seen], rng
                    )
                    unseen[seat].extend(card.id for card in rolled)
                    cards = seen | {card.id: card for card in rolled}
                    answers += [roll for design in designs for roll in _STATS_OF(cards[design.id])]
                case CardDrawn(seat, creature):
                    if creature is None:
                        hidden[seat].append(len(answers))
                    answers.append(None if creature is None else creature.id)
                case Summoned(seat, creature) if held := hidden[seat]:
                    answers[held.pop(pick_index(rng, "draw", held))] = creature.id

        for places, ids in zip(hidden, unseen, strict=True):
            for place in places:
                answers[place] = ids.pop(pick_index(rng, "card", ids))
        return answers
