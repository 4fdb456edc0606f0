"""All that decides the games of a tournament, apart from the bots themselves."""

from typing import Any, Generic

import attrs

from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import derive
from cardrules._formats.game import Game
from cardrules._lab.tournament.seating import Schedule, Seating


@attrs.frozen(kw_only=True)
class Terms(Generic[R, S, V, A, E]):
    game: Game[R, S, V, A, E]
    rules: R
    start: S | None
    seed: int
    names: tuple[str, ...]
    lineup: tuple[str, ...] | None
    gauntlet: str | None
    move_seconds: float | None
    keep_records: bool | str
    deal_bits: int
    """The length of a deal's seed: 64 or 128."""
    own_deals: bool
    """Whether each pairing plays deals of its own."""
    schedule: Schedule = attrs.field(init=False, eq=False)

    @schedule.default
    def _schedule(self) -> Schedule:
        return Schedule(self.names, self.rules.players, self.lineup, self.gauntlet)

    def deal_of(self, bout: int) -> int:
        return bout if self.own_deals else bout // self.schedule.bouts_per_deal

    def seed_of(self, bout: int) -> int:
        return derive(self.seed, "deal", self.deal_of(bout)) >> (128 - self.deal_bits)

    def seatings(self, bout: int) -> tuple[Seating, ...]:
        return self.schedule.seatings(bout, self.seed_of(bout))

    def game_number(self, bout: int, place: int) -> int:
        """As people count them, from 1."""
        return bout * self.schedule.games_per_bout + place + 1


AnyTerms = Terms[Any, Any, Any, Any, Any]
