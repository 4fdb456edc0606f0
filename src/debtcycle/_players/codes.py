"""A rule set as plain numbers, for the code that Python and the kernels share.

Verbs and targets are numbered from the engine's own lists, so a new word needs no line here.
"""

from collections import namedtuple
from typing import Any, NamedTuple

from debtcycle._engine.designs import TARGETS, VERBS, CardDesign

# Compiled code reads a named tuple as constants.
VERB: Any = namedtuple("VERB", VERBS)(*range(len(VERBS)))
TO: Any = namedtuple("TO", TARGETS)(*range(len(TARGETS)))
SURE = 10  # the odds of an effect that is no gamble


class CodedEffect(NamedTuple):
    verb: int
    to: int
    amount: int
    odds: int


class CodedKind(NamedTuple):
    copies: int
    effect_count: int
    effects: tuple[CodedEffect, ...]


class CodedRules(NamedTuple):
    """The kernels' `Options` has these fields too, so one function can read either."""

    players: int
    starting_debt: int
    max_rounds: int  # 0 for no limit
    must_play: int
    self_target: int
    lost_gamble_draws: int
    reverse_restarts: int
    kind_count: int
    kinds: tuple[CodedKind, ...]
    extending: int  # a bit for each kind that can give extra plays
    debt_share: float  # of the deck
    usual_worth: float  # of an action card


def coded(design: CardDesign) -> CodedKind:
    effects = tuple(
        CodedEffect(
            getattr(VERB, effect.verb),
            getattr(TO, effect.to or "self"),
            effect.amount,
            effect.odds or SURE,
        )
        for effect in design.on_play
    )
    return CodedKind(design.count, len(effects), effects)
