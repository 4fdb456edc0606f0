"""How kernels are compiled and cached. It uses only what Numba's manual documents.

A `@kernel` is a plain function that compiled code calls. A `@template` is a kernel that is copied
for each game. It, or a template that it calls, reaches the rules through a global named `game`.
`entry` turns a template into something that Python can call.

Numba optimises a function together with all that it calls, and then does so again for each of its
callers. So a first compile takes as long as the chain of calls above the large functions is deep,
and `@inlined` takes a link out of that chain.
"""

import hashlib
import inspect
import logging
import secrets
import sys
import time
from collections.abc import Callable, Container
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Protocol, TypeAlias, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import overload, overload_method

from cardrules._core import STARTED

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])
Signature: TypeAlias = tuple[numba.types.Type, ...]

_settings = vars(numba.config)
_log = logging.getLogger("cardrules.fast")
_OPTIONS = {
    "error_model": "numpy",  # No divisor is ever 0.
    "fastmath": False,  # or it would be inherited from a user's function
    "no_cfunc_wrapper": True,
}
_templates: dict[object, Callable[[FunctionType], object]] = {}
_ready: dict[object, object] = {}


class GameKernels(Protocol):
    """A game's `_kernels` package."""

    __name__: str
    NAME: str

    def __hash__(self) -> int: ...


class Compiled(Protocol):
    """Numba's dispatcher."""

    nopython_signatures: list[object]

    def __call__(self, *arguments: object) -> object: ...


def kernel(function: F) -> F:
    """Its machine code is copied into each caller."""
    return _callable_from_kernels(function, forceinline=True)


def routine(function: F) -> F:
    """A kernel that is too large to be copied into each of its callers."""
    return _callable_from_kernels(function, forceinline=False)


def inlined(function: F) -> F:
    """A kernel that is compiled only as a part of its caller. It suits one with a single caller."""
    return cast(F, numba.njit(inline="always")(function))


def _callable_from_kernels(function: F, *, forceinline: bool) -> F:
    options = _OPTIONS | {"forceinline": forceinline}
    overload(function, jit_options=options, strict=False)(lambda *_: function)  # type: ignore[arg-type]
    return function


def kernels_in(module: ModuleType, routines: Container[object] = ()) -> None:
    """Make a kernel of each function of a module that also runs as plain Python."""
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            _callable_from_kernels(function, forceinline=function not in routines)


def kernel_methods(named_tuple: type[T]) -> type[T]:
    """Make a kernel of each public method of a named tuple."""

    def register(name: str, method: FunctionType) -> None:
        @wraps(method)
        def choose(owner: numba.types.NamedTuple, *_: object) -> FunctionType | None:
            return method if owner.instance_class is named_tuple else None

        overload_method(numba.types.NamedTuple, name)(choose)

    for name, method in inspect.getmembers(named_tuple, inspect.isfunction):
        if not name.startswith("_"):
            register(name, method)
    return named_tuple


def template(function: F) -> F:
    _templates[function] = kernel
    return function


def inlined_template(function: F) -> F:
    _templates[function] = inlined
    return function


def entry(function: Callable[..., T], game: GameKernels) -> Callable[..., T]:
    """A template for one game's kernels. It compiles on first use, for those arguments' types."""

    def first_call(*arguments: object) -> T:
        return ready_for(function, game, *arguments)(*arguments)

    return cast(Callable[..., T], _ready.get((function, game), first_call))


def ready_for(
    function: Callable[..., T], game: GameKernels, *arguments: object
) -> Callable[..., T]:
    """`entry`, compiled now. It runs without the GIL."""
    if (function, game) not in _ready:
        signature = tuple(map(numba.typeof, arguments))
        _ready[function, game] = compile_or_load(function, game, signature, nogil=True)
    return entry(function, game)


def compile_or_load(
    function: Callable[..., object], game: GameKernels, signature: Signature, **more: bool
) -> Compiled:
    """A template for one game and these types, from the cache if that has it."""
    options, copy = _OPTIONS | more, _copy_for(function, game)
    copy.__qualname__ += f"_{source_digest(function, game, options, list(map(str, signature)))}"
    notice = _Notice(copy, f"{game.NAME}.fast: compiling {function.__name__}")
    jit = cast(Callable[..., Callable[[FunctionType], Compiled]], numba.njit)
    with event.install_listener("numba:compile", notice):
        try:
            _prepare_cache(copy)
            compiled = jit(signature, cache=True, **options)(copy)
        except OSError as error:
            _log.warning("Compiled code cannot be kept; set NUMBA_CACHE_DIR to keep it: %s", error)
            notice.advice = "there is no cache"
            return jit(signature, **options)(copy)
    if notice.given:
        with suppress(OSError):  # Without a seal, the next run compiles again.
            for seal in _seals(copy):
                seal.touch()
    return compiled


def _copy_for(function: Callable[..., object], game: GameKernels) -> FunctionType:
    names = function.__globals__ | {"game": game}
    for name in function.__code__.co_names:
        if isinstance(called := names.get(name), FunctionType) and called in _templates:
            names[name] = _kernel_for(called, game)
    copy = FunctionType(function.__code__, names)
    copy.__qualname__ = f"{game.NAME}_{function.__name__}"
    return copy


@cache
def _kernel_for(function: FunctionType, game: GameKernels) -> object:
    return _templates[function](_copy_for(function, game))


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
    """Of the folder's sources, or else of the frozen program or the zip file that holds them."""
    places = [folder, *folder.parents, *folder.glob(pattern)]
    if hasattr(sys, "frozen"):
        places = [Path(sys.executable)]
    digest, files = hashlib.sha256(), sorted(filter(Path.is_file, places))
    for file in files:
        digest.update(file.read_bytes())
        status = file.stat()
        if any(STARTED < moment <= time.time() for moment in (status.st_mtime, status.st_ctime)):
            return secrets.token_bytes()  # What this process imported may be the older text.
    return digest.digest() if files else secrets.token_bytes()


def _prepare_cache(function: FunctionType) -> None:
    """Numba would run damaged machine code, so it is left only the files that match their seal."""
    try:
        numba.njit(cache=True)(function)
    except (RuntimeError, ValueError):
        raise OSError("no folder for it can be written, or its source is not on disk") from None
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
        self._function = function
        self._label = label
        self.given = False
        self.advice = "later runs use a cache"

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func is self._function and not self.given:
            self.given = True
            _log.warning("%s, which takes some seconds; %s", self._label, self.advice)

    def on_end(self, ended: event.Event) -> None:
        pass
