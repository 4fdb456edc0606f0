"""A user's Python bot, found by `module:name` or `file.py:name`."""

import contextlib
import hashlib
import importlib
import importlib.util
import os
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import attrs

from cardrules._cli.frontend import CommandError
from cardrules._core.checks import shown
from cardrules._core.names import spellings, suggestion
from cardrules._play.agent import AnyAgent, fault_line
from cardrules._play.copies import UnusableAgent, fresh_copy
from cardrules._play.seat import SeatTaker

T = TypeVar("T")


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
