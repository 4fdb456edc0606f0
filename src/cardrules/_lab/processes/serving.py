"""The bot's end of the protocol, for an ordinary Python agent."""

import json
import os
import random
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache
from typing import Any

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


def serve(
    game: AnyGame, make: Callable[[], Agent[Any, Any]], locate: Callable[[BaseException], str]
) -> None:
    """Play until standard input closes. `make` gives an agent for each game, and `locate` the
    line of the agent's own at which it raised.
    """
    # The agent's `print` and `input` must not reach the protocol's streams.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", buffering=0) as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        player = _Player(game, make)
        for line in requests:
            message = json.loads(line)
            try:
                answer = player.answer(message)
            except Forfeited as fault:
                print(fault.cause, file=sys.stderr)
                answer = {"error": fault.cause}
            except BaseException as error:
                traceback.print_exc()
                place = os.path.basename(locate(error))
                answer = {"error": raised(error) + (f" ({place})" if place else "")}
            if message["type"] != "end":
                answers.write(f"{json.dumps(answer)}\n".encode())


class _Player:
    def __init__(self, game: AnyGame, make: Callable[[], Agent[Any, Any]]) -> None:
        self._game, self._make = game, make
        self._action = lru_cache(maxsize=4096)(lambda fields: game.action_from_json(dict(fields)))

    def answer(self, message: dict[str, Any]) -> dict[str, object]:
        if message["type"] == "start":
            self._start(message)
            return {"ready": True}
        if observe := getattr(self._agent, "observe", None):
            for event in message["events"]:
                observe(self._game.event_from_json(event))
        if message["type"] == "end":
            unseat(self._agent, None)
            return {}
        return {"action": self._move(message)}

    def _start(self, message: dict[str, Any]) -> None:
        game, seed = self._game, int(message["long_seed"])
        self._rules = game.from_data(message["rules"], game.rules_type)
        self._rng = random.Random(seed)  # The very one that it would get in our process.
        try:
            agent = self._make()
        except Exception as error:
            raise Forfeited(str(error)) from None
        self._agent = seated(agent, game, self._rules, message["seat"], seed)

    def _move(self, message: dict[str, Any]) -> int:
        # We wrote this view ourselves, so its rules need not be read again, nor it be checked.
        fields = message["view"] | {"rules": self._rules}
        del fields["type"]
        view = structure(fields, self._game.view_type)
        actions = tuple([self._action(tuple(data.items())) for data in message["actions"]])
        action = self._agent(view, actions, self._rng)
        if not is_among(action, actions):
            raise Forfeited(chose_illegally(action))
        return actions.index(action)
