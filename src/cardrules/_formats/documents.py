"""What the documents of saves and records have in common."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed
from cardrules._formats.codec import codec_for, header, without_header
from cardrules._formats.converter import structure
from cardrules._formats.files import MAX_BYTES, parse_object
from cardrules._formats.game import AnyGame, Game

T = TypeVar("T")

FORMAT = 3
"""Format 2 added starts and resignations, and format 3 the check and the agents' seats."""


def write_document(
    game: AnyGame,
    kind: str,
    state: object,
    fields: Mapping[str, object],
    entries: tuple[str, Sequence[str]],
) -> str:
    """JSON with a line for each field, and last a named list with a line of JSON for each entry.

    `state` is the position that the entries reach.
    """
    start = header(game.name, FORMAT) | {"type": kind, "check": _check_of(game, state)}
    lines = [f' "{key}": {json.dumps(value)}' for key, value in {**start, **fields}.items()]
    name, texts = entries
    lines.append(f' "{name}": ' + ("[\n  " + ",\n  ".join(texts) + "\n ]" if texts else "[]"))
    document = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(document) > MAX_BYTES:  # Better to fail now than to write what cannot be opened.
        raise FormatError(f"this {kind.lower()} is past the limit of {MAX_BYTES // 2**20} MiB")
    return document


def read_document(game: AnyGame, text: str | bytes, kind: str, shape: type[T]) -> T:
    """`shape` is an attrs class, in which the fields of later formats have defaults."""
    whole = parse_object(text)
    data = without_header(game.name, whole, FORMAT)
    if (found := data.pop("type", None)) != kind:
        raise FormatError(f"type: must be {kind}, not {shown(found)}")
    if whole["format"] >= 3 and "check" not in data:
        raise FormatError("check: is missing")
    return structure(data, shape)


def check_position(game: AnyGame, state: object, check: str | None) -> None:
    """Raise `FormatError` unless a document's moves lead where they did when it was written."""
    if check not in (None, _check_of(game, state)):
        raise FormatError(
            "check: the moves no longer lead to the position that was stored, "
            "so the game's rules have changed or the file was edited"
        )


def _check_of(game: AnyGame, state: object) -> str:
    """It goes by the JSON form, which no Python version, hash seed or private layout changes."""
    data = game.to_data(state)
    data.pop("rules", None)  # They are stored beside it, and a later release may add an option.
    text = json.dumps(data, sort_keys=True, default=lambda _: None)  # A part may have no such form.
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_beginning(game: Game[R, S, V, A, E], rules: object, start: object) -> tuple[R, S | None]:
    """A document's rules, and its starting position if it has one."""
    chosen = structure(rules, game.rules_type, "rules")
    if start is None:
        return chosen, None
    state: S = codec_for(game).read(start, game.state_type, "start")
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
