"""A fresh agent for each seat of each game, so that no game depends on those before it."""

import contextlib
import copy
import sys
from types import CellType, FunctionType, ModuleType
from typing import Any, TypeVar

T = TypeVar("T")


def fresh_copy(name: str, agent: T) -> T:
    try:
        try:
            twin: T = _copy(agent, {})
        except TypeError:  # `deepcopy` refuses modules, but listing them all is slow.
            twin = _copy(agent, {id(module): module for module in list(sys.modules.values())})
    except Exception as error:
        raise TypeError(
            f"agent {name!r} cannot be copied for each game ({error}); make it an object whose "
            "__deepcopy__ shares what need not be copied"
        ) from error
    return twin


def _copy(value: Any, memo: dict[int, Any]) -> Any:
    """`deepcopy`, but also of what a function keeps in its closure, defaults and attributes."""
    if id(value) in memo:
        return memo[id(value)]
    if isinstance(value, ModuleType):
        return value
    if not isinstance(value, FunctionType):
        return copy.deepcopy(value, memo)
    if not (value.__closure__ or value.__defaults__ or value.__kwdefaults__ or value.__dict__):
        return value

    cells = value.__closure__ or ()
    unmet = [cell for cell in cells if id(cell) not in memo]
    memo.update({id(cell): CellType() for cell in unmet})
    closure = tuple(memo[id(cell)] for cell in cells)
    twin = FunctionType(value.__code__, value.__globals__, value.__name__, None, closure)
    memo[id(value)] = twin
    for cell in unmet:
        with contextlib.suppress(_EmptyCell):
            memo[id(cell)].cell_contents = _copy(_contents(cell), memo)
    twin.__defaults__ = tuple(_copy(default, memo) for default in value.__defaults__ or ())
    twin.__kwdefaults__ = {k: _copy(v, memo) for k, v in (value.__kwdefaults__ or {}).items()}
    twin.__dict__.update({k: _copy(v, memo) for k, v in vars(value).items()})
    return twin


class _EmptyCell(Exception):
    """A name that the enclosing function has not bound."""


def _contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        raise _EmptyCell from None
