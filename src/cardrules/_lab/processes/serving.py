"""The bot's end of the protocol, for an ordinary Python agent."""

import json
import os
import random
import sys
import traceback
from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import Any

import cattrs

from cardrules._core.result import Result
from cardrules._core.rewind import Rewind
from cardrules._formats.converter import structure
from cardrules._formats.game import AnyGame
from cardrules._play.agent import (
    Agent,
    Forfeited,
    chose_illegally,
    is_among,
    raised,
    seated,
    unseat,
)


class Server:
    """All that is slow to make is made here, so that it can be made once, before any fork."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game
        self._rules_data = game.to_data(game.rules_type())
        self._rules = game.from_data(self._rules_data, game.rules_type)
        # We wrote the messages ourselves, so they need none of the checks of `from_data`.
        converter = cattrs.Converter(detailed_validation=False)
        converter.register_structure_hook(Enum, lru_cache(maxsize=4096)(structure))
        converter.register_structure_hook(Result, structure)
        converter.register_structure_hook(game.rules_type, lambda *_: self._rules)
        classes = (game.view_type, *game.action_types, *game.event_types, Rewind)
        self._readers = {c.__name__: (converter.get_structure_hook(c), c) for c in classes}
        self._action = lru_cache(maxsize=4096)(lambda fields: self._read(dict(fields)))

    def serve(
        self,
        make: Callable[[], Agent[Any, Any]],
        locate: Callable[[BaseException], str] = lambda _: "",
        *,
        tracebacks: bool,
    ) -> None:
        """Play until standard input closes. `make` gives an agent for each game, and `locate` the
        line of the agent's own at which it raised.
        """
        # The agent's `print` and `input` must not reach the protocol's streams.
        with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", buffering=0) as answers:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(2, 1)
            log = open(2, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
            sys.stdout = sys.stderr = log
            for line in requests:
                message = json.loads(line)
                try:
                    answer = self.answer(message, make)
                except Forfeited as fault:
                    if tracebacks:
                        print(fault.cause, file=log)
                    answer = {"error": fault.cause}
                except BaseException as error:
                    if tracebacks:
                        traceback.print_exc()
                    place = os.path.basename(locate(error))
                    answer = {"error": raised(error) + (f" ({place})" if place else "")}
                log.flush()
                if message["type"] != "end":
                    answers.write(f"{json.dumps(answer)}\n".encode())

    def answer(
        self, message: dict[str, Any], make: Callable[[], Agent[Any, Any]]
    ) -> dict[str, object]:
        if message["type"] == "start":
            self._start(message, make)
            return {"ready": True, "omit_rules": True}
        if observe := getattr(self._agent, "observe", None):
            for event in message["events"]:
                observe(self._read(event))
        if message["type"] == "end":
            unseat(self._agent, None)
            return {}
        return {"action": self._move(message)}

    def _start(self, message: dict[str, Any], make: Callable[[], Agent[Any, Any]]) -> None:
        game, seed = self._game, int(message["long_seed"])
        if message["rules"] != self._rules_data:
            self._rules = game.from_data(message["rules"], game.rules_type)
            self._rules_data = message["rules"]
        self._rng = random.Random(seed)  # The very one that it would get in our process.
        try:
            agent = make()
        except Exception as error:
            raise Forfeited(str(error)) from None
        self._agent = seated(agent, game, self._rules, message["seat"], seed)

    def _read(self, data: dict[str, Any]) -> Any:
        read, kind = self._readers[data["type"]]
        return read(data, kind)

    def _move(self, message: dict[str, Any]) -> int:
        view = self._read({"rules": None, **message["view"]})
        actions = tuple([self._action(tuple(data.items())) for data in message["actions"]])
        action = self._agent(view, actions, self._rng)
        if not is_among(action, actions):
            raise Forfeited(chose_illegally(action))
        return actions.index(action)


server_for = lru_cache(maxsize=8)(Server)
