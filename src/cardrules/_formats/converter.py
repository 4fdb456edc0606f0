"""Plain data to and from attrs classes. Nothing is coerced, and every error says where."""

import json
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from cardrules._core.card_lists import NOUNS, known_word
from cardrules._core.checks import shown
from cardrules._core.errors import FieldError, FormatError
from cardrules._core.leaving import Stoppage
from cardrules._core.named import Extensible
from cardrules._core.result import Result
from cardrules._core.rule_table import RuleTable, table_of
from cardrules._core.sparse import SPARSE_FIELDS

T = TypeVar("T")
_Hook = Callable[[Any, Any], Any]

_OMIT_DEFAULT = cattrs.override(omit_if_default=True)
_WORDS = {
    int: "an integer",
    bool: "true or false",
    str: "text",
    list: "a list",
    dict: "an object",
}


def unstructure(value: object) -> Any:
    return _converter().unstructure(value)


def unstructurer_without(cls: type, field: str) -> Callable[[Any], dict[str, Any]]:
    left_out: dict[str, Any] = {field: cattrs.override(omit=True)}
    return make_dict_unstructure_fn(cls, _converter(), **left_out)


def structure(data: object, cls: type[T], where: str = "") -> T:
    """`data` as a `cls`. `where` is its path in the document. Raises `FormatError`."""
    try:
        return _converter().structure(data, cls)
    except (cattrs.BaseValidationError, ValueError, TypeError) as error:
        raise ProblemAt(*next(_problems(error, where))) from None


class ProblemAt(FormatError):
    """What is wrong with the value at `path`, or with the `key` in it."""

    def __init__(self, path: str, problem: str, key: str = "") -> None:
        super().__init__(path.strip("."), problem, key)

    def __str__(self) -> str:
        return ": ".join(filter(None, self.args[:2]))


def expect(value: Any, kind: type[T]) -> T:
    if kind is int and type(value) is float and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # To JSON and its schemas, 1.0 is the integer 1.
    if type(value) is not kind:
        raise ValueError(f"must be {_WORDS[kind]}, not {shown(value)}")
    return value


def _problems(error: BaseException, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(error, cattrs.ClassValidationError):
        in_fields, others = error.group_exceptions()
        for other in others:
            yield from _problems(other, path)
        for inner, note in in_fields:
            yield from _problems(inner, f"{path}.{note.name}")
    elif isinstance(error, FieldError):
        yield f"{path}.{error.field}".replace(".[", "["), error.problem
    elif isinstance(error, _InItem):
        yield from _problems(error.args[1], path + error.args[0])
    elif isinstance(error, cattrs.ForbiddenExtraKeysError):
        yield path, f"unknown field {shown(min(error.extra_fields, key=shown))}"
    elif isinstance(error, KeyError):
        yield path, "is missing"
    else:
        yield path, str(error)


class _InItem(ValueError):
    """The first error in a list or table, as (path, error). A long bad list then fails at once."""


def _item(data: Any, kind: Any, step: str) -> Any:
    try:
        return _converter().structure(data, kind)
    except (cattrs.BaseValidationError, ValueError, TypeError) as error:
        raise _InItem(step, error) from None


def _tuple(data: Any, kind: Any) -> tuple[Any, ...]:
    items, kinds = expect(data, list), get_args(kind)
    if kinds[-1] is Ellipsis:
        kinds = kinds[:1] * len(items)
    if len(items) != len(kinds):
        raise ValueError(f"must have {len(kinds)} entries, not {len(items)}")
    return tuple([_item(item, kinds[i], f"[{i}]") for i, item in enumerate(items)])


def _frozenset(data: Any, kind: Any) -> frozenset[Any]:
    items = _tuple(data, tuple[get_args(kind)[0], ...])  # type: ignore[misc]
    if len(members := frozenset(items)) != len(items):
        raise ValueError("lists an entry twice")
    return members


def _table(data: Any, kind: Any) -> RuleTable[Any, Any]:
    keys, row = get_args(kind)
    given = expect(data, dict)
    found: dict[str, Any] = {name: name if keys is str else _member(name, keys) for name in given}
    if keys is not str:
        if missing := [name for name in _members(keys) if name not in found]:
            raise ValueError(f"has no entry for {', '.join(missing)}")
        found = {name: found[name] for name in sorted(found, key=found.__getitem__)}
    return table_of({k: _item(given[n], row, "." + shown(n).strip("'")) for n, k in found.items()})


@cache
def _members(kind: type[Enum]) -> dict[str, Enum]:
    return {member.name.lower(): member for member in kind}


def _member(name: Any, kind: type[Enum]) -> Enum:
    if isinstance(name, str):
        if name in _members(kind):
            return _members(kind)[name]
        if issubclass(kind, Extensible) and (own := kind(name)).name.lower() == name:
            return own
    raise ValueError(f"{shown(name)} is not one of {', '.join(_members(kind))}")


def _word(word: Any, kind: Any) -> Any:
    known_word("", word, get_args(kind))
    return word


def _number(value: Any, _: type) -> float:
    if type(value) not in (int, float) or not abs(value) <= sys.float_info.max:
        raise ValueError(f"must be a number, not {shown(value)}")
    return float(value)


@attrs.frozen
class _StoppedResult(Result):
    reason: Stoppage


def _stopped(data: Any) -> Result | None:
    """Wherever a game's own result can stand, so can that of a forfeit."""
    if expect(data, dict).get("reason") != unstructure(Stoppage.FORFEIT):
        return None
    return Result(*attrs.astuple(_converter().structure(data, _StoppedResult), recurse=False))


def _is_a(origin: type) -> Callable[[Any], bool]:
    return lambda kind: (get_origin(kind) or kind) is origin


def _is_vocabulary(kind: Any) -> bool:
    return get_origin(kind) is Literal and get_args(kind) in NOUNS


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter()

    def class_hook(cls: type) -> _Hook:
        build: _Hook = make_dict_structure_fn(cls, converter, _cattrs_forbid_extra_keys=True)
        if issubclass(cls, Result) and cls is not _StoppedResult:
            return lambda data, _: _stopped(data) or build(data, cls)
        # A snapshot's views are handed their rules ready built.
        return lambda data, _: data if type(data) is cls else build(expect(data, dict), cls)

    def tuple_hook(kind: Any) -> Callable[[Any], list[Any]]:
        kinds = {*get_args(kind)} - {...}
        write = converter.get_unstructure_hook(*kinds) if len(kinds) == 1 else converter.unstructure
        return lambda items: [*map(write, items)]

    def sparse_hook(cls: type) -> Callable[[Any], dict[str, Any]]:
        omitted: dict[str, Any] = dict.fromkeys(SPARSE_FIELDS[cls], _OMIT_DEFAULT)
        return make_dict_unstructure_fn(cls, converter, **omitted)

    for scalar in (int, bool, str):
        converter.register_structure_hook(scalar, expect)
    converter.register_structure_hook_func(lambda kind: kind in (list, dict), expect)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook_factory(attrs.has, class_hook)
    converter.register_structure_hook_func(_is_a(tuple), _tuple)
    converter.register_structure_hook_func(_is_a(frozenset), _frozenset)
    converter.register_structure_hook_func(_is_a(RuleTable), _table)
    converter.register_structure_hook(Enum, _member)
    converter.register_structure_hook_func(_is_vocabulary, _word)
    converter.register_unstructure_hook(Enum, lambda member: member._name_.lower())
    converter.register_unstructure_hook_factory(lambda cls: cls in SPARSE_FIELDS, sparse_hook)
    converter.register_unstructure_hook_factory(_is_a(tuple), tuple_hook)
    converter.register_unstructure_hook_func(
        _is_a(RuleTable),
        lambda table: {unstructure(key): unstructure(row) for key, row in table.items()},
    )
    converter.register_unstructure_hook_func(
        _is_a(frozenset),
        lambda items: sorted(map(converter.unstructure, items), key=json.dumps),
    )
    return converter
