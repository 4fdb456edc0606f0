"""Making rooms, finding them again, and letting them expire."""

import asyncio
import logging
import secrets
import sqlite3

import attrs
import bridge

from .computers import Computers
from .messages import MAX_TURN_SECONDS, Create, Refusal
from .room import Person, Room, Setup
from .store import Row, Store


@attrs.frozen
class Limits:
    max_rooms: int = 1000
    rooms_per_address: int = 50
    keep_hours: float = 24


class Rooms:
    def __init__(self, store: Store, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._computers = Computers()
        self._open: dict[str, Room] = {}

    def create(self, request: Create, key: str, address: str) -> Room:
        """A new room, with its maker in the first seat."""
        setup = _setup(request)
        setup.add(Person(request.name, key))
        addresses = self._store.addresses()
        if len(addresses) >= self._limits.max_rooms:
            raise Refusal("too_many_rooms", "This server is full; try again later")
        if addresses.count(address) >= self._limits.rooms_per_address:
            raise Refusal("too_many_rooms", "You have made too many rooms; try again later")
        room_id = secrets.token_urlsafe(9)
        try:
            self._store.add(room_id, Row(setup.to_json(), None), address)
        except sqlite3.Error as error:
            logging.error("A room could not be saved: %s", error)
            raise Refusal("not_saved", "The server could not save the room") from None
        return self.find(room_id)

    def find(self, room_id: str) -> Room:
        """After a restart, a room sleeps on disk, clock and all, until somebody comes back."""
        if room_id not in self._open:
            row = self._store.read(room_id)
            if row is None:
                raise Refusal("no_room", "There is no such room; it may have expired")
            try:
                self._open[room_id] = Room(room_id, row, self._store, self._computers)
            except (ValueError, ExceptionGroup) as error:  # cattrs raises a group
                logging.error("Room %s could not be read: %s", room_id, error)
                raise Refusal("unreadable", "The server could not read this room") from None
        return self._open[room_id]

    async def keep_expiring(self) -> None:
        seconds = self._limits.keep_hours * 3600
        while True:
            try:
                for room_id in self._store.delete_idle(seconds):
                    if room := self._open.pop(room_id, None):
                        room.close()
            except sqlite3.Error as error:
                logging.error("Old rooms could not be deleted: %s", error)
            await asyncio.sleep(min(60, seconds / 4))

    def close(self) -> None:
        for room in self._open.values():
            room.close()
        self._computers.close()
        self._store.close()


def _setup(request: Create) -> Setup:
    frontend = bridge.FRONTENDS.get(request.game)
    if frontend is None:
        raise Refusal("bad_settings", f"game must be one of {', '.join(bridge.FRONTENDS)}")
    if request.options.get("level") not in frontend.levels:
        raise Refusal("bad_settings", f"level must be one of {', '.join(frontend.levels)}")
    if not 0 <= request.turn_seconds <= MAX_TURN_SECONDS:
        raise Refusal("bad_settings", f"turn_seconds must be from 0 to {MAX_TURN_SECONDS}")
    try:
        rules = frontend.rules(request.options)
    except ValueError as error:
        raise Refusal("bad_settings", str(error)) from None
    options = frontend.options(rules) | {"level": request.options["level"]}  # and no other text
    return Setup(request.game, options, request.turn_seconds, [None] * rules.players)
