"""A game as users and the shared tools see it: its rules, and its values as data."""

from __future__ import annotations

from collections.abc import Mapping
from types import UnionType
from typing import TYPE_CHECKING, Any, TypeVar, overload

import attrs

from cardrules._core.checks import shown
from cardrules._core.game import A, BaseGame, E, R, S, V
from cardrules._core.rewind import Rewind

if TYPE_CHECKING:
    from cardrules._core.snapshot import Snapshot
    from cardrules._formats.codec import Codec

T = TypeVar("T")


@attrs.frozen(kw_only=True, repr=False, cache_hash=True)
class Game(BaseGame[R, S, V, A, E]):
    """One game's functions and types: `Game[Rules, State, View, Action, Event]`.

    All five are frozen attrs classes or unions of them. `Rules()` is the default rule set and
    has `.players`; a state has `.to_move` and `.result`. `check` raises `InvalidState` for a
    state or view that breaks an invariant.
    """

    def to_data(self, value: object) -> Any:
        """Any of this game's values, or a sequence or mapping of them, as plain dicts and lists."""
        return self._codec().to_data(value)

    @overload
    def from_data(
        self, data: object, cls: type[Snapshot[Any, Any, Any]], *, rules: R | None = None
    ) -> Snapshot[V, A, E]: ...
    @overload
    def from_data(self, data: object, cls: type[T], *, rules: R | None = None) -> T: ...
    @overload
    def from_data(self, data: object, cls: UnionType, *, rules: R | None = None) -> object: ...
    def from_data(self, data: object, cls: object, *, rules: R | None = None) -> Any:
        """The `cls` that `data` holds, such as a `View` or a `list[Action]`. Raises `FormatError`.

        Only a client's first snapshot has the rules, so pass `rules` to read a later one.
        """
        return self._codec().reader(self._known(rules)).read(data, cls)

    def to_json(self, value: object) -> str:
        """One of this game's values as a JSON document, which names the game and the format."""
        return self._codec().dumps(value)

    @overload
    def from_json(
        self, text: str | bytes, cls: type[Snapshot[Any, Any, Any]], *, rules: R | None = None
    ) -> Snapshot[V, A, E]: ...
    @overload
    def from_json(self, text: str | bytes, cls: type[T], *, rules: R | None = None) -> T: ...
    def from_json(self, text: str | bytes, cls: type[Any], *, rules: R | None = None) -> Any:
        """The `cls` that `text` holds. Raises `FormatError`. `rules` is as for `from_data`."""
        return self._codec().loads(text, (cls,), self._known(rules))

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

        return schema_of(self, self._codec().catalogue)

    def _one_of(self, given: object, classes: tuple[type, ...]) -> Any:
        if isinstance(given, str | bytes):
            return self._codec().loads(given, classes)
        data = dict(given) if isinstance(given, Mapping) else given
        return self._codec().reader().read_one_of(data, classes)

    def _known(self, rules: R | None) -> R | None:
        return None if rules is None else rules_or_default(self, rules)

    def _codec(self) -> Codec:
        from cardrules._formats.codec import codec_for  # cattrs is slow to import.

        return codec_for(self)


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


def rules_and_start(
    game: Game[R, S, Any, Any, Any], rules: R | None, start: S | None
) -> tuple[R, S]:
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
