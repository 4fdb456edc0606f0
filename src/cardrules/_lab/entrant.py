"""An agent that is entered in many games, here or on workers."""

import functools
import pickle
import traceback
from typing import Any, Generic, TypeVar

from cardrules._core.seeds import derive
from cardrules._lab.processes.agent import ProcessAgent
from cardrules._play.agent import AgentError
from cardrules._play.copies import Original, UnusableAgent

T = TypeVar("T")


class Entrant(Generic[T]):
    """Whatever goes wrong in copying it or sending it to a worker, the error names it."""

    def __init__(self, name: str, agent: T) -> None:
        self.name, self.agent = name, agent

    @functools.cached_property
    def _original(self) -> Original[T]:
        return Original(self.agent, self.name)

    def for_one_seat(self) -> T:
        """A copy that knows nothing of other seats or of earlier games."""
        return self._original.copy()

    def retire(self) -> None:
        if isinstance(self.agent, ProcessAgent):
            self.agent.close()

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # Only workers need it, and they need its extra.

        try:
            return _arrive, (self.name, cloudpickle.dumps(self.agent))
        except Exception as error:
            raise _unsendable(self.name, error) from error


def _unsendable(name: str, error: BaseException) -> UnusableAgent:
    return UnusableAgent(
        f"agent {name!r} cannot be pickled for the workers ({error}); give it a __reduce__ that "
        "builds it afresh, or use n_jobs=1"
    )


def _arrive(name: str, pickled: bytes) -> Entrant[Any]:
    try:
        return Entrant(name, pickle.loads(pickled))
    except (Exception, SystemExit) as error:
        raise _unsendable(name, error) from error


def deal_seed(seed: int, number: int) -> int:
    return derive(seed, "deal", number) >> 64


def portable(error: AgentError) -> AgentError:
    """An error to return, not raise, so that the first in order wins whatever `n_jobs` is."""
    if error.__cause__ is not None:  # Pickling drops the cause, but keeps a note.
        where = traceback.format_tb(error.__cause__.__traceback__)[-1]
        error.add_note(f"The agent raised at:\n{where.rstrip()}")
    return error
