"""Making rooms, finding them again, and letting them expire."""

import asyncio
import json
import logging
import secrets
import sqlite3
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

import bridge
import cattrs

from .messages import MAX_TURN_SECONDS, Create, Refusal
from .room import Limits, Room
from .seating import Person, Setup
from .store import Row, Store
from .workers import Workers

T = TypeVar("T")


class Rooms:
    def __init__(self, store: Store, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._workers = Workers()
        self._open: dict[str, Room] = {}
        self._locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def create(self, request: Create, key: str, address: str) -> Room:
        """A new room, with its maker in the first seat."""
        setup = await self.read_rules(partial(_setup, request), request.options, address)
        row = Row(setup.with_member(Person(request.name, key)).text, None)
        room_id = secrets.token_urlsafe(16)
        try:
            async with self._lock("making", ""):
                addresses = await self._store.addresses()
                if len(addresses) >= self._limits.max_rooms:
                    raise Refusal("too_many_rooms", "This server is full; try again later")
                if addresses.count(address) >= self._limits.rooms_per_address:
                    raise Refusal("too_many_rooms", "You have made too many rooms; try again later")
                await self._store.add(room_id, row, address)
        except sqlite3.Error as error:
            logging.error("A room could not be saved: %s", error)
            raise Refusal("not_saved", "The server could not save the room") from None
        return await self._wake(room_id, row)

    async def find(self, room_id: str) -> Room:
        """After a restart, a room sleeps on disk until somebody comes back."""
        async with self._lock("room", room_id):
            if room_id in self._open:
                return self._open[room_id]
            try:
                if row := await self._store.read(room_id):
                    return await self._wake(room_id, row)
            except sqlite3.Error as error:
                logging.error("A room could not be fetched: %s", error)
                raise Refusal("busy", "The server cannot reach its rooms; try again") from None
            except (ValueError, ExceptionGroup) as error:  # cattrs raises a group
                logging.error("Room %s could not be read: %s", room_id, error)
                raise Refusal("unreadable", "The server could not read this room") from None
        raise Refusal("no_room", "There is no such room; it may have expired")

    async def read_rules(self, job: Callable[[], T], options: Mapping[str, str], address: str) -> T:
        """Run a job that reads `options`. Files are read by workers, one at a time for a sender."""
        try:
            if "file" not in options:
                return job()
            async with self._lock("file", address):
                result, _ = await self._workers.run(job, self._limits.work_seconds)
                return result
        except ValueError as error:
            raise Refusal("bad_settings", str(error)) from None

    async def keep_expiring(self) -> None:
        seconds = self._limits.keep_hours * 3600
        while True:
            try:
                for room_id in await self._store.delete_idle(seconds):
                    if room := self._open.pop(room_id, None):
                        room.close()
            except sqlite3.Error as error:
                logging.error("Old rooms could not be deleted: %s", error)
            await asyncio.sleep(min(60, seconds / 4))

    async def close(self) -> None:
        for room in self._open.values():
            room.close()
        self._workers.close()
        await self._store.close()

    async def _wake(self, room_id: str, row: Row) -> Room:
        setup = cattrs.structure(json.loads(row.room), Setup)
        room = Room(room_id, setup, self._store, self._workers, self._limits)
        await room.open(row.save)
        self._open[room_id] = room
        return room

    def _lock(self, kind: str, name: str) -> asyncio.Lock:
        return self._locks.setdefault((kind, name), asyncio.Lock())


def _setup(request: Create) -> Setup:
    frontend = bridge.FRONTENDS.get(request.game)
    if frontend is None:
        raise Refusal("bad_settings", f"game must be one of {', '.join(bridge.FRONTENDS)}")
    if request.options.get("level") not in frontend.levels:
        raise Refusal("bad_settings", f"level must be one of {', '.join(frontend.levels)}")
    if not 0 <= request.turn_seconds <= MAX_TURN_SECONDS:
        raise Refusal("bad_settings", f"turn_seconds must be from 0 to {MAX_TURN_SECONDS}")
    rules = frontend.rules(request.options)
    options = frontend.options(rules, request.options.get("title", ""))  # and no other text
    options["level"] = request.options["level"]
    return Setup(request.game, options, request.turn_seconds, (None,) * rules.players)
