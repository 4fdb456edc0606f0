"""A table's settings and history as a save."""

from typing import Any, Generic

import attrs

from cardrules._core.errors import FormatError
from cardrules._core.game import R, S
from cardrules._formats.converter import unstructure
from cardrules._formats.documents import (
    read_beginning,
    read_document,
    seed_from_text,
    write_document,
)
from cardrules._formats.game import AnyGame, Game
from cardrules._play.history import History

AnyHistory = History[Any, Any, Any, Any, Any]


@attrs.frozen(kw_only=True, repr=False)
class Settings(Generic[R, S]):
    """What a table is made with, apart from code."""

    rules: R
    start: S | None
    seed: int
    allow_undo: bool
    fair_undo: bool
    outside_chance: bool


@attrs.frozen
class _RngPositions:
    chance: int
    """Numbers drawn from the game's rng."""
    agents: int
    """Moves that stand. An agent's rng is seeded anew for each move, from its seat and this."""

    @classmethod
    def of(cls, history: AnyHistory) -> "_RngPositions":
        return cls(history.tape.position, len(history.moves))


@attrs.frozen
class _StoredSave:
    rules: Any
    seed: str
    rng_positions: _RngPositions
    allow_undo: bool
    notes: Any
    history: tuple[Any, ...]
    start: Any = None
    fair_undo: bool = False
    outside_chance: bool = False


def _is_text_mapping(notes: object) -> bool:
    return isinstance(notes, dict) and all(type(s) is str for pair in notes.items() for s in pair)


def write_save(
    game: AnyGame, settings: Settings[Any, Any], notes: dict[str, str], history: AnyHistory
) -> str:
    if not _is_text_mapping(notes):
        raise TypeError("notes must map text to text")
    fields = {
        "rules": unstructure(settings.rules),
        "seed": str(settings.seed),
        "rng_positions": unstructure(_RngPositions.of(history)),
        "allow_undo": settings.allow_undo,
        "notes": notes,
    }
    newer = {
        "start": game.to_data(settings.start),
        "fair_undo": settings.fair_undo,
        "outside_chance": settings.outside_chance,
    }
    entries = ("history", history.to_lines())
    return write_document(game, "Save", fields, newer, entries, is_new=bool(history.resignations))


def read_save(
    game: Game[R, S, Any, Any, Any], text: str | bytes
) -> tuple[Settings[R, S], dict[str, str], AnyHistory]:
    """Raises `FormatError`."""
    stored = read_document(game, text, "Save", _StoredSave)
    if not _is_text_mapping(stored.notes):
        raise FormatError("notes: must map text to text")
    rules, start = read_beginning(game, stored.rules, stored.start)
    settings = Settings(
        rules=rules,
        start=start,
        seed=seed_from_text(stored.seed),
        allow_undo=stored.allow_undo,
        fair_undo=stored.fair_undo,
        outside_chance=stored.outside_chance,
    )
    state = game.new_game(rules) if start is None else start
    history = History(game, rules.players, state, settings.seed)
    history.restore(stored.history)
    if stored.rng_positions != _RngPositions.of(history):
        raise FormatError("rng_positions: do not agree with the history")
    return settings, stored.notes, history
