"""A table's settings and history as a save."""

from typing import Any, Generic

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.game import R, S
from cardrules._formats.converter import unstructure
from cardrules._formats.documents import (
    check_position,
    read_beginning,
    read_document,
    seed_from_text,
    write_document,
)
from cardrules._formats.game import AnyGame, Game
from cardrules._play.history import AnyHistory, History


@attrs.frozen(kw_only=True, repr=False)
class Settings(Generic[R, S]):
    """What a table is made with, apart from code."""

    rules: R
    start: S | None
    seed: int
    allow_undo: bool
    fair_undo: bool | None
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
    check: str | None = None
    agent_seats: tuple[int, ...] = ()
    start: Any = None
    fair_undo: bool | None = None
    outside_chance: bool = False


@attrs.frozen(repr=False)
class Save(Generic[R, S]):
    settings: Settings[R, S]
    notes: dict[str, str]
    agent_seats: tuple[int, ...]
    history: AnyHistory


def _is_text_mapping(notes: object) -> bool:
    return isinstance(notes, dict) and all(type(s) is str for pair in notes.items() for s in pair)


def write_save(game: AnyGame, save: Save[R, S]) -> str:
    settings, history = save.settings, save.history
    if not _is_text_mapping(save.notes):
        raise TypeError("notes must map text to text")
    fields = {
        "rules": unstructure(settings.rules),
        "seed": str(settings.seed),
        "rng_positions": unstructure(_RngPositions.of(history)),
        "allow_undo": settings.allow_undo,
        "notes": save.notes,
    }
    optional = {
        "agent_seats": save.agent_seats or None,
        "start": game.to_data(settings.start),
        "fair_undo": settings.fair_undo,
        "outside_chance": settings.outside_chance or None,
    }
    fields |= {key: value for key, value in optional.items() if value is not None}
    return write_document(game, "Save", history.state, fields, ("history", history.to_lines()))


def read_save(game: Game[R, S, Any, Any, Any], text: str | bytes) -> Save[R, S]:
    """Raises `FormatError`."""
    stored = read_document(game, text, "Save", _StoredSave)
    if not _is_text_mapping(stored.notes):
        raise FormatError("notes: must map text to text")
    rules, start = read_beginning(game, stored.rules, stored.start)
    for seat in stored.agent_seats:
        if seat not in range(rules.players):
            raise FormatError(f"agent_seats: there is no seat {shown(seat)}")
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
    check_position(game, history.state, stored.check)
    return Save(settings, stored.notes, stored.agent_seats, history)
