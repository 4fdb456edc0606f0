"""One person's game against the computer, whichever game it is."""

import random
from typing import Any, Generic, Self

import cardrules

from .frontend import WEAKER, YOU, A, Data, E, Frontend, Options, R, V, chosen
from .messages import update
from .review import findings

PERSON = 0
COMPUTER_NAMES = ("Magpie", "Vulture", "Rook", "Jackdaw", "Condor", "Raven", "Chough")


class Session(Generic[R, V, A, E]):
    """The person has seat 0, and the computer has the others."""

    def __init__(
        self, frontend: Frontend[R, V, A, E], table: cardrules.Table[R, Any, V, A, E]
    ) -> None:
        self._frontend = frontend
        self._table = table
        self._cursor = 0
        self._warning: str | None = None
        computer = chosen(table.notes, "level", frontend.levels)
        # Read back from the table, so that a save alone is enough to play the same game again.
        self._options = frontend.options(table.rules, table.notes.get("title", ""))
        self._options["level"] = table.notes["level"]
        self._names = (YOU, *COMPUTER_NAMES)[: table.rules.players]
        for seat in range(1, len(self._names)):
            table.assign(seat, computer)

    @classmethod
    def start(cls, frontend: Frontend[R, V, A, E], options: Options) -> Self:
        rules = frontend.rules(options)
        # Undo may pass over a draw: the only one it could wrong is the computer.
        table = cardrules.Table(frontend.game, seed=_seed(options), rules=rules, fair_undo=False)
        table.notes = {name: str(options.get(name, "")) for name in ("level", "title")}
        return cls(frontend, table)

    @classmethod
    def resume(cls, frontend: Frontend[R, V, A, E], save: str) -> Self:
        try:
            return cls(frontend, cardrules.Table.from_json(frontend.game, save))
        except ValueError as error:  # also a sound save that this page cannot seat
            raise cardrules.FormatError(str(error)) from error

    def submit(self, action: Data, version: int) -> None:
        self._table.submit(PERSON, self._frontend.game.action_from_json(action), expect=version)

    def advance(self, *, forced: bool) -> None:
        """One computer move or, with `forced`, the person's only move. Undo passes over both."""
        level, stand_in = self._options["level"], None
        while question := self._table.question(stand_in, forced=forced):
            try:
                self._table.accept(question.answer())
                return
            except cardrules.AgentError:
                if level not in WEAKER:
                    raise
            level = WEAKER[level]
            stand_in = self._frontend.levels[level]
            name = self._names[question.seat]
            self._warning = f"{name} could not work out a move, and made one as {level.title()}."

    def undo(self) -> None:
        self._table.undo()

    def hint(self) -> Data:
        """What a search would do, knowing only what the person knows."""
        view, actions = self._table.view(PERSON), self._table.legal_actions(PERSON)
        if not actions:
            raise cardrules.IllegalAction(None, "wrong_seat", "It is not your turn")
        try:
            action, doubt = self._frontend.adviser(view, actions, random.Random(0)), ""
        except Exception:  # whatever it was, a weaker hint is better than none
            action = self._frontend.levels["normal"](view, actions, random.Random(0))
            doubt = " (from Normal, as the search failed)"
        return {
            "action": self._frontend.game.to_data(action),
            "text": self._frontend.move(action, view) + doubt,
        }

    def review(self) -> Data:
        return findings(self._frontend, self._table.record(), PERSON)

    def news(self) -> Data:
        """The update since the last one, and what the page stores."""
        table = self._table
        message = update(self._frontend, table, PERSON, self._cursor, self._names)
        self._cursor = message["snapshot"]["cursor"]
        computer_to_move = table.state.to_move not in (None, PERSON)
        message |= {"can_undo": table.can_undo, "more": computer_to_move, "warning": self._warning}
        self._warning = None
        return {
            "update": message,
            "save": table.to_json(),
            "options": self._options,
        }


def _seed(options: Options) -> int | None:
    """With none, the table takes a secret one of 128 bits."""
    text = options.get("seed")
    if text is None:
        return None
    if not str(text).isdecimal():
        raise ValueError(f"seed must be a whole number, not {text!r}")
    return int(str(text))
