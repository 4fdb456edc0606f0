"""Copies of an agent that share no state, so that no game or seat depends on another.

`copy.deepcopy` shares every function, closure and all. cloudpickle copies closures, but it also
copies a script's globals and ignores `__deepcopy__`, which is how a bot shares a large model. So
this is `pickle`, told what to share and how to rebuild a function.
"""

import contextlib
import copy
import io
import pickle
import random
import weakref
from collections import deque
from collections.abc import Sequence
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, Generic, TypeVar

from cardrules._play.agent import agent_name

T = TypeVar("T")
_FunctionState = tuple[tuple[object, ...] | None, dict[str, object] | None, dict[str, object]]
"""A function's defaults, its keyword defaults and its attributes."""

_PLAIN = frozenset({int, float, bool, type(None), tuple, list, dict, set})
_IMMUTABLE = (CodeType, property, weakref.ref, str, bytes)
_CHANGED_BY_METHODS = (list, dict, set, deque, random.Random)


class UnusableAgent(TypeError):
    """An agent cannot be copied, or cannot be sent to another process."""


class Original(Generic[T]):
    """An agent as it is now, from which any number of copies can be made."""

    def __init__(self, agent: T, name: str | None = None) -> None:
        self._agent, self._name = agent, agent_name(agent) if name is None else name
        try:
            try:
                self._packed = _Packer(agent, lenient=False)
            except Exception:
                self._packed = _Packer(agent, lenient=True)
        except (Exception, SystemExit) as error:
            raise self._refusal(error) from error

    def copy(self) -> T:
        try:
            twin: T = _Unpacker(self._packed).load()
        except (Exception, SystemExit) as error:
            raise self._refusal(error) from error
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        return Original, (self._agent, self._name)

    def _refusal(self, error: BaseException) -> UnusableAgent:
        return UnusableAgent(
            f"agent {self._name!r} cannot be copied for each game ({error}); make it an object "
            "whose __deepcopy__ shares what need not be copied"
        )


def fresh_copy(agent: T, name: str | None = None) -> T:
    """A deep copy, with what its functions keep in closures and defaults. Raises `TypeError`."""
    return Original(agent, name).copy()


def unshared(agents: Sequence[T]) -> list[T]:
    """An observer that fills several seats would learn all their secrets, so later seats get
    copies of it. Other agents stay shared, since self-play updates them.
    """
    return [
        fresh_copy(agent)
        if hasattr(agent, "observe") and any(agent is earlier for earlier in agents[:seat])
        else agent
        for seat, agent in enumerate(agents)
    ]


class _Packer(pickle.Pickler):
    """A `lenient` one shares a function inside the agent if what it holds cannot be copied."""

    def __init__(self, agent: object, *, lenient: bool) -> None:
        file = io.BytesIO()
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._agent, self._lenient = agent, lenient
        self.set_aside: list[tuple[object, bool]] = []
        """What the pickle refers to by number, and whether it makes its own copies."""
        self.dump(agent)
        self.pickled = file.getvalue()

    def persistent_id(self, value: object) -> int | None:
        if type(value) in _PLAIN or (type(value) is str and len(value) < 100):
            return None
        shared = self._is_shared(value)
        if not shared and getattr(value, "__deepcopy__", None) is None:
            return None
        self.set_aside.append((value, not shared))
        return len(self.set_aside) - 1

    def _is_shared(self, value: object) -> bool:
        if isinstance(value, FunctionType):
            if not (value.__closure__ or any(_function_state(value))):
                return True
            return self._lenient and value is not self._agent and not _can_be_copied(value)
        if isinstance(value, BuiltinFunctionType):  # Such as `seen.append`, or `rng.random`.
            return value is random.random or not isinstance(value.__self__, _CHANGED_BY_METHODS)
        return isinstance(value, type | ModuleType | _Globals) or type(value) in _IMMUTABLE

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, FunctionType):
            parts = (value.__code__, _Globals(value.__globals__), value.__name__, value.__closure__)
            return _function, parts, _function_state(value), None, None, _restore_function
        if isinstance(value, CellType):
            with contextlib.suppress(ValueError):  # The enclosing function has not bound the name.
                return CellType, (), (value.cell_contents,), None, None, _restore_cell
            return CellType, ()
        if isinstance(value, MethodType):
            return MethodType, (value.__func__, value.__self__)
        return NotImplemented


class _Unpacker(pickle.Unpickler):
    def __init__(self, packed: _Packer) -> None:
        super().__init__(io.BytesIO(packed.pickled))
        self._set_aside = packed.set_aside
        self._copies: dict[int, object] = {}

    def persistent_load(self, number: int) -> object:
        value, copies_itself = self._set_aside[number]
        return copy.deepcopy(value, self._copies) if copies_itself else value


class _Globals:
    def __init__(self, names: dict[str, object]) -> None:
        self.names = names


def _can_be_copied(function: FunctionType) -> bool:
    with contextlib.suppress(Exception):
        return bool(_Packer(function, lenient=False))
    return False


def _function(
    code: CodeType, shared: _Globals, name: str, closure: tuple[CellType, ...] | None
) -> FunctionType:
    return FunctionType(code, shared.names, name, None, closure)


def _function_state(function: FunctionType) -> _FunctionState:
    return function.__defaults__, function.__kwdefaults__, function.__dict__


def _restore_function(function: FunctionType, state: _FunctionState) -> None:
    function.__defaults__, function.__kwdefaults__, function.__dict__ = state


def _restore_cell(cell: CellType, state: tuple[object]) -> None:
    (cell.cell_contents,) = state
