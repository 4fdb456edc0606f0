"""English that both games' descriptions share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import attrs

from cardrules._core.checks import printable
from cardrules._core.game import Result
from cardrules._core.timeline import (
    AnySnapshot,
    Forfeit,
    Frame,
    Move,
    Resignation,
    Rewind,
    Snapshot,
    Step,
    Stoppage,
)

T = TypeVar("T")

TableValue: TypeAlias = (
    Result
    | Rewind
    | Resignation
    | Forfeit
    | Move[Any]
    | Step[Any, Any, Any]
    | Frame[Any, Any]
    | AnySnapshot
)


class Names:
    """What to call each seat. Sentences are in the past tense, so that "You" fits them too."""

    def __init__(self, names: Sequence[str] | None) -> None:
        self._names = [printable(str(name)) for name in names or ()]

    def subject(self, seat: int) -> str:
        return self._names[seat] if 0 <= seat < len(self._names) else f"Seat {seat}"

    def object(self, seat: int) -> str:
        name = self.subject(seat)
        return name.lower() if name in ("You", f"Seat {seat}") else name

    def possessive(self, seat: int) -> str:
        name = self.object(seat)
        return "your" if name == "you" else f"{name}'s"

    def owner(self, seat: int) -> str:
        """`possessive` for the start of a sentence."""
        name = self.subject(seat)
        return "Your" if name == "You" else f"{name}'s"

    def winners(self, result: Result) -> str:
        first, *others = result.winners
        if not others:
            return f"{self.subject(first)} won"
        *most, last = self.subject(first), *map(self.object, others)
        return f"{', '.join(most)} and {last} shared the win"


def table_talk(value: object, who: Names, describe: Callable[[Any], str]) -> str | None:
    """English for what tables and records hand out, or `None`. `describe` is the game's own."""
    match value:
        case Rewind():
            return "Play was taken back."
        case Resignation(seat, "resigned") | Forfeit(seat, "resigned"):
            return f"{who.subject(seat)} resigned."
        case Resignation(seat, cause) | Forfeit(seat, cause):
            return f"{who.subject(seat)} forfeited: {printable(cause)}."
        case Result(reason=Stoppage.FORFEIT):
            return f"{who.winners(value)} by forfeit."
        case Move(seat, action) | Step(seat, action):
            return f"{who.subject(seat)}: {describe(action)}"
        case Frame(event):
            return describe(event)
        case Snapshot(view=view, result=result):
            if result in (None, view.result):
                return describe(view)
            return f"{describe(undecided(view))}\n{describe(result)}"
    return None


def undecided(view: Any) -> Any:
    """`view` without its result, which is not the game's if it names a seat that has left."""
    return attrs.evolve(view, result=None) if getattr(view, "result", None) else view


def rules_of(value: object, given: T) -> T:
    """The rules of a frame's or a snapshot's view, or else those that were given."""
    rules: T = value.view.rules if isinstance(value, Frame | Snapshot) else given
    return rules


def every(rounds: int) -> str:
    return "every round" if rounds == 1 else f"every {rounds} rounds"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
