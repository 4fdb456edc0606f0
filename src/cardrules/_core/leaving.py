"""Seats that leave a game before the rules end it."""

from enum import Enum

import attrs

from cardrules._core.result import Result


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
