"""What a table records and hands out: moves, seats that leave, undos and snapshots."""

from collections.abc import Mapping
from enum import Enum
from typing import Generic, TypeVar, final

import attrs

from cardrules._core.game import A, E, Result, S, V


@attrs.frozen
class Move(Generic[A]):
    """What `seat` did, and each answer that chance gave: a number, or a card's name."""

    seat: int
    action: A
    chance: tuple[int | str, ...] = ()


@attrs.frozen
class Step(Generic[S, A, E]):
    """One move of a replay, with its events (secrets included) and the state after it."""

    seat: int
    action: A
    events: tuple[E, ...]
    state: S


Ending = TypeVar("Ending", bound=Enum)


class Stoppage(Enum):
    """The `reason` of a result that the rules did not reach."""

    FORFEIT = 0


@attrs.frozen
class Forfeit:
    """`seat` lost the game outside the rules, as `cause` says."""

    seat: int
    cause: str


@attrs.frozen
class Resignation:
    """`seat` left its game for `cause`, once `move` moves had been made."""

    seat: int
    cause: str
    move: int

    def _as_forfeit(self) -> Forfeit:
        return Forfeit(self.seat, self.cause)


def forfeit_result(forfeit: Forfeit, players: int) -> Result:
    """The result of a game that stopped at `forfeit`: the other seats share the win."""
    others = [seat for seat in range(players) if seat != forfeit.seat]
    return Result.shared_by(others, players, Stoppage.FORFEIT)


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


@final
@attrs.frozen
class Rewind:
    """Moves were taken back: the feed's entries from index `to` up to this one are void."""

    to: int


MOST_VIEWS = 200
"""How many frames of one move have a view of their own. The rest share one, but for the last."""


@final
@attrs.frozen
class Frame(Generic[V, E]):
    """One entry of a seat's feed, and the view to draw after it."""

    event: E | Rewind
    view: V


@final
@attrs.frozen
class Snapshot(Generic[V, A, E]):
    """A table as one seat may know it, with what has happened since the client last asked."""

    version: int
    """Rises with every change. Send it back as `submit`'s `expect`."""
    cursor: int
    """The `since` to ask with next."""
    view: V
    legal_actions: tuple[A, ...]
    result: Result | None
    """Unlike the view's, it knows of resignations."""
    resignations: tuple[Resignation, ...]
    frames: tuple[Frame[V, E], ...]
