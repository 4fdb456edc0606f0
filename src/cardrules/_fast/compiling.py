"""How kernels are compiled. It uses only what Numba's manual documents.

A `@kernel` is a plain function that compiled code calls. A `@template` is a kernel that knows no
game: it reaches the rules through a global named `game`, and is copied for each game. `entry`
turns a template into something that Python can call.

Numba optimises a function together with all that it calls, and then does so again for each of its
callers. So a first compile takes as long as the chain of calls above the large functions is deep,
and `@inlined` takes a link out of that chain.
"""

import inspect
from collections.abc import Callable, Container
from functools import cache, wraps
from types import FunctionType, ModuleType
from typing import Generic, TypeVar, cast

import numba
from numba.extending import overload, overload_method

from cardrules._fast.caching import Compiled, GameKernels, Signature, compile_or_load, source_digest

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

_OPTIONS = {
    "error_model": "numpy",  # No divisor is ever 0.
    "fastmath": False,  # or it would be inherited from a user's function
    "no_cfunc_wrapper": True,
}
_templates: dict[object, Callable[[FunctionType], object]] = {}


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


class Entry(Generic[T]):
    """A template for one game's kernels. It compiles on first use, for those arguments' types."""

    def __init__(self, function: Callable[..., T], game: GameKernels, *, brief: bool) -> None:
        self._function, self._game = function, game
        self._options = _OPTIONS | {"forceinline": brief, "nogil": not brief}
        self._compiled: Compiled[T] | None = None

    def __call__(self, *arguments: object) -> T:
        return (self._compiled or self.ready_for(*arguments))(*arguments)

    def ready_for(self, *arguments: object) -> Compiled[T]:
        return self._compiled or self.compiled_for(tuple(map(numba.typeof, arguments)))

    def compiled_for(self, signature: Signature) -> Compiled[T]:
        if self._compiled is None:
            function, game = self._function, self._game
            digest = source_digest(function, game, self._options, list(map(str, signature)))
            label = f"{game.NAME}.fast: compiling {function.__name__}"
            copy = _copy_for(function, game)
            self._compiled = compile_or_load(copy, signature, self._options, digest, label)
        return self._compiled


def entry(function: Callable[..., T], game: GameKernels, *, brief: bool = False) -> Entry[T]:
    """It runs without the GIL, unless it is `brief`: then it is copied into compiled callers."""
    return cast(Entry[T], _entry(function, game, brief))


@cache
def _entry(function: Callable[..., T], game: GameKernels, brief: bool) -> Entry[T]:
    return Entry(function, game, brief=brief)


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
