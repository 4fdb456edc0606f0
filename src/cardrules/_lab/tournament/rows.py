"""Numbered rows of JSON in SQLite: a folder's settings, and then a row for each bout."""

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
SETTINGS_ROW = -1

_LARGEST_ROW = 2**24
_MOST_COPIES = 20
_SCHEMA = "CREATE TABLE bouts (number INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER)"


class Rows:
    """SQLite does not notice a changed byte, so each row has a checksum."""

    def __init__(self, path: Path, copy: Path | None = None) -> None:
        self._path = path
        with self._explained():
            self._db = sqlite3.connect((copy or path).absolute(), isolation_level=None, timeout=1)
            self._db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_ROW)
            self._db.text_factory = bytes
            # The lock keeps a second run out, and lets the log work on a network drive too.
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")

    def settings(self) -> dict[str, Any] | None:
        """`None` if nothing has been stored yet."""
        with self._explained():
            schema = self._db.execute("SELECT sql FROM sqlite_master LIMIT 2").fetchall()
            if not schema:
                return None
            if schema != [(_SCHEMA.encode(),)]:
                raise FormatError(f"{self._path}: this is not a tournament's results")
            row = self._db.execute("SELECT * FROM bouts ORDER BY number LIMIT 1").fetchone()
        settings = self._checked(SETTINGS_ROW, row)
        if not isinstance(settings, dict) or settings.get("format") not in (1, FORMAT):
            raise FormatError(f"{self._path}: this library does not read its format; upgrade")
        return settings

    def count(self) -> int:
        """Of the bouts. Call it only if there are settings."""
        with self._explained():
            return int(self._db.execute("SELECT count(*) FROM bouts").fetchone()[0]) - 1

    def begin(self, settings: dict[str, Any]) -> None:
        with self._explained():
            # A commit then survives a kill without waiting for the disk. A power cut can lose
            # the last few, but damages nothing.
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._db.execute("PRAGMA fullfsync = ON")  # Without it, macOS only pretends to flush.
            self._db.execute("PRAGMA checkpoint_fullfsync = ON")
        self.write({SETTINGS_ROW: settings})

    def bouts(self) -> Iterator[Any]:
        with self._explained():
            rows = self._db.execute("SELECT * FROM bouts WHERE number >= 0 ORDER BY number")
            for number, row in enumerate(rows):
                yield self._checked(number, row)

    def write(self, rows: Mapping[int, object]) -> None:
        """All of them or none."""
        texts = ((number, json.dumps(data)) for number, data in rows.items())
        checked = [(number, text, zlib.crc32(text.encode(), number)) for number, text in texts]
        with self._explained(), self._db:
            self._db.execute("BEGIN EXCLUSIVE")
            self._db.execute(_SCHEMA.replace("TABLE", "TABLE IF NOT EXISTS"))
            self._db.executemany("REPLACE INTO bouts VALUES (?, ?, ?)", checked)

    def close(self) -> None:
        self._db.close()

    def damaged(self, how: str) -> FormatError:
        return FormatError(f"{self._path}: is damaged, or not a tournament's results: {how}")

    def _checked(self, number: int, row: Any) -> Any:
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
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise OSError(f"{self._path}: another tournament is using it") from None
            if code in _DISK_FAULTS:
                raise OSError(f"{self._path}: {error}") from None
            raise self.damaged(shown(str(error))) from None


_DISK_FAULTS = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)


@contextlib.contextmanager
def copy_of(path: Path) -> Iterator[Rows]:
    """To read. The file itself is left as it is, and may be read-only or in use by a run."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, path.name)
        for _ in range(_MOST_COPIES):
            written = os.stat(path).st_mtime_ns
            shutil.copyfile(path, copy)
            Path(f"{copy}-wal").unlink(missing_ok=True)
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(f"{path}-wal", f"{copy}-wal")
            if os.stat(path).st_mtime_ns == written:  # If not, the log was emptied into it.
                break
        with contextlib.closing(Rows(path, copy)) as rows:
            yield rows
