"""The bytes of a rules file to plain data, forgiving what editors and people do to text."""

import codecs
import re
import tomllib
import unicodedata
from itertools import accumulate
from typing import Any

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._formats.json_text import MAX_DEPTH, decode, parse_object

MAX_BYTES = 64 * 2**10

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2013\u2212", "-")
    | dict.fromkeys("\ufeff\u200b\x1a", "")
)
_STRING_OR_COMMENT = r"""#.*|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?"""
_WORDS = r"(?<![\w.])[0-9]++ ?- ?[0-9]++(?![\w-])|(?<!\w)[A-Za-z][\w%-]*+(?: ++[\w%-]++)*+"
_TOKEN = re.compile(f"{_STRING_OR_COMMENT}|({_WORDS})")


def parse(raw: bytes) -> dict[str, Any]:
    """The table in a TOML or JSON file, told apart by content. Raises `FormatError`."""
    if len(raw) > MAX_BYTES:
        raise FormatError(f"a rules file may be at most {MAX_BYTES // 2**10} KiB")
    text = unicodedata.normalize("NFKC", _decode(raw)).translate(_TYPOGRAPHY)
    text = re.sub(r"\r+\n|\r", "\n", text)
    if not text.strip():
        raise FormatError("the file is empty")
    is_json = any(line.lstrip().startswith("{") for line in text.split("\n"))
    return parse_object(text) if is_json else _parse_toml(text)


def _decode(raw: bytes) -> str:
    try:
        return decode(raw)
    except FormatError:
        if b"\0" in raw:
            raise
        # Every name is ASCII, so the code page matters only to comments and curly quotes.
        return raw.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _parse_toml(text: str) -> dict[str, Any]:
    _check_nesting(re.sub(_STRING_OR_COMMENT, "", text))
    try:
        return tomllib.loads(_quote_bare_words(text))
    except tomllib.TOMLDecodeError as error:
        raise FormatError(_explain(str(error), text)) from None
    except RecursionError:  # Brackets that hid from the check in a multi-line string.
        raise _too_deep() from None
    except ValueError:  # Python refuses to read integers of thousands of digits.
        raise FormatError("a number has too many digits") from None


def _quote_bare_words(text: str) -> str:
    """People write `Gamble 30% = 9`, `[Elf, any]`, `True` and `1-4`; TOML wants them quoted."""
    return _TOKEN.sub(lambda token: f'"{token[1]}"' if token[1] else token[0], text)


def _check_nesting(bare: str) -> None:
    # tomllib recurses on brackets, and takes quadratic time over a dotted key.
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[\[\]{}]", bare))
    dots = (key.count(".") for key in re.split(r"[\n=,]", bare))
    if any(depth > MAX_DEPTH for depth in (*depths, *dots)):
        raise _too_deep()


def _too_deep() -> FormatError:
    return FormatError(f"the TOML is nested deeper than the limit of {MAX_DEPTH} levels")


def _explain(message: str, text: str) -> str:
    """Quotes the line in place of tomllib's column, which the added quotes have moved."""
    problem, _, place = message.rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    lines = text.rstrip().split("\n")
    number = min(int(found[1]), len(lines)) if found else len(lines)
    if problem.startswith("Cannot overwrite"):
        problem = "this option is given twice"
    return f"line {number}, {shown(lines[number - 1].strip())}, is not valid TOML: {problem}"
