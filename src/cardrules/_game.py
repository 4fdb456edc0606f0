"""A game as the shared tools see it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

import attrs

from cardrules._core.chance import Source
from cardrules._core.checks import integer, shown
from cardrules._core.result import Result

if TYPE_CHECKING:
    from fractions import Fraction

    from cardrules._json.codec import Codec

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
T = TypeVar("T")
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


@attrs.frozen(kw_only=True, repr=False)
class Game(Generic[R, S, V, A, E]):
    """One game's functions and types: `Game[Rules, State, View, Action, Event]`.

    All five are frozen attrs classes or unions of them. `Rules()` is the default rule set and
    has `.players`; a state has `.to_move` and `.result`. `check` raises `InvalidState` for a
    state or view that breaks an invariant.
    """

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

    def outcomes(self, state: S, action: A, *, limit: int = OUTCOME_LIMIT) -> Mapping[S, Fraction]:
        """Every state that `apply` can return, with its exact probability."""
        from cardrules._outcomes import enumerate_outcomes

        return enumerate_outcomes(
            lambda chance: self.apply(state, action, chance), integer("limit", limit)
        )

    def to_json(self, value: object) -> str:
        """A rule set, state, view, action, event or `Rewind` as JSON."""
        return self._codec().dumps(value)

    def from_json(self, text: str | bytes, cls: type[T]) -> T:
        """The `cls` that `text` holds. Raises `FormatError`."""
        return self._codec().loads(text, (cls,))

    def action_from_json(self, text: str | bytes) -> A:
        return self._codec().loads(text, self.action_types)

    def event_from_json(self, text: str | bytes) -> E:
        return self._codec().loads(text, self.event_types)

    def _codec(self) -> Codec:
        from cardrules._json.codec import codec_for

        return codec_for(self)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


AnyGame = Game[Any, Any, Any, Any, Any]


def rules_or_default(game: Game[R, Any, Any, Any, Any], rules: R | None) -> R:
    """The rule set that a shared tool was asked to use."""
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, such as debtcycle.GAME, not {shown(game)}")
    if rules is None:
        return game.rules_type()
    if not isinstance(rules, game.rules_type):
        raise TypeError(f"rules must be {game.name}'s Rules, not {shown(rules)}")
    return rules
