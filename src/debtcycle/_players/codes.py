"""A rule set as plain numbers, for the code that Python and the kernels share.

Verbs and targets are numbered from the engine's own lists, so a new word needs no line here.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, Protocol

from cardrules._core.card_lists import MAX_EFFECTS, MAX_OWN_CARDS
from cardrules._search.bits import Int16, numbered
from debtcycle._engine.cards import PUBLISHED
from debtcycle._engine.designs import TARGETS, VERBS, CardDesign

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
