"""How kernels are compiled and cached.

A `@kernel` is a plain function that only compiled code calls. A `@template` is a kernel that
knows no game: it reaches the rules through a global named `game`, and is copied for each game.
`entry` turns a template into something that Python can call.
"""

import logging
import threading
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable

from cardrules._fast.fingerprint import fingerprint

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts; no divisor is ever 0.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_config: Any = numba.config
_log = logging.getLogger("cardrules.fast")
_first_call = threading.Lock()
_templates: set[object] = set()


def kernel(function: F) -> F:
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


def template(function: F) -> F:
    _templates.add(function)
    return function


@cache
def entry(function: Callable[..., Any], game: Any) -> Callable[..., Any]:
    """`function` for one game's kernels. It compiles on first use, and runs without the GIL."""
    if _config.DISABLE_JIT:
        raise RuntimeError(f"{game.NAME}.fast must compile its kernels: unset NUMBA_DISABLE_JIT")
    copy = _copy_for(function, game)
    # Numba names its cache after the function.
    copy.__qualname__ += f"_{fingerprint(copy, game, _OPTIONS, _config.BOUNDSCHECK)}"
    try:
        compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(copy)
    except RuntimeError:  # There is nowhere to write a cache.
        compiled = numba.njit(nogil=True, **_OPTIONS)(copy)
    ready = False

    def call(*arguments: object) -> Any:
        nonlocal ready
        if not ready:
            notice = _Notice(f"{game.NAME}.fast: compiling {function.__name__}", compiled)
            with _first_call, event.install_listener("numba:compile", notice):
                compiled.compile(tuple(map(numba.typeof, arguments)))
            ready = True
        return compiled(*arguments)

    return call


def _copy_for(function: Callable[..., Any], game: Any) -> FunctionType:
    names = {**function.__globals__, "game": game}
    for name in function.__code__.co_names:
        if isinstance(names.get(name), FunctionType) and names[name] in _templates:
            names[name] = _kernel_for(names[name], game)
    copy = FunctionType(function.__code__, names)
    copy.__qualname__ = f"{game.NAME}_{function.__name__}"
    return copy


@cache
def _kernel_for(function: Callable[..., Any], game: Any) -> FunctionType:
    return kernel(_copy_for(function, game))


class _Notice(event.Listener):
    """Speaks up when the cache has missed, so that the wait is not taken for a hang."""

    def __init__(self, what: str, compiled: Any) -> None:
        self._what, self._compiled = what, compiled

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] is self._compiled:
            cached = self._compiled.stats.cache_path is not None
            advice = "later runs use a cache" if cached else "set NUMBA_CACHE_DIR to keep it"
            _log.warning("%s, which takes some seconds; %s", self._what, advice)

    def on_end(self, ended: Any) -> None:
        pass
