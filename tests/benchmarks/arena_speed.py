"""What bot processes and a results folder cost: `[moves|out|memory|broken]...`, or all of them.

`moves` needs an idle machine, since it times processes waking each other. `broken` restarts some
1,500 bots, and takes several minutes.
"""

import json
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
from debtcycle._terminal.command import FRONTEND as DEBT
from duelcreatures._terminal.command import FRONTEND as DUEL

STARTER = Path(__file__).parents[2] / "examples" / "starter_bot.js"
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

def first(view, actions, rng): return actions[0]
def last(view, actions, rng): return actions[-1]
def anything(view, actions, rng): return rng.choice(actions)
def dies(view, actions, rng): os._exit(3)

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
            cardrules.tournament(game.GAME, agents, games=1000, seed=1, out=out, progress=False)

        ratios = [timed(run, folder / f"{game.__name__}{n}") / timed(run, None) for n in range(9)]
        print(f"{game.__name__}: out= takes {statistics.median(ratios):.3f}x as long")


def memory(folder):
    for games in (20_000, 200_000):
        argv = [sys.executable, "-c", GROWING, str(games), folder / str(games)]
        peaks = [int(subprocess.check_output(argv)) for _ in range(2)]
        print(f"{games:,} short games with out=: peak {peaks[0]} MB, and {peaks[1]} MB to resume")


def broken(folder, games=2000):
    (folder / "bots.py").write_text(BOTS)
    (folder / "typo.py").write_text("def bot(:")
    bots = [f"{name}=bots.py:{name}" for name in ("first", "last", "anything")]
    bots += [f"js=cmd:node {STARTER}", "typo=typo.py:bot"]
    bots += [f"{name}=bots.py:{name}" for name in ("loops", "greedy", "dies")]
    options = "--isolate --move-seconds 0.5 --memory-mb 100 --jobs 2 --seed 1 --json - --games"
    argv = [sys.executable, "-m", "duelcreatures", "tournament", *bots, *options.split()]
    argv.append(str(games))
    started = time.perf_counter()
    report = json.loads(subprocess.check_output(argv, cwd=folder))
    print(
        f"{report['games']:,} games, {report['stopped']} in {time.perf_counter() - started:.0f} s"
    )
    for name, standing in report["standings"].items():
        print(f"  {name}: {standing['forfeits']} forfeits {standing['forfeit_causes']}")


if __name__ == "__main__":
    for part in (moves, out, memory, broken):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
