"""Agents by name: a level such as `search:500`, or a user's `module:name` or `file.py:name`."""

import hashlib
import importlib
import importlib.util
import math
import os
import random
import re
import sys
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from cardrules import Agent
from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._core.checks import shown
from cardrules._formats.rules_file.spelling import spellings, suggestion
from cardrules._play.copies import fresh_copy

BOT_HELP = (
    "A bot is random, heuristic, search or expert; search:500 or search:0.1s sets the budget. "
    "Your own is module:name or file.py:name."
)

PLAYOUTS = {"search": 400, "expert": 20_000}  # Each is a fraction of a second a move.

_SEARCHER = re.compile(r"(search|expert)(?::([0-9.+-].*))?", re.IGNORECASE)


def is_level(frontend: AnyFrontend, spec: str) -> bool:
    """Whether `spec` names one of the game's own agents, so that making it runs no other code."""
    return _plain_level(spec) in frontend.agents or _SEARCHER.fullmatch(spec) is not None


def make_agent(frontend: AnyFrontend, spec: str) -> Agent[Any, Any]:
    """A new agent, which shares no state with another of the same name."""
    if _plain_level(spec) in frontend.agents:
        return frontend.agents[_plain_level(spec)]
    if found := _SEARCHER.fullmatch(spec):
        level = found[1].lower()
        build = frontend.search if level == "search" else frontend.expert
        return build(**_budget(found[2] or str(PLAYOUTS[level])))
    source, _, name = spec.rpartition(":")
    if source and name:
        return UserBot(source, name, os.getcwd())
    if spec.endswith(".py"):
        raise CommandError(f"say which bot in {spec} to use, as in {spec}:my_bot")
    known = spellings([*frontend.agents, *PLAYOUTS])
    raise CommandError(
        f"unknown bot {shown(spec)} (your own is module:name or file.py:name); "
        f"{suggestion(spec, known)}"
    )


def _plain_level(spec: str) -> str:
    return spec.lower().removesuffix("_move")


def _budget(text: str) -> dict[str, float]:
    try:
        number = float(text[:-1]) if text.endswith("s") else int(text)
    except ValueError:
        number = 0
    if not 0 < number < math.inf:
        raise CommandError(f"a budget is a count (500) or seconds (0.1s), not {shown(text)}")
    return {"seconds" if text.endswith("s") else "iterations": number}


class UserBot:
    """A user's agent. It is copied and pickled as its address, so any worker can load it."""

    def __init__(self, source: str, name: str, folder: str) -> None:
        self._address = (source, name, folder)
        self.__name__ = f"{source}:{name}"
        try:
            self._agent = _find(_module(source, folder), source, name)
        except CommandError:
            raise
        except (Exception, SystemExit) as error:
            raise CommandError(f"cannot load {self.__name__}: {blame(error)}") from None
        if hasattr(self._agent, "observe"):
            self.observe = self._agent.observe

    def __call__(self, view: object, actions: tuple[Any, ...], rng: random.Random) -> Any:
        return self._agent(view, actions, rng)

    def __reduce__(self) -> tuple[type["UserBot"], tuple[str, str, str]]:
        return UserBot, self._address


def blame(error: BaseException) -> str:
    """The error and the line that raised it, in place of a traceback."""
    place = fault_line(error)
    return f"{type(error).__name__}: {error}" + (f" ({place})" if place else "")


def fault_line(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    ours = (str(Path(__file__).parents[1]), "<", str(Path(importlib.__file__).parent))
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    return f"{theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else ""


@cache
def _module(source: str, folder: str) -> ModuleType:
    if not source.endswith(".py"):
        _make_importable(Path(folder))
        return importlib.import_module(source)
    path = Path(folder, os.path.expanduser(source)).resolve()
    # Named after the whole path: two bots may both be bot.py, and one may be random.py.
    name = f"_bot_{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}"
    if name in sys.modules:
        return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise CommandError(f"there is no file {source}")
    _make_importable(path.parent)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _make_importable(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _find(module: ModuleType, source: str, name: str) -> Any:
    if not hasattr(module, name):
        known = spellings(k for k, v in vars(module).items() if callable(v) and k[:1] != "_")
        advice = f"; {suggestion(name, known)}" if known else ""
        raise CommandError(f"{source} has no {shown(name)}{advice}")
    found = getattr(module, name)
    agent = found() if isinstance(found, type) else fresh_copy(found, name)
    if not callable(agent):
        raise CommandError(f"{source}:{name} must be a callable (view, actions, rng) -> action")
    return agent
