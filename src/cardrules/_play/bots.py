"""The agents that sit at a table."""

from collections.abc import Iterator, Mapping
from typing import Any, Generic

import attrs

from cardrules._core.game import A, R, V
from cardrules._core.result import Result
from cardrules._core.seeds import derive
from cardrules._formats.game import Game
from cardrules._play.agent import Agent, Sitting, check_agent, seated, unseat
from cardrules._play.copies import unshared
from cardrules._play.feed import Feed


@attrs.define(eq=False)
class Bot(Generic[V, A]):
    given: Agent[V, A]
    """As the user passed it."""
    agent: Agent[V, A]
    """What is called: the same object, a copy of it, or its process."""
    told: int = 0
    """How much of the feed it has observed."""


class Bots(Mapping[int, Bot[V, A]], Generic[R, V, A]):
    def __init__(self, game: Game[R, Any, V, A, Any], rules: R, seed: int) -> None:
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
            unseat(bot.agent, result)

    def tell(self, feed: Feed[Any, V, Any]) -> list[tuple[int, BaseException]]:
        """Give each observer what is new in its seat's feed. Returns what they raised."""
        failures: list[tuple[int, BaseException]] = []
        for seat, bot in self.items():
            if hasattr(bot.agent, "observe"):
                try:
                    for entry in feed.entries(seat, bot.told):
                        bot.told += 1
                        bot.agent.observe(entry)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    failures.append((seat, error))
        return failures

    def finish(self, result: Result) -> None:
        for bot in self.values():
            unseat(bot.agent, result)

    def reopen(self) -> None:
        """After the end was undone, a bot that was let go sits down again and hears the past."""
        for seat, bot in self.items():
            if isinstance(bot.agent, Sitting):
                self._bots[seat] = Bot(bot.given, self._seated(bot.given, seat))

    def _seated(self, agent: Agent[V, A], seat: int) -> Agent[V, A]:
        return seated(agent, self._game, self._rules, seat, derive(self._seed, "bot", seat))

    def __getitem__(self, seat: int) -> Bot[V, A]:
        return self._bots[seat]

    def __iter__(self) -> Iterator[int]:
        return iter(self._bots)

    def __len__(self) -> int:
        return len(self._bots)
