"""One room: it carries out requests, and what happens while nobody sends anything.

A room makes one change at a time. It works the change out, waits until that is on the disk, and
only then adopts it. So no client can be shown what a power cut would undo.
"""

import asyncio
import hashlib
import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

import attrs
import orjson
from bridge import WEAKER

import cardrules

from . import messages
from .clock import Clock
from .dealer import Dealer, Position, Save
from .messages import Refusal, Request
from .presence import Client, Presence
from .seating import Person, Setup, Situation
from .store import Row, Store
from .workers import Worker, Workers

P = ParamSpec("P")
T = TypeVar("T")

MAX_SPECTATORS = 50
MAX_TABS = 8
RETRY_SECONDS = 2
BREATH_SECONDS = 0.03
TABLE_ALLOWANCE = 30
"""In `work_seconds`. It covers the replay of a very long game."""
THINKING_LEVEL = "hard"


@attrs.frozen
class Limits:
    max_rooms: int = 1000
    rooms_per_address: int = 50
    keep_hours: float = 24
    away_seconds: float = 20
    work_seconds: float = 10
    """Processor time to read a rules file, or for a computer's move."""


def key_of(token: str) -> str:
    """What is stored in a token's place, so that a copy of the database opens no seat."""
    return hashlib.sha256(token.encode()).hexdigest()


@lru_cache(maxsize=1024)
def _dealer(room_id: str, game: str) -> Dealer:
    return Dealer(game)


def _by_dealer(room_id: str, game: str, job: Callable[..., T], *args: Any, **keywords: Any) -> T:
    return job(_dealer(room_id, game), *args, **keywords)


class Room:
    def __init__(
        self, room_id: str, setup: Setup, store: Store, workers: Workers, limits: Limits
    ) -> None:
        self.id, self.setup, self.closed = room_id, setup, False
        self._store, self._workers, self._limits = store, workers, limits
        self._position: Position | None = None
        self._guide: bytes | None = None
        self._worker: Worker | None = None
        self._level = setup.options["level"]
        self._presence, self._clock = Presence(), Clock(setup.turn_seconds)
        self._lock, self._stirred = asyncio.Lock(), asyncio.Event()
        self._running: asyncio.Task[None] | None = None

    async def open(self, save: Save | None) -> None:
        if save is not None:
            self._position = await self._ask(Dealer.open, save)
        self._running = asyncio.create_task(self._run())

    def close(self) -> None:
        self.closed = True
        if self._running:
            self._running.cancel()
        self._announce()

    @contextmanager
    def visit(self, client: Client) -> Iterator[None]:
        clients, member = self._presence.clients, self.setup.member(client.key)
        alike = sum(self.setup.member(other.key) == member for other in clients)
        if alike >= (MAX_TABS if member else MAX_SPECTATORS):
            raise Refusal("crowded", "This room has too many connections")
        clients.add(client)
        self.recount()
        try:
            yield
        finally:
            clients.remove(client)
            self.recount()

    def recount(self) -> None:
        """Somebody has come, gone or fallen quiet."""
        self._presence.recount([person.key for person in self.setup.members])
        self._announce()

    async def guide(self) -> bytes:
        async with self._lock:
            self._guide = self._guide or await self._ask(Dealer.guide, self.setup.options)
            return self._guide

    async def update_for(self, client: Client) -> dict[str, Any]:
        """The room, and what is new at the table for this client. Nothing else is ever sent."""
        if client.shown == self._table_mark():
            return {"type": "Update", "room": self._room_for(client), "table": None}
        async with self._lock:
            assert self._position
            viewer, save = self._situation().viewer(client.key), self._position.save
            story = self.setup.match, viewer
            since = client.cursor if client.story == story else 0
            names, handovers = self.setup.names, self.setup.handovers
            news, cursor = await self._ask(Dealer.news, save, viewer, since, names, handovers)
            client.story, client.cursor, client.shown = story, cursor, self._table_mark()
            room = self._room_for(client)
            return {"type": "Update", "room": room, "table": orjson.Fragment(news)}

    async def handle(self, client: Client, request: Request) -> None:
        """Carry out a request, or raise `Refusal`. The seat comes from the token alone."""
        async with self._lock:
            if request.match != self.setup.match:
                raise Refusal("stale", "Another game has begun")
            if isinstance(request, messages.Ready):
                return self._start_clock(client.key, request.expect)
            now = self._situation()
            if isinstance(request, messages.Move) and now.setup.had_lost_seat(
                client.key, request.expect
            ):
                raise Refusal("too_late", "Your last move came too late, and was not made")
            if type(request).__name__ not in now.offers(client.key):
                raise _not_offered(request, now.setup, client.key)
            after = await self._after(request, client.key, now)
            return await self._adopt(after, without_absent=isinstance(request, messages.Start))

    async def _after(self, request: Request, key: str, now: Situation) -> Situation:
        setup, position, seat = now.setup, now.position, now.setup.seat_of(key)
        mover = self._mover()
        match request:
            case messages.Sit(name=name):
                setup = now.admitting(name, key)
            case messages.Stand():
                setup = setup.without(key)
            case messages.Start() | messages.Rematch():
                setup = setup.changing(key, wants_rematch=True)
            case messages.Withdraw():
                setup = setup.changing(key, wants_rematch=False)
            case messages.TakeBack():
                setup = setup.changing(key, replaced=False)
            case messages.Move(action=action, expect=expect) if position and seat is not None:
                position = await self._ask(Dealer.submit, position.save, seat, action, expect)
                self._start_clock(key, expect)
            case messages.Resign() if position and seat is not None:
                position = await self._ask(Dealer.resign, position.save, seat, "resigned")
            case messages.Replace(seat=away) if position and mover and away == position.mover:
                setup = setup.changing(mover.key, replaced=True)
            case messages.Claim(seat=away) if position and away == position.mover:
                position = await self._ask(Dealer.resign, position.save, away, "absent")
            case _:
                raise Refusal("not_now", "The game is not waiting for that seat")
        return attrs.evolve(now, setup=setup, position=position)

    async def _adopt(self, after: Situation, *, without_absent: bool = False) -> None:
        setup, position = after.setup_after(self._situation()), after.position
        first_game = without_absent and position is None
        if first_game or after.is_agreed(without_absent=without_absent):
            setup, position = after.next_game(), await self._ask(Dealer.deal, setup.options)
            self._level = setup.options["level"]
        try:
            await self._store.write(self.id, Row(setup.text, position and position.save))
        except sqlite3.Error as error:
            logging.error("A room could not be saved: %s", error)
            raise Refusal("not_saved", "The server could not save that; try again") from None
        self.setup, self._position = setup, position
        self.recount()

    async def _ask(
        self, job: Callable[Concatenate[Dealer, P], T], *args: P.args, **keywords: P.kwargs
    ) -> T:
        """Under rules from a file any job may be slow, so it is done in another process."""
        work = partial(_by_dealer, self.id, self.setup.game, job, *args, **keywords)
        if "file" not in self.setup.options:
            return work()
        # A weaker computer can stand in for a slow one, but nothing can for the table itself.
        can_fail = job.__name__ == "play_computers" and self._level in WEAKER
        return await self._by_worker(work, 1 if can_fail else TABLE_ALLOWANCE)

    async def _by_worker(self, work: Callable[[], T], allowance: float = 1) -> T:
        seconds = self._limits.work_seconds * allowance
        result, self._worker = await self._workers.run(work, seconds, self._worker)
        return result

    async def _run(self) -> None:
        while True:
            await asyncio.sleep(0)  # so that a move is shown before the computer thinks again
            async with self._lock:
                self._stirred.clear()
                try:
                    seconds = await self._step() if self._presence.here else None
                except Refusal:  # It could not be saved, or took too long.
                    seconds = RETRY_SECONDS
                except Exception:
                    logging.exception("Room %s could not go on.", self.id)
                    seconds = RETRY_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._stirred.wait()
                continue
            self._announce()

    async def _step(self) -> float | None:
        """Do what is due, or say in how many seconds something may be."""
        now, position, time = self._situation(), self._position, self._presence.now()
        if now.is_agreed():
            await self._adopt(now)
        elif position is None or position.mover is None:
            pass
        elif position.mover in self.setup.computers:
            await self._adopt(attrs.evolve(now, position=await self._play_computers(position)))
            if now.is_over:  # Computers on their own could keep a core busy for hours.
                self._stirred.clear()
                return BREATH_SECONDS
        elif self._clock.left(time) == 0:
            position = await self._ask(Dealer.resign, position.save, position.mover, "timeout")
            await self._adopt(attrs.evolve(now, position=position))
        else:
            moments = [*self._clock.moments(), self._overdue_at() or 0]
            return min((moment - time for moment in moments if moment > time), default=None)
        return None

    async def _play_computers(self, position: Position) -> Position:
        """A computer that fails, or is too slow, is weaker for the rest of the game."""
        save, level = position.save, self._level
        try:
            if level == THINKING_LEVEL and "file" not in self.setup.options:
                question = await self._ask(Dealer.question, save, level)
                assert question
                return await self._ask(Dealer.accept, save, await self._by_worker(question.answer))
            return await self._ask(Dealer.play_computers, save, self.setup.computers, level)
        except (Refusal, cardrules.AgentError) as error:
            if self._level not in WEAKER:
                raise
            logging.warning("Room %s goes on with a weaker computer: %s", self.id, error)
            self._level = WEAKER[self._level]
            return await self._play_computers(position)

    def _mover(self) -> Person | None:
        """The person for whom the game waits."""
        seat = None if self._position is None else self._position.mover
        return None if seat is None or seat in self.setup.computers else self.setup.seats[seat]

    def _overdue_at(self) -> float | None:
        mover = self._mover()
        if mover is None or mover.key in self._presence.here:
            return None
        return self._presence.left_at(mover.key) + self._limits.away_seconds

    def _situation(self) -> Situation:
        overdue_at = self._overdue_at()
        overdue = overdue_at is not None and overdue_at <= self._presence.now()
        return Situation(self.setup, self._position, self._presence.here, overdue)

    def _start_clock(self, key: str, version: int) -> None:
        mover, position, time = self._mover(), self._position, self._presence.now()
        is_due = mover and position and (mover.key, position.version) == (key, version)
        if is_due and self._clock.moments() and self._clock.left(time) is None:
            self._clock.release(time)
            self._announce()

    def _announce(self) -> None:
        mover, position, clients = self._mover(), self._position, self._presence.clients
        turn = (self.setup.match, mover.key, position.stage) if mover and position else None
        hold = any(mover and c.key == mover.key and c.live and not c.quiet for c in clients)
        if self._presence.here:
            self._clock.follow(turn, self._presence.now(), hold=hold)
        for client in clients:
            client.news.set()
        self._stirred.set()

    def _table_mark(self) -> object:
        """This changes whenever any picture of the table does."""
        setup, position = self.setup, self._position
        return position and (setup.match, position.version, len(setup.handovers))

    def _room_for(self, client: Client) -> dict[str, Any]:
        now, setup, position = self._situation(), self.setup, self._position
        host, left = now.host, self._clock.left(self._presence.now())
        options = {name: text for name, text in setup.options.items() if name != "file"}

        def public(person: Person, seat: int | None = None) -> dict[str, Any]:
            return {
                "name": person.name,
                "you": person.key == client.key,
                "here": person.key in now.here,
                "host": person == host,
                "wants_rematch": person.wants_rematch,
                "replaced": person.replaced,
                "out": position.out.get(seat) if position and seat is not None else None,
            }

        return {
            "game": setup.game,
            "options": options | {"level": self._level},
            "turn_seconds": setup.turn_seconds,
            "match": setup.match,
            "seat": setup.seat_of(client.key),
            "seats": [person and public(person, seat) for seat, person in enumerate(setup.seats)],
            "queue": [public(person) for person in setup.queue],
            "spectators": sum(setup.seat_of(key) is None for key in now.here),
            "mover": position and position.mover,
            "over": now.is_over,
            "offers": now.offers(client.key),
            "seconds_left": left and round(left, 1),
        }


def _not_offered(request: Request, setup: Setup, key: str) -> Refusal:
    if setup.member(key) is None:
        if isinstance(request, messages.Sit):
            return Refusal("no_seat", "Every seat is taken")
        return Refusal("not_seated", "You are watching, and have no seat")
    if isinstance(request, messages.Start) and not setup.match:
        return Refusal("not_host", "The host starts the game")
    return Refusal("not_now", "That cannot be done now")
