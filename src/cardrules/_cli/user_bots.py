"""A user's Python bot, found by `module:name` or `file.py:name`."""

import contextlib
import hashlib
import importlib
import importlib.util
import os
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from cardrules import Agent
from cardrules._cli.frontend import CommandError
from cardrules._core.checks import shown
from cardrules._core.spelling import spellings, suggestion
from cardrules._play.agent import Sitter, seated
from cardrules._play.copies import UnusableAgent, fresh_copy


class UserBot(Sitter):
    """A user's agent. It is copied and pickled as its address, so any worker can load it."""

    def __init__(self, source: str, name: str, folder: str) -> None:
        self._address = (source, name, folder)
        self.__name__ = f"{source}:{name}"
        try:
            self._imports, module = _module(source, folder)
            with self._imports:
                self._agent = _find(module, source, name)
        except (CommandError, KeyboardInterrupt):
            raise
        except BaseException as error:
            raise CommandError(f"cannot load {self.__name__}: {blame(error)}") from None
        self.file: str | None = getattr(module, "__file__", None)
        for method in ("observe", "estimate"):
            if hasattr(self._agent, method):
                setattr(self, method, self._imports.around(getattr(self._agent, method)))

    def __call__(self, view: object, actions: tuple[Any, ...], rng: random.Random) -> Any:
        with self._imports:
            return self._agent(view, actions, rng)

    def _sit(self, *details: Any) -> Agent[Any, Any]:
        own: Agent[Any, Any] = seated(self._agent, *details)
        return self if own is self._agent else own

    def __reduce__(self) -> tuple[type["UserBot"], tuple[str, str, str]]:
        return UserBot, self._address


def bot_file(source: str, folder: str) -> Path:
    path = Path(folder, os.path.expanduser(source)).resolve()
    if not path.is_file():
        raise CommandError(f"there is no file {source}")
    return path


@contextlib.contextmanager
def reloading_explained() -> Iterator[None]:
    """A bot is made again for each game and each worker, and may fail only then."""
    try:
        yield
    except UnusableAgent as error:
        cause = error.__cause__
        raise CommandError(str(cause if isinstance(cause, CommandError) else error)) from None


def blame(error: BaseException) -> str:
    """The error and the line that raised it, in place of a traceback."""
    place = fault_line(error)
    return f"{type(error).__name__}: {error}" + (f" ({place})" if place else "")


def fault_line(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    ours = (str(Path(__file__).parents[1]), "<", str(Path(importlib.__file__).parent))
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    return f"{theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else ""


class _Imports:
    """One bot's own `sys.path`, and the modules that it found there.

    They are in place only while its code runs, so that two bots may each have a `helpers.py`.
    """

    def __init__(self, folder: Path) -> None:
        # `python -m` puts the current folder first, where it would hide the bot's own.
        here = [entry for entry in sys.path if os.path.realpath(entry) == os.getcwd()]
        installed = [entry for entry in sys.path if entry not in here]
        self._installed = set(map(os.path.realpath, installed))
        self._path = [*installed, str(folder), *here]
        self._own: dict[str, ModuleType] = {}

    def __enter__(self) -> None:
        self._outer_path, sys.path = sys.path, self._path
        self._hidden = {name: sys.modules[name] for name in self._own if name in sys.modules}
        sys.modules.update(self._own)
        self._count = len(sys.modules)
        self._newest = next(reversed(sys.modules))

    def __exit__(self, *_: object) -> None:
        if len(sys.modules) != self._count:
            self._claim_new_modules()
        self._path, sys.path = sys.path, self._outer_path
        for name in self._own:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)

    def around(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            with self:
                return method(*args, **kwargs)

        return call

    def _claim_new_modules(self) -> None:
        names = list(sys.modules)  # In the order of their coming.
        new = names[names.index(self._newest) + 1 :] if self._newest in sys.modules else []
        tops = {*self._own, *(name for name in new if "." not in name and self._is_own(name))}
        self._own |= {name: sys.modules[name] for name in new if name.partition(".")[0] in tops}

    def _is_own(self, name: str) -> bool:
        spec = getattr(sys.modules[name], "__spec__", None)
        if spec is None or name.startswith(_FILE_PREFIX):
            return False
        places = spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])
        # An installed library is shared, since many cannot be loaded twice.
        own = {os.path.realpath(entry) for entry in sys.path if "-packages" not in str(entry)}
        own -= self._installed
        return any(os.path.realpath(os.path.dirname(place)) in own for place in places)


_FILE_PREFIX = "_bot_"


@cache
def _module(source: str, folder: str) -> tuple[_Imports, ModuleType]:
    if source.endswith(".py"):
        return _file_module(bot_file(source, folder))
    with (imports := _Imports(Path(folder))):
        return imports, importlib.import_module(source)


@cache
def _file_module(path: Path) -> tuple[_Imports, ModuleType]:
    # Named after the whole path: two bots may both be bot.py, and one may be random.py.
    name = _FILE_PREFIX + hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise CommandError(f"{path} is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with (imports := _Imports(path.parent)):
        spec.loader.exec_module(module)
    return imports, module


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
