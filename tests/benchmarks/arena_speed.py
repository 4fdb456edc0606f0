"""What bot processes and a folder cost: `[moves|out|going_on|memory|competition]...`, or all.

`moves` needs an idle machine, since it times processes waking each other. `competition` has four
sound bots and four broken ones, and is paused, killed and resumed.
"""

import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cardrules
import debtcycle
import duelcreatures
from cardrules._cli.bots import make_agent
from debtcycle.__main__ import FRONTEND as DEBT
from duelcreatures.__main__ import FRONTEND as DUEL

LAST = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "end":
        last = len(message.get("actions", ())) - 1
        print(json.dumps({"ready": True, "action": last}), flush=True)
"""
BOTS = """
import os

from debtcycle.agents import heuristic

def last(view, actions, rng): return actions[-1]
def passing(odds): return lambda v, a, r: a[-1] if r.random() < odds else heuristic(v, a, r)
keen, lazy = passing(0.3), passing(0.6)
def crashes(view, actions, rng): return 1 / 0
def exits(view, actions, rng): os._exit(3)

def loops(view, actions, rng):
    while True: pass

def greedy(view, actions, rng):
    kept = []
    while True: kept.append(b"x" * 10**7)
"""
GROWING = """
import resource, sys, cardrules, debtcycle as dc
agents = dict.fromkeys("ab", dc.agents.random_move)
rules = dc.Rules(players=2, max_rounds=1)
cardrules.tournament(dc.GAME, agents, games=int(sys.argv[1]), seed=1, rules=rules, out=sys.argv[2])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


def timed(job, *args, **options):
    started = time.perf_counter()
    job(*args, **options)
    return time.perf_counter() - started


def moves(folder):
    """Whole games are timed, so the events and each game's start and end are counted too."""
    (folder / "bots.py").write_text(BOTS)
    for frontend in (DEBT, DUEL):
        game, asked = frontend.game, []
        rules = game.rules_type()
        rivals = [debtcycle.agents.random_move] * (rules.players - 1)

        def games(agent, game=game, rivals=rivals, rules=rules):
            for seed in range(40):
                assert not cardrules.play(game, [agent, *rivals], seed=seed, rules=rules).forfeit

        games(lambda view, actions, rng, asked=asked: asked.append(1) or actions[-1])
        kinds = {
            "a script": cardrules.ProcessAgent([sys.executable, "-c", LAST]),
            "--isolate": make_agent(frontend, f"{folder}/bots.py:last", isolate=True),
        }
        for kind, agent in kinds.items():
            with agent:
                games(agent)
                extra = [
                    timed(games, agent) - timed(games, lambda v, a, r: a[-1]) for _ in range(7)
                ]
            each = 1000 * statistics.median(extra) / len(asked)
            print(f"{game.name}, {kind}: {each:.2f} ms more a move than in our process")


def out(folder):
    for game in (debtcycle, duelcreatures):
        agents = dict.fromkeys("ab", game.agents.random_move)

        def run(out, game=game, agents=agents):
            started = time.process_time()
            cardrules.tournament(game.GAME, agents, games=500, seed=1, out=out, progress=False)
            return time.process_time() - started

        ratios = [run(folder / f"{game.__name__}{n}") / run(None) for n in range(7)]
        print(f"{game.__name__}: out= takes {statistics.median(ratios):.3f}x the processor time")


ASKED = []


def going_on(folder):
    def counted(view, actions, rng):
        ASKED.append(view.seat)
        return rng.choice(actions)

    for game in (debtcycle, duelcreatures):
        agents, counts = dict.fromkeys("abcd", counted), []
        for _ in range(2):
            ASKED.clear()
            cardrules.tournament(game.GAME, agents, games=480, seed=1, out=folder / game.__name__)
            counts.append(len(ASKED))
        each = counts[1] / len(agents) / (counts[0] / 480 / game.Rules().players)
        print(f"{game.__name__}: going on asks each bot for the moves of {each:.1f} games")


def memory(folder):
    for games in (20_000, 200_000):
        argv = [sys.executable, "-c", GROWING, str(games), folder / str(games)]
        peaks = [int(subprocess.check_output(argv)) for _ in range(2)]
        print(f"{games:,} short games with out=: peak {peaks[0]} MB, and {peaks[1]} MB to resume")


def competition(folder, games=400):
    (folder / "bots.py").write_text(BOTS)
    sound = ["heuristic", *(f"{name}=bots.py:{name}" for name in ("keen", "lazy", "last"))]
    broken = [f"{name}=bots.py:{name}" for name in ("crashes", "loops", "exits", "greedy")]
    command = [
        sys.executable,
        "-m",
        "debtcycle",
        "tournament",
        "--json",
        "-",
        "--games",
        str(games),
    ]
    limits = ["--move-seconds", "0.2", "--memory-mb", "60", "--jobs", "2", "--out", "league"]
    argv = [*command, *sound, *broken, *limits]

    def play_until(count):
        while True:
            time.sleep(0.5)
            with contextlib.suppress(OSError, cardrules.FormatError):
                if cardrules.Report.load(debtcycle.GAME, folder / "league").games >= count:
                    return

    with subprocess.Popen(argv, cwd=folder, start_new_session=True) as host:
        play_until(games // 8)
        os.killpg(host.pid, signal.SIGSTOP)
        time.sleep(4)
        os.killpg(host.pid, signal.SIGCONT)
        play_until(games // 3)
        os.killpg(host.pid, signal.SIGKILL)
    print("killed after", cardrules.Report.load(debtcycle.GAME, folder / "league").games, "games")
    for title, words in (("resumed", argv), ("among themselves", [*command, *sound])):
        report = json.loads(subprocess.check_output(words, cwd=folder))
        print(
            f"{title}: {report['games']} games, {report['stopped']}", *report.get("unchecked", "")
        )
        for name, standing in report["standings"].items():
            print(f"  {name:9} {standing['score']:.3f} {standing['forfeit_causes'] or ''}")


if __name__ == "__main__":
    for part in (moves, out, going_on, memory, competition):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
