"""Damaged bot answers and results folders. `tests.benchmarks.arena_fuzz` makes a long run."""

import contextlib
import json
import random
import shutil
import sqlite3
import zlib
from collections import Counter

import debtcycle as dc
from cardrules import FormatError, Report, tournament
from cardrules._lab.processes import protocol
from cardrules._lab.processes.process import LONGEST_LINE
from cardrules._lab.tournament.folder import OtherTournament
from cardrules._play.seat import Forfeited

ANSWERS = [b'{"action": 2}', b'{"ready": true}', b'{"action": 1.0, "why": [1, {"a": null}]}']
ANSWERS += [b'{"error": "no model"}']
PIECES = [b"[" * 30_000, b'{"a":' * 9_000, b"9" * 9_000, b"1e999", b"NaN", b"-1", b"true", b"null"]
PIECES += [b"\\ud800", b"\\u001b", b"\xff\xfe", b"\0", b"\x1b[2J", b'"', b"\r", b"0.5", b"{}"]
VALUES = [
    None,
    True,
    -1,
    0,
    2,
    0.5,
    10**400,
    1e308,
    float("nan"),
    "",
    "\ud800",
    [],
    {},
    [[]],
    [0, 0],
]


def mutated(data, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        piece = rng.choice([rng.choice(PIECES), rng.randbytes(rng.randrange(4))])
        data = data[:start] + piece + data[start + rng.randrange(4) :]
    return data


def fuzz_answers(seed, cases):
    """An answer gives an index that is in range, or a short printable cause."""
    rng, seen = random.Random(seed), Counter()
    for _ in range(cases):
        line = mutated(rng.choice(ANSWERS), rng)[:LONGEST_LINE]
        for read in (protocol.read_ready, lambda line: protocol.read_action(line, 3)):
            try:
                found = read(line)
                assert isinstance(found, int), line
                assert 0 <= found < 3, line
                seen["read"] += 1
            except Forfeited as fault:
                cause = fault.cause
                assert cause.isprintable(), line
                assert len(cause) < 300, line
                seen["refused"] += 1
    return seen


def _run(folder):
    agents = {"a": dc.agents.random_move, "b": lambda *_: None}
    rules = dc.Rules(players=2, max_rounds=2)
    return tournament(
        dc.GAME, agents, games=12, seed=1, rules=rules, on_error="forfeit", out=folder
    )


def _damage_bytes(path, rng):
    data = bytearray(path.read_bytes())
    used = [place for place, byte in enumerate(data) if byte]
    for place in rng.choices(used, k=rng.choice([1, 1, 2, 20])):
        data[place] = rng.randrange(256)
    path.write_bytes(data[: rng.choice([None, None, None, rng.randrange(len(data))])])


def _changed(value, rng):
    if isinstance(value, list | dict) and value and rng.random() < 0.8:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = _changed(value[key], rng)
        return value
    return rng.choice(VALUES)


def _forge_row(path, rng):
    """With a right checksum, so that the checks behind it are reached."""
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        number, text, _ = rng.choice(db.execute("SELECT * FROM bouts").fetchall())
        text = json.dumps(_changed(json.loads(text), rng))
        row = (number, text, zlib.crc32(text.encode(), number))
        db.execute("REPLACE INTO bouts VALUES (?, ?, ?)", row)


def fuzz_folder(seed, cases, scratch):
    """A folder with changed bytes gives the right report or a clear refusal, and nothing else."""
    rng, seen, right = random.Random(seed), Counter(), _run(scratch / "sound")
    for _ in range(cases):
        folder = shutil.copytree(scratch / "sound", scratch / "damaged")
        damage = rng.choice([_damage_bytes, _forge_row])
        damage(folder / "results.sqlite", rng)
        try:
            report = _run(folder) if rng.random() < 0.5 else Report.load(dc.GAME, folder)
            assert damage is _forge_row or report == right
            assert all([str(report), report.to_json(), report.to_csv()])
            seen["read"] += 1
        except (FormatError, OtherTournament, OSError) as error:
            message = str(error)
            assert "damaged" in message or "has changed" in message  # The folder's name.
            seen["refused"] += 1
        shutil.rmtree(folder)
    return seen
