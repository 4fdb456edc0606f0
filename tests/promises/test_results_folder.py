"""A folder that a release's tournament wrote can still be read and extended."""

import json
import shutil
from pathlib import Path

import pytest

import cardrules
import duelcreatures
from tests.cli_support import console, run, standings  # noqa: F401
from tests.helpers import FIXTURES, RELEASED
from tests.promises.meanings import game_of

TOURNAMENTS = RELEASED / "tournaments"
STORED = json.loads((TOURNAMENTS / "tournaments.json").read_text("utf-8"))

BOTS = b"""
def first(view, actions, rng):
    return actions[0]

def careless(view, actions, rng):
    return None if rng.random() < 0.05 else actions[-1]
"""
OPTIONS = ["bots.py:first", "bots.py:careless", "--on-error", "forfeit", "--seed", 1]


def results(table):
    keys = ("games", "forfeits", "forfeit_causes")
    return {bot: [round(s["score"], 9), *map(s.get, keys)] for bot, s in table.items()}


def loaded(game):
    return json.loads(cardrules.Report.load(game.GAME, "out").to_json())["standings"]


def league(*options):
    return standings(duelcreatures, *OPTIONS, *options)


@pytest.mark.usefixtures("console")
def test_a_stored_run_is_read_without_playing_and_goes_on_like_an_unbroken_one():
    Path("bots.py").write_bytes(BOTS)
    shutil.copytree(FIXTURES / "results-1", "out")
    stored = loaded(duelcreatures)
    assert results(stored) == results(league("--games", 8))
    assert 0 < stored["bots.py:careless"]["forfeits"] < 8
    assert league("--games", 12, "--out", "out") == league("--games", 12)


@pytest.mark.usefixtures("console")
def test_a_folder_without_moves_still_refuses_a_changed_bot():
    shutil.copytree(TOURNAMENTS / "duelcreatures-stopped", "out")
    Path("bots.py").write_text((TOURNAMENTS / "bots.py").read_text().replace("[0]", "[1]"))
    options = STORED["duelcreatures-stopped"]["options"].split()
    assert "'first' has changed" in run(duelcreatures, "tournament", *options, "--out", "out").err


@pytest.mark.usefixtures("console")
@pytest.mark.parametrize("name", STORED)
def test_the_last_releases_folders_give_their_reports_and_go_on(name):
    shutil.copy(TOURNAMENTS / "bots.py", ".")
    shutil.copytree(TOURNAMENTS / name, "out")
    options, report = STORED[name]["options"].split(), STORED[name]["report"]

    assert results(loaded(game_of(name))) == results(report["standings"])
    more = standings(game_of(name), *options, "--out", "out", "--games", report["games"] + 1)
    assert results(loaded(game_of(name))) == results(more)
    assert cardrules.Report.load(game_of(name).GAME, "out").unchecked == ()
    assert all(more[bot]["games"] >= old["games"] for bot, old in report["standings"].items())
    assert results(more) != results(report["standings"])
