"""Numba's cache on disk, used so that an edit, a damaged file or a full disk costs a compile."""

import hashlib
import logging
import secrets
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Protocol, TypeAlias, TypeVar, cast

import numba
import platformdirs
from numba.core import event

from cardrules._core.started import STARTED

T_co = TypeVar("T_co", covariant=True)
Signature: TypeAlias = tuple[numba.types.Type, ...]

_settings = vars(numba.config)
_log = logging.getLogger("cardrules.fast")


class GameKernels(Protocol):
    """A game's `_kernels` package."""

    __name__: str
    NAME: str

    def __hash__(self) -> int: ...


class Compiled(Protocol[T_co]):
    """Numba's dispatcher."""

    nopython_signatures: list[object]

    def __call__(self, *arguments: object) -> T_co: ...


def source_digest(function: Callable[..., object], game: GameKernels, *settings: object) -> str:
    """Changes with any source of the library, of the game, or in the folder of `function`.

    Numba freezes all that a function reaches into its code, but checks only one file for edits.
    """
    packages = [sys.modules[name.partition(".")[0]] for name in (__name__, game.__name__)]
    parts = [_digest_of(Path(package.__path__[0]), "**/*.py") for package in packages]
    parts.append(_digest_of(Path(function.__code__.co_filename).parent, "*.py"))
    versions = sys.version, numba.__version__, _settings["BOUNDSCHECK"]
    return hashlib.sha256(repr((parts, settings, versions)).encode()).hexdigest()[:12]


@cache
def _digest_of(folder: Path, pattern: str) -> bytes:
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, folder.glob(pattern))):
        digest.update(file.read_bytes())
        status = file.stat()
        if any(STARTED < moment <= time.time() for moment in (status.st_mtime, status.st_ctime)):
            return secrets.token_bytes()  # What this process imported may be the older text.
    return digest.digest()


def compile_or_load(
    function: FunctionType,
    signature: Signature,
    options: Mapping[str, object],
    digest: str,
    label: str,
) -> Compiled[T_co]:
    """The cache is named by `digest`. If it misses, `label` begins a notice of the wait."""
    function.__qualname__ += f"_{digest}"
    notice = _Notice(function, label)
    jit = cast(Callable[..., Callable[[FunctionType], Compiled[T_co]]], numba.njit)
    with event.install_listener("numba:compile", notice):
        try:
            _prepare_cache(function)
            compiled = jit(signature, cache=True, **options)(function)
        except OSError as error:
            _log.warning("Compiled code cannot be kept; set NUMBA_CACHE_DIR to keep it: %s", error)
            notice.advice = "there is no cache"
            return jit(signature, **options)(function)
    if notice.given:
        with suppress(OSError):  # Without a seal, the next run compiles again.
            for seal in _seals(function):
                seal.touch()
    return compiled


def _prepare_cache(function: FunctionType) -> None:
    """Numba would run damaged machine code, so it is left only the files that match their seal."""
    try:
        numba.njit(cache=True)(function)
    except RuntimeError:
        raise OSError("no folder for it can be written") from None
    for seal, files in _seals(function).items():
        if not seal.exists():
            for file in files:
                file.unlink(missing_ok=True)


def _seals(function: FunctionType) -> dict[Path, list[Path]]:
    """For each folder in which `function` is cached, its files by a name for their contents.

    The folders are those that Numba's manual lists under NUMBA_CACHE_DIR.
    """
    pattern = f"*.{function.__qualname__}-*.nb[ic]"
    found = [*Path(function.__code__.co_filename).parent.glob(f"__pycache__/{pattern}")]
    for root in (_settings["CACHE_DIR"], platformdirs.user_cache_dir("numba", appauthor=False)):
        found += Path(root).glob(f"*/{pattern}") if root else ()
    seals = {}
    for folder in {file.parent for file in found}:
        files = sorted(folder.glob(pattern))
        contents = hashlib.sha256(b"".join(map(Path.read_bytes, files)))
        seals[folder / f"{contents.hexdigest()[:24]}.seal"] = files
    return seals


class _Notice(event.Listener):
    """Speaks up when the cache has missed, so that the wait is not taken for a hang."""

    def __init__(self, function: FunctionType, label: str) -> None:
        self._function, self._label = function, label
        self.given, self.advice = False, "later runs use a cache"

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func is self._function and not self.given:
            self.given = True
            _log.warning("%s, which takes some seconds; %s", self._label, self.advice)

    def on_end(self, ended: event.Event) -> None:
        pass
