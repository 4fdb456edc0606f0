"""An agent that is entered in many games: copied for each, and sent to other processes."""

import functools
import pickle
import sys
import traceback
from collections.abc import Iterable
from types import FunctionType
from typing import Any, Generic, TypeVar

import attrs

from cardrules._formats.game import AnyGame
from cardrules._lab.processes.agent import ProcessAgent, close_agents
from cardrules._lab.processes.process import check_can_run
from cardrules._lab.processes.python_bot import PythonBot, pickled
from cardrules._lab.processes.serving import IS_SERVING, Server
from cardrules._play.agent import AgentError, AnyAgent
from cardrules._play.copies import Original, UnusableAgent

T = TypeVar("T")


class Entrant(Generic[T]):
    """Whatever goes wrong in copying it or in sending it away, the error names it."""

    def __init__(self, name: str, agent: T) -> None:
        self.name = name
        self.agent = agent

    @functools.cached_property
    def _original(self) -> Original[T]:
        return Original(self.agent, self.name)

    def for_one_seat(self) -> T:
        """A copy that knows nothing of other seats or of earlier games."""
        return self._original.copy()

    def __reduce__(self) -> tuple[object, ...]:
        try:
            return _arrive, (self.name, pickled(self.agent))
        except Exception as error:
            raise _unsendable(self.name, error) from error


def _arrive(name: str, agent: bytes) -> Entrant[object]:
    try:
        return Entrant(name, pickle.loads(agent))
    except (Exception, SystemExit) as error:
        raise _unsendable(name, error) from error


def _unsendable(name: str, reason: object) -> UnusableAgent:
    return UnusableAgent(
        f"agent {name!r} cannot be pickled for another process ({reason}); define it in a module "
        "that can be imported, give it a __reduce__ that builds it afresh, or leave out "
        "move_seconds and n_jobs"
    )


def is_built_in(agent: Any, game: AnyGame) -> bool:
    """Whether it runs no code of a user's."""
    is_function = isinstance(agent, FunctionType)
    home = str(agent.__globals__.get("__name__")) if is_function else type(agent).__module__
    parts = attrs.astuple(agent, recurse=False) if attrs.has(type(agent)) else ()
    is_ours = home.startswith(("cardrules._play", "cardrules._search", f"{game.name}._"))
    return is_ours and all(is_built_in(part, game) for part in parts if callable(part))


def under_limit(
    entrant: Entrant[AnyAgent], game: AnyGame, seconds: float, tracebacks: bool
) -> Entrant[AnyAgent]:
    """Only a process can be held to a limit. `random_move` and `heuristic` need none."""
    name, agent = entrant.name, entrant.agent
    if isinstance(agent, FunctionType) and is_built_in(agent, game):
        return entrant
    if isinstance(agent, ProcessAgent):
        return Entrant(name, agent._within(seconds))
    if IS_SERVING.is_set():  # Each process would start another, without end.
        raise RuntimeError(
            "its module runs a tournament when it is imported; do that in a function"
        )
    check_can_run(sys.executable)
    server = Server(game, entrant._original.copy, tracebacks)
    try:
        bot = PythonBot(name, server, raises=True, echoes=True, move_seconds=seconds)
    except Exception as error:
        raise _unsendable(name, error) from error
    return Entrant(name, bot)


def retire(entrants: Iterable[Entrant[T]]) -> None:
    """Close their processes, side by side."""
    close_agents(entrant.agent for entrant in entrants)


def portable(error: AgentError) -> AgentError:
    """An error to return, not raise, so that the first in order wins whatever `n_jobs` is."""
    if error.__cause__ is not None:  # Pickling drops the cause, but keeps a note.
        where = traceback.format_tb(error.__cause__.__traceback__)[-1]
        error.add_note(f"The agent raised at:\n{where.rstrip()}")
    return error
