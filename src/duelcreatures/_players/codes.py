"""Verbs, targets and keywords as numbers, for the code that Python and the kernels share.

They are made from the engine's own lists, so a new word needs no line here.
"""

from collections import namedtuple
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import attrs

from duelcreatures._engine.cards import Keyword
from duelcreatures._engine.designs import KEYWORDS, TARGETS, TRIGGERS, VERBS, Effect
from duelcreatures._engine.rules import MAX_LANES


def _numbered(words: Sequence[str], numbers: Iterable[int]) -> Any:
    """A named tuple, which compiled code reads as constants."""
    make: Any = namedtuple
    return make("Codes", words)(*numbers)


VERB = _numbered(VERBS, range(len(VERBS)))
TO = _numbered(TARGETS, range(len(TARGETS)))
KEYWORD = _numbered(KEYWORDS, [1 << place for place in range(len(KEYWORDS))])
NO_TARGET = -1
AT_HERO = MAX_LANES  # the lane that stands for a hero
ON_SUMMON, ON_DEATH, ON_TURN = range(len(TRIGGERS))


class CodedEffect(NamedTuple):
    verb: int
    to: int
    amount: int


@attrs.frozen
class CodedList:
    """A list of effects, in the shape that the kernels' tables have."""

    count: int
    items: tuple[CodedEffect, ...]


def coded(effects: Sequence[Effect]) -> CodedList:
    items = [
        CodedEffect(getattr(VERB, e.verb), getattr(TO, e.to) if e.to else NO_TARGET, e.amount)
        for e in effects
    ]
    return CodedList(len(items), tuple(items))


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
