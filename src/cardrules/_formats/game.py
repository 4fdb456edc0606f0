"""A game as users and the shared tools see it: its rules, and its values as data."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import signature
from types import UnionType
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

import attrs

from cardrules._core.chance import Source
from cardrules._core.checks import integer, printable, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.foresight import Preview, foresight
from cardrules._core.game import (
    A,
    Apply,
    Describe,
    E,
    NewGame,
    R,
    S,
    StoredState,
    V,
    cannot_draw,
    cannot_follow,
    cannot_read_moves,
    cannot_write_moves,
)
from cardrules._core.timeline import Rewind
from cardrules._formats.files import parse_object

if TYPE_CHECKING:
    from fractions import Fraction

    from cardrules._core.timeline import Snapshot
    from cardrules._formats.codec import Codec

    AnySnapshot = Snapshot[Any, Any, Any]

T = TypeVar("T")

OUTCOME_LIMIT = 200_000


def _describe_by_repr(value: object, /, *, names: Sequence[str] | None = None) -> str:
    return repr(value)


@attrs.frozen(kw_only=True, repr=False, cache_hash=True)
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
    new_game: NewGame[R, S]
    legal_actions: Callable[[S], tuple[A, ...]]
    apply: Apply[S, A, E]
    view: Callable[[S, int | None], V]
    redact: Callable[[E, int | None], E]
    sample_state: Callable[[V, Source], S]
    describe: Describe = _describe_by_repr
    check: Callable[[S | V], None] | None = None
    stored_state: type[StoredState[S]] | None = None
    follow: Callable[[V, E], V] = cannot_follow
    to_svg: Callable[[V], str] = cannot_draw
    passive_action: Callable[[S], A] | None = None
    merit: Callable[[S, int], float] | None = None
    opening_types: tuple[type[A], ...] = ()
    parse_action: Callable[[V, str], A] = cannot_read_moves
    action_text: Callable[[V, A], str] = cannot_write_moves

    def why_not(self, view: V, action: A) -> IllegalAction | None:
        """What playing `action` would raise, from `view` alone. `None` if it is legal."""
        return foresight(self, self._checked(view)).refusal(action)

    def preview(self, view: V, action: A) -> Preview[E]:
        """What the seat is certain to be told of `action`, up to the first roll or draw.

        The result's `cut_short` says whether more follows. Raises `IllegalAction` if the seat may
        not play that action.
        """
        return foresight(self, self._checked(view)).certain_events(action)

    def outcomes(self, state: S, action: A, *, limit: int = OUTCOME_LIMIT) -> Mapping[S, Fraction]:
        """Every state that `apply` can return, with its exact probability."""
        from cardrules._core.foresight import enumerate_outcomes

        return enumerate_outcomes(
            lambda chance: self.apply(state, action, chance), integer("limit", limit)
        )

    def to_data(self, value: object) -> Any:
        """Any of this game's values, or a sequence or mapping of them, as plain dicts and lists."""
        return self._codec().write(value)

    @overload
    def from_data(
        self, data: object, cls: type[AnySnapshot], *, rules: R | None = None
    ) -> Snapshot[V, A, E]: ...
    @overload
    def from_data(self, data: object, cls: type[T], *, rules: R | None = None) -> T: ...
    @overload
    def from_data(self, data: object, cls: UnionType, *, rules: R | None = None) -> object: ...
    def from_data(self, data: object, cls: object, *, rules: R | None = None) -> Any:
        """The `cls` that `data` holds, such as a `View` or a `list[Action]`. Raises `FormatError`.

        Only a client's first snapshot has the rules, so pass `rules` to read a later one.
        """
        return self._codec().read(data, cls, rules=self._known(rules))

    def to_json(self, value: object) -> str:
        """One of this game's values as a JSON document, which names the game and the format."""
        return self._codec().dumps(value)

    @overload
    def from_json(
        self, text: str | bytes, cls: type[AnySnapshot], *, rules: R | None = None
    ) -> Snapshot[V, A, E]: ...
    @overload
    def from_json(self, text: str | bytes, cls: type[T], *, rules: R | None = None) -> T: ...
    def from_json(self, text: str | bytes, cls: type[Any], *, rules: R | None = None) -> Any:
        """The `cls` that `text` holds. Raises `FormatError`. `rules` is as for `from_data`."""
        return self._codec().loads(text, cls, self._known(rules))

    def action_from_json(self, text: str | bytes | Mapping[str, object]) -> A:
        """The action in JSON text, or in the dict that `to_data` gives. Raises `FormatError`."""
        action: A = self._one_of(text, self.action_types)
        return action

    def event_from_json(self, text: str | bytes | Mapping[str, object]) -> E | Rewind:
        """The same for an entry of a table's feed."""
        entry: E | Rewind = self._one_of(text, (*self.event_types, Rewind))
        return entry

    def json_schema(self) -> dict[str, Any]:
        """A JSON Schema (2020-12) of all that `to_data` and `to_json` write for this game."""
        from cardrules._formats.schema import schema_of

        return schema_of(self._codec())

    def _one_of(self, given: object, classes: tuple[type, ...]) -> Any:
        if isinstance(given, str | bytes):
            given = parse_object(given)
        return self._codec().read(dict(given) if isinstance(given, Mapping) else given, classes)

    def _describer(self, rules: R, names: Sequence[str] | None = None) -> Callable[[object], str]:
        """`describe` with the titles of `rules`, if it takes them: a user's own need not."""
        takes_rules = "rules" in signature(self.describe).parameters
        more = {"rules": rules} if takes_rules else {}
        return partial(self.describe, names=names, **more)

    def _checked(self, view: V) -> V:
        if not isinstance(view, self.view_type):
            raise TypeError(f"view must be {self.name}'s View, not {shown(view)}")
        return view

    def _known(self, rules: R | None) -> R | None:
        return None if rules is None else rules_or_default(self, rules)

    def _codec(self) -> Codec:
        from cardrules._formats.codec import codec_for  # cattrs is slow to import.

        return codec_for(self)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Game {printable(self.name)}>"


AnyGame = Game[Any, Any, Any, Any, Any]


def rules_or_default(game: Game[R, S, V, A, E], rules: R | None) -> R:
    """The rule set that a shared tool was asked to use."""
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, such as debtcycle.GAME, not {shown(game)}")
    if rules is None:
        return game.rules_type()
    if not isinstance(rules, game.rules_type):
        raise TypeError(f"rules must be {game.name}'s Rules, not {shown(rules)}")
    return rules


def rules_and_start(game: Game[R, S, V, A, E], rules: R | None, start: S | None) -> tuple[R, S]:
    """The rule set and first state that a shared tool was asked to use. A start has its rules."""
    chosen = rules_or_default(game, rules)
    if start is None:
        return chosen, game.new_game(chosen)
    if not isinstance(start, game.state_type):
        raise TypeError(f"start must be {game.name}'s State, not {shown(start)}")
    own: R = getattr(start, "rules", chosen)  # Another game's state need not hold its rules.
    if rules is not None and rules != own:
        raise ValueError(f"start is a position under {own!r}, not under {rules!r}")
    if game.check is not None:
        game.check(start)
    return own, start
