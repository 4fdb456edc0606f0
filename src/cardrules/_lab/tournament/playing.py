"""Playing one bout of a tournament, from nothing but its number."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple

import attrs

from cardrules._core.game import A, E, R, S, V
from cardrules._core.leaving import Forfeit
from cardrules._formats.game import Game
from cardrules._lab.entrant import Entrant, portable
from cardrules._lab.tournament.seating import Schedule, Seating
from cardrules._play.agent import Agent, AgentError
from cardrules._play.match import Match, OnError
from cardrules._play.record import Record


class Played(NamedTuple):
    """All that is kept of a game. The sequences are by seat."""

    seating: Seating
    payoffs: Sequence[float]
    forfeit: Forfeit | None
    decisions: list[int]
    seconds: list[float]


class Bout(NamedTuple):
    games: list[Played]
    records: dict[int, Record[Any, Any, Any, Any, Any]]
    """Those that were wanted, by their game's place in the bout."""


@attrs.frozen(kw_only=True)
class Plan(Generic[R, S, V, A, E]):
    """All that decides the games of a tournament. Call it to play a bout."""

    game: Game[R, S, V, A, E]
    rules: R
    start: S | None
    seed: int
    entrants: Mapping[str, Entrant[Agent[V, A]]]
    lineup: tuple[str, ...] | None
    gauntlet: str | None
    schedule: Schedule
    on_error: OnError
    move_seconds: float | None
    keep_records: bool | str

    def __call__(self, number: int) -> Bout | AgentError:
        seed = self.schedule.seed_of(number, self.seed)
        bout = Bout([], {})
        for place, seating in enumerate(self.schedule.seatings(number, self.seed)):
            agents = [self.entrants[name].for_one_seat() for name in seating]
            match = Match(self.game, self.rules, seed, agents, self.move_seconds, self.start)
            payoffs = match.run().payoffs
            if self.on_error == "raise" and match.is_error:
                return portable(match.error(seating))
            played = Played(seating, payoffs, match.forfeit, match.decisions, match.seconds)
            bout.games.append(played)
            if self.wants_record(played):
                bout.records[place] = match.record()
        return bout

    def wants_record(self, game: Played) -> bool:
        """Every game, or those that one agent forfeited or in which none of its seats was paid."""
        if not isinstance(self.keep_records, str):
            return self.keep_records
        seats = [seat for seat, name in enumerate(game.seating) if name == self.keep_records]
        forfeited = game.forfeit is not None and game.forfeit.seat in seats
        return forfeited or (bool(seats) and not any(game.payoffs[seat] for seat in seats))
