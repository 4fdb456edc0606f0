"""The one place where an agent is called, timed, and blamed for what goes wrong.

`play`, tables, tournaments, the environments and a bot's own process all go through a `Seat`.
"""

import random
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Generic, TypeVar

from cardrules._core.game import A, Result, V
from cardrules._formats.game import AnyGame
from cardrules._play.agent import Agent, AnyAgent, raised, shown_safely

T = TypeVar("T")

_SECONDS_BETWEEN_RINGS = 0.02
_RINGS_TO_TIDY_UP = 25  # An agent that catches everything and goes on is then broken off again.
_LONGEST_TIMER = 1e8


class Overtime(BaseException):
    """Not an `Exception`, which the agent might catch."""


def within(seconds: float, function: Callable[..., T], *arguments: object) -> T:
    """Raises `Overtime` if the call takes longer. Where signals allow, it is broken off."""
    started, rings, is_armed = perf_counter(), 0, _can_ring()

    def on_continue(*_: object) -> None:
        nonlocal started
        started = perf_counter()  # The program was paused, for who knows how long.

    def on_alarm(*_: object) -> None:
        nonlocal rings
        rings = rings + 1 if perf_counter() - started > seconds else 0
        if is_armed and rings > 1:  # After a pause, the first ring is heard before `on_continue`.
            rings = -_RINGS_TO_TIDY_UP
            raise Overtime

    handlers = {signal.SIGALRM: on_alarm, signal.SIGCONT: on_continue} if is_armed else {}
    before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        try:
            if is_armed:
                first = min(seconds, _LONGEST_TIMER)
                signal.setitimer(signal.ITIMER_REAL, first, _SECONDS_BETWEEN_RINGS)
            answer = function(*arguments)
        finally:
            is_armed = False
    finally:
        if before:
            signal.setitimer(signal.ITIMER_REAL, 0)
        for number, handler in before.items():
            signal.signal(number, handler)
    if perf_counter() > started + seconds:
        raise Overtime
    return answer


def _can_ring() -> bool:
    """Not on Windows, nor in another thread, nor if the program has an alarm of its own."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        return False
    return signal.getsignal(signal.SIGALRM) == signal.SIG_DFL


class Forfeited(Exception):
    """An agent has failed. If it raised, the exception is the `__cause__`."""

    def __init__(self, cause: str, *, is_error: bool = False) -> None:
        super().__init__(cause)
        self.cause = cause
        self.is_error = is_error
        """True of a Python agent's exception or illegal move, which `on_error` decides. Any other
        failure, such as a passed limit or a dead process, loses the game."""


def took_too_long(seconds: float | None) -> Forfeited:
    return Forfeited(f"took longer than {seconds:g} s")


class RemotePlayer(ABC, Generic[V, A]):
    """Plays one seat of one game from another process, and holds that to its time limit."""

    @abstractmethod
    def get_ready(self) -> object:
        """Do now what would otherwise delay the first move. May raise `Forfeited`."""

    @abstractmethod
    def __call__(self, view: V, actions: tuple[A, ...], rng: random.Random) -> A: ...

    @abstractmethod
    def leave(self, result: Result | None) -> None:
        """The game is over, or with `None` the seat is gone. It may come twice. Never raises."""


class SeatTaker(ABC):
    """An agent that needs something of its own, such as a process, for each seat that it takes."""

    @abstractmethod
    def _take_seat(
        self, game: AnyGame, rules: object, seat: int, seed: int, move_seconds: float | None
    ) -> AnyAgent:
        """What to call for that seat. The underscore keeps it out of a subclass's public names."""


class Seat(Generic[V, A]):
    """An agent in one seat of one game. Whatever the agent does wrong raises `Forfeited`.

    `seed` is the agent's own, for one that cannot be handed an rng.
    """

    def __init__(
        self,
        agent: Agent[V, A],
        game: AnyGame,
        rules: object,
        number: int,
        seed: int,
        move_seconds: float | None = None,
    ) -> None:
        if isinstance(agent, SeatTaker):
            agent = agent._take_seat(game, rules, number, seed, move_seconds)
        self.number, self.seed = number, seed
        self.remote = agent if isinstance(agent, RemotePlayer) else None
        self._limit = None if self.remote else move_seconds
        self._agent = agent
        self._observe = getattr(agent, "observe", None)
        self.observes = self._observe is not None
        self.decisions = 0
        self.seconds = 0.0
        """The time that its decisions took."""

    def get_ready(self) -> None:
        if self.remote:
            self.remote.get_ready()

    def choose(self, view: V, legal: tuple[A, ...], rng: random.Random) -> A:
        started = perf_counter()
        action = self._call(self._agent, (view, legal, rng))
        self.seconds += perf_counter() - started
        self.decisions += 1
        if not _is_among(action, legal):
            raise Forfeited(f"returned the illegal action {shown_safely(action)}", is_error=True)
        return action

    def tell(self, event: object) -> None:
        """`event` must have been redacted for this seat."""
        if self._observe is not None:
            self._call(self._observe, (event,), " in observe")

    def leave(self, result: Result | None) -> None:
        """`result` is `None` if the game did not end."""
        if self.remote:
            self.remote.leave(result)

    def _call(self, function: Callable[..., T], given: tuple[object, ...], where: str = "") -> T:
        """Even `SystemExit` is a failure, or it would end the program as if all were well."""
        try:
            return within(self._limit, function, *given) if self._limit else function(*given)
        except (KeyboardInterrupt, Forfeited):
            raise
        except Overtime as error:
            raise took_too_long(self._limit) from error
        except BaseException as error:
            raise Forfeited(raised(error) + where, is_error=True) from error


def _is_among(action: object, actions: Sequence[object]) -> bool:
    """Whether an agent's answer is legal, even if it is an array or claims to equal anything."""
    for legal in actions:
        if action is legal:
            return True
    return any(type(action) is type(legal) and action == legal for legal in actions)
