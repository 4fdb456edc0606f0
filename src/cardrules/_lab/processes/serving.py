"""The bot's end of the protocol, for an ordinary Python agent."""

import contextlib
import json
import os
import pickle
import random
import sys
import threading
import time
import traceback
from collections.abc import Callable
from enum import Enum
from functools import cache, lru_cache
from types import FrameType
from typing import IO, Any

import attrs
import cattrs

from cardrules._core.game import Result
from cardrules._core.timeline import Rewind
from cardrules._formats.converter import structure
from cardrules._formats.game import AnyGame
from cardrules._play.agent import AnyAgent, fault_line, raised
from cardrules._play.seat import Forfeited, Seat

Message = dict[str, Any]

IS_SERVING = threading.Event()
"""Set in a bot's process."""


def serve() -> None:
    """Standard input brings a pickled `Server`, and then messages for it until it closes."""
    IS_SERVING.set()
    del sys.argv[1:]  # They were ours, and the agent's module may parse its own.
    # The agent's `print` and `input` must not reach the protocol's streams.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", buffering=0) as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        log = open(2, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
        sys.stdout = sys.stderr = log
        pickled = pickle.load(requests)
        load = cache(pickle.loads)  # Later, so that its failure can be given as an answer.
        watcher = None
        for line in requests:
            message = json.loads(line)
            if not watcher and (seconds := message.get("seconds")):
                arguments = answers, threading.get_ident(), seconds
                watcher = threading.Thread(target=_tell_of_loading, args=arguments, daemon=True)
                watcher.start()
            try:
                answer = load(pickled).answer(message)
            except (Exception, SystemExit) as error:
                answer = {"error": str(error) or raised(error)}
            log.flush()
            if message["type"] != "end":
                answers.write(f"{json.dumps(answer)}\n".encode())


def _tell_of_loading(answers: IO[bytes], thinker: int, move_seconds: float) -> None:
    """A fresh process may import or compile in its first moves, and that is not thinking.

    It writes spaces meanwhile, which start its time afresh and leave its answer valid JSON.
    """
    with contextlib.suppress(KeyError, ValueError, OSError):  # The process is ending.
        while True:
            time.sleep(max(0.01, move_seconds / 4))
            if any(_is_loading(f) for f, _ in traceback.walk_stack(sys._current_frames()[thinker])):
                answers.write(b" ")


def _is_loading(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package == "importlib" or (package, frame.f_code.co_name) == ("numba", "compile")


@attrs.define(slots=False)
class Server:
    """Answers for the agents that `make` gives, one for each game."""

    game: AnyGame
    _make: Callable[[], AnyAgent]
    _tracebacks: bool
    """Whether to print where an agent raised."""
    _names_line: bool = False
    """Whether the cause of a forfeit names that place too."""
    _rules_data: object = None

    def answer(self, message: Message) -> Message:
        if message["type"] == "start":
            self._start(message)
            return {"ready": True, "omit_rules": True}
        try:
            for event in message["events"] if self._seat.observes else ():
                self._seat.tell(self._read(event))
            if message["type"] == "end":
                self._seat.leave(None)
                return {}
            view = self._read({"rules": None, **message["view"]})
            actions = tuple([self._action(tuple(data.items())) for data in message["actions"]])
            return {"action": actions.index(self._seat.choose(view, actions, self._rng))}
        except Forfeited as fault:
            error = fault.__cause__ or fault
            if self._tracebacks:
                traceback.print_exception(error)
            place = self._names_line and os.path.basename(fault_line(error))
            return {"error": fault.cause + (f" ({place})" if place else "")}

    def _start(self, message: Message) -> None:
        seed = int(message["long_seed"])
        if message["rules"] != self._rules_data:
            self._rules = self.game.from_data(message["rules"], self.game.rules_type)
            self._make_readers()
            self._rules_data = message["rules"]
        self._rng = random.Random(seed)  # The very one that it would get in our process.
        self._seat = Seat(self._make(), self.game, self._rules, message["seat"], seed)

    def _make_readers(self) -> None:
        """We wrote the messages ourselves, so they need none of the checks of `from_data`."""
        game = self.game
        self._converter = converter = cattrs.Converter(detailed_validation=False)
        converter.register_structure_hook(Enum, lru_cache(maxsize=4096)(structure))
        converter.register_structure_hook(Result, structure)
        converter.register_structure_hook(game.rules_type, lambda *_: self._rules)
        classes = (game.view_type, *game.action_types, *game.event_types, Rewind)
        self._classes = {each.__name__: each for each in classes}
        self._action = lru_cache(maxsize=4096)(lambda fields: self._read(dict(fields)))

    def _read(self, data: Message) -> object:
        return self._converter.structure(data, self._classes[data["type"]])
