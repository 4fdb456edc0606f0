"""The PPO example, trained for a moment. It needs `pip install --group train`."""

import re

import pytest

import cardrules
import duelcreatures
from tests.helpers import ROOT, run_python

pytestmark = pytest.mark.pytorch


def test_it_trains_saves_and_scores_a_policy_from_both_seats(tmp_path):
    script = ROOT / "examples" / "train_ppo.py"
    printed = run_python(script, "--minutes", 0.05, "--games", 4, cwd=tmp_path).stdout
    assert re.search(r"Trained for [1-9][\d,]* steps", printed)
    assert (tmp_path / "duel_ppo.zip").exists()
    scores = re.findall(r"Seat [01] against \w+, 4 games: ([\d.]+)", printed)
    assert len(scores) == 4
    assert all(0 <= float(score) <= 1 for score in scores)
    lost = cardrules.Record.load(duelcreatures.GAME, tmp_path / "lost.json")
    assert lost.result.winners == (1,)
