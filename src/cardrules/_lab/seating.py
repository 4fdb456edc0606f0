"""Who sits where. A deal is one seed, played once for each of its seatings."""

from collections.abc import Sequence
from itertools import combinations

from cardrules._core.checks import shown
from cardrules._core.seeds import derive

Seating = tuple[str, ...]


class Schedule:
    """In each rotation, which is one or more deals, every agent has every seat equally often."""

    def __init__(self, names: Sequence[str], players: int, lineup: Sequence[str] | None) -> None:
        self._names, self._players = tuple(names), players
        self._deals: list[tuple[Seating, ...]] | None = None
        if lineup is not None:
            self._deals = [_turned(_checked(lineup, names, players), players)]
        elif players == 2 and len(names) > 1:
            self._deals = [_turned(pair, players) for pair in combinations(names, 2)]
        self.deals_per_rotation = 1 if self._deals is None else len(self._deals)
        self.games_per_deal = len(names if self._deals is None else self._deals[0])

    def seatings(self, number: int, seed: int) -> tuple[Seating, ...]:
        if self._deals is not None:
            return self._deals[number % len(self._deals)]
        # A new order for each deal, so that no two agents are always neighbours.
        order = sorted(range(len(self._names)), key=lambda i: derive(seed, "order", i))
        return _turned([self._names[i] for i in order], self._players)


def _turned(circle: Sequence[str], players: int) -> tuple[Seating, ...]:
    """The distinct ways to seat `circle` in order, going round it as often as it takes."""
    turns = (
        tuple(circle[(seat - turn) % len(circle)] for seat in range(players))
        for turn in range(len(circle))
    )
    return tuple(dict.fromkeys(turns))


def _checked(lineup: Sequence[str], names: Sequence[str], players: int) -> Sequence[str]:
    if isinstance(lineup, str) or len(lineup) != players:
        raise ValueError(f"lineup must name an agent for each of {players} seats: {shown(lineup)}")
    for name in lineup:
        if name not in names:
            raise ValueError(f"lineup names {shown(name)}, which is not one of {list(names)}")
    for name in names:
        if name not in lineup:
            raise ValueError(f"lineup gives no seat to {shown(name)}")
    return lineup
