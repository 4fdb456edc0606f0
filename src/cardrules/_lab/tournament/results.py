"""A tournament's results, as they add up. Stored bouts and new ones are counted alike."""

from typing import Any

from cardrules._lab.tournament.playing import Bout, Played
from cardrules._lab.tournament.seating import Seating
from cardrules._lab.tournament.standings import Standings
from cardrules._lab.tournament.terms import AnyTerms
from cardrules._play.record import Record


class Results:
    def __init__(self, terms: AnyTerms, stop_early: bool, with_records: bool) -> None:
        self.terms, self._stop_early, self.with_records = terms, stop_early, with_records
        self._deal: list[Played] = []
        self.bouts = 0
        self.standings = Standings(terms.names, terms.schedule, terms.rules.players, stop_early)
        self.records: list[Record[Any, Any, Any, Any, Any]] = []
        self.lineups: list[Seating] = []

    def add(self, bout: Bout) -> bool:
        """Returns whether the tournament is decided."""
        self.bouts += 1
        self._deal += bout.games
        if self.with_records:
            self.records += bout.records.values()
            self.lineups += (bout.games[place].seating for place in bout.records)
        if self.bouts % self.terms.schedule.bouts_per_deal:
            return False
        self.close_deal()
        return self._stop_early and self.standings.has_a_winner()

    def close_deal(self) -> None:
        if self._deal:
            self.standings.add(self._deal)
            self._deal = []
