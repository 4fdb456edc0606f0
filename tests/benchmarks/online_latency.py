"""Many rooms play at once on loopback: python -m tests.benchmarks.online_latency

Each room has two people and a move a second; half play each game, and rematch when it ends.
A move takes from its sending until it is acknowledged and both people have read the new position.
The peer is a bare WebSocket ping on the same connections, which shows what the machine adds.
"""

import argparse
import asyncio
import gc
import os
import random
import resource
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from itertools import cycle, islice

import orjson
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosedOK

from examples.web.bridge import FRONTENDS
from tests.online_support import DEBT, DUEL, HUGE, Server, under_file


class Person:
    """Like the page, it answers each pulse, and says when it is ready for its turn."""

    def __init__(self, socket):
        self.socket, self.room, self.snapshot = socket, None, None
        self.answers, self.updated = asyncio.Queue(), asyncio.Event()
        self.listening = asyncio.create_task(self.listen())

    async def listen(self):
        async for text in self.socket:
            message = orjson.loads(text)
            if message["type"] == "Pulse":
                with suppress(ConnectionClosedOK):  # The run is ending.
                    await self.socket.send(text)
            elif message["type"] == "Update":
                self.room = message["room"]
                self.snapshot = message["table"]["snapshot"] if message["table"] else self.snapshot
                self.updated.set()
            else:
                self.answers.put_nowait(message)

    async def ask(self, kind, **fields):
        await self.socket.send(orjson.dumps({"type": kind, **fields}).decode())
        answer = await self.answers.get()
        assert answer["type"] not in ("Refused", "Goodbye"), answer
        return answer

    async def wait_until(self, condition):
        while not condition():
            self.updated.clear()
            await self.updated.wait()

    async def catch_up_with(self, other):
        await self.wait_until(lambda: self.place() == other.place())

    def place(self):
        return self.snapshot and (self.room["match"], self.snapshot["version"])


async def open_room(server, stack, settings, guests):
    sockets = [connect(server.socket_address, proxy=None, max_size=None) for _ in range(1 + guests)]
    host, *others = [Person(await stack.enter_async_context(socket)) for socket in sockets]
    welcome = await host.ask("Create", **settings, name="Ann", turn_seconds=600, live=True)
    for guest in others:
        await guest.ask("Enter", room=welcome["room"], live=True)
        await guest.ask("Sit", match=0, name="Bob")
    await host.ask("Start", match=0)
    for guest in others:
        await guest.catch_up_with(host)
    return [host, *others]


async def move(person, rng):
    action, version = rng.choice(person.snapshot["legal_actions"]), person.snapshot["version"]
    await person.ask("Move", match=person.room["match"], action=action, expect=version)


async def play(people, seconds, rng, moves, pings):
    began = time.perf_counter() + rng.random()
    for second in range(seconds):
        await asyncio.sleep(began + second - time.perf_counter())
        if people[0].snapshot["result"]:
            for person in people:
                await person.ask("Rematch", match=person.room["match"])
            await people[0].catch_up_with(people[1])
        mover, other = people if people[0].snapshot["legal_actions"] else people[::-1]
        sent = time.perf_counter()
        await move(mover, rng)
        await other.catch_up_with(mover)
        moves.append(time.perf_counter() - sent)
        if other.snapshot["legal_actions"]:
            await other.ask("Ready", match=other.room["match"], expect=other.snapshot["version"])
        if second % 5 == 0:
            await asyncio.sleep(0.5)
            pings.append(await (await mover.socket.ping()))


async def keep_computers_busy(person, rng):
    while True:
        await person.wait_until(lambda: person.room["over"] or person.snapshot["legal_actions"])
        await asyncio.sleep(0.1)
        if person.room["over"]:
            await person.ask("Rematch", match=person.room["match"])
        else:
            await move(person, rng)


def with_options(settings, **options):
    return settings | {"options": settings["options"] | options}


def games_under(rules):
    """The settings that the rooms take in turn."""
    games = [DUEL, DEBT]
    if rules == "expansions":
        games = [
            with_options(g, rules=name) for g in games for name in FRONTENDS[g["game"]].expansions
        ]
    elif rules == "files":
        games = [under_file(game["game"], "max_rounds = 20") for game in games]
    return [with_options(game, opponents="1") for game in games]


async def measure(server, arguments):
    rng, moves, pings = random.Random(1), [], []
    games = islice(cycle(games_under(arguments.rules)), arguments.rooms)
    huge = cycle(under_file(game, text, "hard") for game, text in HUGE.items())
    busy = [*islice(huge, arguments.huge), *[with_options(DUEL, level="hard")] * arguments.hard]
    async with asyncio.timeout(arguments.seconds + 60), AsyncExitStack() as stack:
        rooms = [await open_room(server, stack, settings, 1) for settings in games]
        alone = [await open_room(server, stack, settings, 0) for settings in busy]
        thinking = [asyncio.create_task(keep_computers_busy(person, rng)) for (person,) in alone]
        await asyncio.gather(*(play(room, arguments.seconds, rng, moves, pings) for room in rooms))
        for task in thinking:
            assert task.cancel(), task.exception()
    return moves, pings


def summary(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    median, p99, worst = (1000 * value for value in (cuts[49], cuts[98], max(seconds)))
    return f"median {median:.1f} ms, 99th percentile {p99:.1f} ms, worst {worst:.0f} ms"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rooms", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=40)
    parser.add_argument("--hard", type=int, default=0, help="more rooms, where Hard always thinks")
    parser.add_argument("--huge", type=int, default=0, help="the same, under the largest rules")
    parser.add_argument("--rules", choices=["presets", "expansions", "files"], default="presets")
    arguments = parser.parse_args()
    gc.disable()  # in the clients only, whose pauses would be counted against the server
    limit = str(arguments.rooms + arguments.hard + arguments.huge)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, "--max-rooms", limit, "--rooms-per-address", limit) as server,
    ):
        try:
            moves, pings = asyncio.run(measure(server, arguments))
        except TimeoutError:
            raise SystemExit(f"The rooms fell a minute behind. Load: {os.getloadavg()}") from None
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{arguments.rooms} rooms, {len(moves):,} moves: {summary(moves)}")
    print(f"{len(pings):,} bare pings: {summary(pings)}")
    cost, memory = 1000 * (used.ru_utime + used.ru_stime) / len(moves), used.ru_maxrss / 1024
    print(f"The server's own process took {cost:.1f} ms of CPU a move and {memory:.0f} MB.")
    print(f"Load: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
