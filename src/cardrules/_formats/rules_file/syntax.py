"""The bytes of a rules file to plain data, forgiving what editors and people do to text."""

import json
import re
import unicodedata
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import Any

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._formats.json_text import MAX_DEPTH, parse_object

MAX_BYTES = 256 * 2**10

# A few lines are too little to tell one code page from another, so only one is considered.
_ENCODINGS = ["utf-8", "utf-8-sig", "cp1252"]
_ENCODINGS += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2013\u2212", "-")
    | dict.fromkeys("\ufeff\u200b\x1a", "")
)
_STRING_OR_COMMENT = r"""#.*|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?"""
_WORDS = r"(?<![\w.])[0-9]++ ?- ?[0-9]++(?![\w-])|(?<!\w)[^\W\d_][\w%-]*+(?: ++[\w%-]++)*+"
_TOKEN = re.compile(f"{_STRING_OR_COMMENT}|({_WORDS})")
_TITLE = re.compile(
    r"""(title["\u201d']?\s*[=:]\s*)("(?:[^"\\]|\\.)*+"|'[^']*+'|[\u201c\u201e][^"]*?\u201d)""",
    re.IGNORECASE,
)
_DIGITS = r"[0-9]++(?:_[0-9]++)*+"
_FRACTION = re.compile(rf"(?<![\w.]){_DIGITS}(?=[.eE])(?:\.{_DIGITS})?+(?:[eE][+-]?{_DIGITS})?+")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}\.000")


def plain_text(raw: bytes) -> str:
    """The file's text, without what editors add to it. Raises `FormatError`."""
    if len(raw) > MAX_BYTES:
        raise FormatError(f"a rules file may be at most {MAX_BYTES // 2**10} KiB")
    lines = re.split(r"\r{0,2}\n|\r", _decoded(raw))
    return "\n".join(_plain_line(line, number) for number, line in enumerate(lines, 1))


def parse(text: str) -> dict[str, Any]:
    """The table in TOML or JSON, told apart by content. Raises `FormatError`."""
    if not text.strip():
        raise FormatError("the file is empty")
    opening = re.search(r"[{\[=]", re.sub(_STRING_OR_COMMENT, "", text))
    return parse_object(text) if opening and opening[0] == "{" else _parse_toml(text)


def _decoded(raw: bytes) -> str:
    import chardet  # Slow to import, and most runs read no rules file.

    encoding = chardet.detect(raw, include_encodings=_ENCODINGS)["encoding"]
    return raw.decode(encoding or "utf-8", "replace")


def _plain_line(line: str, number: int) -> str:
    """A title is its writer's own text, so it stays as it is, but for curly quotes around it."""
    parts = _TITLE.split(line)
    try:
        for place, part in enumerate(parts):
            if place % 3 < 2:
                parts[place] = _plain_code(part)
            elif part[0] not in "\"'":
                parts[place] = json.dumps(part[1:-1], ensure_ascii=False)
    except FormatError as problem:
        raise FormatError(f"line {number}, {shown(line.strip())}: {problem}") from None
    return "".join(parts)


def _plain_code(line: str) -> str:
    """`line` in plain characters, unless that or the parser would change what a number says."""
    # Plain, a raised or circled digit would join its neighbour, so those wait for the check.
    marked = "".join(char if _is_ornate(char) else _plain(char) for char in line)
    code = re.sub(_STRING_OR_COMMENT, lambda found: "" if found[0][0] == "#" else found[0], marked)
    for pair in pairwise(code):
        if all(map(str.isnumeric, pair)) and any(map(_is_ornate, pair)):
            raise FormatError("write the number in plain digits")
    for fraction in _FRACTION.findall(code):
        if _GROUPED.fullmatch(fraction):
            whole = fraction.partition(".")[0]
            problem = f"{fraction} could be {whole} or {whole}000; write it without the point"
            raise FormatError(problem)
        if _rounds_to_whole(fraction):
            raise FormatError(f"{shown(fraction)} is not a whole number")
    return _plain(marked)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)


def _is_ornate(char: str) -> bool:
    return char.isnumeric() and not char.isdecimal()


def _rounds_to_whole(fraction: str) -> bool:
    """Whether a float is too coarse to show that this is no whole number."""
    rounded = float(fraction)
    if rounded == 0:
        return bool(fraction.lower().partition("e")[0].strip("0._"))
    return rounded.is_integer() and rounded < 2**53 and Decimal(fraction) != rounded


def _parse_toml(text: str) -> dict[str, Any]:
    import tomli  # Unlike tomllib before Python 3.15, it lets a { } span lines or end in a comma.

    _check_nesting(re.sub(_STRING_OR_COMMENT, "", text))
    try:
        return tomli.loads(_quote_bare_words(text))
    except tomli.TOMLDecodeError as error:
        raise FormatError(_explain(str(error), text)) from None
    except RecursionError:  # Brackets that hid from the check in a multi-line string.
        raise _too_deep() from None
    except ValueError:  # Python refuses to read integers of thousands of digits.
        raise FormatError("a number has too many digits") from None


def _quote_bare_words(text: str) -> str:
    """People write `Max rounds = none`, `True` and `1-4`; TOML wants them quoted."""
    return _TOKEN.sub(lambda token: f'"{token[1]}"' if token[1] else token[0], text)


def _check_nesting(bare: str) -> None:
    # tomli recurses on brackets, and takes quadratic time over a dotted key.
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[\[\]{}]", bare))
    dots = (key.count(".") for key in re.split(r"[\n=,]", bare))
    if any(depth > MAX_DEPTH for depth in (*depths, *dots)):
        raise _too_deep()


def _too_deep() -> FormatError:
    return FormatError(f"the TOML is nested deeper than the limit of {MAX_DEPTH} levels")


def _explain(message: str, text: str) -> str:
    """Quotes the line in place of tomli's column, which the added quotes have moved."""
    problem, _, place = message.rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    lines = text.rstrip().split("\n")
    number = min(int(found[1]), len(lines)) if found else len(lines)
    if problem.startswith("Cannot overwrite"):
        problem = "this option is given twice"
    return f"line {number}, {shown(lines[number - 1].strip())}, is not valid TOML: {problem}"
