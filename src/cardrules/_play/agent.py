"""What an agent is, and how its failure is reported."""

import math
import numbers
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, S, V
from cardrules._core.result import Result
from cardrules._formats.game import AnyGame, Game
from cardrules._play.record import Record

T = TypeVar("T")

Agent: TypeAlias = Callable[[V, tuple[A, ...], random.Random], A]
"""`Agent[View, Action]`: given a view, the legal actions and its own rng, it returns an action."""


def random_move(view: object, actions: Sequence[T], rng: random.Random) -> T:
    """Any legal action, at equal odds."""
    # Not rng.choice: only random() keeps its sequence across Python versions.
    return actions[int(rng.random() * len(actions))]


class AgentError(RuntimeError):
    """An agent raised, moved illegally or was too slow. `record` replays up to that point."""

    _names_seed = True

    def __init__(
        self, agent: str, seat: int, cause: str, record: Record[Any, Any, Any, Any, Any]
    ) -> None:
        super().__init__(agent, seat, cause, record)
        self.agent = agent
        self.seat = seat
        self.cause = cause
        self.record = record

    @property
    def seed(self) -> int:
        """The seed with which `play` deals this game again."""
        return self.record.seed

    def __str__(self) -> str:
        where = f" of the game with seed {self.seed}" if self._names_seed else ""
        return (
            f"agent {self.agent!r} in seat {self.seat} {self.cause} "
            f"at move {len(self.record.moves) + 1}{where}"
        )


def with_seed_unsaid(error: AgentError) -> AgentError:
    """For a game whose seed is a secret, since the text may be shown to a player."""
    error._names_seed = False
    return error


class Forfeited(Exception):
    """A bot's process hung, died or answered junk. It loses, whatever `on_error` says."""

    is_error = False
    """Unless it stands for a Python agent's exception or illegal move."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


class Sitting(ABC):
    """An agent's hold on one seat of one game. Dropping it also lets the seat go."""

    keeps_time = False
    """Whether it holds itself to the `move_seconds` that it was seated with."""

    def get_ready(self) -> None:  # noqa: B027  Most have nothing to do.
        """Do now what would otherwise delay the first move. May raise `Forfeited`."""

    @abstractmethod
    def __call__(self, view: Any, actions: tuple[Any, ...], rng: random.Random) -> Any: ...

    @abstractmethod
    def leave(self, result: Result | None) -> None:
        """The game is over, or with `None` the seat is gone. It may come twice. Never raises."""


class Sitter(ABC):
    """An agent that needs something of its own, such as a process, for each seat it holds."""

    @abstractmethod
    def _sit(
        self, game: AnyGame, rules: object, seat: int, seed: int, move_seconds: float | None
    ) -> Agent[Any, Any]:
        """For `seated` alone: the underscore keeps it out of the subclass's public names."""


def seated(
    agent: Agent[V, A],
    game: Game[R, S, V, A, E],
    rules: R,
    seat: int,
    seed: int,
    move_seconds: float | None = None,
) -> Agent[V, A]:
    """What to call, and to tell of events, for one seat of one game. `seed` is the bot's own."""
    return agent._sit(game, rules, seat, seed, move_seconds) if isinstance(agent, Sitter) else agent


def unseat(agent: object, result: Result | None) -> None:
    """Let go of what `seated` gave. `result` is `None` if the game did not end."""
    if isinstance(agent, Sitting):
        agent.leave(result)


def agent_name(agent: object) -> str:
    return str(getattr(agent, "__name__", type(agent).__name__))


def check_agent(label: object, agent: object) -> None:
    if isinstance(agent, type):
        raise TypeError(f"agent {label!r} is a class; pass an instance, {agent.__name__}(...)")
    if not callable(agent):
        raise TypeError(f"agent {label!r} must be a callable (view, actions, rng): {shown(agent)}")


def time_limit(name: str, seconds: float | None) -> float | None:
    """`seconds` as a plain float, or `None` if there is no limit."""
    if seconds is None:
        return None
    if not isinstance(seconds, numbers.Number):
        raise TypeError(f"{name} must be a number, not {shown(seconds)}")
    if not seconds > 0:
        raise ValueError(f"{name} must be above 0, not {shown(seconds)}")
    return None if seconds == math.inf else float(seconds)


def raised(error: BaseException) -> str:
    """The cause of a failure. Whatever an agent raises is one, except `KeyboardInterrupt`."""
    return f"raised {_shown_safely(error)}"


def chose_illegally(action: object) -> str:
    return f"returned the illegal action {_shown_safely(action)}"


def took_too_long(seconds: float) -> str:
    return f"took longer than {seconds:g} s"


def _shown_safely(value: object) -> str:
    """An address would differ from run to run, and a bot's own `__repr__` may be broken too."""
    try:
        return re.sub(r" at 0x[0-9a-fA-F]*", "", shown(value))
    except Exception:
        return type(value).__name__


def is_among(action: object, actions: Sequence[object]) -> bool:
    """Whether an agent's answer is legal, even if it is an array or claims to equal anything."""
    for legal in actions:
        if action is legal:
            return True
    return any(type(action) is type(legal) and action == legal for legal in actions)
