"""Plain data to and from attrs classes. Nothing is coerced, and every error says where."""

import json
import marshal
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import attrs
import cattrs
from cattrs.disambiguators import create_default_dis_func
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from cardrules._core.card_lists import (
    NOUNS,
    SPARSE_FIELDS,
    RulesWithCards,
    RuleTable,
    known_word,
    table_of,
)
from cardrules._core.checks import shown
from cardrules._core.errors import FieldError, FormatError
from cardrules._core.game import Result
from cardrules._core.names import Extensible
from cardrules._core.timeline import Stoppage

T = TypeVar("T")
_Reader = Callable[[object, object], object]

_FAILURES = (cattrs.BaseValidationError, ValueError, TypeError)
_LONGEST_KEY = 2**20
_WORDS = {
    int: "an integer",
    bool: "true or false",
    str: "text",
    list: "a list",
    dict: "an object",
}


class ProblemAt(FormatError):
    """What is wrong with the value at `path`, or with the `key` in it."""

    def __init__(self, path: str, problem: str, key: str = "") -> None:
        super().__init__(path.strip(".").replace(".[", "["), problem, key)

    def __str__(self) -> str:
        return ": ".join(filter(None, self.args[:2]))


@attrs.frozen
class _StoppedResult(Result):
    reason: Stoppage


def unknown_field(path: str, names: Iterable[object]) -> ProblemAt:
    return ProblemAt(path, f"unknown field {shown(min(names, key=shown))}")


def tagged_class(tag: object, classes: Sequence[type], path: str) -> type:
    for cls in classes:
        if tag == cls.__name__:
            return cls
    expected = " or ".join(cls.__name__ for cls in classes)
    raise ProblemAt(f"{path}.type", f"must be {expected}, not {shown(tag)}")


class _Converter:
    """cattrs, made strict. With `tags`, a field that can hold several classes names its `type`."""

    def __init__(self, *, tags: bool) -> None:
        self._cattrs = hooks = cattrs.Converter()
        for scalar in (int, bool, str):
            hooks.register_structure_hook(scalar, _expect)
        hooks.register_structure_hook_func(lambda kind: kind in (list, dict), _expect)
        hooks.register_structure_hook(float, _number)
        hooks.register_structure_hook(int | str, _label)
        hooks.register_structure_hook_func(lambda kind: kind is object, lambda data, _: data)
        hooks.register_structure_hook_func(_is_choice, self._choice)
        hooks.register_structure_hook_factory(attrs.has, self._class_reader)
        hooks.register_structure_hook_func(_is_a(tuple), self._tuple)
        hooks.register_structure_hook_func(_is_a(frozenset), self._frozenset)
        hooks.register_structure_hook_func(_is_a(RuleTable), self._table)
        hooks.register_structure_hook(Enum, _member)
        hooks.register_structure_hook_func(_is_vocabulary, _word)
        hooks.register_unstructure_hook(Enum, lambda member: member._name_.lower())
        hooks.register_unstructure_hook_factory(SPARSE_FIELDS.__contains__, self._sparse_writer)
        hooks.register_unstructure_hook_factory(_is_a(tuple), self._tuple_writer)
        if tags:
            hooks.register_unstructure_hook_func(_is_choice, self._tagged)
        hooks.register_unstructure_hook_func(
            _is_a(RuleTable), lambda rows: {self.write(k): self.write(v) for k, v in rows.items()}
        )
        hooks.register_unstructure_hook_func(
            _is_a(frozenset), lambda items: sorted(map(self.write, items), key=json.dumps)
        )

    def write(self, value: object) -> Any:
        return self._cattrs.unstructure(value)

    def read(self, data: object, kind: Any, where: str = "") -> Any:
        """`data` as a `kind`. `where` is its path in the document. Raises `ProblemAt`."""
        try:
            return self._cattrs.structure(data, kind)
        except _FAILURES as error:
            raise _first_problem(error, where) from None

    def writer(self, cls: type, fields: Iterable[str], how: object) -> Callable[[object], Any]:
        """Writes a `cls`, with a `cattrs.override` for these fields."""
        overrides: dict[str, Any] = dict.fromkeys(fields, how)
        return make_dict_unstructure_fn(cls, self._cattrs, **overrides)

    def _sparse_writer(self, cls: type) -> Callable[[object], object]:
        return self.writer(cls, SPARSE_FIELDS[cls], cattrs.override(omit_if_default=True))

    def _tuple_writer(self, kind: object) -> Callable[[Iterable[object]], object]:
        """Always a list, and quicker than cattrs's own."""
        kinds = {*get_args(kind)} - {...}
        write = self._cattrs.get_unstructure_hook(*kinds) if len(kinds) == 1 else self.write
        return lambda items: [*map(write, items)]

    def _tagged(self, value: object) -> object:
        return None if value is None else {"type": type(value).__name__, **self.write(value)}

    def _class_reader(self, cls: type) -> _Reader:
        build: Callable[[dict[str, object], type], object]
        build = make_dict_structure_fn(cls, self._cattrs, _cattrs_forbid_extra_keys=True)
        plain = get_origin(cls) or cls
        is_result = cls is not _StoppedResult and issubclass(plain, Result)

        def read(data: object, _: object) -> object:
            if type(data) is cls:  # A snapshot's views are handed their rules ready built.
                return data
            fields = _expect(data, dict)
            # Wherever a game's own result can stand, so can that of a forfeit.
            if is_result and fields.get("reason") == self.write(Stoppage.FORFEIT):
                return Result(*attrs.astuple(self.read(fields, _StoppedResult), recurse=False))
            return build(fields, cls)

        return _remembering(read, cls) if issubclass(plain, RulesWithCards) else read

    def _tuple(self, data: object, kind: object) -> tuple[object, ...]:
        items, kinds = _expect(data, list), get_args(kind)
        if get_origin(kind) is frozenset or kinds[-1] is Ellipsis:
            kinds = kinds[:1] * len(items)
        if len(items) != len(kinds):
            raise ValueError(f"must have {len(kinds)} entries, not {len(items)}")
        values: list[object] = []
        try:
            for item, its_kind in zip(items, kinds, strict=True):
                values.append(self._cattrs.structure(item, its_kind))
        except _FAILURES as error:
            raise _first_problem(error, f"[{len(values)}]") from None
        return tuple(values)

    def _choice(self, data: object, kind: object) -> object:
        if data is None and NoneType in get_args(kind):
            return None
        fields = dict(_expect(data, dict))
        classes = [*filter(attrs.has, get_args(kind))]
        if "type" in fields:
            return self.read(fields, tagged_class(fields.pop("type"), classes, ""))
        return self.read(fields, create_default_dis_func(self._cattrs, *classes)(fields))

    def _frozenset(self, data: object, kind: object) -> frozenset[object]:
        items = self._tuple(data, kind)
        if len(members := frozenset(items)) != len(items):
            raise ValueError("lists an entry twice")
        return members

    def _table(self, data: object, kind: object) -> object:
        keys, row = get_args(kind)
        given = _expect(data, dict)
        found: dict[str, Any] = {
            name: name if keys is str else _member(name, keys) for name in given
        }
        if keys is not str:
            if missing := [name for name in _members(keys) if name not in found]:
                raise ValueError(f"has no entry for {', '.join(missing)}")
            found = {name: found[name] for name in sorted(found, key=found.__getitem__)}
        return table_of(
            {k: self.read(given[n], row, shown(n).strip("'")) for n, k in found.items()}
        )


def _remembering(read: _Reader, cls: type) -> _Reader:
    """`read` for rules, which come again with every state and view, and are slow to build.

    They are known by their marshalled data, which unlike `==` tells 1 from `True`.
    """
    known = lru_cache(maxsize=16)(lambda key: read(marshal.loads(key), cls))

    def recall(data: object, _: object) -> object:
        with suppress(*_FAILURES):  # Then the data itself gives the error, if it has one.
            key = marshal.dumps(cast("dict[str, object]", data), 2)  # Later versions vary.
            if len(key) < _LONGEST_KEY:
                return known(key)
        return read(data, cls)

    return recall


def structure(data: object, cls: type[T], where: str = "") -> T:
    """`data` as a `cls`. `where` is its path in the document. Raises `FormatError`."""
    value: T = _COMMON.read(data, cls, where)
    return value


def unstructurer_without(cls: type, field: str) -> Callable[[object], dict[str, object]]:
    return _COMMON.writer(cls, [field], cattrs.override(omit=True))


def field_types(cls: type) -> Mapping[str, object]:
    return _field_types(cls)  # A cache's own signature does not take a class.


@cache
def _field_types(cls: type) -> Mapping[str, object]:
    hints = get_type_hints(cls)
    return {field.name: hints.get(field.name, Any) for field in attrs.fields(cls) if field.init}


def _first_problem(error: BaseException, path: str) -> ProblemAt:
    if isinstance(error, cattrs.ClassValidationError):
        in_fields, others = error.group_exceptions()
        if others:
            return _first_problem(others[0], path)
        inner, note = in_fields[0]
        return _first_problem(inner, f"{path}.{note.name}")
    if isinstance(error, FieldError | ProblemAt):
        return ProblemAt(f"{path}.{error.args[0]}", error.args[1])
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        return unknown_field(path, error.extra_fields)
    return ProblemAt(path, "is missing" if isinstance(error, KeyError) else str(error))


def _expect(value: object, kind: type[T]) -> T:
    if kind is int and type(value) is float and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # To JSON and its schemas, 1.0 is the integer 1.
    if type(value) is not kind:
        raise ValueError(f"must be {_WORDS[kind]}, not {shown(value)}")
    return value


def _number(value: object, _: type) -> float:
    if (type(value) is int or type(value) is float) and abs(value) <= sys.float_info.max:
        return float(value)
    raise ValueError(f"must be a number, not {shown(value)}")


def _label(value: object, _: object) -> int | str:
    return value if type(value) is str else _expect(value, int)


@cache
def _members(kind: type[Enum]) -> dict[str, Enum]:
    return {member.name.lower(): member for member in kind}


def _member(name: object, kind: type[Enum]) -> Enum:
    if isinstance(name, str):
        if name in _members(kind):
            return _members(kind)[name]
        if issubclass(kind, Extensible) and (own := kind(name)).name.lower() == name:
            return own
    raise ValueError(f"{shown(name)} is not one of {', '.join(_members(kind))}")


def _word(word: object, kind: object) -> object:
    known_word("", word, get_args(kind))
    return word


def _is_a(origin: type) -> Callable[[object], bool]:
    return lambda kind: (get_origin(kind) or kind) is origin


def _is_choice(kind: object) -> bool:
    """A union of several classes, none of which has a field of its own called `type`."""
    classes = {*get_args(kind)} - {NoneType} if get_origin(kind) in (Union, UnionType) else ()
    is_plain = all(attrs.has(cls) and not hasattr(attrs.fields(cls), "type") for cls in classes)
    return len(classes) > 1 and is_plain


def _is_vocabulary(kind: object) -> bool:
    return get_origin(kind) is Literal and get_args(kind) in NOUNS


_COMMON = _Converter(tags=True)
unstructure = _COMMON.write
unstructure_untagged = _Converter(tags=False).write
"""What the checks in stored saves and records are made from."""
