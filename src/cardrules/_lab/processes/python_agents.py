"""Ordinary Python agents under a limit, which only a process can enforce."""

import os
import random
import sys
import tempfile
import threading
import weakref
from collections.abc import Sequence
from functools import partial
from time import thread_time
from typing import Any

import attrs

from cardrules._core.extras import needs_extra
from cardrules._core.result import Result
from cardrules._formats.game import AnyGame
from cardrules._lab.processes import launch
from cardrules._lab.processes.agent import ProcessAgent
from cardrules._lab.processes.forking import Nursery, fork_here
from cardrules._lab.processes.serving import Server, server_for
from cardrules._play.agent import Agent, Forfeited, Sitting, took_too_long
from cardrules._play.alarm import can_ring

# They run threads that Python does not know of.
_UNFORKABLE = {"torch", "jax", "tensorflow", "onnxruntime", "lightgbm", "xgboost", "sklearn"}
_UNFORKABLE |= {"numba.np.ufunc.omppool"}
_BUILT_IN = ("cardrules._play.", "cardrules._search.", "cardrules._fast.")


def is_built_in(agent: object, game: AnyGame) -> bool:
    """Whether it runs no code of a user's. It then neither sleeps nor hangs."""
    module = getattr(agent, "__module__", None) or ""
    if not module.startswith((*_BUILT_IN, f"{game.name}._")):
        return False
    kind: Any = type(agent)
    fields = attrs.fields(kind) if attrs.has(kind) else ()
    parts = [getattr(agent, field.name) for field in fields]
    return all(is_built_in(part, game) for part in parts if callable(part))


def must_stay_here() -> bool:
    """A fork has none of this process's threads, and an agent that needs one would hang there.

    It is then held to its limit as in `play`, if that can break it off.
    """
    has_threads = threading.active_count() > 1 or any(name in sys.modules for name in _UNFORKABLE)
    return sys.platform == "emscripten" or (has_threads and can_ring())


class TimedHere(Sitting):
    """A built-in agent, which is charged for its time on a processor and so for no pause."""

    keeps_time = True

    def __init__(self, agent: Agent[Any, Any], seconds: float) -> None:
        self._agent, self._seconds = agent, seconds

    def __call__(self, view: Any, actions: tuple[Any, ...], rng: random.Random) -> Any:
        started = thread_time()
        action = self._agent(view, actions, rng)
        if thread_time() - started > self._seconds:
            raise Forfeited(took_too_long(self._seconds))
        return action

    def leave(self, result: Result | None) -> None:
        pass


class ForkedAgent(ProcessAgent):
    """An agent of this program's, in a copy of this process. `make` gives one for each game.

    It fails as it would here, so that `on_error` decides what an exception does.
    """

    _echoes = _raises = True

    def __init__(self, name: str, game: AnyGame, make: Any, tracebacks: bool) -> None:
        super().__init__([sys.executable])
        self.__name__ = name
        self._game, self._make, self._tracebacks = game, make, tracebacks
        self._pickled: str | None = None

    def _launch(self) -> launch.Program:
        if launch.CAN_FORK:
            server = server_for(self._game)
            return fork_here(partial(server.serve, self._make, tracebacks=self._tracebacks))
        self._pickled = self._pickled or self._written()
        code = "import pickle, sys; sys.path[:] = sys.argv[2:]; "
        code += "pickle.load(open(sys.argv[1], 'rb'))()"
        return launch.launch([sys.executable, "-c", code, self._pickled, *sys.path], None)

    def _written(self) -> str:
        with needs_extra("lab", "A time limit for a Python agent, on this system,"):
            import cloudpickle
        data = cloudpickle.dumps(partial(_serve, self._game, self._make, self._tracebacks))
        with tempfile.NamedTemporaryFile(delete=False) as file:
            file.write(data)
        weakref.finalize(self, os.remove, file.name)
        return file.name


def _serve(game: AnyGame, make: Any, tracebacks: bool) -> None:
    Server(game).serve(make, tracebacks=tracebacks)


class IsolatedAgent(ProcessAgent):
    """A Python program, `host`, that serves the bot which `arguments` name. If it is given none,
    it must be a `Nursery`.
    """

    def __init__(
        self, host: Sequence[str], arguments: Sequence[str], *, echo: bool, **limits: Any
    ) -> None:
        super().__init__([*host, *arguments], **limits)
        self._host, self._arguments, self._echoes = tuple(host), arguments, echo
        self._nursery: Nursery | None = None

    def _launch(self) -> launch.Program:
        if not launch.CAN_FORK:
            return super()._launch()
        nursery = _NURSERIES.get(key := (self._host, os.getcwd()))
        if nursery is None or not nursery.is_running:
            nursery = _NURSERIES[key] = Nursery(self._host)
        self._nursery = nursery
        return nursery.fork(self._arguments, self.memory_mb)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_nursery": None}


_NURSERIES: weakref.WeakValueDictionary[object, Nursery] = weakref.WeakValueDictionary()
