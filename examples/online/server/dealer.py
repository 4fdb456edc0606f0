"""All that a room asks of the library. Each job names the save that it starts from.

So a job can run in any process, and a change that could not be stored is simply not asked for
again. A dealer keeps its last table only to spare itself the replay.
"""

import time
import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import bridge
import orjson

import cardrules

from .messages import Refusal

Save: TypeAlias = str | bytes
"""`Table.to_json()`. A long one is compressed, since every room waits while it is written."""
_Table: TypeAlias = cardrules.Table[Any, Any, Any, Any, Any]

_LONGEST_PLAIN_SAVE = 100_000
_RUN_SECONDS = 0.01


class Position(NamedTuple):
    """What a room knows of its game."""

    save: Save
    version: int
    cursor: int
    mover: int | None
    """None once the game is over."""
    stage: str
    """With the mover, this tells one turn from the next."""
    out: dict[int, str]
    """The seats that have left the game, each with the cause."""


class Dealer:
    def __init__(self, game: str) -> None:
        self._frontend = bridge.FRONTENDS[game]
        self._kept: tuple[Save, _Table] | None = None
        self._cursor = 0
        """How much of that table's feed has been counted."""

    def guide(self, options: Mapping[str, str]) -> bytes:
        """The cards and the rules in words, as JSON."""
        return orjson.dumps(self._frontend.guide(self._frontend.rules(options)))

    def deal(self, options: Mapping[str, str]) -> Position:
        rules = self._frontend.rules(options)
        self._cursor = 0
        return self._keep(cardrules.Table(self._frontend.game, rules=rules, allow_undo=False))

    def open(self, save: Save) -> Position:
        return self._keep(self._take(save))

    def submit(self, save: Save, seat: int, action: Mapping[str, object], expect: int) -> Position:
        table = self._take(save)
        try:
            table.submit(seat, self._frontend.game.action_from_json(action), expect=expect)
        except cardrules.IllegalAction as error:
            self._kept = save, table
            why = bridge.refusal(self._frontend, error, table.view(seat))
            raise Refusal(error.reason, why) from None
        except cardrules.FormatError as error:
            self._kept = save, table
            raise Refusal("malformed", f"That is not a move: {error}") from None
        return self._keep(table)

    def resign(self, save: Save, seat: int, cause: str) -> Position:
        table = self._take(save)
        table.resign(seat, cause)
        return self._keep(table)

    def play_computers(self, save: Save, seats: Collection[int], level: str) -> Position:
        """One move, and as many more as take no time. Raises `AgentError`."""
        table, until = self._take(save), time.monotonic() + _RUN_SECONDS
        agent = self._frontend.levels[level]
        while (question := table.question(agent)) and question.seat in seats:
            table.accept(question.answer())
            table.advance()
            if time.monotonic() > until:
                break
        return self._keep(table)

    def question(self, save: Save, level: str) -> cardrules.Question[Any, Any] | None:
        """The computer's next move, for another process to work out."""
        return self._look(save).question(self._frontend.levels[level])

    def accept(self, save: Save, answer: cardrules.Answer[Any]) -> Position:
        table = self._take(save)
        table.accept(answer)
        return self._keep(table)

    def news(
        self,
        save: Save,
        seat: int | None,
        since: int,
        names: Sequence[str],
        handovers: Sequence[bridge.Handover],
    ) -> tuple[bytes, int]:
        """What `seat` may see from the cursor `since`, as JSON, and its next cursor."""
        update = bridge.update(self._frontend, self._look(save), seat, since, names, handovers)
        return orjson.dumps(update), update["snapshot"]["cursor"]

    def _look(self, save: Save) -> _Table:
        if self._kept is None or self._kept[0] != save:
            text = zlib.decompress(save) if isinstance(save, bytes) else save
            self._kept = save, cardrules.Table.from_json(self._frontend.game, text)
            self._cursor = 0
        return self._kept[1]

    def _take(self, save: Save) -> _Table:
        """For a job that changes the table, which is then no longer that of `save`."""
        table, self._kept = self._look(save), None
        return table

    def _keep(self, table: _Table) -> Position:
        table.advance()  # The table itself moves for those who have left.
        text = table.to_json()
        save = text if len(text) <= _LONGEST_PLAIN_SAVE else zlib.compress(text.encode(), 1)
        self._kept = save, table
        self._cursor += len(table.events(None, self._cursor))
        view = table.view(None)
        return Position(
            save=save,
            version=table.version,
            cursor=self._cursor,
            mover=None if table.result else table.state.to_move,
            stage=f"{view.round} {view.phase}",
            out={each.seat: each.cause for each in table.resignations},
        )
