"""What decides the games of a tournament, and playing one rotation from nothing but its number.

A *deal* is one seed. It is played by each *circle* of agents, such as a pairing, and a circle turns
through the seats. One circle on one deal is a *rotation*: what a worker plays and a row stores.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import attrs

from cardrules._core.checks import shown
from cardrules._core.game import RulesLike, StateLike
from cardrules._core.seeds import derive
from cardrules._core.timeline import Resignation
from cardrules._formats.game import AnyGame
from cardrules._lab.entrant import Entrant, portable
from cardrules._lab.processes.agent import dealing
from cardrules._play.agent import AgentError, AnyAgent
from cardrules._play.match import AnyMatch, Match, OnError
from cardrules._play.moves import result_after
from cardrules._play.record import AnyRecord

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
        names = self.names
        lineup = self.lineup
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


DEALS_WITH_MOVES = 24
"""A folder keeps the moves of its first deals, so that its bots can be shown them again."""
_ROTATIONS_IN_FULL = 500
_MOST_MOVES = 10_000


class Outcome(NamedTuple):
    """All that is kept of a game. The sequences of numbers are by seat."""

    seating: Seating
    payoffs: Sequence[float]
    forfeits: Sequence[Resignation]
    decisions: list[int]
    seconds: list[float]
    moves: Sequence[Any] | None = None
    """Its actions as data, for the few games that keep them."""

    def forfeit_of(self, name: str) -> Resignation | None:
        for each in self.forfeits:
            if self.seating[each.seat] == name:
                return each
        return None

    def is_wanted(self, keep_records: bool | str) -> bool:
        """Every game, or those in which one agent won nothing."""
        if not isinstance(keep_records, str):
            return keep_records
        paid = [self.payoffs[s] for s, name in enumerate(self.seating) if name == keep_records]
        return bool(paid) and (not any(paid) or self.forfeit_of(keep_records) is not None)


class Rotation(NamedTuple):
    games: list[Outcome]
    records: dict[int, AnyRecord]
    """Those that were wanted, by their game's place in the rotation."""


@attrs.frozen
class Referee:
    """A schedule and its bots. Call it to play a rotation."""

    schedule: Schedule
    entrants: Mapping[str, Entrant[AnyAgent]]
    on_error: OnError
    keeps_moves: bool = False

    def __call__(self, number: int) -> Rotation | AgentError:
        schedule = self.schedule
        rotation = Rotation([], {})
        for place, seating in enumerate(schedule.seatings(number)):
            match, outcome = self.play(number, seating)
            if self.on_error == "raise" and match.is_error:
                return portable(match.error(seating))
            if self.keeps_moves and _is_sampled(schedule, number):
                moves = [_as_data(schedule.game, move) for move in match.actions[:_MOST_MOVES]]
                outcome = outcome._replace(moves=moves)
            rotation.games.append(outcome)
            if outcome.is_wanted(schedule.keep_records):
                rotation.records[place] = match.record()
        return rotation

    def play(self, number: int, seating: Seating) -> tuple[AnyMatch, Outcome]:
        schedule = self.schedule
        game = schedule.game
        agents = [self.entrants[name].for_one_seat() for name in seating]
        seed = schedule.seed_of(number)
        with dealing(schedule.seed, schedule.deal_of(number)):
            match = Match(
                game, schedule.rules, seed, agents, start=schedule.start, on_error=self.on_error
            )
        payoffs: Sequence[float] = match.run().payoffs
        if failed := {seating[each.seat] for each in match.resignations}:
            # A bot that forfeits wins through none of its seats, as if all of them had left.
            left = [Resignation(seat, "", 0) for seat, name in enumerate(seating) if name in failed]
            result = failed < {*seating} and result_after(game, match.state, len(seating), left)
            payoffs = result.payoffs if result else [0.0] * len(seating)
        decisions = [seat.decisions for seat in match.seats]
        seconds = [seat.seconds for seat in match.seats]
        return match, Outcome(seating, payoffs, match.resignations, decisions, seconds)


def _is_sampled(schedule: Schedule, rotation: int) -> bool:
    """In a large field, about two pairings of each bot in each deal are enough."""
    if rotation >= DEALS_WITH_MOVES * schedule.rotations_per_deal:
        return False
    one_in = schedule.rotations_per_deal // len(schedule.names) or 1
    return rotation < _ROTATIONS_IN_FULL or derive(schedule.seed, "sample", rotation) % one_in == 0


@lru_cache(maxsize=4096)
def _as_data(game: AnyGame, action: object) -> object:
    return game.to_data(action)
