"""A digest of all that goes into a compiled function, wherever its parts are written."""

import hashlib
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType

import numpy as np


def fingerprint(function: FunctionType, game: object, *settings: object) -> str:
    """It changes with the code and constants that `function` reaches, and with nothing else.

    Numba freezes globals into machine code, but checks only a function's own file for edits.
    """
    digest = hashlib.sha256()
    for part in _parts((function, *settings), game, set()):
        digest.update(part.encode() + b"\0")
    return digest.hexdigest()[:12]


def _parts(value: object, game: object, seen: set[FunctionType]) -> Iterator[str]:
    if callable(value):
        value = inspect.unwrap(value)  # Numba wraps intrinsics and compiled functions.
    if isinstance(value, FunctionType):
        yield value.__qualname__
        if value not in seen:
            seen.add(value)
            yield from _parts(_ingredients(value, game), game, seen)
    elif isinstance(value, CodeType):
        yield value.co_code.hex()
        yield from _parts((value.co_names, value.co_consts), game, seen)
    elif isinstance(value, tuple):
        yield f"{len(value)} items"
        for item in value:
            yield from _parts(item, game, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    else:
        yield value.__name__ if isinstance(value, ModuleType) else repr(value)


def _ingredients(function: FunctionType, game: object) -> tuple[object, ...]:
    """Its code, and the value of each global, closure cell and part of `game` that it names."""
    names = list(_names(function.__code__))
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    if any(value is game for value in values):
        # Its attributes that are submodules give only their names.
        values += [getattr(game, name) for name in names if hasattr(game, name)]
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return function.__code__, function.__defaults__, *values, *cells


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
