"""A folder that a release's tournament wrote can still be read and extended."""

import json
import shutil
from pathlib import Path

import pytest

import cardrules
import duelcreatures
from tests.cli_support import console, standings  # noqa: F401
from tests.helpers import FIXTURES, RELEASED
from tests.promises.meanings import game_of

TOURNAMENTS = RELEASED / "tournaments"
STORED = json.loads((TOURNAMENTS / "tournaments.json").read_text("utf-8"))

# The folder holds a digest of these bytes.
BOTS = b"""
def first(view, actions, rng):
    open("asked", "w").close()
    return actions[0]

def careless(view, actions, rng):
    return None if rng.random() < 0.05 else actions[-1]
"""
OPTIONS = ["bots.py:first", "bots.py:careless", "--on-error", "forfeit", "--seed", 1]


def results(table):
    keys = ("games", "forfeits", "forfeit_causes")
    return {bot: [round(s["score"], 9), *map(s.get, keys)] for bot, s in table.items()}


def league(*options):
    return standings(duelcreatures, *OPTIONS, *options)


@pytest.mark.usefixtures("console")
def test_a_stored_run_is_read_without_playing_and_goes_on_like_an_unbroken_one():
    Path("bots.py").write_bytes(BOTS)
    shutil.copytree(FIXTURES / "results-1", "out")
    stored = league("--games", 8, "--out", "out")
    assert not Path("asked").exists()
    assert stored == league("--games", 8)
    assert 0 < stored["bots.py:careless"]["forfeits"] < 8
    assert league("--games", 12, "--out", "out") == league("--games", 12)


@pytest.mark.usefixtures("console")
@pytest.mark.parametrize("name", STORED)
def test_the_last_releases_folders_give_their_reports_and_go_on(name):
    shutil.copy(TOURNAMENTS / "bots.py", ".")
    shutil.copytree(TOURNAMENTS / name, "out")
    options, report = STORED[name]["options"].split(), STORED[name]["report"]

    def run(games):
        return standings(game_of(name), *options, "--out", "out", "--games", games)

    if "--isolate" in options and not hasattr(cardrules.Report, "load"):
        pytest.xfail("a bot is still known by its command")
    if report["stopped"] == "complete":
        assert results(run(report["games"])) == results(report["standings"])
    more = run(report["games"] + 1)
    assert all(more[bot]["games"] >= old["games"] for bot, old in report["standings"].items())
    assert results(more) != results(report["standings"])
