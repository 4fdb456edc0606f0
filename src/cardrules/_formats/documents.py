"""Saves and records as JSON documents."""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import TypeVar

import attrs

from cardrules._core.card_lists import sparse
from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed
from cardrules._core.timeline import Forfeit, Resignation
from cardrules._formats.codec import codec_for, header, without_header
from cardrules._formats.converter import structure, unstructure, unstructure_untagged
from cardrules._formats.files import MAX_BYTES, parse_object
from cardrules._formats.game import AnyGame, Game, rules_or_default

FORMAT = 3
"""Format 2 added starts and resignations, and format 3 the check and the agents' seats."""


@attrs.frozen(kw_only=True, repr=False)
class Document:
    """A field of a later format has a default. A game's own values are held as plain data."""

    check: str | None = None
    rules: object
    seed: str
    start: object = None

    def beginning(self, game: Game[R, S, V, A, E]) -> tuple[R, S | None]:
        """The rules, and the starting position if there is one."""
        rules = structure(self.rules, game.rules_type, "rules")
        start: S | None = codec_for(game).read(self.start, game.state_type | None, "start")
        if getattr(start, "rules", rules) != rules:
            raise FormatError("start.rules: are not this game's rules")
        return rules, start

    def check_position(self, game: AnyGame, state: object) -> None:
        """Raise `FormatError` unless the moves lead where they did when they were written."""
        if self.check not in (None, _check_of(game, state)):
            raise FormatError(
                "check: the moves no longer lead to the position that was stored, "
                "so the game's rules have changed or the file was edited"
            )

    def to_json(self, game: AnyGame, state: object, name: str, entries: Sequence[str]) -> str:
        """A line for each field, and last the list `name`, with a line for each of `entries`.

        `state` is the position that the entries reach.
        """
        kind = _kind(type(self))
        fields = header(game.name, FORMAT) | {"type": kind, "check": _check_of(game, state)}
        fields |= unstructure(self)
        del fields[name]
        lines = [f' "{key}": {json.dumps(value)}' for key, value in fields.items()]
        lines.append(
            f' "{name}": ' + ("[\n  " + ",\n  ".join(entries) + "\n ]" if entries else "[]")
        )
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        if len(text) > MAX_BYTES:  # Better to fail now than to write what cannot be opened.
            raise FormatError(f"this {kind.lower()} is past the limit of {MAX_BYTES // 2**20} MiB")
        return text


@sparse()
@attrs.frozen(kw_only=True, repr=False)
class StoredRecord(Document):
    rng_position: int
    forfeit: Forfeit | None
    resignations: tuple[Resignation, ...] = ()
    moves: tuple[object, ...]


@attrs.frozen
class RngPositions:
    chance: int
    """Numbers drawn from the game's rng."""
    agents: int
    """Moves that stand. An agent's rng is seeded anew for each move, from its seat and this."""


@sparse()
@attrs.frozen(kw_only=True, repr=False)
class StoredSave(Document):
    rng_positions: RngPositions
    allow_undo: bool
    notes: object
    agent_seats: tuple[int, ...] = ()
    fair_undo: bool | None = None
    outside_chance: bool = False
    history: tuple[object, ...]


D = TypeVar("D", bound=Document)


def read_document(game: AnyGame, text: str | bytes, cls: type[D]) -> D:
    rules_or_default(game, None)
    whole = parse_object(text)
    data = without_header(game.name, whole, FORMAT)
    if (found := data.pop("type", None)) != _kind(cls):
        raise FormatError(f"type: must be {_kind(cls)}, not {shown(found)}")
    if whole["format"] >= 3 and "check" not in data:
        raise FormatError("check: is missing")
    return structure(data, cls)


def seed_from_text(text: str) -> int:
    """Seeds are stored as text, since JavaScript rounds large numbers."""
    try:
        return checked_seed(int(text))
    except ValueError:
        masked = re.sub(r"\d{4,}", "...", text)  # A damaged seed may be most of a secret one.
        raise FormatError(f"seed: {shown(masked)} is not an integer of at most 256 bits") from None


def _kind(cls: type) -> str:
    return cls.__name__.removeprefix("Stored")


def _check_of(game: AnyGame, state: object) -> str:
    """It goes by the JSON form, which no Python version, hash seed or private layout changes."""
    data = codec_for(game).tagged_data(state, unstructure_untagged)
    data.pop("rules", None)  # They are stored beside it, and a later release may add an option.
    text = json.dumps(data, sort_keys=True, default=lambda _: None)  # A part may have no such form.
    return hashlib.sha256(text.encode()).hexdigest()[:16]
