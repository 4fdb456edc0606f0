"""One room: who sits where, the table, and what happens while nobody sends anything.

Every change is made and saved without an `await` in between. So there are no locks, and no
client can be told of a change that is not on disk.
"""

import asyncio
import hashlib
import json
import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import attrs
import bridge
import cattrs

import cardrules

from .computers import Computers
from .messages import Move, Refusal, Rematch, Request, Resign, Sit, Stand, Start
from .store import Row, Store

MAX_SPECTATORS = 50
MAX_TABS = 8
RETRY_SECONDS = 2
COMPUTER_NAMES = ("Robin", *bridge.COMPUTER_NAMES)  # by seat, to match the page's portraits


def key_of(token: str) -> str:
    """What is stored in a token's place, so that a copy of the database opens no seat."""
    return hashlib.sha256(token.encode()).hexdigest()


@attrs.define
class Person:
    name: str
    key: str
    wants_rematch: bool = False


@attrs.define
class Setup:
    """All that is saved of a room besides its table."""

    game: str
    options: dict[str, str]
    turn_seconds: int
    """0 is no clock."""
    seats: list[Person | None]
    """A computer plays each seat that has no person."""
    match: int = 0
    """How many games have begun here."""

    def to_json(self) -> str:
        return json.dumps(attrs.asdict(self))

    def add(self, person: Person) -> None:
        if None not in self.seats:
            raise Refusal("no_seat", "Every seat is taken")
        taken = ["You", *COMPUTER_NAMES, *(other.name for other in self.seats if other)]
        if person.name.casefold() in map(str.casefold, taken):
            raise Refusal("bad_name", f"The name {person.name} is taken; choose another")
        self.seats[self.seats.index(None)] = person


@attrs.define(eq=False)
class Client:
    """One connection, and how much of the game it has been sent."""

    key: str
    news: asyncio.Event = attrs.Factory(asyncio.Event)
    match: int = 0
    version: int = 0
    cursor: int = 0


class Room:
    def __init__(self, room_id: str, row: Row, store: Store, computers: Computers) -> None:
        self.id = room_id
        self.closed = False
        self._store, self._computers = store, computers
        self._clients: set[Client] = set()
        self._turn: tuple[int, int] | None = None  # the match and the seat that the clock is for
        self._deadline: float | None = None
        self._waiting: asyncio.Task[None] | None = None
        self._table: cardrules.Table[Any, Any, Any, Any, Any] | None
        self._load(row)
        self._begin_waiting()

    def seat_of(self, key: str) -> int | None:
        return next((seat for seat, p in enumerate(self._setup.seats) if p and p.key == key), None)

    @contextmanager
    def visit(self, key: str) -> Iterator[Client]:
        seat = self.seat_of(key)
        alike = sum(self.seat_of(other.key) == seat for other in self._clients)
        if alike >= (MAX_SPECTATORS if seat is None else MAX_TABS):
            raise Refusal("crowded", "This room has too many connections")
        client = Client(key)
        self._clients.add(client)
        self._announce()
        try:
            yield client
        finally:
            self._clients.remove(client)
            self._announce()

    def close(self) -> None:
        self.closed = True
        if self._waiting:
            self._waiting.cancel()
        self._announce()

    def update_for(self, client: Client) -> dict[str, Any]:
        """The room, and what is new at the table for this client. Nothing else is ever sent."""
        setup, table, seat = self._setup, self._table, self.seat_of(client.key)
        here = [self.seat_of(other.key) for other in self._clients]
        names, news = self._names(), None
        if table and (client.match, client.version) != (setup.match, table.version):
            since = client.cursor if client.match == setup.match else 0
            news = bridge.update(self._frontend, table, seat, since, names)
            client.match, client.version = setup.match, table.version
            client.cursor = news["snapshot"]["cursor"]
        room = {
            "game": setup.game,
            "options": setup.options,
            "turn_seconds": setup.turn_seconds,
            "match": setup.match,
            "seat": seat,
            "seats": [
                p and {"name": p.name, "here": index in here, "wants_rematch": p.wants_rematch}
                for index, p in enumerate(setup.seats)
            ],
            "spectators": here.count(None),
            "seconds_left": self._deadline and round(max(0, self._deadline - time.monotonic()), 1),
        }
        return {"type": "Update", "room": room, "table": news}

    def handle(self, client: Client, request: Request) -> None:
        """Carry out a request, or raise `Refusal`. The seat comes from the token alone."""
        setup, table, seat = self._setup, self._table, self.seat_of(client.key)
        if request.match != setup.match:
            raise Refusal("stale", "Another game has begun")
        with self._change():
            match request:
                case Sit(name=name) if not table and seat is None:
                    setup.add(Person(name, client.key))
                case _ if seat is None:
                    raise Refusal("not_seated", "You are watching, and have no seat")
                case Stand() if not table:
                    setup.seats = [*setup.seats[:seat], *setup.seats[seat + 1 :], None]
                case Start() if not table:
                    if seat != 0:
                        raise Refusal("not_host", "The player in the first seat starts the game")
                    self._deal()
                case Move(action=action, expect=expect) if table:
                    table.submit(seat, self._frontend.game.action_from_json(action), expect=expect)
                case Resign() if table:
                    table.resign(seat)
                case Rematch() | Start() if table and table.result:
                    self._agree_to_rematch(client, without_absent=isinstance(request, Start))
                case _:
                    raise Refusal("not_now", "That cannot be done now")

    def _agree_to_rematch(self, client: Client, *, without_absent: bool) -> None:
        seats = self._setup.seats
        here = {other.key for other in self._clients}
        staying = [
            None if p and without_absent and p.key not in here and not p.wants_rematch else p
            for p in seats
        ]
        for person in seats:
            if person and person.key == client.key:
                person.wants_rematch = True
        if all(person.wants_rematch for person in staying if person):
            # Everyone moves along a seat, so that another goes first.
            self._setup.seats = [p and Person(p.name, p.key) for p in staying[1:] + staying[:1]]
            self._deal()

    def _deal(self) -> None:
        rules = self._frontend.rules(self._setup.options)
        self._table = cardrules.Table(self._frontend.game, rules=rules, allow_undo=False)
        self._setup.match += 1

    def _names(self) -> list[str]:
        return [p.name if p else COMPUTER_NAMES[seat] for seat, p in enumerate(self._setup.seats)]

    def _load(self, row: Row) -> None:
        self._saved = row
        self._setup = cattrs.structure(json.loads(row.room), Setup)
        self._frontend = bridge.FRONTENDS[self._setup.game]
        self._table = None
        if row.save is not None:
            self._table = cardrules.Table.from_json(self._frontend.game, row.save)

    @contextmanager
    def _change(self) -> Iterator[None]:
        """Save what the block does, and only then tell the clients."""
        try:
            yield
        except cardrules.IllegalAction as error:
            raise Refusal(error.reason, bridge.refusal(self._frontend, error)) from None
        except cardrules.FormatError as error:
            raise Refusal("malformed", f"That is not a move: {error}") from None
        if self._table:
            self._table.advance()  # The table itself moves for those who have resigned.
        row = Row(self._setup.to_json(), self._table.to_json() if self._table else None)
        try:
            self._store.write(self.id, row)
        except sqlite3.Error as error:
            logging.error("A room could not be saved: %s", error)
            self._load(self._saved)
            raise Refusal("not_saved", "The server could not save that; try again") from None
        self._saved = row
        self._begin_waiting()
        self._announce()

    def _announce(self) -> None:
        for client in self._clients:
            client.news.set()

    def _begin_waiting(self) -> None:
        """Set a computer thinking, or run a person's clock. A turn may take several moves."""
        if self._waiting:
            self._waiting.cancel()
        setup, table = self._setup, self._table
        if table is None or table.result:
            self._deadline = None
            return
        seat = table.state.to_move
        if self._turn != (setup.match, seat):
            self._turn = (setup.match, seat)
            timed = setup.seats[seat] and setup.turn_seconds
            self._deadline = time.monotonic() + setup.turn_seconds if timed else None
        if self._deadline or setup.seats[seat] is None:
            self._waiting = asyncio.create_task(self._wait_for(seat))

    async def _wait_for(self, seat: int) -> None:
        """Any change to the room cancels this, so what it has worked out is never stale."""
        while table := self._table:
            try:
                if self._deadline:
                    await asyncio.sleep(self._deadline - time.monotonic())
                    with self._change():
                        table.resign(seat, "timeout")
                else:
                    game, level = self._setup.game, self._setup.options["level"]
                    view, actions = table.view(seat), table.legal_actions(seat)
                    action = await self._computers.choose(game, level, view, actions)
                    with self._change():
                        table.submit(seat, action)
                return
            except Refusal:  # It could not be saved.
                await asyncio.sleep(RETRY_SECONDS)
