"""Playing one rotation of a tournament, from nothing but its number."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import attrs

from cardrules._core.leaving import Resignation
from cardrules._core.seeds import derive
from cardrules._formats.game import AnyGame
from cardrules._lab.entrant import Entrant, portable
from cardrules._lab.processes.pool import dealing
from cardrules._lab.tournament.schedule import Schedule, Seating
from cardrules._play.agent import AgentError, AnyAgent
from cardrules._play.match import AnyMatch, Match, OnError
from cardrules._play.record import AnyRecord
from cardrules._play.resigning import result_after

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
        return next((each for each in self.forfeits if self.seating[each.seat] == name), None)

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
        schedule, rotation = self.schedule, Rotation([], {})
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
        schedule, agents = self.schedule, [self.entrants[name].for_one_seat() for name in seating]
        game, rules, seed = schedule.game, schedule.rules, schedule.seed_of(number)
        with dealing(schedule.seed, schedule.deal_of(number)):
            match = Match(game, rules, seed, agents, start=schedule.start, on_error=self.on_error)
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
