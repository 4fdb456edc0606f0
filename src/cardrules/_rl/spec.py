"""An environment's options as plain data, so that Gymnasium can write its spec as JSON."""

import sys
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from cardrules._core.checks import integer
from cardrules._formats.game import AnyGame
from cardrules._play.agent import random_move


def plain_options(game: AnyGame, options: Mapping[str, Any]) -> dict[str, Any]:
    """Options that give the same environment. An opponent with no name to import stays as it is."""
    plain = dict(options)
    if isinstance(plain.get("rules"), game.rules_type):
        plain["rules"] = game.to_json(plain["rules"])
    if plain.get("seat") is not None:
        plain["seat"] = integer("seat", plain["seat"])
    opponent = plain.pop("opponent", random_move)
    if opponent is not random_move:
        several = isinstance(opponent, list | tuple)
        plain["opponent"] = [*map(_named, opponent)] if several else _named(opponent)
    return plain


def _named(agent: object) -> object:
    # Another process has another `__main__`.
    if isinstance(agent, FunctionType) and agent.__module__ != "__main__":
        module, name = agent.__module__, agent.__qualname__
        if getattr(sys.modules.get(module), name, None) is agent:
            return f"{module}:{name}"
    return agent
