"""Bots as processes, from a program that is a zip file or is frozen."""

import shlex
import shutil
import subprocess
import sys
import zipapp

import pytest

from tests.cardrules._lab.support import command
from tests.helpers import ROOT, run_python

TOURNAMENT = f"""
import cardrules, duelcreatures as du

with open("starts", "a") as starts:
    starts.write("x")
agents = {{"program": cardrules.ProcessAgent({command("sound")!r}), "python": lambda v, a, r: a[0]}}
options = {{"games": 2, "seed": 1, "rules": du.Rules(max_rounds=2), "move_seconds": 60}}
report = cardrules.tournament(du.GAME, agents, n_jobs=2, **options)
print(report.games, sum(standing.forfeits for standing in report.standings.values()))
"""


def test_they_play_from_a_zip_file(tmp_path):
    source = shutil.copytree(ROOT / "src", tmp_path / "source", ignore=lambda *_: ["__pycache__"])
    (source / "__main__.py").write_text(f"{TOURNAMENT}print(cardrules.__file__)", "utf-8")
    zipapp.create_archive(source, tmp_path / "app.pyz")
    *result, home = run_python("app.pyz", cwd=tmp_path).stdout.split(maxsplit=2)
    assert (result, "app.pyz" in home) == (["2", "0"], True)
    assert (tmp_path / "starts").read_text() == "x"


def executable_for(script):
    """A command that runs the script whatever its arguments are, as a frozen program does."""
    if sys.platform == "win32":
        path = script.with_suffix(".bat")
        path.write_text(f'@"{sys.executable}" "{script}" %*', "oem")
    else:
        path = script.with_suffix("")
        path.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, str(script)])} "$@"')
        path.chmod(0o755)
    return path


def test_they_play_from_a_frozen_program_which_never_starts_again(tmp_path):
    app = executable_for(tmp_path / "app.py")
    frozen = f"import sys, cardrules; sys.frozen = True; sys.executable = {str(app)!r}"
    app.with_suffix(".py").write_text(f"{frozen}; cardrules.freeze_support(){TOURNAMENT}", "utf-8")
    done = subprocess.run([app], cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert (done.stdout, done.stderr, (tmp_path / "starts").read_text()) == ("2 0\n", "", "x")


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        ("ProcessAgent(['node', 'bot.js'])", "calling cardrules.freeze_support()"),
        (
            "tournament(GAME, {'it': lambda *_: 0}, games=1, seed=1, move_seconds=1)",
            "calling cardrules.freeze_support()",
        ),
        ("freeze_support(); ProcessAgent([sys.executable, 'bot.py'])", "name another Python"),
        ("freeze_support(); ProcessAgent([sys.executable, '-m', 'bot'])", "name another Python"),
    ],
)
def test_what_would_start_a_frozen_program_again_is_refused_with_a_remedy(call, remedy):
    code = "import sys; sys.frozen = True; from debtcycle import GAME; from cardrules import *"
    last_line = run_python("-c", f"{code}; {call}", check=False).stderr.splitlines()[-1]
    assert (last_line.partition(":")[0], remedy in last_line) == ("RuntimeError", True)
