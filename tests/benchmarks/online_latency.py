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
from contextlib import AsyncExitStack

import orjson
from websockets.asyncio.client import connect

from tests.online_support import DEBT, DUEL, Server

GAMES = [DUEL, DEBT | {"options": DEBT["options"] | {"opponents": "1"}}]


class Person:
    def __init__(self, socket):
        self.socket, self.room, self.snapshot = socket, None, None

    async def read(self):
        message = orjson.loads(await self.socket.recv())
        assert message["type"] not in ("Refused", "Goodbye"), message
        if message["type"] == "Update":
            self.room = message["room"]
            self.snapshot = message["table"]["snapshot"] if message["table"] else self.snapshot
        return message

    async def ask(self, kind, **fields):
        await self.socket.send(orjson.dumps({"type": kind, **fields}).decode())
        while (answer := await self.read())["type"] == "Update":
            pass
        return answer

    async def catch_up_with(self, other):
        while self.place() != other.place():
            await self.read()

    def place(self):
        return self.snapshot and (self.room["match"], self.snapshot["version"])


async def open_room(server, stack, settings, guests):
    sockets = [connect(server.socket_address, proxy=None) for _ in range(1 + guests)]
    host, *others = [Person(await stack.enter_async_context(socket)) for socket in sockets]
    welcome = await host.ask("Create", **settings, name="Ann", turn_seconds=600)
    for guest in others:
        await guest.ask("Enter", room=welcome["room"])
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
        if second % 5 == 0:
            await asyncio.sleep(0.5)
            pings.append(await (await mover.socket.ping()))


async def keep_hard_thinking(person, rng):
    while True:
        if person.snapshot["result"]:
            await person.ask("Rematch", match=person.room["match"])
        elif person.snapshot["legal_actions"]:
            await asyncio.sleep(0.1)
            await move(person, rng)
        else:
            await person.read()


async def measure(server, arguments):
    rng, moves, pings = random.Random(1), [], []
    hard = DUEL | {"options": DUEL["options"] | {"level": "hard"}}
    async with asyncio.timeout(arguments.seconds + 60), AsyncExitStack() as stack:
        rooms = [await open_room(server, stack, GAMES[n % 2], 1) for n in range(arguments.rooms)]
        alone = [await open_room(server, stack, hard, 0) for _ in range(arguments.hard)]
        thinking = [asyncio.create_task(keep_hard_thinking(person, rng)) for (person,) in alone]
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
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--hard", type=int, default=0, help="more rooms, where Hard always thinks")
    arguments = parser.parse_args()
    gc.disable()  # in the clients only, whose pauses would be counted against the server
    limit = str(arguments.rooms + arguments.hard)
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
    print(
        f"The server took {1000 * (used.ru_utime + used.ru_stime) / len(moves):.1f} ms of CPU a "
        f"move and {used.ru_maxrss / 1024:.0f} MB. Load: {os.getloadavg()[0]:.1f} on "
        f"{os.cpu_count()} cores."
    )
