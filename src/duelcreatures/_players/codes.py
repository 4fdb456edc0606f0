"""Verbs, targets and keywords as numbers, for the code that Python and the kernels share.

They are made from the engine's own lists, so a new word needs no line here.
"""

from collections.abc import Iterable
from functools import cache

from cardrules._core.card_lists import MAX_OWN_CARDS
from cardrules._search.bits import numbered
from duelcreatures._engine.cards import HeroClass, Keyword, Tier
from duelcreatures._engine.designs import KEYWORDS, TARGETS, TRIGGERS, VERBS
from duelcreatures._engine.rules import MAX_LANES, MAX_OWN_CLASSES

VERB = numbered(VERBS, range(len(VERBS)))
TO = numbered(TARGETS, range(len(TARGETS)))
KEYWORD = numbered(KEYWORDS, [1 << place for place in range(len(KEYWORDS))])
NO_TARGET = -1
AT_HERO = MAX_LANES  # the lane that stands for a hero
ON_SUMMON, ON_DEATH, ON_TURN = range(len(TRIGGERS))
# The most of each that a rule set can have.
TIERS, KINDS, CLASSES = len(Tier), len(Tier) + MAX_OWN_CARDS, len(HeroClass) + MAX_OWN_CLASSES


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
