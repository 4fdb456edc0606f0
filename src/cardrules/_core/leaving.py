"""Seats that leave a game before the rules end it."""

from collections.abc import Mapping
from enum import Enum
from typing import TypeVar

import attrs

from cardrules._core.result import Result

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
