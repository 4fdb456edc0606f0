"""What an agent is, and how its failure is reported."""

import random
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from cardrules._core.checks import shown
from cardrules._core.game import A, V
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
        return (
            f"agent {self.agent!r} in seat {self.seat} {self.cause} "
            f"at move {len(self.record.moves) + 1} of the game with seed {self.seed}"
        )


def agent_name(agent: object) -> str:
    return str(getattr(agent, "__name__", type(agent).__name__))


def check_agent(label: object, agent: object) -> None:
    if isinstance(agent, type):
        raise TypeError(f"agent {label!r} is a class; pass an instance, {agent.__name__}(...)")
    if not callable(agent):
        raise TypeError(f"agent {label!r} must be a callable (view, actions, rng): {shown(agent)}")


def raised(error: Exception) -> str:
    return f"raised {shown(error)}"


def chose_illegally(action: object) -> str:
    return f"returned the illegal action {shown(action)}"


def is_among(action: object, actions: Sequence[object]) -> bool:
    """Whether an agent's answer is legal, even if it is an array or claims to equal anything."""
    for legal in actions:
        if action is legal:
            return True
    return any(type(action) is type(legal) and action == legal for legal in actions)
