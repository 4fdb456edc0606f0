"""The file in which a game is kept, and opening a save or a record again."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cardrules import Record, Table
from cardrules._cli.frontend import CommandError, Players, SomeFrontend, SomeTable, seated
from cardrules._cli.options import check_writable, json_type, taken
from cardrules._cli.streams import explain
from cardrules._formats.files import SaveFiles, read_file
from cardrules._play.record import AnyRecord

_SPARE_FOLDERS: tuple[Callable[[], str], ...] = (lambda: os.curdir, tempfile.gettempdir)


class SaveSlot:
    """A file is ours only while it holds what this game last read from it or wrote to it."""

    def __init__(self, stem: str, path: str | None = None, resumed: str | None = None) -> None:
        self._stem = stem
        self._files = SaveFiles()
        if resumed is not None and os.path.isfile(resumed):
            self._files.note(resumed, Path(resumed).read_bytes())
        if path is not None:
            check_writable(path)
            self._check_free(path)
        self.path = path or resumed or ""
        """Where the next save goes, once that is known."""
        self.is_wanted = bool(self.path)
        """Whether someone has asked for that file. If not, it goes once they name another."""
        self.size = 0
        self.detour = ""
        """Why the game is no longer saved in its usual place, if it is not."""

    def save(self, game: SomeTable | AnyRecord, name: str = "") -> None:
        """Save to `name`, which later saves then use too, or else to the usual file."""
        try:
            text = game.to_json()
            self.size = len(text)
            if name:
                self._move(text, os.path.expanduser(name.strip("\"'")))
            else:
                self._write_somewhere(text)
        except (CommandError, OSError, ValueError) as error:  # A name may have a null byte.
            raise CommandError(f"Not saved: {explain(error)}") from None

    def _move(self, text: str, path: str) -> None:
        old = self.path
        self._write(text, path)
        self.detour = ""
        with contextlib.suppress(OSError):
            if not self.is_wanted and self._files.is_ours(old) and not os.path.samefile(old, path):
                os.remove(old)

    def _write_somewhere(self, text: str) -> None:
        try:
            self._write(text, self.path or self._new_name(os.curdir))
        except (CommandError, OSError) as obstacle:
            for folder in _SPARE_FOLDERS:
                with contextlib.suppress(CommandError, OSError):  # Even finding it can fail.
                    self._write(text, self._new_name(folder()))
                    self.detour = f"Saving to {self.path} instead: {explain(obstacle)}."
                    return
            raise

    def _write(self, text: str, path: str) -> None:
        self._check_free(path)
        self._files.write(path, text)
        self.path = path

    def _new_name(self, folder: str) -> str:
        endings = (f"-{number}" if number > 1 else "" for number in itertools.count(1))
        paths = (Path(folder, f"{self._stem}{ending}.json") for ending in endings)
        return str(next(itertools.filterfalse(os.path.lexists, paths)))

    def _check_free(self, path: str) -> None:
        if os.path.lexists(path) and not self._files.is_ours(path):
            raise taken(path, "this game's save")


class StoredGame(NamedTuple):
    record: AnyRecord
    table: SomeTable | None
    """What a save holds. A record has none."""
    players: Players
    people: list[int]
    """The seats in which people sat, if this command wrote the file."""


def note_players(table: SomeTable, players: Players) -> None:
    """Keep who plays in the table's saves, for `open_game` to read."""
    for seat, player in enumerate(players):
        table.notes[f"name.{seat}"] = player.name
        table.notes.pop(f"level.{seat}", None)
        if player.level:
            table.notes[f"level.{seat}"] = player.level


def open_game(frontend: SomeFrontend, path: str) -> StoredGame:
    def parse(content: bytes) -> tuple[AnyRecord, SomeTable | None]:
        if json_type(content) == "Record":
            return Record.from_json(frontend.game, content), None
        table = Table.from_json(frontend.game, content)  # It says what is wrong with any other.
        return table.record(), table

    record, table = read_file(path, parse)
    notes, seats = table.notes if table else {}, range(record.rules.players)
    names, levels = (
        {seat: note for seat in seats if (note := notes.get(f"{kind}.{seat}"))}
        for kind in ("name", "level")
    )
    people = [seat for seat in names if seat not in levels and len(names) == len(seats)]
    return StoredGame(record, table, seated(len(seats), names, levels), people)
