"""Today's speed as a ratio to release 1.0.0's, with the two taking turns in one run.

Run `python tests/benchmarks/against_release.py [WORD...]` in a clone. Above 1 is quicker.
Each figure is the best of several rounds, in process time.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASE = "c4a16a1"
ROUNDS = 7

START = "import random, time, importlib; import {game} as g\n"
TIMED = "t = time.process_time()\n{work}\nprint(time.process_time() - t)"
WORK = {
    "import": ("import time\n", "import {game}"),
    "python steps": (
        START + "rng = random.Random(1)\n",
        "for _ in range(600):\n"
        "    s = g.new_game()\n"
        "    while s.result is None:\n"
        "        s = g.apply(s, rng.choice(g.legal_actions(s)), rng)",
    ),
    "compiled simulate": (
        START + "g.fast.simulate(10, seed=1)\n",
        "g.fast.simulate(100_000, seed=1)",
    ),
    "compiled VectorEnv": (
        START + "env = g.fast.VectorEnv(4096, seed=1); b = env.step(env.reset().masks.argmax(1))\n",
        "for _ in range(200): b = env.step(b.masks.argmax(1))",
    ),
}


def seconds(source, code):
    env = os.environ | {"PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
    return float(subprocess.check_output([sys.executable, "-c", code], env=env, cwd=source))


with tempfile.TemporaryDirectory() as folder:
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    sources = Path(folder) / "src", ROOT / "src"
    for name, (start, work) in WORK.items():
        for game in ("debtcycle", "duelcreatures"):
            if not sys.argv[1:] or name.split()[0] in sys.argv[1:]:
                code = (start + TIMED.format(work=work)).format(game=game)
                rounds = [[seconds(source, code) for source in sources] for _ in range(ROUNDS)]
                then, now = map(min, zip(*rounds, strict=True))
                print(
                    f"{name:<20}{game:<15}{then / now:.2f}x  ({then:.4f} s then, {now:.4f} s now)"
                )
