"""What an agent is, and how its failure is reported."""

import math
import numbers
import random
import re
import traceback
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from cardrules._core.checks import printable, shown
from cardrules._core.game import A, V
from cardrules._play.record import AnyRecord

T = TypeVar("T")

Agent: TypeAlias = Callable[[V, tuple[A, ...], random.Random], A]
AnyAgent: TypeAlias = Agent[Any, Any]


def random_move(view: object, actions: Sequence[T], rng: random.Random) -> T:
    """An agent that plays any legal action, at equal odds."""
    # Not rng.choice: only random() keeps its sequence across Python versions.
    return actions[int(rng.random() * len(actions))]


class AgentError(RuntimeError):
    """An agent moved illegally, or raised anything but `KeyboardInterrupt`.

    What it raised is the `__cause__`. The message leaves out the seed of a table whose seed is a
    secret. It is a `RuntimeError`.

    Attributes:
        agent: The agent's name.
        seat: Its seat.
        cause: What it did, in words.
        record: The game up to that very move, which `Table.from_record` can play on from.
    """

    _names_seed = True

    def __init__(self, agent: str, seat: int, cause: str, record: AnyRecord) -> None:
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
            f"agent {self.agent!r} in seat {self.seat} {printable(self.cause)} "
            f"at move {len(self.record.moves) + 1}{where}"
        )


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
    return f"raised {shown_safely(error)}"


def fault_line(error: BaseException) -> str:
    """The last line outside this library that the error passed through, if there is one."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        file, module = frame.f_code.co_filename, frame.f_globals.get("__name__")
        if not (file.startswith("<") or re.match(r"(cardrules|importlib)\b", str(module))):
            place = f"{file}, line {line}"
    return place


def shown_safely(value: object) -> str:
    """An address would differ from run to run, and a bot's own `__repr__` may be broken too."""
    try:
        return re.sub(r" at 0x[0-9a-fA-F]*", "", shown(value))
    except Exception:
        return type(value).__name__
