"""The online example's server as a process on loopback, and a client that speaks its protocol."""

import base64
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from websockets.sync.client import connect

SERVE = Path(__file__).parents[1] / "examples" / "online" / "serve.py"
PATIENCE = 60
DUEL = {"game": "duelcreatures", "options": {"defence": "half", "level": "normal"}}
DEBT = {"game": "debtcycle", "options": {"opponents": "3", "rules": "table", "level": "normal"}}
LAUNCHER = """
import os, runpy, sys
del sys.argv[0]
folder = os.path.dirname(sys.argv[0])
sys.path += [folder, os.path.join(folder, "..", "web")]
import bridge
{}
runpy.run_path(sys.argv[0], run_name="__main__")
"""

# Rules files that are as hard on a server as the library's limits allow.
HUGE = {
    "debtcycle": """
        players = 8
        starting_debt = 1000
        max_rounds = 10000
        lost_gamble_draws = 1000
        deck = { debt = 1000, gamble_30 = 1000, gamble_50 = 1000, draw_4 = 1000, reverse = 1000 }
        cards.flood = { count = 1000, on_play = [{ draw = 1000, to = "everyone" }] }
    """,
    "duelcreatures": """
        lanes = 32
        hand_size = 300
        starting_mana = 1000
        max_mana = 1000
        max_rounds = 10000
        hero.health = [10000, 10000]
        tiers = { bronze.count = 100, silver.count = 100, gold.count = 100 }
    """,
}


def under_file(game, text, level="normal", title="mine.toml"):
    """The settings of a room with rules of its own."""
    file = base64.b64encode(text.encode()).decode()
    return {
        "game": game,
        "options": {"rules": "file", "title": title, "file": file, "level": level},
    }


class Server:
    """`prelude` is Python that the server's process runs first, with `bridge` imported."""

    def __init__(self, folder, *flags, prelude=""):
        self.prelude = prelude
        self.database, self.log = Path(folder, "rooms.sqlite"), Path(folder, "server.log")
        self.flags, self.port, self.visitors = flags, 0, []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        for visitor in self.visitors:
            visitor.close()
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    def start(self):
        script = ["-c", LAUNCHER.format(self.prelude), SERVE] if self.prelude else [SERVE]
        command = [sys.executable, *script, "--port", str(self.port), "--database", self.database]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*command, *self.flags], stdout=subprocess.PIPE, stderr=log, text=True
            )
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        assert found, self.log.read_text()
        self.address, self.port = found[0], int(found[1])
        self.socket_address = f"ws://127.0.0.1:{self.port}/socket"

    def kill(self):
        """Without warning, so that the server tidies nothing up."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def restart(self):
        self.kill()
        self.start()

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.database, isolation_level=None)) as database:
            return database.execute(statement, values).fetchall()

    def connect(self, **options):
        self.visitors.append(Visitor(self.socket_address, **options))
        return self.visitors[-1]

    def create(self, settings=DUEL, name="Ann", **fields):
        return self.connect().greet("Create", **settings, name=name, **fields)

    def enter(self, room, token=""):
        return self.connect().greet("Enter", room=room, token=token)

    def come_back(self, visitor):
        return self.enter(visitor.room_id, visitor.token)

    def begin(self, settings=DUEL, guests=("Bob",), **fields):
        """Ann and her guests, in a game that has begun."""
        people = [self.create(settings, **fields)]
        for name in guests:
            people.append(self.enter(people[0].room_id))
            people[-1].do("Sit", name=name)
        people[0].do("Start")
        for person in people:
            person.wait_until(lambda visitor: visitor.snapshot)
        return people


class Visitor:
    """`room` and `snapshot` are the latest that it has read, and `heard` is every message."""

    def __init__(self, address, **options):
        self.socket = connect(
            address, proxy=None, open_timeout=PATIENCE, max_queue=None, **options
        ).__enter__()
        self.heard, self.room, self.snapshot = [], None, None

    def close(self):
        self.socket.close()

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def read(self):
        self.heard.append(self.socket.recv(PATIENCE))
        message = json.loads(self.heard[-1])
        if message["type"] == "Update":
            self.room = message["room"]
            if message["table"]:
                self.snapshot = message["table"]["snapshot"]
        return message

    def answer(self):
        while (message := self.read())["type"] in ("Update", "Pulse"):
            pass
        return message

    def greet(self, kind, **fields):
        self.send(kind, **fields)
        welcome = self.read()
        assert welcome["type"] == "Welcome", welcome
        self.room_id, self.token = welcome["room"], welcome["token"]
        self.read()
        return self

    def ask(self, kind, **fields):
        """The reason for which the request was refused, or None."""
        self.send(kind, **{"match": self.room["match"], **fields})
        return self.answer().get("reason")

    def do(self, kind, **fields):
        assert self.ask(kind, **fields) is None, self.heard[-1]

    def next_move(self):
        return {"action": self.snapshot["legal_actions"][0], "expect": self.snapshot["version"]}

    def move(self):
        self.do("Move", **self.next_move())

    def catch_up(self):
        self.send("Ping")
        assert self.answer() == {"type": "Done"}
        return self

    def wait_until(self, condition):
        while not condition(self):
            self.read()

    def wait_for_turn(self):
        """Says whether the game is still on."""
        self.wait_until(lambda _: self.snapshot["legal_actions"] or self.snapshot["result"])
        return not self.snapshot["result"]

    def names(self):
        return [person and person["name"] for person in self.room["seats"]]
