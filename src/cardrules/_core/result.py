"""How a game came out."""

from collections.abc import Iterable
from enum import Enum
from operator import index
from typing import Self

import attrs

from cardrules._core.errors import InvalidState


@attrs.frozen
class Result:
    """The k seats that share the win, a payoff per seat (1/k or 0), and why the game ended."""

    winners: tuple[int, ...]
    payoffs: tuple[float, ...]
    reason: Enum

    def __attrs_post_init__(self) -> None:
        paid = tuple([seat for seat, payoff in enumerate(self.payoffs) if payoff])
        if not paid or paid != self.winners:
            raise InvalidState("winners", "must be the seats that are paid, and at least one")
        if self.payoffs.count(1 / len(paid)) != len(paid):
            raise InvalidState("payoffs", f"must be 1/{len(paid)} for each winner")

    @property
    def winner(self) -> int | None:
        """The one winner, or `None` in a tie."""
        return self.winners[0] if len(self.winners) == 1 else None

    @classmethod
    def shared_by(cls, winners: Iterable[int], players: int, reason: Enum) -> Self:
        """The result in which `winners` split a payoff of 1."""
        seats = tuple(sorted(map(index, winners)))
        share = 1 / len(seats)
        return cls(seats, tuple([share if s in seats else 0.0 for s in range(players)]), reason)
