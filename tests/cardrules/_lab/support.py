"""Bots that are processes, and finding out whether they have gone."""

import contextlib
import json
import tempfile
import time
from pathlib import Path

import psutil

from cardrules import ProcessAgent, load_rules
from cardrules._lab.processes.process import BARE_PYTHON

SCRIPT = Path(__file__).with_name("scripted_bot.py")


def command(habit, *folder):
    return [BARE_PYTHON, "-I", "-S", str(SCRIPT), habit, *map(str, folder)]


def bot(habit, *folder, **limits):
    return ProcessAgent(command(habit, *folder), **limits)


def heard(folder):
    """Each process's messages, by its id."""
    lines = {int(p.name): p.read_text().splitlines() for p in folder.glob("[0-9]*")}
    return {pid: [json.loads(line) for line in own] for pid, own in lines.items()}


def is_running(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    return False


def descendants(pid):
    return [child.pid for child in psutil.Process(pid).children(recursive=True)]


def survivors(folder):
    return [path.name for path in folder.glob("[0-9]*") if is_running(path.name)]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


OWN_CARDS = {
    "debtcycle": """
        max_rounds = 5
        cards.audit = { count = 30, on_play = [{ take_card = 1, to = "others" }, { draw = 1 }] }
        cards.swap = { count = 20, on_play = [{ swap_debts = true, to = "rolled" }] }
    """,
    "duelcreatures": """
        max_rounds = 9
        cards.wall = { count = 9, cost = 1, keywords = ["guard", "ward"] }
        cards.imp = { count = 9, cost = 1, on_death = [{ damage = 3, to = "enemies" }] }
        class_bonuses.necromancer.on_turn = [{ damage = 1, to = "enemy_hero" }]
    """,
}


def own_rules(game):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "own.toml").write_text(OWN_CARDS[game.__name__])
        return load_rules(game.GAME, Path(folder, "own.toml"))
