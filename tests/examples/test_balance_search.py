import runpy
import sys

import pytest

from duelcreatures import HeroClass, Rules
from duelcreatures.agents import Expert
from tests.helpers import ROOT

EXAMPLE = ROOT / "examples" / "balance_search.py"


def test_a_quick_search_tries_changes_of_each_size_and_gives_a_verdict(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [EXAMPLE.name, "--quick"])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "Start: no change"
    assert [line.count("=") for line in lines if line.startswith("Trial: ")] == [1, 2]
    assert lines[-1].startswith(("Balanced: Rules(", "Nothing tried was balanced."))


def test_a_class_that_always_wins_scores_one_and_the_classes_average_a_half():
    example = runpy.run_path(str(EXAMPLE))
    edit = example["Edit"]
    change = [
        edit(HeroClass.ELF, "hero_attack", 1_000, 0),
        edit(HeroClass.ELF, "hero_mana", 10, 0),
    ]
    assert example["edited"](change).class_bonuses[HeroClass.ELF].hero_attack == 1_000
    assert example["edited"]([edit(None, "lanes", 0, 0)]) is None
    assert example["edited"]([]) == Rules()
    *classes, _ = example["scores"](change, "heuristic", 20, seed=0)
    assert classes[HeroClass.ELF.value] == 1
    assert sum(classes) == pytest.approx(2)


def test_the_balanced_preset_is_far_more_even_than_the_published_rules():
    example = runpy.run_path(str(EXAMPLE))
    edit, miss = example["Edit"], example["miss"]
    change = [
        edit(None, "second_seat_bonus", 3, 3),
        edit(HeroClass.WIZARD, "extra_mana_rounds", 1, 4),
    ]
    assert example["edited"](change) == Rules.balanced()
    # So few games cannot show a miss below 1. tests/benchmarks/fast_balance.py does.
    before, after = (example["scores"](c, Expert(iterations=30), 40, 0) for c in ([], change))
    assert miss(after) < 2 < miss(before)
