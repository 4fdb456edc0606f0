"""What each card and class of a rule set does, as the numbers that the network is told.

They are worked out once for a rule set. The hints also lay out the kernels' copy.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from statistics import fmean
from typing import Annotated, NamedTuple

from cardrules._search.bits import Single
from cardrules._search.network import ABSENT, TOP, Features, signed
from duelcreatures._engine.card_list import CardKind
from duelcreatures._engine.cards import HeroClass
from duelcreatures._engine.designs import KEYWORDS, STATS, TARGETS, VERBS, Effect
from duelcreatures._engine.rules import Rules
from duelcreatures._players.codes import CLASSES, KINDS

GRADES = 3  # an army's weakest quarter, its middle half, and its strongest quarter

# A verb or a target that counts as so much of another. The network then has less to learn.
_LIKE_VERBS = {"damage": ("health", -1)}
_LIKE_TARGETS = {"neighbours": ("allies", 0.5), "random_enemy": ("enemies", 0.4)}
# The words that the weights were trained on. A later one is ignored until it is counted in here,
# and the network is trained again. `Expert` still sees what it does, since it plays the moves out.
_KNOWN_VERBS, _KNOWN_TARGETS, KNOWN_KEYWORDS = VERBS[:7], TARGETS[:8], KEYWORDS[:7]
_IMPACTS = [
    (verb, target)
    for verb in _KNOWN_VERBS
    if verb not in _LIKE_VERBS
    for target in (_KNOWN_TARGETS if verb in STATS else (None,))
    if target not in _LIKE_TARGETS
]
IMPACT_FEATURES = 2 * len(_IMPACTS)  # of the effects that happen once, then of those of each turn
_LATER = 0.6  # what an `on_death` counts for, beside an `on_summon`
_Impact = dict[tuple[str, str | None], float]


class Powers(NamedTuple):
    """The effects of a kind of card, or of a class. The whole numbers are for one turn."""

    has_effects: int
    burn: int  # of the enemy hero
    mend: int  # of its own hero
    sting: int  # of the creature opposite
    regrowth: int  # of its own health
    growth: int  # of its own attack
    hero_mana: int
    last_burn: int  # these three happen once, when it dies
    last_mend: int
    last_sting: int
    in_lane: Annotated[Sequence[Single], IMPACT_FEATURES]
    in_hand: Annotated[Sequence[Single], IMPACT_FEATURES]


class Army(NamedTuple):
    """A class, and the cards that it brings."""

    powers: Powers
    plain: int  # 1 if none of its cards has a keyword or an effect
    grades: Annotated[Sequence[int], GRADES]  # the cards of each, as bits
    costs: Annotated[Sequence[float], GRADES]  # the mean of each grade
    typical: Annotated[Sequence[int], len(STATS)]  # the mean stats of the middle grade
    strong: Annotated[Sequence[int], len(STATS)]  # and of the top one
    # The mean of its cards' keywords and effects.
    contents: Annotated[Sequence[Single], len(KNOWN_KEYWORDS) + IMPACT_FEATURES]


class Traits(NamedTuple):
    kinds: Annotated[Sequence[Powers], KINDS]  # in the order of `card_list`
    armies: Annotated[Sequence[Army], CLASSES]  # in the order of `class_bonuses`
    hero_health: float  # on average, before any bonus
    mana_unit: float  # brings dear cards into the range of a feature
    aims_at_random: int


def traits_of(rules: Rules) -> Traits:
    designs, bonuses = rules.card_list.values(), rules.class_bonuses.values()
    armies = tuple(_army(rules, hero_class) for hero_class in rules.class_bonuses)
    effects = [e for design in designs for e in design.on_summon + design.on_death + design.on_turn]
    effects += [effect for bonus in bonuses for effect in bonus.on_turn]
    return Traits(
        tuple(_powers(rules, one.on_summon, one.on_death, one.on_turn) for one in designs),
        armies,
        _hero_health(rules),
        max(1.0, fmean([fmean(army.costs) for army in armies]) / 7),
        int(any(effect.to == "random_enemy" for effect in effects)),
    )


def _hero_health(rules: Rules) -> float:
    return (sum(rules.hero.health) + 1) / 2


def _impact(*lists: tuple[Iterable[Effect], float]) -> _Impact:
    """The sum of these lists of effects, each with its weight."""
    impact: _Impact = dict.fromkeys(_IMPACTS, 0.0)
    for effects, weight in lists:
        for effect in effects:
            verb, sign = _LIKE_VERBS.get(effect.verb, (effect.verb, 1))
            target, reach = _LIKE_TARGETS.get(effect.to or "", (effect.to, 1))
            if (verb, target) in impact:
                impact[verb, target] += effect.amount * sign * reach * weight
    return impact


def _scaled(rules: Rules, impact: _Impact) -> Features:
    whole = _hero_health(rules)
    halves = {
        "health": whole / 12,
        "attack": whole / 25,
        "defence": 4 * whole / (rules.defence_percent + 1),
        "hero_mana": rules.hero_attack_cost / 4,
    }
    return tuple(
        signed(amount, halves.get(verb, 2)) if amount else ABSENT
        for (verb, _), amount in impact.items()
    )


def _powers(
    rules: Rules, on_summon: Sequence[Effect], on_death: Sequence[Effect], on_turn: Sequence[Effect]
) -> Powers:
    each_turn, at_death = _impact((on_turn, 1)), _impact((on_death, 1))
    steady = _scaled(rules, each_turn)
    return Powers(
        has_effects=int(bool(on_summon or on_death or on_turn)),
        burn=-round(each_turn["health", "enemy_hero"]),
        mend=round(each_turn["health", "own_hero"]),
        sting=-round(each_turn["health", "opposite"] + each_turn["health", "enemies"]),
        regrowth=round(each_turn["health", "self"]),
        growth=round(each_turn["attack", "self"]),
        hero_mana=round(each_turn["hero_mana", None]),
        last_burn=-round(at_death["health", "enemy_hero"]),
        last_mend=round(at_death["health", "own_hero"]),
        last_sting=-round(at_death["health", "opposite"] + at_death["health", "enemies"]),
        in_lane=_scaled(rules, at_death) + steady,
        in_hand=_scaled(rules, _impact((on_summon, 1), (on_death, _LATER))) + steady,
    )


def _army(rules: Rules, hero_class: HeroClass) -> Army:
    bonus = rules.class_bonuses[hero_class]
    copies = rules.army(hero_class)
    cards = [rules.card_list[name] for name, count in copies.items() for _ in range(count)]
    ranked = sorted(copies, key=lambda name: _strength(rules.card_list[name]))
    middles = (
        (end - copies[name] / 2) / len(cards)
        for name, end in zip(ranked, accumulate(map(copies.__getitem__, ranked)), strict=True)
    )
    grade_of = {name: (at > 0.25) + (at > 0.75) for name, at in zip(ranked, middles, strict=True)}
    grades = tuple(grade_of[name] for name, count in copies.items() for _ in range(count))
    graded = [
        [card for card, its in zip(cards, grades, strict=True) if its == grade] or cards
        for grade in range(GRADES)
    ]

    def mean_stats(group: list[CardKind]) -> tuple[int, ...]:
        means = (fmean([sum(getattr(card, stat)) / 2 for card in group]) for stat in STATS)
        return tuple(
            int(mean + 0.5 * (stat == "attack")) + getattr(bonus, f"creature_{stat}")
            for stat, mean in zip(STATS, means, strict=True)
        )

    contents = _contents(rules, cards)
    return Army(
        _powers(rules, (), (), bonus.on_turn),
        int(set(contents) == {ABSENT}),
        tuple(sum(1 << n for n, its in enumerate(grades) if its == one) for one in range(GRADES)),
        tuple(fmean([card.cost for card in group]) for group in graded),
        mean_stats(graded[1]),
        mean_stats(graded[2]),
        contents,
    )


def _strength(card: CardKind) -> int:
    attack, defence, health = (sum(getattr(card, stat)) for stat in STATS)
    return (attack + 2) * (health + defence)


def _contents(rules: Rules, cards: list[CardKind]) -> Features:
    counts = Counter(keyword for card in cards for keyword in card.keywords)
    share = 3 / len(cards)  # so that a few cards with a large effect still show
    once = [(card.on_summon, share) for card in cards]
    once += [(card.on_death, share * _LATER) for card in cards]
    return (
        *(TOP * counts[word] / len(cards) if counts[word] else ABSENT for word in KNOWN_KEYWORDS),
        *_scaled(rules, _impact(*once)),
        *_scaled(rules, _impact(*((card.on_turn, share) for card in cards))),
    )
