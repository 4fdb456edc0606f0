import re
import sys
from pathlib import Path

import pytest

import duelcreatures as du
from cardrules import load_rules
from examples import deck_search

POOL = """
max_rounds = 12
[class_bonuses]
gollum.offered = false
elf.offered = false
wizard.offered = false
[cards]
titan = { count = 0, cost = 1, attack = 20, health = 40 }
dud = { count = 0, cost = 10, attack = 0, health = 1 }
"""


@pytest.fixture
def search(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    Path("pool.toml").write_text(POOL)

    def run(options):
        monkeypatch.setattr(sys, "argv", ["deck_search.py", "--rules=pool.toml", *options.split()])
        deck_search.main()
        return capsys.readouterr().out

    return run


def test_it_fills_up_with_a_planted_card_and_confirms_that_on_other_seeds(search, monkeypatch):
    seeds, simulate = [], deck_search.simulate

    def watched(games, *, seed, **options):
        seeds.append((games, seed))
        return simulate(games, seed=seed, **options)

    monkeypatch.setattr(deck_search, "simulate", watched)
    out = search("--size 15 --copies 5 --steps 3 --games 600 --expert-games 4")

    Path("pool.toml").write_text(POOL + out[out.index("[class_bonuses") :])
    deck = load_rules(du.GAME, "pool.toml").army(du.HeroClass("challenger"))
    assert (deck["titan"], sum(deck.values())) == (5, 15)
    start, winner = map(float, re.findall(r"heuristic, .*: (\S+)", out))
    assert winner > start
    assert "Expert, the winner" in out
    searched = {seed for games, seed in seeds if games == 300}
    assert searched.isdisjoint(seed for games, seed in seeds if games != 300)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--rules absent.toml", "absent.toml"), ("--copies 4", "--copies"), ("--games 0", "games")],
)
def test_a_search_that_cannot_be_made_says_why(search, options, cause):
    with pytest.raises(SystemExit, match=cause):
        search(options)
