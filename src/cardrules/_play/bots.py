"""The agents that sit at a table, and their moves as questions that can be answered elsewhere."""

import random
import threading
from collections import Counter
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar, final

import attrs

from cardrules._core.game import A, E, Result, S, V
from cardrules._core.seeds import derive
from cardrules._formats.game import AnyGame
from cardrules._play.agent import Agent, agent_name, check_agent
from cardrules._play.copies import unshared
from cardrules._play.history import Feed
from cardrules._play.seat import Forfeited, Seat, SeatTaker

V_co = TypeVar("V_co", covariant=True)


class Lock:
    """A lock that a thread may take again. A copy of its owner gets a new one."""

    def __init__(self) -> None:
        self._lock = threading.RLock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def __reduce__(self) -> tuple[type["Lock"], tuple[()]]:
        return Lock, ()


class Bot(Generic[V, A]):
    """An agent at a table. It does one thing at a time, whichever thread asks."""

    def __init__(self, given: Agent[V, A], seat: Seat[V, A]) -> None:
        self.given = given
        """As the user passed it. Its seat has the same object, a copy of it, or its process."""
        self.seat, self.name = seat, agent_name(given)
        self._busy = Lock()
        self._told = 0
        self._has_left = False

    def choose(self, view: V, legal: tuple[A, ...], rng: random.Random) -> A:
        with self._busy:
            if self._has_left:  # A stale question must not start a process that nobody stops.
                raise Forfeited("has left its seat")
            return self.seat.choose(view, legal, rng)

    def catch_up(self, feed: Feed[S, V, E]) -> None:
        if self.seat.observes:
            with self._busy:
                for entry in feed.entries(self.seat.number, self._told):
                    self._told += 1
                    self.seat.tell(entry)

    def leave(self, result: Result | None) -> None:
        if self.seat.remote:
            with self._busy:
                self._has_left = True
                self.seat.leave(result)


class Bots(dict[int, Bot[V, A]]):
    """A table's agents, by seat."""

    def __init__(self, game: AnyGame, rules: object, seed: int) -> None:
        self._game = game
        self._rules = rules
        self._seed = seed
        self.awaited: set[int] = set()
        """The seats that had agents when the game was saved, and have none yet."""
        self.gone: Counter[int] = Counter()
        """How many agents have left each seat."""

    def seat(self, agents: Mapping[int, Agent[V, A]]) -> None:
        """An observer that has another seat is copied, so that it never learns two hands."""
        for seat, agent in agents.items():
            check_agent(seat, agent)
        new = {s: a for s, a in agents.items() if s not in self or self[s].given is not a}
        staying = [bot.given for seat, bot in self.items() if seat not in new]
        own = unshared([*staying, *new.values()])[len(staying) :]
        for (seat, given), agent in zip(new.items(), own, strict=True):
            self.remove(seat, None)
            self[seat] = self._bot(seat, given, agent)

    def stand_in(self, seat: int, agent: Agent[V, A]) -> Bot[V, A]:
        """For one move, so it hears no events and has no process."""
        check_agent(seat, agent)
        if isinstance(agent, SeatTaker) or hasattr(agent, "observe"):
            raise TypeError(
                f"agent {agent_name(agent)!r} follows the whole game, so assign it to its seat"
            )
        return self._bot(seat, agent, agent)

    def remove(self, seat: int, result: Result | None) -> None:
        self.awaited.discard(seat)
        if bot := self.pop(seat, None):
            self.gone[seat] += 1
            bot.leave(result)

    def tell(self, feed: Feed[S, V, E]) -> list[tuple[int, Forfeited]]:
        """Give each observer what is new in its seat's feed. Returns how they failed."""
        failures = []
        for seat, bot in self.items():
            try:
                bot.catch_up(feed)
            except Forfeited as fault:
                failures.append((seat, fault))
        return failures

    def finish(self, result: Result | None) -> None:
        """Let the processes go, if the game is over."""
        for bot in self.values() if result else ():
            bot.leave(result)

    def reopen(self) -> None:
        """After the end was undone, a process that was let go sits again and hears the past."""
        for seat, bot in self.items():
            if bot.seat.remote:
                self[seat] = self._bot(seat, bot.given, bot.given)

    def _bot(self, seat: int, given: Agent[V, A], agent: Agent[V, A]) -> Bot[V, A]:
        seed = derive(self._seed, "bot", seat)
        return Bot(given, Seat(agent, self._game, self._rules, seat, seed))


class Moment(NamedTuple, Generic[V_co]):
    """What must be unchanged for an answer to count. It holds no secret of another seat."""

    version: int
    seat: int
    agents_gone: int
    """How many agents have left the seat, which the version does not count."""
    view: V_co
    """Tells tables apart, while an answer still fits the same game loaded again."""


@final
@attrs.frozen(eq=False, repr=False)
class Answer(Generic[A]):
    """What came of a `Question`: a move, or the agent's failure. Hand it to `Table.accept`.

    It can be pickled. Its type argument is `Answer[Action]`.
    """

    _moment: Moment[object]
    _agent: str
    _outcome: A | Forfeited

    def __repr__(self) -> str:
        return f"<Answer for seat {self._moment.seat}>"


@final
@attrs.frozen(eq=False, repr=False)
class Question(Generic[V, A]):
    """A move that the computer has to make, from `Table.question`.

    It holds only what that seat may know. It can be pickled if its agent can, and so be answered
    in another process. An agent that remembers things, or a `ProcessAgent`, belongs in a thread.
    Its type arguments are `Question[View, Action]`.

    Attributes:
        seat: The seat that is to move.
        view: What that seat may know.
        legal_actions: The moves to choose from. If there is only one, the agent is not asked.

    Example:
        In a coroutine::

            while question := table.question():
                table.accept(await asyncio.to_thread(question.answer))
    """

    seat: int
    view: V
    legal_actions: tuple[A, ...]
    _moment: Moment[object]
    _bot: Bot[V, A] | None
    _seed: int

    def answer(self) -> Answer[A]:
        """Let the agent think. Call it anywhere: it neither reads nor changes the table.

        If the agent fails, this still returns, and `Table.accept` reports the failure.
        """
        if self._bot is None or len(self.legal_actions) == 1:
            return Answer(self._moment, "", self.legal_actions[0])
        outcome: A | Forfeited
        try:
            outcome = self._bot.choose(self.view, self.legal_actions, random.Random(self._seed))
        except Forfeited as fault:
            outcome = fault
        return Answer(self._moment, self._bot.name, outcome)

    def __repr__(self) -> str:
        return f"<Question for seat {self.seat}, with {len(self.legal_actions)} legal actions>"
