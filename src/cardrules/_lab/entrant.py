"""An agent that is entered in many games, here or on workers."""

import functools
import pickle
import traceback
from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from cardrules._core.seeds import derive
from cardrules._formats.game import AnyGame
from cardrules._lab.processes.agent import ProcessAgent, close_agents
from cardrules._lab.processes.python_agents import ForkedAgent, TimedHere, is_built_in
from cardrules._play.agent import AgentError
from cardrules._play.copies import Original, UnusableAgent

T = TypeVar("T")


class Limit(NamedTuple):
    """A time for each move, and what it takes to hold a Python agent to it."""

    game: AnyGame
    seconds: float
    tracebacks: bool
    in_processes: bool


class Entrant(Generic[T]):
    """Whatever goes wrong in copying it or sending it to a worker, the error names it."""

    def __init__(self, name: str, agent: T, limit: Limit | None = None) -> None:
        self.name, self.agent, self._limit = name, agent, limit
        self._process: Any = agent if isinstance(agent, ProcessAgent) else None
        if limit and limit.in_processes and not (self._process or is_built_in(agent, limit.game)):
            plain = Entrant(name, agent)
            plain.for_one_seat()  # One that cannot be copied is refused, and does not forfeit.
            self._process = ForkedAgent(name, limit.game, plain.for_one_seat, limit.tracebacks)

    @property
    def is_process(self) -> bool:
        return self._process is not None

    @functools.cached_property
    def _original(self) -> Original[Any]:
        return Original(self.agent, self.name)

    def for_one_seat(self) -> T:
        """A copy that knows nothing of other seats or of earlier games."""
        agent: Any = self._process or self._original.copy()
        if self._limit and not self._process and is_built_in(agent, self._limit.game):
            agent = TimedHere(agent, self._limit.seconds)
        own: T = agent
        return own

    def searches(self, game: AnyGame) -> bool:
        """Whether it is a built-in player that thinks, and so depends on how numbers round."""
        return is_built_in(self.agent, game) and hasattr(self.agent, "estimate")

    def settings(self, game: AnyGame) -> dict[str, float]:
        """Its limits or its budget, which change its results in ways that few games would show."""
        keys: tuple[str, ...] = ("iterations", "seconds") if self.searches(game) else ()
        if isinstance(self.agent, ProcessAgent):
            keys = ("move_seconds", "start_seconds", "memory_mb")
        return {key: float(value) for key in keys if (value := getattr(self.agent, key, None))}

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # Only workers need it, and they need its extra.

        try:
            return _arrive, (self.name, cloudpickle.dumps(self.agent), self._limit)
        except Exception as error:
            raise _unsendable(self.name, error) from error


def retire(entrants: Iterable[Entrant[Any]]) -> None:
    """Close their processes, side by side."""
    close_agents(entrant._process for entrant in entrants)


def _unsendable(name: str, error: BaseException) -> UnusableAgent:
    return UnusableAgent(
        f"agent {name!r} cannot be pickled for the workers ({error}); give it a __reduce__ that "
        "builds it afresh, or use n_jobs=1"
    )


def _arrive(name: str, pickled: bytes, limit: Limit | None) -> Entrant[Any]:
    try:
        agent = pickle.loads(pickled)
    except (Exception, SystemExit) as error:
        raise _unsendable(name, error) from error
    return Entrant(name, agent, limit)


def deal_seed(seed: int, number: int) -> int:
    return derive(seed, "deal", number) >> 64


def portable(error: AgentError) -> AgentError:
    """An error to return, not raise, so that the first in order wins whatever `n_jobs` is."""
    if error.__cause__ is not None:  # Pickling drops the cause, but keeps a note.
        where = traceback.format_tb(error.__cause__.__traceback__)[-1]
        error.add_note(f"The agent raised at:\n{where.rstrip()}")
    return error
