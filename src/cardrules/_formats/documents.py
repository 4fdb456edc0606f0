"""What the documents of saves and records have in common."""

import json
from typing import Any, TypeVar

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.seeds import checked_seed
from cardrules._formats.codec import codec_for
from cardrules._formats.converter import structure
from cardrules._formats.game import AnyGame
from cardrules._formats.json_text import MAX_BYTES, parse_object

T = TypeVar("T")


def write_document(game: AnyGame, kind: str, fields: dict[str, Any]) -> str:
    """JSON with a line for each field, and for each entry of a list."""
    lines = []
    for key, value in (codec_for(game).header() | {"type": kind} | fields).items():
        text = json.dumps(value)
        if isinstance(value, list) and value:
            text = "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        lines.append(f' "{key}": {text}')
    document = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(document) > MAX_BYTES:  # Better to fail now than to write what cannot be opened.
        raise FormatError(f"this {kind.lower()} is past the limit of {MAX_BYTES // 2**20} MiB")
    return document


def read_document(game: AnyGame, text: str | bytes, kind: str, shape: type[T]) -> T:
    data = codec_for(game).without_header(parse_object(text))
    if (found := data.pop("type", None)) != kind:
        raise FormatError(f"type: must be {kind}, not {shown(found)}")
    return structure(data, shape)


def seed_from_text(text: str) -> int:
    """Seeds are stored as text, since JavaScript rounds large numbers."""
    try:
        return checked_seed(int(text))
    except ValueError:
        raise FormatError(f"seed: {shown(text)} is not an integer of at most 256 bits") from None
