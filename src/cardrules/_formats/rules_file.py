"""Rule sets as files that people edit. Spellings are settled here, and values by the converter."""

import os
import re
from collections.abc import Mapping
from enum import Enum
from types import NoneType
from typing import Literal, get_args, get_origin

import attrs
import tomlkit

from cardrules._core.card_lists import SPARSE_FIELDS, RuleTable
from cardrules._core.checks import shown
from cardrules._core.errors import FormatError, InvalidRulesFile
from cardrules._core.game import A, E, R, S, V
from cardrules._core.names import (
    NOTHING,
    Extensible,
    folded,
    is_slip,
    member_spellings,
    own_name,
    spellings,
    suggestion,
)
from cardrules._formats.codec import header, without_header
from cardrules._formats.converter import ProblemAt, field_types, structure, unstructure
from cardrules._formats.files import FilePath, read_file
from cardrules._formats.game import Game, rules_or_default
from cardrules._formats.rules_text import Parsed, Path, parse, plain

_HEADER = ("game", "format", "type")
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_RANGE = re.compile(r"([0-9]+) ?(?:-|to) ?([0-9]+)")


def load_rules(game: Game[R, S, V, A, E], path: FilePath, *, base: R | None = None) -> R:
    """The rule set in a TOML or JSON file, whose keys are the fields of the game's `Rules`.

    Args:
        game: Such as `debtcycle.GAME`.
        path: The file, in UTF-8 or UTF-16. It need hold only what it changes.
        base: The rules that it changes, if not the default ones.

    Raises:
        FormatError: The file has a mistake, and the message names its line. If it is an option
            that is wrong, the error is an `InvalidRules` too.
        OSError: The file cannot be read.

    Example:
        House rules on top of the expansion::

            rules = load_rules(debtcycle.GAME, "house.toml", base=debtcycle.expansion())
    """
    start = rules_or_default(game, base)
    given, lines = read_file(path, lambda raw: _options(game.name, parse(raw)))
    merger = _Merger(start)
    try:
        data = merger.merge(given, unstructure(start), game.rules_type, "")
        return structure(data, game.rules_type)
    except ProblemAt as error:
        field, problem, key = error.args
        typed = (*merger.typed_path(field), key)
        line = next(filter(None, (lines.get(typed[:n]) for n in range(len(typed), 0, -1))), None)
        raise InvalidRulesFile(field, problem, os.fspath(path), line) from None


def rules_to_toml(game: Game[R, S, V, A, E], rules: R) -> str:
    """Every option of `rules`, as the text of a TOML file that `load_rules` reads back equal."""
    options = _written(unstructure(rules_or_default(game, rules)))
    assert isinstance(options, dict)
    return tomlkit.dumps(header(game.name)) + "\n" + tomlkit.dumps(options)


def _written(value: object, in_list: bool = False) -> object:
    if isinstance(value, list):  # On one line, effects too, as people write them.
        array = tomlkit.array()
        array.extend(_written(each, in_list=True) for each in value)
        return array
    if isinstance(value, dict):
        table: dict[str, object] = tomlkit.inline_table() if in_list else {}
        table.update({key: _written(each) for key, each in value.items()})
        return table
    return value if value is not None else "any" if in_list else "none"  # TOML has no null.


def _options(game: str, file: Parsed) -> Parsed:
    """The options alone. The header may be left out, but what is there of it must be ours."""
    for key, value in file.data.items():
        if _is_word(key, "game") and not _is_word(value, folded(game)):
            raise FormatError(f"game: this is for {shown(value)}, not {game!r}")
        if _is_word(key, "format"):
            without_header(game, {"game": game, "format": _integer(value)})
        if _is_word(key, "type") and not _is_word(value, "rules"):
            raise FormatError(f"type: must be Rules, not {shown(value)}")
    options = {key: value for key, value in file.data.items() if not _is_word(key, *_HEADER)}
    return Parsed(options, file.lines)


def _word(text: str) -> str:
    return folded(plain(text))


def _is_word(value: object, *words: str) -> bool:
    return isinstance(value, str) and _word(value) in words


def _integer(value: object) -> object:
    if isinstance(value, str) and (digits := _INTEGER.fullmatch(plain(value).strip())):
        return int(digits[0])
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _are_parts(first: object, second: object) -> bool:
    """Whether two tables under one name hold different rows, as [Cards.a] and [cards.b] do."""
    if not (isinstance(first, dict) and isinstance(second, dict)):
        return False
    has_rows = all(isinstance(row, dict) for row in (*first.values(), *second.values()))
    return has_rows and spellings(first).keys().isdisjoint(spellings(second))


def _check_new_row(
    key: str, rows: dict[str, object], known: Mapping[str, str], kind: type, where: str
) -> None:
    """A slip in a known row's name must not make a new row. Another number is no slip."""
    row = rows[key]
    fields = {*map(_word, row)} if isinstance(row, dict) else set()
    if fields & {"title", "deck"}:
        return
    always_written = field_types(kind).keys() - SPARSE_FIELDS.get(kind, ())
    is_whole = fields >= spellings(always_written).keys()
    for word, name in known.items():
        typed, meant = (re.sub(r"\d", "", each) for each in (_word(key), word))
        # What `rules_to_toml` wrote has both rows, and each of them whole.
        if is_slip(typed, meant) and not (is_whole and name in rows):
            advice = f"did you mean {name!r}? If it is a new one, give it a title"
            raise ProblemAt(where, f"unknown name {shown(key)}; {advice}", key)


class _Merger:
    """Lays what a file gives over a rule set's data, led by the types of its fields."""

    def __init__(self, base: object) -> None:
        self._options = spellings(field_types(type(base)))
        # The spellings of each enum, which grow as the file's tables name own members.
        members = getattr(base, "_members", ())
        self._members = {type(members[0]): member_spellings(members)} if members else {}
        self._typed: dict[str, Path] = {"": ()}
        self._sparse: set[str] = set()

    def typed_path(self, field: str) -> Path:
        """How the file spells `field`, or as much of it as it has."""
        where = f".{field}"
        while where not in self._typed:
            where = where[: max(where.rfind("."), where.rfind("["))]
        return self._typed[where]

    def merge(self, given: object, old: object, kind: object, where: str) -> object:
        """`old`, the JSON form of a `kind`, with `given` laid over it."""
        origin, parts = get_origin(kind), get_args(kind)
        rows = old if isinstance(old, dict) else {}
        if origin is RuleTable:
            return self._rows(given, rows, parts[0], parts[1], where)
        if origin is tuple:
            return self._list(given, parts, where)
        if origin is Literal:
            words = (word for word in parts if isinstance(word, str))
            return next((word for word in words if _is_word(given, folded(word))), given)
        if NoneType in parts:
            return self._optional(given, old, parts, where)
        if isinstance(kind, type) and attrs.has(kind):
            fields = field_types(kind)
            self._sparse.update(f"{where}.{name}" for name in SPARSE_FIELDS.get(kind, ()))
            return self._table(given, rows, spellings(fields), fields, where)
        if isinstance(kind, type) and issubclass(kind, Enum) and isinstance(given, str):
            names = self._members.get(kind) or member_spellings(kind)
            if _word(given) not in names:
                raise ProblemAt(where, f"unknown name {shown(given)}; {suggestion(given, names)}")
            return names[_word(given)]
        if kind is bool and isinstance(given, str):
            return _SWITCHES.get(_word(given), given)
        return _integer(given) if kind is int else given

    def _rows(
        self, given: object, old: dict[str, object], keys: type, row: type, where: str
    ) -> dict[str, object]:
        """A new key makes a row if the table is by name, or can describe an own member."""
        names = spellings(old) | (member_spellings(keys) if issubclass(keys, Enum) else {})
        if keys is str or (issubclass(keys, Extensible) and attrs.has(row)):
            if not isinstance(given, dict):
                raise ProblemAt(where, f"must be a table of names, not {shown(given)}")
            known = dict(names)
            for key in given:
                try:
                    name = names.setdefault(_word(key), own_name(plain(key)))
                except ValueError as error:
                    raise ProblemAt(where, str(error), key) from None
                if name not in known.values() and attrs.has(row):
                    _check_new_row(key, given, known, row, where)
            self._members[keys] = names
        return self._table(given, old, names, dict.fromkeys(names.values(), row), where)

    def _table(
        self,
        given: object,
        old: dict[str, object],
        names: Mapping[str, str],
        kinds: Mapping[str, object],
        where: str,
    ) -> dict[str, object]:
        if not isinstance(given, dict):
            raise ProblemAt(where, f"must be a table of {', '.join(kinds)}; not {shown(given)}")
        merged = dict(old)
        spelled: dict[str, str] = {}
        # Tables go first, since other options may use the names that they bring.
        for key, value in sorted(given.items(), key=lambda item: not isinstance(item[1], dict)):
            name = names.get(_word(key))
            if name is None:
                raise ProblemAt(where, f"unknown key {shown(key)}; {self._advice(key, names)}", key)
            first = given[spelled.setdefault(name, key)]
            if spelled[name] != key and not _are_parts(first, value):
                problem = f"{shown(spelled[name])} and {shown(key)} are the same key"
                raise ProblemAt(where, problem, key)
            self._typed[f"{where}.{name}"] = (*self._typed[where], key)
            merged[name] = self.merge(value, merged.get(name), kinds[name], f"{where}.{name}")
        return merged

    def _advice(self, key: str, names: Mapping[str, str]) -> str:
        if _word(key) in self._options:
            return "it belongs at the top level, in TOML above the first [table]"
        return suggestion(key, names)

    def _list(self, given: object, kinds: tuple[object, ...], where: str) -> object:
        if kinds == (int, int):
            if isinstance(given, str) and (ends := _RANGE.fullmatch(plain(given).strip())):
                given = list(ends.groups())
            elif type(_integer(given)) is int:  # One number is a range.
                given = [given, given]
            elif isinstance(given, str):
                problem = f"must be a number, or a range such as [10, 14], not {shown(given)}"
                raise ProblemAt(where, problem)
        if kinds[-1] is Ellipsis:
            if isinstance(given, str | dict):
                given = [given] if isinstance(given, dict) else re.split(r",\s*", plain(given))
            kinds = kinds[:1] * (len(given) if isinstance(given, list) else 0)
        if not isinstance(given, list) or len(given) != len(kinds):
            return given
        self._typed |= {f"{where}[{n}]": (*self._typed[where], n) for n in range(len(given))}
        return [self.merge(item, None, kinds[n], f"{where}[{n}]") for n, item in enumerate(given)]

    def _optional(
        self, given: object, old: object, kinds: tuple[object, ...], where: str
    ) -> object:
        kind = next(kind for kind in kinds if kind is not NoneType)
        # In a sparse field `None` only means "left out", so there "none" would be misread.
        takes_word = where not in self._sparse and kind is not str
        if given is None or (takes_word and _is_word(given, *NOTHING)):
            return None
        # A table that may be absent, as a deck may, is one value: the base's rows do not show.
        value = self.merge(given, None if get_origin(kind) is RuleTable else old, kind, where)
        if takes_word and kind is int and type(value) is not int:
            raise ProblemAt(where, f'must be an integer or "none", not {shown(given)}')
        return value
