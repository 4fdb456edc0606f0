"""A game as users and the shared tools see it: its rules, and its values as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

import attrs

from cardrules._core.checks import shown
from cardrules._core.game import A, BaseGame, E, R, S, V

if TYPE_CHECKING:
    from cardrules._formats.codec import Codec

T = TypeVar("T")


@attrs.frozen(kw_only=True, repr=False)
class Game(BaseGame[R, S, V, A, E]):
    """One game's functions and types: `Game[Rules, State, View, Action, Event]`.

    All five are frozen attrs classes or unions of them. `Rules()` is the default rule set and
    has `.players`; a state has `.to_move` and `.result`. `check` raises `InvalidState` for a
    state or view that breaks an invariant.
    """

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
