"""A rules file laid over a rule set. Spellings are settled here, and values by the converter."""

import os
import re
from collections.abc import Mapping
from enum import Enum
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError, InvalidRulesFile
from cardrules._core.game import R
from cardrules._core.named import Extensible
from cardrules._core.rule_table import RuleTable
from cardrules._core.spelling import (
    NOTHING,
    folded,
    member_spellings,
    own_name,
    spellings,
    suggestion,
)
from cardrules._formats.catalogue import field_types
from cardrules._formats.converter import ProblemAt, structure, unstructure
from cardrules._formats.files import FilePath, read_file
from cardrules._formats.game import AnyGame, Game, rules_or_default
from cardrules._formats.header import without_header
from cardrules._formats.rules_file.lines import line_of
from cardrules._formats.rules_file.syntax import parse, plain_text

_HEADER = ("game", "format", "type")
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,18}\s*")
_RANGE = re.compile(r"\s*([0-9]+) ?(?:-|to) ?([0-9]+)\s*")


def load_rules(game: Game[R, Any, Any, Any, Any], path: FilePath, *, base: R | None = None) -> R:
    """The rules in a TOML or JSON file. What it leaves out comes from `base`, or the defaults.

    Raises `FormatError`, or `OSError` if the file cannot be read.
    """
    start = rules_or_default(game, base)
    text, given = read_file(path, lambda raw: _read(game, raw))
    try:
        data = _Merger(start).merge(given, unstructure(start), game.rules_type, "")
        return structure(data, game.rules_type)
    except ProblemAt as error:
        field, problem, key = error.args
        line = line_of(f"{field}.{key}".strip("."), text)
        raise InvalidRulesFile(field, problem, os.fspath(path), line) from None


def _read(game: AnyGame, raw: bytes) -> tuple[str, dict[str, Any]]:
    text = plain_text(raw)
    return text, _without_header(game, parse(text))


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


def _are_parts(first: object, second: object) -> bool:
    """Whether two tables under one name hold different rows, as [Cards.a] and [cards.b] do."""
    if not (isinstance(first, dict) and isinstance(second, dict)):
        return False
    has_rows = all(isinstance(row, dict) for row in (*first.values(), *second.values()))
    return has_rows and spellings(first).keys().isdisjoint(spellings(second))


class _Merger:
    def __init__(self, base: object) -> None:
        self._options = spellings(field_types(type(base)))
        # The spellings of each enum, which grow as the file's tables name own members.
        members = getattr(base, "_members", ())
        self._members = {type(members[0]): member_spellings(members)} if members else {}

    def merge(self, given: object, old: Any, kind: Any, where: str) -> object:
        """`old`, the JSON form of a `kind`, with `given` laid over it."""
        origin, parts = get_origin(kind), get_args(kind)
        if origin is RuleTable:
            return self._rows(given, old, parts[0], parts[1], where)
        if origin is tuple:
            return self._list(given, parts, where)
        if origin is Literal:
            return next(
                (w for w in parts if isinstance(w, str) and _is_word(given, folded(w))), given
            )
        if NoneType in parts:
            return self._optional(given, old, parts, where)
        if attrs.has(kind):
            fields = field_types(kind)
            return self._table(given, old, spellings(fields), fields, where)
        if isinstance(kind, type) and issubclass(kind, Enum) and isinstance(given, str):
            names = self._members.get(kind) or member_spellings(kind)
            if folded(given) not in names:
                raise ProblemAt(where, f"unknown name {shown(given)}; {suggestion(given, names)}")
            return names[folded(given)]
        if kind is bool and isinstance(given, str):
            return _SWITCHES.get(folded(given), given)
        return _integer(given) if kind is int else given

    def _rows(self, given: object, old: Any, keys: Any, row: Any, where: str) -> dict[str, object]:
        """A new key makes a row if the table is by name, or can describe an own member."""
        names = spellings(old or ()) | ({} if keys is str else member_spellings(keys))
        if keys is str or (issubclass(keys, Extensible) and attrs.has(row)):
            if not isinstance(given, dict):
                raise ProblemAt(where, f"must be a table of names, not {shown(given)}")
            for key in given:
                try:
                    names.setdefault(folded(key), own_name(key))
                except ValueError as error:
                    raise ProblemAt(where, str(error), key) from None
            self._members[keys] = names
        return self._table(given, old, names, dict.fromkeys(names.values(), row), where)

    def _table(
        self, given: object, old: Any, names: Mapping[str, str], kinds: dict[str, Any], where: str
    ) -> dict[str, object]:
        if not isinstance(given, dict):
            raise ProblemAt(where, f"must be a table of {', '.join(kinds)}; not {shown(given)}")
        merged = dict(old or {})
        spelled: dict[str, str] = {}
        # Tables go first, since other options may use the names that they bring.
        for key, value in sorted(given.items(), key=lambda item: not isinstance(item[1], dict)):
            name = names.get(folded(key))
            if name is None:
                raise ProblemAt(where, f"unknown key {shown(key)}; {self._advice(key, names)}", key)
            first = given[spelled.setdefault(name, key)]
            if spelled[name] != key and not _are_parts(first, value):
                problem = f"{shown(spelled[name])} and {shown(key)} are the same key"
                raise ProblemAt(where, problem, key)
            merged[name] = self.merge(value, merged.get(name), kinds[name], f"{where}.{name}")
        return merged

    def _advice(self, key: str, names: Mapping[str, str]) -> str:
        if folded(key) in self._options:
            return "it belongs at the top level, in TOML above the first [table]"
        return suggestion(key, names)

    def _list(self, given: object, kinds: tuple[Any, ...], where: str) -> object:
        if kinds == (int, int):
            if isinstance(given, str) and (ends := _RANGE.fullmatch(given)):
                given = list(ends.groups())
            elif type(_integer(given)) is int:  # One number is a range.
                given = [given, given]
        if kinds[-1] is Ellipsis:
            if isinstance(given, str | dict):
                given = [given] if isinstance(given, dict) else re.split(r",\s*", given)
            kinds = kinds[:1] * (len(given) if isinstance(given, list) else 0)
        if not isinstance(given, list) or len(given) != len(kinds):
            return given
        return [self.merge(item, None, kinds[i], f"{where}[{i}]") for i, item in enumerate(given)]

    def _optional(self, given: object, old: Any, kinds: tuple[Any, ...], where: str) -> object:
        kind = next(kind for kind in kinds if kind is not NoneType)
        if given is None or (kind is not str and _is_word(given, *NOTHING)):
            return None
        # A table that may be absent, as a deck may, is one value: the base's rows do not show.
        value = self.merge(given, None if get_origin(kind) is RuleTable else old, kind, where)
        if kind is int and type(value) is not int and old is not None:
            raise ProblemAt(where, f'must be an integer or "none", not {shown(given)}')
        return value
