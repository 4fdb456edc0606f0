"""An ordinary Python agent that is pickled, and sent to fresh interpreters to play there."""

import contextlib
import io
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any, get_type_hints

import attrs
import cloudpickle

from cardrules._lab.processes.agent import ProcessAgent
from cardrules._lab.processes.process import SERVE, BotProcess, own_program
from cardrules._lab.processes.serving import Server


class PythonBot(ProcessAgent):
    """Each of its processes is sent `server`. With `echoes`, we pass on what it prints.

    With `raises`, it fails as it would here: `on_error` decides what an exception does, and one
    that cannot be loaded raises `Forfeited` now, before any game.
    """

    _is_served = True

    def __init__(
        self, name: str, server: Server, *, raises: bool, echoes: bool, **limits: Any
    ) -> None:
        super().__init__([sys.executable], **limits)
        self.__name__ = name
        self._raises = raises
        self._echoes = echoes
        self._first_message = pickle.dumps(pickled(server))
        if raises:
            player = self._take_seat(server.game, server.game.rules_type(), 0, 0, None)
            player.get_ready()
            player.leave(None)

    def _launch(self) -> BotProcess:
        self.command = tuple(own_program(SERVE, *sys.path))  # It may be on another machine by now.
        bot = super()._launch()
        bot.echoes = self._echoes
        bot.tell(self._first_message)
        return bot


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]  # cloudpickle ships no types.
    def reducer_override(self, value: object) -> object:
        if type(value) is ThreadPoolExecutor:  # Threads cannot travel, but a new pool will do.
            return ThreadPoolExecutor, ()
        if isinstance(value, type) and attrs.has(value) and value.__module__ == "__main__":
            # A script's game may give its fields' types as text, which means nothing over there.
            with contextlib.suppress(NameError):
                value.__annotations__ = get_type_hints(attrs.resolve_types(value))
        return super().reducer_override(value)


def pickled(value: object) -> bytes:
    """Lambdas, closures, and what a script or a notebook defines go with their code."""
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()
