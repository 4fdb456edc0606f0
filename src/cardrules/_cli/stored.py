"""Opening a file that may be a save or a record."""

import contextlib
import json
from typing import Any

import attrs

from cardrules import Record, Table
from cardrules._cli.frontend import AnyFrontend, AnyTable, Seat
from cardrules._cli.seats import from_notes, seated
from cardrules._formats.files import read_file


@attrs.frozen
class StoredGame:
    record: Record[Any, Any, Any, Any, Any]
    table: AnyTable | None = None
    """What a save holds. A record has none."""

    @property
    def named_seats(self) -> tuple[Seat, ...] | None:
        """Who played, if this command wrote the file."""
        if self.table is None:
            return None
        return from_notes(self.table.notes, self.record.rules.players)

    @property
    def seats(self) -> tuple[Seat, ...]:
        nobody = [None] * self.record.rules.players
        return self.named_seats or seated(nobody, nobody)


def open_game(frontend: AnyFrontend, path: str) -> StoredGame:
    def parse(content: bytes) -> StoredGame:
        if _is_record(content):
            return StoredGame(Record.from_json(frontend.game, content))
        table = Table.from_json(frontend.game, content)
        return StoredGame(table.record(), table)

    return read_file(path, parse)


def _is_record(content: bytes) -> bool:
    # Whatever is wrong with the file, the reader of saves will say so.
    with contextlib.suppress(ValueError, RecursionError, TypeError, KeyError):
        return bool(json.loads(content)["type"] == "Record")
    return False
