"""The bytes of a rules file to plain data, and the line that each part of it is on.

Valid TOML or JSON is parsed as it stands. Only text that the parser refuses is mended, and then
no valid string is touched.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, pairwise
from typing import NamedTuple, TypeAlias

import tomlkit
from tomlkit.exceptions import InvalidControlChar, ParseError, TOMLKitError

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._formats.files import MAX_DEPTH, MAX_DIGITS, decoded, parse_object

MAX_BYTES = 256 * 2**10
# tomlkit is slow over many values, and its time grows steeply with the parts of a dotted key.
_MAX_VALUES, _MAX_KEY_PARTS, _MAX_DOTS = 10_000, 8, 4_000

Path: TypeAlias = tuple[str | int, ...]
"""The keys, as they were typed, and the places in lists that lead to a value."""

_WHAT_IT_IS = "a rules file is TOML or JSON text, with lines such as max_rounds = 20"

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2013\u2212", "-")
    | dict.fromkeys("\ufeff\u200b\x1a", "")
)
# Each also in its curly and full-width forms.
_DOUBLE, _SINGLE = '"\u201c\u201d\u201e\uff02', "'\u2018\u2019\uff07"
_HASH, _MARKS = "#\uff03", r"\[\]{}=:,\n" + "\uff3b\uff3d\uff5b\uff5d\uff1d\uff1a\uff0c"
# Every repeat is possessive and may end with the text, so that the time is linear.
_TOKEN = re.compile(
    rf"""
    (?P<comment> [{_HASH}].* )
    | (?P<string>
        "{{3}} (?: [^"\\] | \\[\s\S] | "(?!"") )*+ "{{0,5}}
        | '{{3}} (?: [^'] | '(?!'') )*+ '{{0,5}}
        | (?: " (?: [^"\\\n] | \\. )*+ " | ' [^'\n]*+ ' ) (?!\w)
    )
    | (?P<misquoted>
        [{_DOUBLE}] (?: [^{_DOUBLE}\\\n] | \\. )*+ [{_DOUBLE}]?
        | [{_SINGLE}] [^{_SINGLE}\n]*+ [{_SINGLE}]?
    )
    | (?P<mark> [{_MARKS}] )
    | (?P<bare> (?: [^{_HASH}{_DOUBLE}{_SINGLE}{_MARKS}\\] | \\.? | (?<=\w)[{_SINGLE}] )++ )
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"[+-]?[0-9][0-9_]*+(\.[0-9_]++)?([eE][+-]?[0-9_]{1,9})?|0[xob][0-9a-fA-F_]+")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}\.000")
_SETS_SOMETHING = re.compile(r"^(?:[^#,;<\n=]*+=|[ \t]*+\[)", re.MULTILINE)


class Parsed(NamedTuple):
    """The table in a file, and the first line on which each path in it occurs."""

    data: dict[str, object]
    lines: dict[Path, int]


def parse(raw: bytes) -> Parsed:
    """TOML and JSON are told apart by content. Raises `FormatError`."""
    if len(raw) > MAX_BYTES:
        raise FormatError(f"it may be at most {MAX_BYTES // 2**10} KiB; {_WHAT_IT_IS}")
    text = re.sub(r"\r{1,2}\n|\r", "\n", _text_of(raw))
    try:
        return _parse(text, text)
    except FormatError:
        return _parse(_mended(text), text)


def plain(word: str) -> str:
    """`word` without typography, unless a raised or circled digit would join its neighbour."""
    word = word.translate(_TYPOGRAPHY)
    if any(pair.isnumeric() and not pair.isdecimal() for pair in map("".join, pairwise(word))):
        return word
    return unicodedata.normalize("NFKC", word)


def _text_of(raw: bytes) -> str:
    try:
        text = decoded(raw)
    except FormatError:
        if b"\0" not in raw:
            raise
        text = "\0"
    if "\0" in text:
        raise FormatError(f"this is not plain text; {_WHAT_IT_IS}")
    if not text.strip():
        raise FormatError("the file is empty")
    return text


def _parse(text: str, typed: str) -> Parsed:
    """`text` has the lines of `typed`, which is what a message quotes."""
    entries = [*islice(_outline(text), _MAX_VALUES + 1)]
    if len(entries) > _MAX_VALUES:
        raise FormatError(
            f"line {entries[-1].line}: a file may have {_MAX_VALUES:,} values at most"
        )
    lines: dict[Path, int] = {}
    for path, line, token in entries:
        if problem := _misread_number(token):
            raise FormatError(f"{_quoted(line, typed)}: {problem}")
        for length in range(len(path)):
            lines.setdefault(path[: length + 1], line)
    if _is_json(text):
        return Parsed(parse_object(text), lines)
    try:
        return Parsed(tomlkit.parse(text + "\n").unwrap(), lines)
    except TOMLKitError as error:
        raise FormatError(_explain(error, entries, text, typed)) from None


def _is_json(text: str) -> bool:
    marks = (token[0] for token in _TOKEN.finditer(text) if token[0] in "{[=")
    return next(marks, "") == "{"


def _mended(text: str) -> str:
    """`text` as its writer meant it: with plain quotes and signs, and in TOML no bare words."""
    text = re.sub(r"\A```\w*|```(?=\s*+\Z)", "", text)  # As it is copied from a chat.
    quote_words = not _is_json(text)

    def mend(token: re.Match[str]) -> str:
        typed = token[0]
        match token.lastgroup:
            case "comment" if quote_words:
                return ""
            case "misquoted" if len(typed) > 1 and typed[-1] in _DOUBLE + _SINGLE:
                return _string(typed[1:-1])
            case "bare" if quote_words:
                return _with_quotes(plain(typed).strip())
            case "string":
                return typed
        return plain(typed)

    return _TOKEN.sub(mend, text)


def _with_quotes(bare: str) -> str:
    """People write `Max rounds = none`, `True` and `1-4`."""
    if bare in ("true", "false") or _NUMBER.fullmatch(bare):
        return bare
    return " " + ".".join(part and _string(part) for part in map(str.strip, bare.split(".")))


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _misread_number(token: str) -> str | None:
    """What a float would hide, such as the difference between 1.000 and 1."""
    if not (number := _NUMBER.fullmatch(token)):
        return None
    if len(token) > MAX_DIGITS:
        return "a number has too many digits"
    if _GROUPED.fullmatch(token):
        whole = token.partition(".")[0]
        return f"{token} could be {whole} or {whole}000; write it without the point"
    if any(number.groups()) and (exact := Decimal(token)) != (rounded := float(exact)):
        return f"{token} is not a whole number" if rounded % 1 == 0 and rounded < 2**53 else None
    return None


class _Entry(NamedTuple):
    """A value or its opening bracket, or with no token a table's header."""

    path: Path
    line: int
    token: str


def _outline(text: str) -> Iterator[_Entry]:
    """The parsers keep no line numbers. This also refuses what would take them too long."""
    table: Path = ()
    path: Path = ()
    opened: list[tuple[Path, int | None]] = []  # Each open bracket, and in a list the place.
    rows = Counter[Path]()
    is_value, header_marks, dots, line = False, 0, 0, 1
    key_start = 0
    for found in _TOKEN.finditer(text + "\n"):
        token = found[0].strip(" \t")
        if token == "\n" and not opened:
            if header_marks:
                rows[path] += 1
                table = (*path, rows[path] - 1) if header_marks > 1 else path
                yield _Entry(table, line, "")
            path, is_value, header_marks, key_start = table, False, 0, len(table)
        elif token == "[" and not is_value:
            path, header_marks, key_start = (), header_marks + 1, 0
        elif token in ("[", "{") or (token == "," and opened):
            if token == ",":
                path, place = opened.pop()
            else:
                yield _Entry(path, line, token)
                place = -1 if token == "[" else None
            opened.append((path, None if place is None else place + 1))
            is_value = place is not None
            path = path if place is None else (*path, place + 1)
            key_start = len(path)
        elif token in ("]", "}") and opened:
            opened.pop()
        elif token in ("=", ":"):
            is_value = True
        elif found.lastgroup in ("mark", "comment") or not token:
            pass
        elif is_value:
            yield _Entry(path, line, token)
        elif found.lastgroup == "bare":
            path += tuple(filter(None, map(str.strip, token.split("."))))
            dots += token.count(".")
        else:
            path += (token[1:-1],)
        if max(len(path), len(opened)) > MAX_DEPTH or len(path) - key_start > _MAX_KEY_PARTS:
            raise FormatError(f"line {line}: this is nested deeper than a rules file may be")
        if dots > _MAX_DOTS:
            raise FormatError(f"line {line}: the keys may have at most {_MAX_DOTS:,} dots in all")
        line += token.count("\n")


def _explain(error: TOMLKitError, entries: list[_Entry], text: str, typed: str) -> str:
    """In our own words, since the parser saw the mended text and not the writer's."""
    if not _SETS_SOMETHING.search(text):
        first = next(n for n, line in enumerate(text.split("\n"), 1) if line.strip())
        return f"{_quoted(first, typed)}, sets nothing: {_WHAT_IT_IS}"
    if isinstance(error, ParseError) and not isinstance(error.__cause__, TOMLKitError):
        missing = "quote" if isinstance(error, InvalidControlChar) else "=, comma, quote or bracket"
        return f"{_quoted(error.line, typed)}, is not valid TOML: look for a missing {missing}"
    seen: dict[Path, int] = {}
    for path, line, _ in entries:  # The parser notices a repeat only where its table ends.
        if path in seen:
            return f"{_quoted(line, typed)}: this is given twice, first in line {seen[path]}"
        seen[path] = line
    return f"a table is given twice, or as a value too: {shown(str(error))}"


def _quoted(line: int, text: str) -> str:
    lines = text.rstrip().split("\n")
    line = min(line, len(lines))
    return f"line {line}, {shown(lines[line - 1].strip())}"
