"""A folder that a release's tournament wrote can still be read and extended."""

import json
import shutil
from pathlib import Path

import pytest

import cardrules
import duelcreatures
from tests.cli_support import console, run, standings  # noqa: F401
from tests.helpers import FIXTURES, RELEASES
from tests.promises.meanings import game_of

STORED = {
    release / "tournaments" / name: run
    for release in RELEASES
    for name, run in json.loads((release / "tournaments/tournaments.json").read_bytes()).items()
}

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
    folder = RELEASES[0] / "tournaments" / "duelcreatures-stopped"
    shutil.copytree(folder, "out")
    Path("bots.py").write_text((folder.parent / "bots.py").read_text().replace("[0]", "[1]"))
    options = STORED[folder]["options"].split()
    assert "'first' has changed" in run(duelcreatures, "tournament", *options, "--out", "out").err


@pytest.mark.usefixtures("console")
@pytest.mark.parametrize("folder", STORED, ids=lambda path: f"{path.parts[-3]}/{path.name}")
def test_each_releases_folders_give_their_reports_and_go_on(folder):
    for file in filter(Path.is_file, folder.parent.iterdir()):  # The bots and the rules.
        shutil.copy(file, ".")
    shutil.copytree(folder, "out")
    name, options, report = folder.name, STORED[folder]["options"].split(), STORED[folder]["report"]

    assert results(loaded(game_of(name))) == results(report["standings"])
    more = standings(game_of(name), *options, "--out", "out", "--games", report["games"] + 1)
    assert results(loaded(game_of(name))) == results(more)
    assert cardrules.Report.load(game_of(name).GAME, "out").unchecked == ()
    assert all(more[bot]["games"] >= old["games"] for bot, old in report["standings"].items())
    assert results(more) != results(report["standings"])
