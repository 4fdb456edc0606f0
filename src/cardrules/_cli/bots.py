"""Agents by name: a level such as `search:500`, a user's Python bot, or `cmd:'node bot.js'`."""

import contextlib
import hashlib
import importlib
import importlib.util
import math
import os
import random
import re
import shlex
import sys
import zlib
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import attrs

from cardrules._cli.frontend import CommandError, SomeFrontend
from cardrules._cli.options import count, number
from cardrules._core.checks import shown
from cardrules._core.names import spellings, suggestion
from cardrules._lab.processes.agent import ProcessAgent
from cardrules._lab.processes.python_bot import PythonBot
from cardrules._lab.processes.serving import Server
from cardrules._play.agent import AnyAgent, fault_line
from cardrules._play.copies import UnusableAgent, fresh_copy
from cardrules._play.seat import Forfeited, SeatTaker

T = TypeVar("T")

BOT_HELP = (
    "A bot is random, heuristic, search or expert; search:500 or search:0.1s sets the budget. "
    "In the Duel, expert@FILE plays with a network that you have trained. "
    "Your own is module:name or file.py:name, or in any language cmd:'node bot.js'."
)

PLAYOUTS = {"search": 400, "expert": 20_000}  # Each is a fraction of a second a move.

_SEARCHER = re.compile(r"(search|expert)(?::([0-9.+-][^@]*))?(?:@(.*))?", re.IGNORECASE | re.DOTALL)
_COMMAND = "cmd:"
# What follows the name may hold a "=" of its own.
_LABELLED_COMMAND = re.compile(r"([^/\\]+?)=(cmd:.*|(?i:search|expert)[^=@]*@.*)", re.DOTALL)
_LABELLED = re.compile(r"([^/\\]+)=(.+)")

_PROCESS_OPTIONS = ("isolate", "move_seconds", "start_seconds", "memory_mb", "logs")
_seconds = number(float, lambda n: 0 < n <= 3600, "above 0, and at most 3600 seconds")


def add_bot_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("bots").add_argument
    add(
        "--isolate",
        action="store_true",
        help="run each of your Python bots as a process, so that its faults only lose its games; "
        "each option below does so too",
    )
    add(
        "--move-seconds",
        type=_seconds,
        metavar="SECONDS",
        help="a slower bot is stopped, and forfeits",
    )
    add(
        "--start-seconds",
        type=_seconds,
        metavar="SECONDS",
        help="a process's time to load and get ready (default: 120)",
    )
    add("--memory-mb", type=count, metavar="MB", help="a process that uses more forfeits")
    add("--logs", metavar="FOLDER", help="keep each process's standard error there")


def process_options(args: Namespace) -> dict[str, Any]:
    """Those of `add_bot_options` that were given, as keywords for `make_agent`."""
    return {name: value for name in _PROCESS_OPTIONS if (value := getattr(args, name))}


def split_label(text: str) -> tuple[str | None, str]:
    """The name, if there is one, and the bot in `NAME=BOT`."""
    found = _LABELLED_COMMAND.fullmatch(text) or _LABELLED.fullmatch(text)
    is_labelled = found and not text.startswith(_COMMAND) and not _SEARCHER.fullmatch(text)
    return (found[1], found[2]) if found and is_labelled else (None, text)


def is_level(frontend: SomeFrontend, spec: str) -> bool:
    """Whether `spec` names one of the game's own agents, so that making it runs no other code."""
    return _plain_level(spec) in frontend.agents or _SEARCHER.fullmatch(spec) is not None


def make_agent(
    frontend: SomeFrontend,
    spec: str,
    name: str | None = None,
    *,
    isolate: bool = False,
    contain: bool = False,
    logs: str | None = None,
    **limits: float,
) -> AnyAgent:
    """A new agent, which shares no state with another. `name` is for its log.

    A user's Python bot is a process if it has a limit, with `isolate` or `contain`, or if its files
    would clash with another's. Only `isolate`, or a log, keeps what it prints from standard error.
    """
    if _plain_level(spec) in frontend.agents:
        return frontend.agents[_plain_level(spec)]
    if found := _SEARCHER.fullmatch(spec):
        level = found[1].lower()
        build = frontend.search if level == "search" else frontend.expert
        return build(**_budget(found[2] or str(PLAYOUTS[level])), **_network(frontend, found[3]))
    name = name or spec
    if spec.startswith(_COMMAND):
        words = _words(spec.removeprefix(_COMMAND))
        return _process(partial(ProcessAgent, words), name, logs, limits)
    text, _, attribute = spec.rpartition(":")
    if text and attribute:
        source = Source.of(text)
        load = partial(UserBot, source, attribute)
        is_asked_for = isolate or contain or logs or limits
        if not (is_asked_for or source.would_clash()):
            return load()
        server = Server(frontend.game, load, bool(logs), names_line=True)
        make = partial(
            PythonBot, name, server, raises=not is_asked_for, echoes=not (isolate or logs)
        )
        return _process(make, name, logs, limits)
    if spec.endswith(".py"):
        raise CommandError(f"say which bot in {spec} to use, as in {spec}:my_bot")
    known = spellings([*frontend.agents, *PLAYOUTS])
    raise CommandError(
        f"unknown bot {shown(spec)} (your own is module:name, file.py:name or cmd:'...'); "
        f"{suggestion(spec, known)}"
    )


def _words(command: str) -> list[str]:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise CommandError(f"cannot read the command {shown(command)}: {error}") from None
    if not words:
        raise CommandError("give a command after cmd:, as in cmd:'node bot.js'")
    return [os.path.expanduser(word) for word in words]


def _process(
    make: Callable[..., ProcessAgent], name: str, logs: str | None, limits: dict[str, float]
) -> ProcessAgent:
    if logs:
        os.makedirs(logs, exist_ok=True)
    try:
        agent = make(log=logs and os.path.join(logs, f"{_file_name(name)}.log"), **limits)
    except (ValueError, Forfeited) as error:
        raise CommandError(str(error)) from None
    agent.__name__ = name
    return agent


def _file_name(name: str) -> str:
    """The name if it is plain. Otherwise a checksum keeps apart two that are made alike."""
    plain = re.sub(r"[^\w-]+", "_", name)[:50]
    return name if plain == name else f"{plain}-{zlib.crc32(ascii(name).encode()):08x}"


def _plain_level(spec: str) -> str:
    return spec.lower().removesuffix("_move")


def _budget(text: str) -> dict[str, float]:
    with contextlib.suppress(ValueError):
        amount = float(text[:-1]) if text.endswith("s") else int(text)
        if 0 < amount < math.inf:
            return {"seconds" if text.endswith("s") else "iterations": amount}
    raise CommandError(f"a budget is a count (500) or seconds (0.1s), not {shown(text)}")


def _network(frontend: SomeFrontend, path: str | None) -> dict[str, object]:
    if path is None:
        return {}
    if frontend.load_network is None:
        raise CommandError(f"the players of {frontend.title} take no network, so leave out @{path}")
    if not path:
        raise CommandError("name a network after the @, as in expert@mine.json")
    return {"network": frontend.load_network(os.path.expanduser(path))}


@attrs.frozen(cache_hash=True)
class Source:
    """A file or a module that holds bots. Any process can load it from this."""

    text: str = attrs.field(eq=False)
    """As it was typed."""
    place: Path | str
    """The file, or the module's name."""
    typed_in: Path
    path: tuple[str, ...] = attrs.field(eq=False)
    """`sys.path` as it was before any bot was loaded."""

    @staticmethod
    def of(text: str) -> "Source":
        place = Path(os.path.expanduser(text)).resolve() if text.endswith(".py") else text
        if isinstance(place, Path) and not place.is_file():
            raise CommandError(f"there is no file {text}")
        return Source(
            text, place, Path.cwd(), next(iter(_LOADED)).path if _LOADED else (*sys.path,)
        )

    @property
    def folder(self) -> Path:
        """It may import what is there."""
        return self.place.parent if isinstance(self.place, Path) else self.typed_in

    def would_clash(self) -> bool:
        """A process has one module of each name, so two bots' `helpers.py` need two processes."""
        return self not in _LOADED and any(
            other._looks_elsewhere()
            or self._looks_elsewhere()
            or (other.folder != self.folder and other._modules() & self._modules())
            for other in _LOADED
        )

    def __deepcopy__(self, memo: object) -> "Source":
        return self  # Its bot is copied for each seat of each game.

    def _looks_elsewhere(self) -> bool:
        return isinstance(self.place, Path) and b"sys.path" in self.place.read_bytes()

    def _modules(self) -> set[str]:
        """A file that is alone imports no other, and is itself loaded under a name of its own."""
        files = {*self.folder.glob("*.py"), *self.folder.glob("[!.]*/*.py")}
        tops = {file.relative_to(self.folder).parts[0].removesuffix(".py") for file in files}
        return set() if files == {self.place} else tops


_LOADED: dict[Source, tuple["_CurrentFolder", ModuleType]] = {}


class UserBot(SeatTaker):
    """A user's agent. It is copied and pickled as where it is to be found."""

    def __init__(self, source: Source, name: str) -> None:
        self._found_at, self.__name__ = (source, name), f"{source.text}:{name}"
        try:
            self._own_folder, module = _LOADED.get(source) or _load(source)
            self._agent = self._own_folder.call(_find, module, source.text, name)
        except (CommandError, KeyboardInterrupt):
            raise
        except BaseException as error:
            raise CommandError(f"cannot load {self.__name__}: {blame(error)}") from None
        for method in ("observe", "estimate"):
            if hasattr(self._agent, method):
                setattr(self, method, partial(self._own_folder.call, getattr(self._agent, method)))

    def __call__(self, view: object, actions: tuple[T, ...], rng: random.Random) -> T:
        action: T = self._own_folder.call(self._agent, view, actions, rng)
        return action

    def _take_seat(self, *details: Any) -> AnyAgent:
        return self._agent._take_seat(*details) if isinstance(self._agent, SeatTaker) else self

    def __reduce__(self) -> tuple[object, ...]:
        return UserBot, self._found_at


@contextlib.contextmanager
def reloading_explained() -> Iterator[None]:
    """A bot is made again for each game and each worker, and may fail only then."""
    try:
        yield
    except UnusableAgent as error:
        cause = error.__cause__
        raise CommandError(cause if isinstance(cause, CommandError) else error) from None


def blame(error: BaseException) -> str:
    """The error and the line that raised it, in place of a traceback."""
    place = fault_line(error)
    return f"{type(error).__name__}: {error}" + (f" ({place})" if place else "")


class _CurrentFolder:
    """A bot's `os.chdir` holds only while its code runs, so a typed path keeps its meaning."""

    def __init__(self, path: Path) -> None:
        self._ours = self._path = str(path)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        if self._path != self._ours:
            os.chdir(self._path)
        try:
            return function(*arguments)
        finally:
            self._path = os.getcwd()
            if self._path != self._ours:
                os.chdir(self._ours)


def _load(source: Source) -> tuple[_CurrentFolder, ModuleType]:
    path = sys.path if _LOADED else source.path
    # `python -m` puts the current folder first, where it would hide the bot's own.
    here = [entry for entry in path if Path(entry).resolve() == source.typed_in]
    sys.path[:] = [*(entry for entry in path if entry not in here), str(source.folder), *here]
    own_folder = _CurrentFolder(source.typed_in)
    _LOADED[source] = own_folder, own_folder.call(_import, source.place)
    return _LOADED[source]


def _import(place: Path | str) -> ModuleType:
    if isinstance(place, str):
        return importlib.import_module(place)
    # Named after the whole path: two bots may both be bot.py, and one may be random.py.
    name = "_bot_" + hashlib.sha256(os.fsencode(place)).hexdigest()[:16]
    spec = importlib.util.spec_from_file_location(name, place)
    if spec is None or spec.loader is None:
        raise CommandError(f"{place} is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _find(module: ModuleType, source: str, name: str) -> AnyAgent:
    if not hasattr(module, name):
        known = spellings(k for k, v in vars(module).items() if callable(v) and k[:1] != "_")
        advice = f"; {suggestion(name, known)}" if known else ""
        raise CommandError(f"{source} has no {shown(name)}{advice}")
    found = getattr(module, name)
    agent: AnyAgent = found() if isinstance(found, type) else fresh_copy(found, name)
    if not callable(agent):
        raise CommandError(f"{source}:{name} must be a callable (view, actions, rng) -> action")
    return agent
