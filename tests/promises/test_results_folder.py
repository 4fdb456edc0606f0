"""A tournament's folder in format 1 can still be extended."""

import shutil
from pathlib import Path

import pytest

import duelcreatures
from tests.cli_support import console, standings  # noqa: F401
from tests.helpers import FIXTURES

# The folder holds a digest of these bytes.
BOTS = b"""
def first(view, actions, rng):
    open("asked", "w").close()
    return actions[0]

def careless(view, actions, rng):
    return None if rng.random() < 0.05 else actions[-1]
"""
OPTIONS = ["bots.py:first", "bots.py:careless", "--on-error", "forfeit", "--seed", 1]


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
