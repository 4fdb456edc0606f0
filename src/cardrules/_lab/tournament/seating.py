"""Who sits where. A deal is one seed, played once for each of its seatings."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from cardrules._core.checks import shown
from cardrules._core.seeds import derive

Seating = tuple[str, ...]


class Schedule:
    """A deal is played by each of its circles of agents, and a circle turns through the seats.

    One circle on one deal is a bout: the unit that is sent to a worker, and stored.
    """

    def __init__(
        self, names: Sequence[str], players: int, lineup: Sequence[str] | None, gauntlet: str | None
    ) -> None:
        self._names, self._players = tuple(names), players
        circles: Iterable[Sequence[str]] = []
        if gauntlet is not None:
            rivals = _rivals(gauntlet, names, lineup)
            circles = [[gauntlet, *[rival] * (players - 1)] for rival in rivals]
        elif lineup is not None:
            circles = [_checked(lineup, names, players)]
        elif players == 2:
            circles = combinations(names, 2)
        self._bouts = [_turned(circle, players) for circle in circles]
        self.bouts_per_deal = len(self._bouts) or 1
        self.games_per_bout = len(self._bouts[0] if self._bouts else names)

    def bouts_with(self, name: str) -> int:
        """How many of a deal's bouts an agent takes part in."""
        return sum(name in seatings[0] for seatings in self._bouts) or 1

    def bouts_for(self, games: int) -> int:
        """How many bouts make up the fewest whole deals that have so many games."""
        return -(-games // (self.games_per_bout * self.bouts_per_deal)) * self.bouts_per_deal

    def seatings(self, bout: int, dealt: int) -> tuple[Seating, ...]:
        """Who sits where in each game of a bout. `dealt` is the seed of its deal."""
        if self._bouts:
            return self._bouts[bout % len(self._bouts)]
        # A new order for each deal, so that no two agents are always neighbours.
        order = sorted(range(len(self._names)), key=lambda i: derive(dealt, "order", i))
        return _turned([self._names[i] for i in order], self._players)

    def paired_seats(self) -> list[str]:
        """Who has each seat of each game of a deal, if that is played by several circles."""
        bouts = self._bouts if len(self._bouts) > 1 else []
        return [name for seatings in bouts for seating in seatings for name in seating]


def _turned(circle: Sequence[str], players: int) -> tuple[Seating, ...]:
    """The distinct ways to seat `circle` in order, going round it as often as it takes."""
    turns = (
        tuple(circle[(seat - turn) % len(circle)] for seat in range(players))
        for turn in range(len(circle))
    )
    return tuple(dict.fromkeys(turns))


def _checked(lineup: Sequence[str], names: Sequence[str], players: int) -> Sequence[str]:
    if len(lineup) != players:
        raise ValueError(f"lineup must name an agent for each of {players} seats: {shown(lineup)}")
    for name in lineup:
        if name not in names:
            raise ValueError(f"lineup names {shown(name)}, which is not one of {list(names)}")
    for name in names:
        if name not in lineup:
            raise ValueError(f"lineup gives no seat to {shown(name)}")
    return lineup


def _rivals(gauntlet: str, names: Sequence[str], lineup: Sequence[str] | None) -> list[str]:
    if gauntlet not in names:
        raise ValueError(f"gauntlet names {shown(gauntlet)}, which is not one of {list(names)}")
    if lineup is not None:
        raise ValueError("gauntlet and lineup both say who sits where; give only one")
    if len(names) < 2:
        raise ValueError(f"gauntlet needs a rival for {shown(gauntlet)}")
    return [name for name in names if name != gauntlet]
