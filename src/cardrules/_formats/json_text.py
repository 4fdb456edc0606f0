"""JSON text to plain data, within limits on size and nesting."""

import json
import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate
from typing import Any, NoReturn

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 32
MAX_DIGITS = 100

# Possessive, and the closing quote optional, so that a cut-off string is scanned only once.
_NOT_A_BRACKET = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^\[\]{}"]++)++', re.DOTALL)
_DEPTH_CHANGES = {"[": 1, "{": 1, "]": -1, "}": -1}


def parse_object(text: str | bytes) -> dict[str, Any]:
    """The JSON object in `text`. Raises `FormatError`."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"JSON text must be str or bytes, not {shown(text)}")
    if len(text) > MAX_BYTES:
        raise FormatError(f"the text is larger than the limit of {MAX_BYTES // 2**20} MiB")
    text = (decoded(text) if isinstance(text, bytes) else text).removeprefix("\ufeff")
    if not text.strip():
        raise FormatError("the text is empty")
    brackets = _NOT_A_BRACKET.sub("", text)
    if max(accumulate(map(_DEPTH_CHANGES.__getitem__, brackets)), default=0) > MAX_DEPTH:
        raise FormatError(f"the JSON is nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        data = json.loads(
            text, object_pairs_hook=_without_repeats, parse_constant=_refuse, parse_int=_short_int
        )
    except json.JSONDecodeError as error:
        unclosed = brackets.count("{") > brackets.count("}")
        cause = "the JSON is cut off or malformed" if unclosed else "the text is not valid JSON"
        raise FormatError(f"{cause}: {error}") from None
    if not isinstance(data, dict):
        raise FormatError(f"expected a JSON object, not {shown(data)}")
    return data


def decoded(raw: bytes) -> str:
    """Text from UTF-8 or UTF-16. Other bytes could be any code page, so they are refused."""
    try:
        return raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        line = len(re.split(r"\r{0,2}\n|\r", before))
        problem = f"line {line} is not {error.encoding} text"
        raise FormatError(f"{problem}; save the file as UTF-8") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    data = dict(pairs)
    if len(data) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise FormatError(f"the field {shown(key)} is given twice")
    return data


def _refuse(constant: str) -> NoReturn:
    raise FormatError(f"{constant} is not a JSON number")


@lru_cache(maxsize=512)  # A few small numbers are most of a document.
def _short_int(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise FormatError(f"a number has more than the limit of {MAX_DIGITS} digits")
    return int(digits)
