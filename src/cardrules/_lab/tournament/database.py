"""Numbered rows of JSON in SQLite: a folder's settings, and then a row for each rotation."""

import contextlib
import json
import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError

FORMAT = 2
Settings = dict[str, Any]

_SETTINGS_ROW = -1
_LARGEST_ROW = 2**24
_SCHEMA = "CREATE TABLE bouts (number INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER)"
_DISK_FAULTS = ("CANTOPEN", "FULL", "IOERR", "PERM", "READONLY")


class Database:
    """SQLite does not notice a changed byte, so each row has a checksum."""

    def __init__(self, path: Path, name: Path) -> None:
        """Errors call it `name`."""
        self._name = name
        with self._explained():
            self._db = sqlite3.connect(path, isolation_level=None)
            self._db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_ROW)
            self._db.text_factory = bytes

    def lock(self) -> None:
        """Until it is closed, no other connection can have the file, even in this process."""
        with self._explained():
            self._db.executescript("PRAGMA busy_timeout = 1000; PRAGMA journal_mode = OFF")
            self._db.execute("BEGIN EXCLUSIVE")

    def settings(self) -> Settings | None:
        """`None` if nothing has been stored yet."""
        with self._explained():
            schema = self._db.execute("SELECT sql FROM sqlite_master LIMIT 2").fetchall()
            if not schema:
                return None
            if schema != [(_SCHEMA.encode(),)]:
                raise FormatError(f"{self._name}: this is not a tournament's results")
            row = self._db.execute("SELECT * FROM bouts ORDER BY number LIMIT 1").fetchone()
        settings = self._checked(_SETTINGS_ROW, row)
        if not isinstance(settings, dict) or settings.get("format") not in (1, FORMAT):
            raise FormatError(f"{self._name}: this library does not read its format; upgrade")
        return settings

    def count(self) -> int:
        """Of the rotations. Call it only if there are settings."""
        with self._explained():
            return int(self._db.execute("SELECT count(*) FROM bouts").fetchone()[0]) - 1

    def rows(self, count: int) -> Iterator[Any]:
        with self._explained():
            query = "SELECT * FROM bouts WHERE number >= 0 ORDER BY number LIMIT ?"
            for number, row in enumerate(self._db.execute(query, [count])):
                yield self._checked(number, row)

    def begin(self, settings: Settings) -> None:
        with self._explained():
            # With a log, readers hold up no commit, and a commit survives a kill without waiting
            # for the disk. A power cut can lose the last few, but damages nothing. Without
            # fullfsync, macOS only pretends to flush.
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON"
            )
        self.write({_SETTINGS_ROW: settings})

    def write(self, rows: Mapping[int, object]) -> None:
        """All of them or none."""
        texts = ((number, json.dumps(data)) for number, data in rows.items())
        checked = [(number, text, zlib.crc32(text.encode(), number)) for number, text in texts]
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.execute(_SCHEMA.replace("TABLE", "TABLE IF NOT EXISTS"))
            self._db.executemany("REPLACE INTO bouts VALUES (?, ?, ?)", checked)

    def close(self) -> None:
        self._db.close()

    def damaged(self, how: str) -> FormatError:
        return FormatError(f"{self._name}: is damaged, or not a tournament's results: {how}")

    def _checked(self, number: int, row: tuple[int, bytes, int]) -> object:
        with contextlib.suppress(TypeError, ValueError, RecursionError):
            found, text, crc = row
            if (found, crc) == (number, zlib.crc32(text, number)):
                return json.loads(text)
        raise self.damaged(f"row {number} is missing or has changed")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            kind = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
            if kind.startswith("BUSY"):
                raise OSError(f"{self._name}: another tournament is using it") from None
            if kind.startswith(_DISK_FAULTS):
                raise OSError(f"{self._name}: {error}") from None
            raise self.damaged(shown(str(error))) from None


@contextlib.contextmanager
def for_reading(path: Path) -> Iterator[Database]:
    """A run may be using it, so only SQLite may open it: a closed file drops all its locks."""
    path.stat()  # SQLite would make one that is missing.
    with tempfile.TemporaryDirectory() as scratch:
        readable = path
        if not os.access(path.parent, os.W_OK):  # SQLite needs to make a file beside it.
            for part in path.parent.glob(f"{path.name}*"):
                shutil.copyfile(part, Path(scratch, part.name))
            readable = Path(scratch, path.name)
        with contextlib.closing(Database(readable, path)) as database:
            yield database
