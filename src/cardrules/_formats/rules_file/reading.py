"""A rules file laid over a rule set. Spellings are settled here, and values by the converter."""

import re
from collections.abc import Mapping
from enum import Enum
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.game import R
from cardrules._core.rule_table import RuleTable
from cardrules._formats.converter import structure, unstructure
from cardrules._formats.files import FilePath, read_file
from cardrules._formats.game import AnyGame, Game, rules_or_default
from cardrules._formats.header import without_header
from cardrules._formats.rules_file.spelling import folded, member_spellings, spellings, suggestion
from cardrules._formats.rules_file.syntax import parse

_HEADER = ("game", "format", "type")
_NOTHING = ("none", "any", "null")
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,18}\s*")
_RANGE = re.compile(r"\s*([0-9]+) ?- ?([0-9]+)\s*")


def load_rules(game: Game[R, Any, Any, Any, Any], path: FilePath, *, base: R | None = None) -> R:
    """The rules in a TOML or JSON file. What it leaves out comes from `base`, or the defaults.

    Raises `FormatError`, or `OSError` if the file cannot be read.
    """
    start = rules_or_default(game, base)
    return read_file(path, lambda raw: _read(game, raw, start))


def _read(game: Game[R, Any, Any, Any, Any], raw: bytes, base: R) -> R:
    given = _without_header(game, parse(raw))
    data = _Merger(game.rules_type).merge(given, unstructure(base), game.rules_type, "")
    return structure(data, game.rules_type)


def _without_header(game: AnyGame, data: dict[str, Any]) -> dict[str, Any]:
    """The options alone. The header may be left out, but what is there of it must be ours."""
    for key, value in data.items():
        if folded(key) == "game" and not _is_word(value, folded(game.name)):
            raise FormatError(f"game: this is for {shown(value)}, not {game.name!r}")
        if folded(key) == "format":
            without_header(game.name, {"game": game.name, "format": _integer(value)})
        if folded(key) == "type" and not _is_word(value, "rules"):
            raise FormatError(f"type: must be Rules, not {shown(value)}")
    return {key: value for key, value in data.items() if folded(key) not in _HEADER}


def _is_word(value: object, *words: str) -> bool:
    return isinstance(value, str) and folded(value) in words


def _integer(value: object) -> object:
    if isinstance(value, str) and _INTEGER.fullmatch(value):
        return int(value.strip())
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _field_types(cls: type) -> dict[str, Any]:
    hints = get_type_hints(cls)
    return {field.name: hints[field.name] for field in attrs.fields(cls)}


def _error(where: str, problem: str) -> FormatError:
    return FormatError(f"{where.lstrip('.')}: {problem}" if where else problem)


class _Merger:
    def __init__(self, rules_type: type) -> None:
        self._options = spellings(_field_types(rules_type))

    def merge(self, given: object, old: Any, kind: Any, where: str) -> object:
        """`old`, the JSON form of a `kind`, with `given` laid over it."""
        origin, parts = get_origin(kind), get_args(kind)
        if origin is RuleTable:
            names = member_spellings(parts[0])
            return self._table(given, old, names, dict.fromkeys(names.values(), parts[1]), where)
        if origin is tuple:
            return self._list(given, parts, where)
        if NoneType in parts:
            return self._optional(given, old, parts, where)
        if attrs.has(kind):
            fields = _field_types(kind)
            return self._table(given, old, spellings(fields), fields, where)
        if isinstance(kind, type) and issubclass(kind, Enum) and isinstance(given, str):
            names = member_spellings(kind)
            if folded(given) not in names:
                raise _error(where, f"unknown name {shown(given)}; {suggestion(given, names)}")
            return names[folded(given)]
        if kind is bool and isinstance(given, str):
            return _SWITCHES.get(folded(given), given)
        return _integer(given) if kind is int else given

    def _table(
        self, given: object, old: Any, names: Mapping[str, str], kinds: dict[str, Any], where: str
    ) -> dict[str, object]:
        if not isinstance(given, dict):
            raise _error(where, f"must be a table of {', '.join(kinds)}; not {shown(given)}")
        merged = dict(old or {})
        spelled: dict[str, str] = {}
        for key, value in given.items():
            name = names.get(folded(key))
            if name is None:
                raise _error(where, f"unknown key {shown(key)}; {self._advice(key, names)}")
            if spelled.setdefault(name, key) != key:
                raise _error(where, f"{shown(spelled[name])} and {shown(key)} are the same key")
            merged[name] = self.merge(value, merged.get(name), kinds[name], f"{where}.{name}")
        return merged

    def _advice(self, key: str, names: Mapping[str, str]) -> str:
        if folded(key) in self._options:
            return "it belongs at the top level, in TOML above the first [table]"
        return suggestion(key, names)

    def _list(self, given: object, kinds: tuple[Any, ...], where: str) -> object:
        if kinds == (int, int) and isinstance(given, str) and (ends := _RANGE.fullmatch(given)):
            given = list(ends.groups())
        if not isinstance(given, list):
            return given
        if kinds[-1] is Ellipsis:
            kinds = kinds[:1] * len(given)
        if len(given) != len(kinds):
            return given
        return [self.merge(item, None, kinds[i], f"{where}[{i}]") for i, item in enumerate(given)]

    def _optional(self, given: object, old: Any, kinds: tuple[Any, ...], where: str) -> object:
        if given is None or _is_word(given, *_NOTHING):
            return None
        kind = next(kind for kind in kinds if kind is not NoneType)
        value = self.merge(given, old, kind, where)
        if kind is int and type(value) is not int:
            raise _error(where, f'must be an integer or "none", not {shown(given)}')
        return value
