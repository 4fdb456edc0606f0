"""What any game is made of: its result, and the shapes of its types and functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from operator import index
from typing import Any, Protocol, Self, TypeVar

import attrs

from cardrules._core.chance import Source
from cardrules._core.errors import InvalidState


@attrs.frozen
class Result:
    """How a game ended.

    Each game has a subclass, in which `reason` has the type of its own enum of endings.

    Attributes:
        winners: The seats that share the win, in order. It is never empty.
        payoffs: A number for each seat: 1 for a sole winner, 1/k for each of k who tie, and 0 for
            the rest.
        reason: Why the game ended. If resignations decided it, `reason.name` is `"FORFEIT"`.
    """

    winners: tuple[int, ...]
    payoffs: tuple[float, ...]
    reason: Enum

    def __attrs_post_init__(self) -> None:
        paid = tuple([seat for seat, payoff in enumerate(self.payoffs) if payoff])
        if not paid or paid != self.winners:
            raise InvalidState("winners", "must be the seats that are paid, and at least one")
        if self.payoffs.count(1 / len(paid)) != len(paid):
            raise InvalidState("payoffs", f"must be 1/{len(paid)} for each winner")

    @property
    def winner(self) -> int | None:
        """The one winner, or `None` in a tie."""
        return self.winners[0] if len(self.winners) == 1 else None

    @classmethod
    def shared_by(cls, winners: Iterable[int], players: int, reason: Enum) -> Self:
        """The result of a game of `players` seats, in which `winners` split a payoff of 1."""
        seats = tuple(sorted(map(index, winners)))
        share = 1 / len(seats)
        return cls(seats, tuple([share if s in seats else 0.0 for s in range(players)]), reason)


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


class Describe(Protocol[R_contra]):
    def __call__(
        self, value: Any, /, rules: R_contra = ..., *, names: Sequence[str] | None = None
    ) -> str: ...


class StoredState(Protocol[S]):
    """An attrs class that is a state's JSON form, so that the state's own layout can change."""

    @classmethod
    def of(cls, state: S, /) -> StoredState[S]: ...
    def restore(self) -> S: ...
