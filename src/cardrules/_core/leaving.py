"""Seats that leave a game before the rules end it."""

from enum import Enum

import attrs

from cardrules._core.result import Result


class Stoppage(Enum):
    """The `reason` of a result that the rules did not reach."""

    FORFEIT = 0


@attrs.frozen
class Forfeit:
    """`seat` lost the game outside the rules, as `cause` says, and every other seat won it."""

    seat: int
    cause: str


@attrs.frozen
class Resignation:
    """`seat` left its table for `cause`, once `move` moves had been made."""

    seat: int
    cause: str
    move: int


def forfeit_result(forfeit: Forfeit, players: int) -> Result:
    others = [seat for seat in range(players) if seat != forfeit.seat]
    return Result.shared_by(others, players, Stoppage.FORFEIT)
