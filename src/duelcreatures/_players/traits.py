"""What each card and class of a rule set does, as numbers that Python and the kernels share.

They are made from the engine's own lists, so a new word needs no line here. They are worked out
once for a rule set, and their hints also lay out the kernels' copy.

The network is told of a drawback only once its card is in a lane. Nobody has to play a card, and
what the network is not told it cannot take for a merit.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Annotated, NamedTuple

from cardrules._core.card_lists import MAX_OWN_CARDS
from cardrules._search.bits import Int8, Int16, Int32, Single, numbered
from cardrules._search.network import ABSENT, Features, signed
from duelcreatures._engine.card_list import CardKind
from duelcreatures._engine.cards import (
    KEYWORDS,
    STATS,
    TARGETS,
    TRIGGERS,
    VERBS,
    Effect,
    HeroClass,
    Keyword,
    Tier,
)
from duelcreatures._engine.rules import MAX_LANES, MAX_OWN_CLASSES, Rules

VERB = numbered(VERBS, range(len(VERBS)))
TO = numbered(TARGETS, range(len(TARGETS)))
KEYWORD = numbered(KEYWORDS, [1 << place for place in range(len(KEYWORDS))])
NO_TARGET = -1
AT_HERO = MAX_LANES  # the lane that stands for a hero
ON_SUMMON, ON_DEATH, ON_TURN = range(len(TRIGGERS))
# The most of each that a rule set can have.
TIERS = len(Tier)
KINDS = len(Tier) + MAX_OWN_CARDS
CLASSES = len(HeroClass) + MAX_OWN_CLASSES


def keyword_bits(keywords: Iterable[str]) -> int:
    return sum([getattr(KEYWORD, keyword) for keyword in keywords])


@cache
def keywords_in(bits: int) -> tuple[Keyword, ...]:
    return tuple(sorted([word for word in KEYWORDS if bits & getattr(KEYWORD, word)]))


def targets(to: int, lane: int, own: int, enemy: int) -> tuple[int, int]:
    """DU17: 1 if an effect aims at the enemy's side, and the lanes that it reaches from `lane`.

    Lanes are bits: `own` and `enemy` are the occupied ones. `random_enemy` takes one of its own.
    """
    here = 1 << lane
    if to == TO.own_hero:
        return 0, 1 << AT_HERO
    if to == TO.enemy_hero:
        return 1, 1 << AT_HERO
    if to == TO.self:
        return 0, own & here
    if to == TO.opposite:
        return 1, enemy & here
    if to == TO.neighbours:
        return 0, own & (here >> 1 | here << 1)
    if to == TO.allies:
        return 0, own & ~here
    if to == TO.enemies or to == TO.random_enemy:
        return 1, enemy
    raise NotImplementedError("this target has no lanes yet")


# A verb or a target that counts as so much of another. The network then has less to learn.
_LIKE_VERBS = {"damage": ("health", -1)}
_LIKE_TARGETS = {"neighbours": ("allies", 0.5), "random_enemy": ("enemies", 0.4)}
# The words that the weights were trained on. A later one is ignored until it is counted in here,
# and the network is trained again. `Expert` still sees what it does, since it plays the moves out.
_KNOWN_VERBS = VERBS[:7]
_KNOWN_TARGETS = TARGETS[:8]
KNOWN_KEYWORDS = KEYWORDS[:7]
_IMPACTS = [
    (verb, target)
    for verb in _KNOWN_VERBS
    if verb not in _LIKE_VERBS
    for target in (_KNOWN_TARGETS if verb in STATS else (None,))
    if target not in _LIKE_TARGETS
]
IMPACT_FEATURES = 2 * len(_IMPACTS)  # of the effects that happen once, then of those of each turn
CONTENT_FEATURES = len(KNOWN_KEYWORDS) + IMPACT_FEATURES
_SHARE = 3  # so that a few cards with a large effect still show in an army's mean
_HOSTILE = ("enemy_hero", "opposite", "enemies", "random_enemy")
_LATER = 0.6  # what an `on_death` counts for, beside an `on_summon`
_Impact = dict[tuple[str, str | None], float]


class Powers(NamedTuple):
    """The effects of a kind of card, or of a class. The whole numbers are for one turn."""

    acts_in_lane: int
    promises: int  # 1 if it has an effect that is no drawback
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
    # What an unseen copy adds to its army's contents: some columns, and an amount for each.
    column_count: int
    columns: Annotated[Sequence[Int8], CONTENT_FEATURES]
    amounts: Annotated[Sequence[Single], CONTENT_FEATURES]


class Cohort(NamedTuple):
    """An army's copies of one kind. A stat is the sum of its two ends, class bonus included."""

    members: int  # as bits
    kind: Int16
    copies: Int16
    cost: Int32
    attack: Int32
    defence: Int32
    health: Int32


class Army(NamedTuple):
    """A class, and the cards that it brings."""

    powers: Powers
    plain: int  # 1 if none of its cards has a keyword or an effect
    cohort_count: int
    cohorts: Annotated[Sequence[Cohort], KINDS]  # the weakest first


class Traits(NamedTuple):
    kinds: Annotated[Sequence[Powers], KINDS]  # in the order of `card_list`
    armies: Annotated[Sequence[Army], CLASSES]  # in the order of `class_bonuses`
    hero_health: float  # on average, before any bonus
    mana_unit: float  # brings a turn's mana into the range of a feature
    aims_at_random: int


def traits_of(rules: Rules) -> Traits:
    designs, bonuses = rules.card_list.values(), rules.class_bonuses.values()
    armies = tuple(_army(rules, hero_class) for hero_class in rules.class_bonuses)
    effects = [e for design in designs for e in design.on_summon + design.on_death + design.on_turn]
    effects += [effect for bonus in bonuses for effect in bonus.on_turn]
    return Traits(
        tuple(_powers(rules, d.on_summon, d.on_death, d.on_turn, d.keywords) for d in designs),
        armies,
        _hero_health(rules),
        max(1.0, min(rules.max_mana, rules.starting_mana + 6 // rules.mana_growth_rounds) / 7),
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


def _in_halves(rules: Rules, impact: _Impact) -> list[float]:
    """Each amount, in units of what is a middling one for its verb."""
    whole = _hero_health(rules)
    halves = {
        "health": whole / 12,
        "attack": whole / 25,
        "defence": 4 * whole / (rules.defence_percent + 1),
        "hero_mana": rules.hero_attack_cost / 4,
    }
    return [amount / halves.get(verb, 2) for (verb, _), amount in impact.items()]


def _features(rules: Rules, *impacts: _Impact) -> Features:
    amounts = [amount for impact in impacts for amount in _in_halves(rules, impact)]
    return tuple(signed(amount, 1) if amount else ABSENT for amount in amounts)


def _merits(effects: Sequence[Effect]) -> list[Effect]:
    """Those that harm the enemy or help their owner."""
    return [
        effect
        for effect in effects
        if effect.amount
        and (effect.verb == "damage" or effect.amount < 0) == (effect.to in _HOSTILE)
    ]


def _powers(
    rules: Rules,
    on_summon: Sequence[Effect],
    on_death: Sequence[Effect],
    on_turn: Sequence[Effect],
    keywords: Sequence[str],
) -> Powers:
    each_turn, at_death = _impact((on_turn, 1)), _impact((on_death, 1))
    once = _impact((_merits(on_summon), 1), (_merits(on_death), _LATER))
    steadily = _impact((_merits(on_turn), 1))
    contents = [float(word in keywords) for word in KNOWN_KEYWORDS]
    contents += [_SHARE * each for part in (once, steadily) for each in _in_halves(rules, part)]
    columns = [column for column, amount in enumerate(contents) if amount]
    return Powers(
        acts_in_lane=int(any(each_turn.values()) or any(at_death.values())),
        promises=int(any(once.values()) or any(steadily.values())),
        burn=-round(each_turn["health", "enemy_hero"]),
        mend=round(each_turn["health", "own_hero"]),
        sting=-round(each_turn["health", "opposite"] + each_turn["health", "enemies"]),
        regrowth=round(each_turn["health", "self"]),
        growth=round(each_turn["attack", "self"]),
        hero_mana=round(each_turn["hero_mana", None]),
        last_burn=-round(at_death["health", "enemy_hero"]),
        last_mend=round(at_death["health", "own_hero"]),
        last_sting=-round(at_death["health", "opposite"] + at_death["health", "enemies"]),
        in_lane=_features(rules, at_death, each_turn),
        in_hand=_features(rules, once, steadily),
        column_count=len(columns),
        columns=columns,
        amounts=[contents[column] for column in columns],
    )


def _army(rules: Rules, hero_class: HeroClass) -> Army:
    bonus = rules.class_bonuses[hero_class]
    names = [*rules.card_list]
    first = 0
    cohorts = []
    for name, copies in rules.army(hero_class).items():
        design, members = rules.card_list[name], (1 << copies) - 1 << first
        stats = [sum(getattr(design, s)) + 2 * getattr(bonus, f"creature_{s}") for s in STATS]
        cohorts.append(Cohort(members, names.index(name), copies, design.cost, *stats))
        first += copies
    designs = [rules.card_list[name] for name in rules.army(hero_class)]
    return Army(
        _powers(rules, (), (), bonus.on_turn, ()),
        int(not any(d.keywords or d.on_summon or d.on_death or d.on_turn for d in designs)),
        len(cohorts),
        sorted(cohorts, key=lambda cohort: _strength(rules.card_list[names[cohort.kind]])),
    )


def _strength(card: CardKind) -> int:
    attack, defence, health = (sum(getattr(card, stat)) for stat in STATS)
    return (attack + 2) * (health + defence)
