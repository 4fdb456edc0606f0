"""A digest of all that goes into a compiled function, wherever its parts are written."""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from enum import EnumType
from types import CodeType, FunctionType, ModuleType

import numpy as np

# Numba brings its own versions of their functions, and keeps a cache for one release of itself.
_LIBRARIES = {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}


def fingerprint(*values: object) -> str:
    """It changes with the code and constants that `values` reach, and with nothing else.

    Numba freezes globals into machine code, but checks only a function's own file for edits.
    """
    digest = hashlib.sha256()
    for part in _parts(values, set()):
        digest.update(part.encode() + b"\0")
    return digest.hexdigest()[:12]


def _parts(value: object, seen: set[FunctionType]) -> Iterator[str]:
    if callable(value):
        value = inspect.unwrap(value)  # Numba wraps intrinsics and compiled functions.
    if isinstance(value, FunctionType):
        yield value.__qualname__
        if value not in seen:
            seen.add(value)
            yield from _parts(_ingredients(value), seen)
    elif isinstance(value, CodeType):
        yield (value.co_code + value.co_exceptiontable).hex()
        yield from _parts((value.co_names, value.co_consts), seen)
    elif isinstance(value, tuple):
        yield f"{len(value)} items"
        for item in value:
            yield from _parts(item, seen)
    elif isinstance(value, frozenset):  # Its order differs from one process to the next.
        yield from sorted(map(repr, value))
    elif isinstance(value, np.ndarray | np.void):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    else:
        yield value.__name__ if isinstance(value, ModuleType) else repr(value)


def _ingredients(function: FunctionType) -> tuple[object, ...]:
    """Its code, and the value of each global, closure cell and attribute that it names."""
    names = list(_names(function.__code__))
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    # A constant may be reached through its holder, as in `game.TRUST` or `Card.DEBT.value`.
    holders = [value for value in values if _holds_constants(value)]
    for holder in holders:
        for part in [getattr(holder, name) for name in names if hasattr(holder, name)]:
            values.append(part)
            if _holds_constants(part) and part not in holders:
                holders.append(part)
    return function.__code__, function.__defaults__, *values


def _holds_constants(value: object) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] not in _LIBRARIES
    return isinstance(value, EnumType)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
