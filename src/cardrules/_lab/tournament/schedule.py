"""All that decides the games of a tournament, apart from the bots themselves.

A *deal* is one seed. It is played by each *circle* of agents, such as a pairing, and a circle turns
through the seats. One circle on one deal is a *rotation*: what a worker plays and a row stores.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations

import attrs

from cardrules._core.checks import shown
from cardrules._core.game import RulesLike, StateLike
from cardrules._core.seeds import derive
from cardrules._formats.game import AnyGame

Seating = tuple[str, ...]


@attrs.frozen(kw_only=True, slots=False)
class Schedule:
    game: AnyGame
    rules: RulesLike
    start: StateLike | None
    seed: int
    names: tuple[str, ...]
    lineup: list[str] | None
    gauntlet: str | None
    move_seconds: float | None
    keep_records: bool | str
    deal_bits: int = 64
    """The length of a deal's seed: 64 or 128."""
    own_deals: bool = False
    """Whether each circle plays deals of its own."""

    def __attrs_post_init__(self) -> None:
        names, lineup = self.names, self.lineup
        if self.gauntlet is not None:
            check_names("gauntlet", [self.gauntlet], names)
            if lineup is not None:
                raise ValueError("gauntlet and lineup both say who sits where; give only one")
            if len(names) < 2:
                raise ValueError(f"gauntlet needs a rival for {shown(self.gauntlet)}")
        if lineup is not None:
            if len(lineup) != (seats := self.rules.players):
                raise ValueError(
                    f"lineup must name an agent for each of {seats} seats: {shown(lineup)}"
                )
            check_names("lineup", lineup, names)
            for name in names:
                if name not in lineup:
                    raise ValueError(f"lineup gives no seat to {shown(name)}")

    @cached_property
    def fixed_rotations(self) -> list[list[Seating]]:
        """Those of a deal. There are none if its one circle is shuffled for each deal."""
        circles: Iterable[Sequence[str]] = []
        if self.gauntlet is not None:
            rivals = [name for name in self.names if name != self.gauntlet]
            circles = [[self.gauntlet, *[rival] * (self.rules.players - 1)] for rival in rivals]
        elif self.lineup is not None:
            circles = [self.lineup]
        elif self.rules.players == 2:
            circles = combinations(self.names, 2)
        return [*map(self._turned, circles)]

    @property
    def rotations_per_deal(self) -> int:
        return len(self.fixed_rotations) or 1

    @property
    def games_per_rotation(self) -> int:
        return len(self.fixed_rotations[0] if self.fixed_rotations else self.names)

    def rotations_with(self, name: str) -> int:
        """How many of a deal's rotations an agent takes part in."""
        return sum(name in seatings[0] for seatings in self.fixed_rotations) or 1

    def rotations_for(self, games: int) -> int:
        """How many rotations make up the fewest whole deals that have so many games."""
        each = self.rotations_per_deal
        return -(-games // (self.games_per_rotation * each)) * each

    def deal_of(self, rotation: int) -> int:
        return rotation if self.own_deals else rotation // self.rotations_per_deal

    def seed_of(self, rotation: int) -> int:
        return derive(self.seed, "deal", self.deal_of(rotation)) >> (128 - self.deal_bits)

    def seatings(self, rotation: int) -> list[Seating]:
        """Who sits where in each of its games."""
        if self.fixed_rotations:
            return self.fixed_rotations[rotation % self.rotations_per_deal]
        # A new order for each deal, so that no two agents are always neighbours.
        dealt = self.seed_of(rotation)
        order = sorted(range(len(self.names)), key=lambda i: derive(dealt, "order", i))
        return self._turned([self.names[i] for i in order])

    def game_number(self, rotation: int, place: int) -> int:
        """As people count them, from 1."""
        return rotation * self.games_per_rotation + place + 1

    def _turned(self, circle: Sequence[str]) -> list[Seating]:
        """The distinct ways to seat `circle` in order, going round it as often as it takes."""
        turns = (
            tuple(circle[(seat - turn) % len(circle)] for seat in range(self.rules.players))
            for turn in range(len(circle))
        )
        return [*dict.fromkeys(turns)]


def check_names(option: str, names: Iterable[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{option} names {shown(name)}, which is not one of {list(known)}")
