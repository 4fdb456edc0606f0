"""The rooms on disk: one row each, rewritten at every change."""

import asyncio
import sqlite3
import time
from pathlib import Path
from typing import Any, NamedTuple

_SETUP = """
    PRAGMA locking_mode = EXCLUSIVE;  -- A second server on this file would fork its games.
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;  -- On macOS a plain fsync stops at the drive's cache.
    PRAGMA checkpoint_fullfsync = ON;
    CREATE TABLE IF NOT EXISTS rooms (
        id TEXT PRIMARY KEY, made_from TEXT, changed REAL, room TEXT, save TEXT
    );
"""


class Row(NamedTuple):
    room: str
    """The settings and the seats, as JSON."""
    save: str | bytes | None
    """The table, once a game has begun."""


class _Statement(NamedTuple):
    sql: str
    values: tuple[object, ...]
    rows: asyncio.Future[list[Any]]


class Store:
    """A method returns when its work has been flushed to the disk, or raises `sqlite3.Error`.

    All that is asked during one flush shares the next. There is one connection, since before
    SQLite 3.51.3 a checkpoint by a second one can lose commits.
    """

    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)  # A save holds every hand and every coming roll.
        self._db = sqlite3.connect(path, isolation_level=None, timeout=1, check_same_thread=False)
        self._db.executescript(_SETUP)
        self._asked: list[_Statement] = []
        self._working: asyncio.Task[None] | None = None

    async def add(self, room_id: str, row: Row, address: str) -> None:
        sql = "INSERT INTO rooms VALUES (?, ?, ?, ?, ?)"
        await self._run(sql, room_id, address, time.time(), *row)

    async def write(self, room_id: str, row: Row) -> None:
        sql = "UPDATE rooms SET changed = ?, room = ?, save = ? WHERE id = ?"
        await self._run(sql, time.time(), *row, room_id)

    async def read(self, room_id: str) -> Row | None:
        found = await self._run("SELECT room, save FROM rooms WHERE id = ?", room_id)
        return Row(*found[0]) if found else None

    async def addresses(self) -> list[str]:
        """For each room, the address that made it."""
        return [address for (address,) in await self._run("SELECT made_from FROM rooms")]

    async def delete_idle(self, seconds: float) -> list[str]:
        """Delete the rooms that have not changed for that long, and return their ids."""
        limit = time.time() - seconds
        idle = self._run("SELECT id FROM rooms WHERE changed < ?", limit)
        deleted = self._run("DELETE FROM rooms WHERE changed < ?", limit)  # in the same commit
        results = await asyncio.gather(idle, deleted)
        return [room_id for (room_id,) in results[0]]

    async def close(self) -> None:
        if self._working:
            await self._working
        self._db.close()

    def _run(self, sql: str, *values: object) -> asyncio.Future[list[Any]]:
        rows = asyncio.get_running_loop().create_future()
        self._asked.append(_Statement(sql, values, rows))
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._work())
        return rows

    async def _work(self) -> None:
        while batch := self._asked:
            self._asked = []
            try:
                results = await self._commit(batch)
            except sqlite3.Error as error:
                for statement in batch:
                    if not statement.rows.cancelled():
                        statement.rows.set_exception(error)
            else:
                for statement, rows in zip(batch, results, strict=True):
                    if not statement.rows.cancelled():
                        statement.rows.set_result(rows)

    async def _commit(self, batch: list[_Statement]) -> list[list[Any]]:
        with self._db:  # which rolls back after an error
            self._db.execute("BEGIN")
            results = [self._db.execute(sql, values).fetchall() for sql, values, _ in batch]
            # Only the wait for the disk is worth a thread, which must queue for Python's lock.
            await asyncio.to_thread(self._db.commit)
        return results
