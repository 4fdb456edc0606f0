"""The rooms on disk: one row each, rewritten at every change."""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

_FLUSH_SECONDS = 0.5
_SETUP = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;  -- A commit outlives the process, though not a power cut.
    PRAGMA wal_autocheckpoint = 10000;  -- in pages; `_keep_flushing` does most of this work
    CREATE TABLE IF NOT EXISTS rooms (
        id TEXT PRIMARY KEY, made_from TEXT, changed REAL, room TEXT, save TEXT
    );
"""


class Row(NamedTuple):
    room: str
    """The settings and the seats, as JSON."""
    save: str | None
    """`Table.to_json()`, once a game has begun."""


class Store:
    """Each write is committed before its method returns, or raises `sqlite3.Error`."""

    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)  # A save holds every hand and every coming roll.
        self._db = sqlite3.connect(path, isolation_level=None, timeout=1)
        self._db.executescript(_SETUP)
        # A second server on this file would fork its games. This lock ends with the process.
        self._lock = sqlite3.connect(f"{path}-lock", timeout=1)
        self._lock.execute("BEGIN EXCLUSIVE")
        self._closing = threading.Event()
        threading.Thread(target=self._keep_flushing, args=(path,), daemon=True).start()

    def add(self, room_id: str, row: Row, address: str) -> None:
        values = (room_id, address, time.time(), *row)
        self._db.execute("INSERT INTO rooms VALUES (?, ?, ?, ?, ?)", values)

    def write(self, room_id: str, row: Row) -> None:
        values = (time.time(), *row, room_id)
        self._db.execute("UPDATE rooms SET changed = ?, room = ?, save = ? WHERE id = ?", values)

    def read(self, room_id: str) -> Row | None:
        found = self._db.execute("SELECT room, save FROM rooms WHERE id = ?", (room_id,)).fetchone()
        return None if found is None else Row(*found)

    def addresses(self) -> list[str]:
        """For each room, the address that made it."""
        return [address for (address,) in self._db.execute("SELECT made_from FROM rooms")]

    def delete_idle(self, seconds: float) -> list[str]:
        """Delete the rooms that have not changed for that long, and return their ids."""
        limit = (time.time() - seconds,)
        idle = self._db.execute("SELECT id FROM rooms WHERE changed < ?", limit).fetchall()
        self._db.execute("DELETE FROM rooms WHERE changed < ?", limit)
        return [room_id for (room_id,) in idle]

    def close(self) -> None:
        self._closing.set()
        self._db.close()
        self._lock.close()

    def _keep_flushing(self, path: Path) -> None:
        """Wait for the disk here. Left to a write, that stops every room for some 70 ms."""
        with closing(sqlite3.connect(path)) as db:
            while not self._closing.wait(_FLUSH_SECONDS):
                with suppress(sqlite3.Error):  # A failing disk is reported by the next write.
                    db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
