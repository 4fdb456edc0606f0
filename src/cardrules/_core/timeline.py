"""A game as it unfolds: what a table hands out, and following a view through its events."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, Generic, TypeVar, final

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import InvalidState
from cardrules._core.game import A, E, Result, S, V

Ending = TypeVar("Ending", bound=Enum)

MOST_VIEWS = 200
"""How many frames of one move have a view of their own. The rest share one, but for the last."""


@attrs.frozen
class Move(Generic[A]):
    """One move of a `Record`. Its type argument is `Move[Action]`.

    Attributes:
        seat: Who moved.
        action: What they did.
        chance: What came up in each roll and draw, as a number or a card's name.
    """

    seat: int
    action: A
    chance: tuple[int | str, ...] = ()


@attrs.frozen
class Step(Generic[S, A, E]):
    """One move of `Record.replay`. Its type arguments are `Step[State, Action, Event]`.

    Attributes:
        seat: Who moved.
        action: What they did.
        events: What happened, secrets included.
        state: The state after the move.
    """

    seat: int
    action: A
    events: tuple[E, ...]
    state: S


@attrs.frozen
class Forfeit:
    """A seat's loss outside the rules.

    Attributes:
        seat: The seat whose agent failed, or which resigned from a game of two.
        cause: What happened, in words.
    """

    seat: int
    cause: str


@attrs.frozen
class Resignation:
    """A seat left its game, because it resigned or its agent forfeited.

    Attributes:
        seat: The seat that left.
        cause: Why, such as `"resigned"` or `"took longer than 1 s"`.
        move: How many moves had been made.
    """

    seat: int
    cause: str
    move: int

    def _as_forfeit(self) -> Forfeit:
        return Forfeit(self.seat, self.cause)


@final
@attrs.frozen
class Rewind:
    """An entry in a table's feed of events, which says that moves were taken back.

    An undo removes nothing from the feed, and adds this. An agent's `observe` is given it too.

    Attributes:
        to: The entries from this index up to the `Rewind` no longer count.
    """

    to: int


@final
@attrs.frozen
class Frame(Generic[V, E]):
    """One step of an animation. Its type arguments are `Frame[View, Event]`.

    A move of more than 200 events, which only an own card can make, is followed that far. Its
    later frames keep the 200th view, until the last has the true one.

    Attributes:
        event: What happened, as the seat may know it, or a `Rewind`.
        view: The view just after it. This may be from the middle of a move, where a creature can
            have 0 health and still be in its lane, so use it only for drawing.
    """

    event: E | Rewind
    view: V


@final
@attrs.frozen(repr=False)
class Snapshot(Generic[V, A, E]):
    """A table as one seat may know it, from `Table.snapshot`. It is safe to send to that seat.

    A notebook draws it. Its type arguments are `Snapshot[View, Action, Event]`.

    Attributes:
        version: The table's version. Send it back as the `expect` of `Table.submit`.
        cursor: The `since` to pass to the next `Table.snapshot`.
        view: What the seat may know now.
        legal_actions: What the seat may submit. It is empty unless the seat is to move.
        result: How the game came out, or `None`. Unlike the view's, it knows when resignations
            have ended the game.
        resignations: The seats that have left, in order.
        frames: What has happened since the cursor that was passed.
    """

    version: int
    cursor: int
    view: V
    legal_actions: tuple[A, ...]
    result: Result | None
    resignations: tuple[Resignation, ...]
    frames: tuple[Frame[V, E], ...]

    def __repr__(self) -> str:
        sizes = f"frames={len(self.frames)}, legal_actions={len(self.legal_actions)}"
        return f"<Snapshot version={self.version}, {sizes}, result={self.result}>"

    def _repr_svg_(self) -> str | None:
        draw = getattr(ended(self.view, self.result), "_repr_svg_", None)
        return draw() if draw else None


AnySnapshot = Snapshot[Any, Any, Any]


def ended(view: Any, result: Result | None) -> Any:
    """A view to draw, which shows the end even if a resignation brought it."""
    ending = {"result": result, "to_move": None}
    is_shown = result and all(name in attrs.fields_dict(type(view)) for name in ending)
    return attrs.evolve(view, **ending) if is_shown else view


class Stoppage(Enum):
    """The `reason` of a result that the rules did not reach."""

    FORFEIT = 0


def can_become(by_the_rules: Result, told: Result) -> bool:
    """Whether a table could tell this result in place of the rules', once seats have resigned."""
    if len(told.payoffs) != len(by_the_rules.payoffs):
        return False
    if told.reason is not by_the_rules.reason:
        return told.reason is Stoppage.FORFEIT
    # Of two seats, the one that stays wins by forfeit.
    has_fewer = len(told.payoffs) > 2 and {*told.winners} < {*by_the_rules.winners}
    return has_fewer or told == by_the_rules


def ending_meant(told: Result, happened: Mapping[Ending, object]) -> Ending:
    """The result's own ending, or for a forfeit one that has happened, if any has."""
    own = [ending for ending in happened if ending is told.reason]
    return max(own or happened, key=lambda ending: bool(happened[ending]))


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
