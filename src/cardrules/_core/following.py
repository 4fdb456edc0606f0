"""What both games' events have in common: telling them, and following a view through them."""

from collections.abc import Callable
from typing import Any, TypeVar

from cardrules._core.checks import shown
from cardrules._core.errors import InvalidState
from cardrules._core.timeline import Rewind

V = TypeVar("V")
E = TypeVar("E")


class Mismatch(Exception):
    """Why an event cannot come next."""


def fits(holds: object, problem: str) -> None:
    if not holds:
        raise Mismatch(problem)


def followed(
    view: V,
    event: E,
    view_type: type[V],
    redact: Callable[[E, int | None], E],
    change: Callable[[V, E], V],
) -> V:
    """What `change` makes of a view and an event, once both are known to be this game's."""
    if not isinstance(view, view_type):
        raise TypeError(f"view must be this game's View, not {shown(view)}")
    if isinstance(event, Rewind):
        raise TypeError("a Rewind cannot be followed: draw its frame's view, or the table's")
    seen: Any = view
    event = redact(event, seen.seat)
    try:
        fits(seen.result is None, "the game is over")
        seats = [getattr(event, role) for role in ("seat", "target") if hasattr(event, role)]
        fits(all(seat in range(seen.rules.players) for seat in seats), "there is no such seat")
        return change(view, event)
    except Mismatch as problem:
        raise InvalidState("event", f"{shown(event)} cannot follow this view: {problem}") from None


def tell(on_event: Callable[[E], object] | None, log: list[E] | None) -> None:
    if on_event is not None:
        for event in log or ():
            on_event(event)
