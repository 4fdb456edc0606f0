"""Keeping a game on disk as it is played, and opening a save or a record again."""

import contextlib
import itertools
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import attrs

from cardrules import FormatError, Record, Table
from cardrules._cli.frontend import AnyFrontend, AnyTable, CommandError, Seat, from_notes, seated
from cardrules._cli.options import check_writable, taken
from cardrules._cli.streams import Interrupts, ask, explain, warn
from cardrules._formats.files import SaveFiles, read_file

_KIND = "this game's save"
_SPARE_FOLDERS: tuple[Callable[[], str], ...] = (lambda: os.curdir, tempfile.gettempdir)
# While nobody waits, each move pays for writing this much. A longer save is then written less
# often, which keeps the cost of a game in proportion to its length.
_BYTES_PER_MOVE = 64 * 2**10


class SaveSlot:
    """A file is ours only while it holds what this game last read from it or wrote to it."""

    def __init__(self, stem: str, path: str | None = None, resumed: str | None = None) -> None:
        self._stem = stem
        self._files = SaveFiles()
        if resumed is not None and os.path.isfile(resumed):
            self._files.note(resumed, Path(resumed).read_bytes())
        if path is not None:
            check_writable(path)
            self._check_free(Path(path))
        chosen = path or resumed
        self.path = None if chosen is None else Path(chosen)
        """Where the next save goes, once that is known."""
        self.obstacle: Exception | None = None
        """Why the game last had to be saved somewhere other than its usual place."""

    def save_as(self, text: str, path: Path) -> Path:
        """Save to `path`, which later saves then use too."""
        self._check_free(path)
        self._files.write(path, text)
        self.path = path
        return path

    def save(self, text: str) -> Path:
        """Save to the usual file or, failing that, wherever a new one can be made."""
        try:
            return (
                self._save_in(text, Path()) if self.path is None else self.save_as(text, self.path)
            )
        except (CommandError, OSError) as error:
            for folder in _SPARE_FOLDERS:
                with contextlib.suppress(OSError):  # Even finding the folder can fail.
                    path = self._save_in(text, Path(folder()))
                    self.obstacle = error
                    return path
            raise

    def discard(self, path: Path) -> None:
        with contextlib.suppress(OSError):
            if self._files.is_ours(path):
                path.unlink()

    def _save_in(self, text: str, folder: Path) -> Path:
        numbered = (f"{self._stem}-{number}.json" for number in itertools.count(2))
        name = f"{self._stem}.json"
        while True:
            with contextlib.suppress(CommandError):
                return self.save_as(text, folder / name)
            name = next(numbered)

    def _check_free(self, path: Path) -> None:
        if os.path.lexists(path) and not self._files.is_ours(path):
            raise taken(path, _KIND)


class Autosave:
    def __init__(self, frontend: AnyFrontend, table: AnyTable, slot: SaveSlot) -> None:
        self._game, self._table, self._slot = frontend.game, table, slot
        self._whole = table.to_json()
        self._version = table.version
        self._is_torn = False
        self._trouble = ""
        self.is_wanted = slot.path is not None
        """Whether someone has asked for the file. If not, it goes once they name another."""

    def keep(self, *, waiting: bool) -> str:
        """Save any change. Returns what went wrong, unless that has been said before."""
        changes = self._table.version - self._version
        if not changes or not (waiting or changes * _BYTES_PER_MOVE >= len(self._whole)):
            return ""
        try:
            path = self._write("")
        except CommandError as error:
            trouble = f"{error}."
        else:
            trouble = self._detour(path)
        is_news, self._trouble = trouble != self._trouble, trouble
        return trouble if is_news else ""

    def save(self, name: str = "") -> Path:
        """Save now, to `name` or to the usual file. Raises `CommandError`."""
        safeguard = None if self.is_wanted else self._slot.path
        path = self._write(name)
        self.is_wanted = True
        if safeguard is not None and safeguard.resolve() != path.resolve():
            self._slot.discard(safeguard)
        return path

    def save_on_leaving(self, interrupts: Interrupts, *, may_ask: bool) -> Path | None:
        """The last save, or `None` if it failed. A person who is there can try another file."""
        self._check_table()
        name = ""
        while name.lower() not in ("q", "q!", "quit"):
            try:
                path = self.save(name)
            except CommandError as error:
                warn(f"{error}.")
            else:
                if detour := self._detour(path):
                    warn(detour)
                return path
            if not may_ask:
                break
            try:
                with interrupts.allowed():
                    name = ask("Type another file, Enter to try again, or q to leave: ")
            except (EOFError, KeyboardInterrupt, OSError):
                break
        return None

    def _check_table(self) -> None:
        """An interrupt can land in the middle of a move. The last whole text is saved then."""
        try:
            Table.from_json(self._game, self._table.to_json())
        except FormatError:
            self._is_torn = True

    def _write(self, name: str) -> Path:
        self._version = self._table.version
        try:
            if not self._is_torn:
                self._whole = self._table.to_json()
            if name:
                path = self._slot.save_as(self._whole, Path(name.strip("\"'")).expanduser())
                self._slot.obstacle = None
                return path
            return self._slot.save(self._whole)
        # A name may have a null byte or an unknown ~user.
        except (CommandError, OSError, ValueError, RuntimeError) as error:
            raise CommandError(f"Not saved: {explain(error)}") from None

    def _detour(self, path: Path) -> str:
        obstacle = self._slot.obstacle
        return "" if obstacle is None else f"Saving to {path} instead: {explain(obstacle)}."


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
