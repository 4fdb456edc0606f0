"""Telling whether the bots of a run are those of an earlier one, in another process."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import partial, singledispatch
from itertools import pairwise
from pathlib import Path
from types import CellType, CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

import attrs

from cardrules._lab.processes.agent import ProcessAgent

_DEEPEST = 6
_MOST_VALUES = 20_000
# Other files that a command names may be the bot's own notes, which change as it plays.
_PROGRAM_KINDS = {".cjs", ".jar", ".jl", ".js", ".lua", ".mjs", ".php", ".pl", ".py", ".r", ".rb"}
_PROGRAM_KINDS |= {".exe", ".sh", ".ts", ".wasm"}


def fingerprint(agent: object) -> str:
    """A digest of an agent's own code and settings. It does not follow globals or imports."""
    digest, level, budget = hashlib.sha256(), [agent], _MOST_VALUES
    for _ in range(_DEEPEST):
        deeper: list[object] = []
        for value in level[:budget]:
            if (plain := _plain(value)) is None:
                deeper += traits(value)
            digest.update(plain or type(value).__name__.encode())
        level, budget = deeper, max(0, budget - len(level))
    return digest.hexdigest()[:16]


def file_digest(path: str | Path) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "missing"


def _plain(value: object) -> bytes | None:
    if isinstance(value, int) and not isinstance(value, Enum):
        return hex(value).encode()
    is_plain = value is None or isinstance(value, float | str | bytes | Enum | Path)
    return ascii(value).encode() if is_plain else None


@singledispatch
def traits(value: object) -> Iterable[object]:
    """The values that make `value` what it is. A kind of agent may register its own."""
    if isinstance(value, type):
        return [value.__qualname__]
    if type(value).__name__ == "ndarray":
        return [hashlib.sha256(value.tobytes()).digest()]  # type: ignore[attr-defined]
    name = getattr(value, "__qualname__", None)
    own = [name, *_methods(type(value))]
    if hasattr(value, "__deepcopy__"):  # It may share itself, and then changes as it plays.
        return own
    if attrs.has(kind := type(value)):
        return [*own, *(getattr(value, f.name, None) for f in attrs.fields(kind) if f.eq)]
    slots = {
        name: getattr(value, name, None)
        for name, member in _members(kind).items()
        if isinstance(member, MemberDescriptorType)
    }
    return [*own, *_sorted({**slots, **getattr(value, "__dict__", {})})]


def _members(kind: type) -> dict[str, Any]:
    return {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}


def _methods(kind: type) -> list[object]:
    """Of the special ones only `__call__`, since libraries write the others."""
    found = {name: getattr(member, "__func__", member) for name, member in _members(kind).items()}
    return [
        method
        for name, method in sorted(found.items())
        if isinstance(method, FunctionType) and (name == "__call__" or not name.startswith("__"))
    ]


@traits.register
def _(function: FunctionType) -> Iterable[object]:
    cells = [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]
    keywords = _sorted(function.__kwdefaults__ or {})
    return [*_of_code(function.__code__), *cells, *(function.__defaults__ or ()), *keywords]


@traits.register
def _of_code(code: CodeType) -> Iterable[object]:
    return [code.co_code, " ".join(code.co_names), *code.co_consts]


@traits.register
def _(method: MethodType) -> Iterable[object]:
    return [method.__func__, method.__self__]


@traits.register(partial)
def _(call: "partial[object]") -> Iterable[object]:
    return [call.func, *call.args, *_sorted(call.keywords)]


@traits.register(tuple)
@traits.register(list)
def _(values: Iterable[object]) -> Iterable[object]:
    return values


@traits.register(set)
@traits.register(frozenset)
def _(values: Iterable[object]) -> Iterable[object]:
    return sorted(_plain(value) or b"" for value in values)


@traits.register(Mapping)
def _sorted(values: Mapping[Any, object]) -> Iterable[object]:
    keys = sorted(values, key=lambda key: _plain(key) or b"")
    return [part for key in keys for part in (key, values[key])]


@traits.register
def _(module: ModuleType) -> Iterable[object]:
    return [module.__name__]


@traits.register
def _(agent: ProcessAgent) -> Iterable[object]:
    programs = [
        word
        for place, word in enumerate(agent.command)
        if os.path.isfile(word) and (place == 0 or Path(word).suffix.lower() in _PROGRAM_KINDS)
    ]
    for option, module in pairwise(agent.command):
        if option == "-m":  # Python's way to name a script in the current folder.
            stem = module.replace(".", "/")
            files = (f"{stem}.py", f"{stem}/__init__.py", f"{stem}/__main__.py")
            programs += filter(os.path.isfile, files)
    limits = (agent.move_seconds, agent.start_seconds, agent.memory_mb)
    return [*agent.command, *limits, *map(file_digest, programs)]
