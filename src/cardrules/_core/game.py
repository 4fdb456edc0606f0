"""The shapes of a game's types and functions, and what stands in for the optional ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NoReturn, Protocol, TypeVar

from cardrules._core.chance import Source
from cardrules._core.result import Result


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


class NewGame(Protocol[R_contra, S_co]):
    def __call__(self, rules: R_contra = ...) -> S_co: ...


class Apply(Protocol[S, A_contra, E_co]):
    def __call__(
        self,
        state: S,
        action: A_contra,
        rng: Source,
        /,
        *,
        on_event: Callable[[E_co], object] | None = None,
    ) -> S: ...


class Describe(Protocol):
    def __call__(self, value: Any, /, *, names: Sequence[str] | None = None) -> str: ...


class StoredState(Protocol[S]):
    """An attrs class that is a state's JSON form, so that the state's own layout can change."""

    @classmethod
    def of(cls, state: S, /) -> StoredState[S]: ...
    def restore(self) -> S: ...


def cannot_follow(view: object, event: object) -> NoReturn:
    raise NotImplementedError("this Game was given no follow function")


def cannot_draw(view: object) -> NoReturn:
    raise NotImplementedError("this Game was given no to_svg function")


def cannot_read_moves(view: object, text: str) -> NoReturn:
    raise NotImplementedError("this Game was given no parse_action function")


def cannot_write_moves(view: object, action: object) -> NoReturn:
    raise NotImplementedError("this Game was given no action_text function")
