"""A game's types and functions, and what follows from them alone."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import signature
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Protocol, Self, TypeVar

import attrs

from cardrules._core.chance import Source
from cardrules._core.checks import integer, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.result import Result

if TYPE_CHECKING:
    from fractions import Fraction

OUTCOME_LIMIT = 200_000


class RulesLike(Protocol):
    @property
    def players(self) -> int: ...


class StateLike(Protocol):
    @property
    def to_move(self) -> int | None: ...
    @property
    def result(self) -> Result | None: ...


R = TypeVar("R", bound=RulesLike)
S = TypeVar("S", bound=StateLike)
V = TypeVar("V")
A = TypeVar("A")
E = TypeVar("E")
# For static methods: on a bare `Table`, pyright takes the class's own variables as unknown.
R2 = TypeVar("R2", bound=RulesLike)
S2 = TypeVar("S2", bound=StateLike)
V2 = TypeVar("V2")
A2 = TypeVar("A2")
E2 = TypeVar("E2")
R_contra = TypeVar("R_contra", contravariant=True)
A_contra = TypeVar("A_contra", contravariant=True)
S_co = TypeVar("S_co", covariant=True)
E_co = TypeVar("E_co", covariant=True)


class _NewGame(Protocol[R_contra, S_co]):
    def __call__(self, rules: R_contra = ...) -> S_co: ...


class _Apply(Protocol[S, A_contra, E_co]):
    def __call__(
        self,
        state: S,
        action: A_contra,
        rng: Source,
        /,
        *,
        on_event: Callable[[E_co], object] | None = None,
    ) -> S: ...


class _Describe(Protocol):
    def __call__(self, value: Any, /, *, names: Sequence[str] | None = None) -> str: ...


class StoredState(Protocol[S]):
    """An attrs class that is a state's JSON form, so that the state's own layout can change."""

    @classmethod
    def of(cls, state: S, /) -> StoredState[S]: ...
    def restore(self) -> S: ...


def _describe_by_repr(value: object, /, *, names: Sequence[str] | None = None) -> str:
    return repr(value)


def cannot_follow(view: object, event: object) -> NoReturn:
    raise NotImplementedError("this Game was given no follow function")


def cannot_draw(view: object) -> NoReturn:
    raise NotImplementedError("this Game was given no to_svg function")


@attrs.frozen(kw_only=True, repr=False)
class BaseGame(Generic[R, S, V, A, E]):
    """The part of `Game` that needs no format."""

    name: str
    rules_type: type[R]
    state_type: type[S]
    view_type: type[V]
    action_types: tuple[type[A], ...]
    event_types: tuple[type[E], ...]
    new_game: _NewGame[R, S]
    legal_actions: Callable[[S], tuple[A, ...]]
    apply: _Apply[S, A, E]
    view: Callable[[S, int | None], V]
    redact: Callable[[E, int | None], E]
    sample_state: Callable[[V, Source], S]
    describe: _Describe = _describe_by_repr
    check: Callable[[S | V], None] | None = None
    stored_state: type[StoredState[S]] | None = None
    follow: Callable[[V, E], V] = cannot_follow
    to_svg: Callable[[V], str] = cannot_draw
    passive_action: Callable[[S], A] | None = None
    merit: Callable[[S, int], float] | None = None
    opening_types: tuple[type[A], ...] = ()

    def why_not(self, view: V, action: A) -> IllegalAction | None:
        """What playing `action` would raise, from `view` alone. `None` if it is legal."""
        from cardrules._core.foresight import foresight

        return foresight(self, self._checked(view)).refusal(action)

    def preview(self, view: V, action: A) -> tuple[E, ...]:
        """What the seat is certain to be told of `action`, up to the first roll or draw.

        Raises `IllegalAction` if it may not play it.
        """
        from cardrules._core.foresight import foresight

        return foresight(self, self._checked(view)).certain_events(action)

    def outcomes(self, state: S, action: A, *, limit: int = OUTCOME_LIMIT) -> Mapping[S, Fraction]:
        """Every state that `apply` can return, with its exact probability."""
        from cardrules._core.outcomes import enumerate_outcomes

        return enumerate_outcomes(
            lambda chance: self.apply(state, action, chance), integer("limit", limit)
        )

    def _describer(self, rules: R, names: Sequence[str] | None = None) -> Callable[[Any], str]:
        """`describe` with the titles of `rules`, if it takes them: a user's own need not."""
        takes_rules = "rules" in signature(self.describe).parameters
        more: dict[str, Any] = {"rules": rules} if takes_rules else {}
        return partial(self.describe, names=names, **more)

    def _checked(self, view: V) -> V:
        if not isinstance(view, self.view_type):
            raise TypeError(f"view must be {self.name}'s View, not {shown(view)}")
        return view

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Game {self.name}>"
