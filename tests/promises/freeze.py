"""Stores what a release writes, for every later one to be tested against.

    python -m tests.promises.freeze CHECKOUT tests/fixtures/release-X.Y.Z

Run it once, with the Python in which that checkout of the release is installed.
"""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from subprocess import PIPE

import cardrules
from tests import manual, online_support
from tests.promises import meanings
from tests.promises.meanings import RULE_SETS, any_move, game_of

OWN_RULES = {name: Path(__file__).parent / f"{name}-own.toml" for name in meanings.GAMES}
BOTS = '''"""The bots of the stored tournaments."""


def first(view, actions, rng):
    return actions[0]


def last(view, actions, rng):
    return actions[-1]


def careless(view, actions, rng):
    return None if rng.random() < 0.05 else actions[int(rng.random() * len(actions))]
'''
_ENTRANTS = "first=bots.py:first last=bots.py:last careless=bots.py:careless --on-error forfeit"
TOURNAMENTS = {
    "debtcycle-finished": f"{_ENTRANTS} --seed 1 --games 24 --keep-records careless",
    "debtcycle-gauntlet": f"{_ENTRANTS} --seed 2 --games 12 --players 3 --gauntlet first",
    "debtcycle-killed": f"{_ENTRANTS} --seed 3 --games 100000",
    "duelcreatures-finished": f"{_ENTRANTS} --seed 4 --games 12 --isolate --move-seconds 60",
    "duelcreatures-stopped": f"{_ENTRANTS} --seed 5 --games 100000",
    "debtcycle-own": f"{_ENTRANTS} --seed 6 --games 12 --rules debtcycle-own.toml",
    "duelcreatures-own": f"{_ENTRANTS} --seed 7 --games 12 --rules duelcreatures-own.toml",
}


def cheat(view, actions, rng):
    return any_move(view, actions, rng) if view.round < 2 else None


def played(table, moves):
    for _ in range(moves):
        table.advance()
        if table.result is None:
            seat = table.state.to_move
            table.submit(seat, table.legal_actions(seat)[0])
    return table


def documents(name):
    """Saves and records with each feature that they can hold."""
    game, rules = game_of(name).GAME, RULE_SETS[name]
    bots = dict.fromkeys(range(1, rules.players), any_move)
    table = played(cardrules.Table(game, seed=2**200 + 1, rules=rules, agents=bots), 3)
    table.notes["player"] = "Zoë"
    table.undo()
    yield "open-save", table
    yield "open-record", table.record()
    yield "finished-save", played(table, 1000)
    yield "finished-record", table.record()

    start = played(cardrules.Table(game, seed=2, rules=rules), 4).state
    yield "start-save", played(cardrules.Table(game, seed=3, start=start, fair_undo=True), 3)
    real = cardrules.Table(game, seed=4, rules=rules, chance=meanings.FirstOption())
    yield "real-cards-save", played(real, 4)

    table = played(cardrules.Table(game, seed=5, rules=rules, allow_undo=False), 5)
    table.resign(1, "timeout")
    yield "resigned-save", played(table, 3)
    yield "resigned-record", played(table, 1000).record()
    seats = [any_move] * (rules.players - 1) + [cheat]
    yield "forfeit-record", cardrules.play(game, seats, seed=6, rules=rules, on_error="forfeit")


def values(name):
    """One value of each type that a game reaches, as `to_json` writes it."""
    game, rules = game_of(name), RULE_SETS[name]
    table = played(cardrules.Table(game.GAME, seed=7, rules=rules, fair_undo=False), 3)
    table.undo()
    found = [table.snapshot(0), rules, table.state, table.view(0), *table.events(0)]
    for seed in range(5):
        record = cardrules.play(game.GAME, [any_move] * rules.players, seed=seed, rules=rules)
        found += [value for step in record.replay() for value in (step.action, *step.events)]
    kept = [*{type(value): value for value in found}.values(), record.state, table.view(None)]
    return "".join(f"{game.to_json(value)}\n" for value in kept)


def freeze_files(out):
    known = {}
    for name, rules in RULE_SETS.items():
        (out / f"{name}-rules.toml").write_text(cardrules.rules_to_toml(game_of(name).GAME, rules))
        (out / f"{name}-values.jsonl").write_text(values(name), "utf-8")
        if not name.endswith(("digital", "balanced")):
            for ending, document in documents(name):
                file = f"{name}-{ending}.json"
                document.save(out / file)
                known[file] = meanings.of_text(file, document.to_json())
    write_json(out / "meanings.json", known)


def freeze_seeds(out):
    counts = {meanings.of_seed: 8, meanings.of_encoding: 2, meanings.of_spiel_history: 1}
    digests = {
        of.__name__: {name: [of(name, seed) for seed in range(count)] for name in RULE_SETS}
        for of, count in counts.items()
    }
    write_json(out / "seeds.json", digests)


def freeze_tournaments(out):
    """Each folder, its command, and the report of the games that it holds."""
    out.mkdir()
    (out / "bots.py").write_text(BOTS)
    for rules in OWN_RULES.values():
        shutil.copy(rules, out)
    known = {}
    for name, options in TOURNAMENTS.items():
        command = [sys.executable, "-B", "-m", game_of(name).__name__, "tournament"]
        command += [*options.split(), "--json", "-"]
        with subprocess.Popen([*command, "--out", name], cwd=out, stdout=PIPE) as process:
            if "100000" in options:
                log = out / name / "results.sqlite-wal"
                while not log.exists() or log.stat().st_size < 60_000:
                    time.sleep(0.005)
                process.send_signal(signal.SIGKILL if "killed" in name else signal.SIGTERM)
            printed = process.communicate()[0]
        if "killed" in name:  # Opening it would tidy away the log that the kill left.
            with tempfile.TemporaryDirectory() as folder:
                copy = shutil.copytree(out / name, Path(folder, name))
                more = ["--out", copy, "--games", str(games_in(copy))]
                printed = subprocess.check_output([*command, *more], cwd=out)
        known[name] = {"options": options, "report": json.loads(printed)}
    write_json(out / "tournaments.json", known)
    shutil.rmtree(out / "__pycache__", ignore_errors=True)


def games_in(folder):
    with closing(sqlite3.connect(folder / "results.sqlite")) as database:
        bouts = database.execute("SELECT json FROM bouts WHERE number >= 0").fetchall()
    return sum(len(json.loads(text)) for (text,) in bouts)


def freeze_rooms(checkout, out):
    """Rooms that wait for people, so that nothing happens in them when they are opened."""
    online_support.SERVE = checkout / "examples" / "online" / "serve.py"
    three = online_support.DEBT | {"options": online_support.DEBT["options"] | {"opponents": "2"}}
    with tempfile.TemporaryDirectory() as folder, online_support.Server(folder) as server:
        waiting = [server.create(online_support.DEBT, name="Zoë", turn_seconds=60)]
        duel, debt, ended = server.begin(), server.begin(three, ("Bob", "Cy")), server.begin()
        files = {name: path.read_text("utf-8") for name, path in OWN_RULES.items()}
        own_duel = server.begin(online_support.under_file("duelcreatures", files["duelcreatures"]))
        own_debt = server.begin(
            online_support.under_file("debtcycle", files["debtcycle"]), ("Bob", "Cy")
        )
        for people in (duel, debt, own_duel, own_debt) * 6:
            next(one for one in people if one.catch_up().snapshot["legal_actions"]).move()
        next(one for one in debt if not one.catch_up().snapshot["legal_actions"]).do("Resign")
        ended[0].do("Resign")
        ended[1].do("Rematch")
        everyone = *waiting, *duel, *debt, *ended, *own_duel, *own_debt
        visitors = [server.come_back(one) for one in everyone]
        seen = [{"room": one.room_id, "token": one.token, "sees": sight(one)} for one in visitors]
        server.kill()  # It locks its database.
        server.sql("VACUUM INTO ?", str(out / "rooms.sqlite"))
    write_json(out / "rooms.json", seen)


def sight(visitor):
    """What a person who comes back to a room finds."""
    room, snapshot = visitor.room, visitor.snapshot or {}
    fields = ("version", "view", "legal_actions", "result", "resignations")
    return {key: room[key] for key in ("game", "turn_seconds", "match", "seat")} | {
        "names": visitor.names(),
        "table": meanings.digest([snapshot.get(field) for field in fields]),
    }


def freeze_manual(checkout, out):
    out.mkdir()
    for page in manual.pages(checkout):
        if program := manual.program(page):
            name = page.parent.name if page.parent.parent.name == "examples" else page.stem
            (out / f"{name}.txt").write_text(program, "utf-8")


def write_json(path, data):
    path.write_text(json.dumps(data, indent=1) + "\n")


def main(checkout, out):
    assert Path(cardrules.__file__).is_relative_to(checkout), "that release is not installed"
    out.mkdir()
    shutil.copy(checkout / "tests" / "fixtures" / "public-api.txt", out)
    freeze_files(out)
    freeze_seeds(out)
    freeze_tournaments(out / "tournaments")
    freeze_rooms(checkout, out)
    freeze_manual(checkout, out / "manual")


if __name__ == "__main__":
    main(*(Path(os.path.abspath(word)) for word in sys.argv[1:]))
