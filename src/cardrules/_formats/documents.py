"""What the documents of saves and records have in common."""

import json
import re
from collections.abc import Sequence
from typing import Any, TypeVar

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.game import R, S
from cardrules._core.seeds import checked_seed
from cardrules._formats.codec import codec_for
from cardrules._formats.converter import structure
from cardrules._formats.game import AnyGame, Game
from cardrules._formats.header import FIRST_FORMAT, NEWEST_FORMAT, header, without_header
from cardrules._formats.json_text import MAX_BYTES, parse_object

T = TypeVar("T")


def write_document(
    game: AnyGame,
    kind: str,
    fields: dict[str, Any],
    newer: dict[str, Any],
    entries: tuple[str, Sequence[str]],
    *,
    is_new: bool = False,
) -> str:
    """JSON with a line for each field, and last a named list with a line of JSON for each entry.

    `newer` has the fields of format 2. Those that are empty are left out, and with all of them
    empty the document is format 1, unless its entries say otherwise by `is_new`.
    """
    used = {key: value for key, value in newer.items() if value}
    start = header(game.name, NEWEST_FORMAT if used or is_new else FIRST_FORMAT) | {"type": kind}
    lines = [f' "{key}": {json.dumps(value)}' for key, value in (start | fields | used).items()]
    name, texts = entries
    lines.append(f' "{name}": ' + ("[\n  " + ",\n  ".join(texts) + "\n ]" if texts else "[]"))
    document = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(document) > MAX_BYTES:  # Better to fail now than to write what cannot be opened.
        raise FormatError(f"this {kind.lower()} is past the limit of {MAX_BYTES // 2**20} MiB")
    return document


def read_document(game: AnyGame, text: str | bytes, kind: str, shape: type[T]) -> T:
    """`shape` is an attrs class, in which the fields of format 2 have defaults."""
    whole = parse_object(text)
    data = without_header(game.name, whole, NEWEST_FORMAT)
    if (found := data.pop("type", None)) != kind:
        raise FormatError(f"type: must be {kind}, not {shown(found)}")
    fields = attrs.fields(shape)  # type: ignore[arg-type]
    for name in (field.name for field in fields if field.default is not attrs.NOTHING):
        if name in data and whole["format"] == FIRST_FORMAT:
            raise FormatError(f"{name}: is not a field of format {FIRST_FORMAT}")
    return structure(data, shape)


def read_beginning(game: Game[R, S, Any, Any, Any], rules: Any, start: Any) -> tuple[R, S | None]:
    """A document's rules, and its starting position if it has one."""
    chosen = structure(rules, game.rules_type, "rules")
    if start is None:
        return chosen, None
    state: S = codec_for(game).reader().read(start, game.state_type, "start")
    if getattr(state, "rules", chosen) != chosen:
        raise FormatError("start.rules: are not this game's rules")
    return chosen, state


def seed_from_text(text: str) -> int:
    """Seeds are stored as text, since JavaScript rounds large numbers."""
    try:
        return checked_seed(int(text))
    except ValueError:
        masked = re.sub(r"\d{4,}", "...", text)  # A damaged seed may be most of a secret one.
        raise FormatError(f"seed: {shown(masked)} is not an integer of at most 256 bits") from None
