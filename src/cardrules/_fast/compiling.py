"""How kernels are compiled.

A `@kernel` is a plain function that only compiled code calls. A `@template` is a kernel that
knows no game: it reaches the rules through a global named `game`, and is copied for each game.
`entry` turns a template into something that Python can call.
"""

import logging
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from cardrules._fast.caching import keep_on_disk, source_digest
from cardrules._fast.linking import link
from cardrules._fast.shortcuts import Pipeline, hurried, with_names

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts; no divisor is ever 0.
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": False,  # or it would be inherited from a user's function
    "no_cfunc_wrapper": True,
}

_config: Any = numba.config
_log = logging.getLogger("cardrules.fast")
_templates: set[object] = set()


def kernel(function: F) -> F:
    link_kernel(function, function)
    return function


def link_kernel(name: Callable[..., Any], body: Callable[..., Any]) -> None:
    """From now on, a call to `name` in compiled code runs `body`, as a kernel."""
    link(name, body, _OPTIONS | {"forceinline": True})


def routine(function: F) -> F:
    """A kernel that is too large to be copied into each of its callers."""
    link(function, function, _OPTIONS | {"forceinline": False})
    return function


def template(function: F) -> F:
    _templates.add(function)
    return function


class Entry:
    """A template for one game's kernels. It compiles on first use."""

    def __init__(self, function: Callable[..., Any], game: Any, options: dict[str, Any]) -> None:
        if _config.DISABLE_JIT:
            problem = "must compile its kernels: unset NUMBA_DISABLE_JIT"
            raise RuntimeError(f"{game.NAME}.fast {problem}")
        copy = _copy_for(function, game)
        copy.__qualname__ += f"_{source_digest(function, game, options)}"  # It names the cache.
        self._dispatcher: Any = numba.njit(**options, pipeline_class=Pipeline)(copy)
        cached = keep_on_disk(self._dispatcher)
        advice = "later runs use a cache" if cached else "set NUMBA_CACHE_DIR to keep it"
        what = f"{game.NAME}.fast: compiling {function.__name__}"
        self._notice = f"{what}, which takes some seconds; {advice}"
        self._ready = False

    def __call__(self, *arguments: object) -> Any:
        self.ready_for(*arguments)
        return self._dispatcher(*arguments)

    def ready_for(self, *arguments: object) -> None:
        """Compile it for arguments like these, and say so if that takes more than the cache."""
        if not self._ready:
            notice = _Notice(self._notice, self._dispatcher)
            with global_compiler_lock, event.install_listener("numba:compile", notice):
                self.compiled_for(tuple(map(numba.typeof, arguments)))
            self._ready = True

    def compiled_for(self, types: tuple[Any, ...]) -> Any:
        """Numba's result of compiling it for arguments of these types."""
        with hurried():
            self._dispatcher.compile(types)
        return self._dispatcher.overloads[types]


@cache
def entry(
    function: Callable[..., Any], game: Any, *, allocates: bool = False, brief: bool = False
) -> Entry:
    """It runs without the GIL, unless it is `brief`: then it is copied into compiled callers."""
    options = {"_nrt": allocates, "forceinline": brief, "nogil": not brief}
    return Entry(function, game, _OPTIONS | options)


def _copy_for(function: Callable[..., Any], game: Any) -> FunctionType:
    names = {"game": game}
    for name in function.__code__.co_names:
        called = function.__globals__.get(name)
        if isinstance(called, FunctionType) and called in _templates:
            names[name] = _kernel_for(called, game)
    copy = with_names(function, names)
    copy.__qualname__ = f"{game.NAME}_{function.__name__}"
    return copy


@cache
def _kernel_for(function: Callable[..., Any], game: Any) -> FunctionType:
    return kernel(_copy_for(function, game))


class _Notice(event.Listener):
    """Speaks up when the cache has missed, so that the wait is not taken for a hang."""

    def __init__(self, notice: str, dispatcher: object) -> None:
        self._notice, self._dispatcher = notice, dispatcher

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] is self._dispatcher:
            _log.warning(self._notice)

    def on_end(self, ended: Any) -> None:
        pass
