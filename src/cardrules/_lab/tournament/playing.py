"""Playing one bout of a tournament, from nothing but its number."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import attrs

from cardrules._core.leaving import Resignation
from cardrules._formats.game import AnyGame
from cardrules._lab.entrant import Entrant, portable
from cardrules._lab.processes.pool import Deal, dealing
from cardrules._lab.tournament.seating import Seating
from cardrules._lab.tournament.terms import AnyTerms
from cardrules._play.agent import Agent, AgentError
from cardrules._play.match import Match, OnError
from cardrules._play.record import Record
from cardrules._play.resigning import result_after

# A folder keeps the moves of a run's first games, so that its bots can be asked about them again.
_OPENING_DEALS = 16
_MOST_OPENING_GAMES = 1000
_MOST_MOVES = 1000

AnyMatch = Match[Any, Any, Any, Any, Any]


class Played(NamedTuple):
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


class Bout(NamedTuple):
    games: list[Played]
    records: dict[int, Record[Any, Any, Any, Any, Any]]
    """Those that were wanted, by their game's place in the bout."""


def is_opening(terms: AnyTerms, bout: int) -> bool:
    is_early = bout < _OPENING_DEALS * terms.schedule.bouts_per_deal
    return is_early and terms.game_number(bout, 0) <= _MOST_OPENING_GAMES


@attrs.frozen
class Plan:
    """A tournament's terms and its bots. Call it to play a bout."""

    terms: AnyTerms
    entrants: Mapping[str, Entrant[Agent[Any, Any]]]
    on_error: OnError
    keeps_moves: bool = False

    def __call__(self, number: int) -> Bout | AgentError:
        terms, bout = self.terms, Bout([], {})
        for place, seating in enumerate(terms.seatings(number)):
            match, played = self.play(number, seating, self.on_error)
            if self.on_error == "raise" and match.is_error:
                return portable(match.error(seating))
            if self.keeps_moves and (played.forfeits or is_opening(terms, number)):
                moves = [_as_data(terms.game, action) for action in match.actions[:_MOST_MOVES]]
                played = played._replace(moves=moves)
            bout.games.append(played)
            if played.is_wanted(terms.keep_records):
                bout.records[place] = match.record()
        return bout

    def play(self, number: int, seating: Seating, on_error: OnError) -> tuple[AnyMatch, Played]:
        terms, agents = self.terms, [self.entrants[name].for_one_seat() for name in seating]
        with dealing(Deal(terms.seed, terms.deal_of(number))):
            match = Match(
                terms.game,
                terms.rules,
                terms.seed_of(number),
                agents,
                terms.move_seconds,
                terms.start,
                on_error=on_error,
            )
        payoffs: Sequence[float] = match.run().payoffs
        if match.resignations:
            payoffs = _scores(terms.game, match, seating)
        return match, Played(seating, payoffs, match.resignations, match.decisions, match.seconds)


def _scores(game: AnyGame, match: AnyMatch, seating: Seating) -> Sequence[float]:
    """A bot that forfeits wins through none of its seats, as if all of them had left."""
    failed = {seating[each.seat] for each in match.resignations}
    left = [Resignation(seat, "", 0) for seat, name in enumerate(seating) if name in failed]
    everyone = len(left) == len(seating)
    result = None if everyone else result_after(game, match.state, len(seating), left)
    return [0.0] * len(seating) if result is None else result.payoffs


@lru_cache(maxsize=4096)
def _as_data(game: AnyGame, action: object) -> object:
    return game.to_data(action)
