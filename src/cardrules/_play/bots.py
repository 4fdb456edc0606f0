"""The agents that sit at a table."""

from collections.abc import Iterator, Mapping
from typing import Generic

import attrs

from cardrules._core.game import A, E, S, V
from cardrules._core.result import Result
from cardrules._core.seeds import derive
from cardrules._formats.game import AnyGame
from cardrules._play.agent import Agent, check_agent
from cardrules._play.copies import unshared
from cardrules._play.feed import Feed
from cardrules._play.seat import Forfeited, Seat


@attrs.define(eq=False)
class Bot(Generic[V, A]):
    given: Agent[V, A]
    """As the user passed it. Its seat has the same object, a copy of it, or its process."""
    seat: Seat[V, A]
    told: int = 0
    """How much of the feed it has observed."""


class Bots(Mapping[int, Bot[V, A]]):
    def __init__(self, game: AnyGame, rules: object, seed: int) -> None:
        self._game, self._rules, self._seed = game, rules, seed
        self._bots: dict[int, Bot[V, A]] = {}

    def seat(self, agents: Mapping[int, Agent[V, A]]) -> None:
        """An observer that has another seat is copied, so that it never learns two hands."""
        for seat, agent in agents.items():
            check_agent(seat, agent)
        new = {s: a for s, a in agents.items() if s not in self or self[s].given is not a}
        staying = [bot.given for seat, bot in self.items() if seat not in new]
        own = unshared([*staying, *new.values()])[len(staying) :]
        for (seat, given), agent in zip(new.items(), own, strict=True):
            self.remove(seat, None)
            self._bots[seat] = Bot(given, self._seated(agent, seat))

    def remove(self, seat: int, result: Result | None) -> None:
        if bot := self._bots.pop(seat, None):
            bot.seat.leave(result)

    def tell(self, feed: Feed[S, V, E]) -> list[tuple[int, Forfeited]]:
        """Give each observer what is new in its seat's feed. Returns how they failed."""
        failures = []
        for seat, bot in self.items():
            try:
                for entry in feed.entries(seat, bot.told) if bot.seat.observes else ():
                    bot.told += 1
                    bot.seat.tell(entry)
            except Forfeited as fault:
                failures.append((seat, fault))
        return failures

    def finish(self, result: Result) -> None:
        for bot in self.values():
            bot.seat.leave(result)

    def reopen(self) -> None:
        """After the end was undone, a process that was let go sits again and hears the past."""
        for seat, bot in self.items():
            if bot.seat.remote:
                self._bots[seat] = Bot(bot.given, self._seated(bot.given, seat))

    def _seated(self, agent: Agent[V, A], seat: int) -> Seat[V, A]:
        return Seat(agent, self._game, self._rules, seat, derive(self._seed, "bot", seat))

    def __getitem__(self, seat: int) -> Bot[V, A]:
        return self._bots[seat]

    def __iter__(self) -> Iterator[int]:
        return iter(tuple(self._bots))  # Another thread may be seating one.

    def __len__(self) -> int:
        return len(self._bots)
