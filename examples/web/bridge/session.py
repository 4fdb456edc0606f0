"""One person's game against the computer, whichever game it is."""

import json
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Self, TypeAlias, TypeVar

import attrs

import cardrules

V = TypeVar("V")
A = TypeVar("A")
E = TypeVar("E")
T = TypeVar("T")

Data: TypeAlias = dict[str, Any]
Options: TypeAlias = Mapping[str, object]

PERSON = 0
_NAMES = ("You", "Magpie", "Vulture", "Rook")
_LOG_LINES = 80


@attrs.frozen(kw_only=True)
class Frontend(Generic[V, A, E]):
    """What a session must be told about a game."""

    game: cardrules.Game[Any, Any, V, A, E]
    levels: Mapping[str, cardrules.Agent[V, A]]
    rules: Callable[[Options], object]
    """The rule set for the options in the page's form."""
    details: Callable[[V, Sequence[E]], Data]
    """What the board shows beyond the view, given the events that stand."""
    help: Callable[[V], list[tuple[str, str]]]
    unlogged: tuple[type[E], ...]
    """Events that the board shows well enough, and that would crowd the log."""


def chosen(options: Options, name: str, choices: Mapping[str, T]) -> T:
    value = options.get(name)
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices[value]


def _seed(options: Options) -> int | None:
    text = options.get("seed")
    if text is None:
        return None
    if not str(text).isdecimal():
        raise ValueError(f"seed must be a whole number, not {text!r}")
    return int(str(text))


class Session(Generic[V, A, E]):
    """The person has seat 0, and the computer has the others."""

    def __init__(
        self, frontend: Frontend[V, A, E], table: cardrules.Table[Any, Any, V, A, E]
    ) -> None:
        self._frontend = frontend
        self._game = frontend.game
        self._table = table
        self._cursor = 0
        self._standing: list[tuple[int, E]] = []  # with each event's place in the feed
        players = table.state.rules.players
        if players > len(_NAMES):
            raise ValueError(f"this page seats {len(_NAMES)} players at most, not {players}")
        self._names = _NAMES[:players]
        for seat in range(1, players):
            table.assign(seat, chosen(table.notes, "level", frontend.levels))
        self._read_feed()  # A resumed game's past is logged, but not animated again.

    @classmethod
    def start(cls, frontend: Frontend[V, A, E], options: Options) -> Self:
        table = cardrules.Table(frontend.game, seed=_seed(options), rules=frontend.rules(options))
        table.notes["level"] = str(options.get("level"))
        return cls(frontend, table)

    @classmethod
    def resume(cls, frontend: Frontend[V, A, E], save: str) -> Self:
        try:
            return cls(frontend, cardrules.Table.from_json(frontend.game, save))
        except ValueError as error:  # also a sound save that this page cannot seat
            raise cardrules.FormatError(str(error)) from error

    def submit(self, action: Data) -> None:
        self._table.submit(PERSON, self._game.action_from_json(json.dumps(action)))

    def advance(self) -> None:
        """One computer move, so that the page can show each on its own."""
        self._table.advance(1)

    def undo(self) -> None:
        self._table.undo()

    def hint(self) -> Data:
        """What the hardest computer would do, knowing only what the person knows."""
        actions = self._table.legal_actions(PERSON)
        if not actions:
            raise cardrules.IllegalAction(None, "wrong_seat", "It is not your turn")
        adviser = self._frontend.levels["hard"]
        return self._narrated(adviser(self._table.view(PERSON), actions, random.Random(0)))

    def snapshot(self) -> Data:
        """All that the page draws, with the events since the last snapshot."""
        fresh = self._read_feed()
        view, state = self._table.view(PERSON), self._table.state
        standing = [event for _, event in self._standing]
        logged = [event for event in standing if not isinstance(event, self._frontend.unlogged)]
        return {
            "view": self._data(view),
            "names": self._names,
            "legal": [self._data(action) for action in self._table.legal_actions(PERSON)],
            "events": [self._narrated(event) for event in fresh],
            "log": [self._text(event) for event in logged[-_LOG_LINES:]],
            "details": self._frontend.details(view, standing),
            "help": self._frontend.help(view),
            "outcome": None if state.result is None else self._text(state.result),
            "computer_to_move": state.to_move not in (None, PERSON),
            "can_undo": self._table.can_undo,
            "save": self._table.to_json(),
        }

    def _read_feed(self) -> list[E]:
        """Catch up with the table's feed. Returns the new events that were not taken back."""
        start = self._cursor
        for entry in self._table.events(PERSON, start):
            if isinstance(entry, cardrules.Rewind):
                self._standing = [pair for pair in self._standing if pair[0] < entry.to]
            else:
                self._standing.append((self._cursor, entry))
            self._cursor += 1
        return [event for place, event in self._standing if place >= start]

    def _text(self, value: object) -> str:
        return self._game.describe(value, names=self._names)

    def _data(self, value: object) -> Data:
        data: Data = json.loads(self._game.to_json(value))
        return data

    def _narrated(self, value: object) -> Data:
        return self._data(value) | {"text": self._text(value)}
