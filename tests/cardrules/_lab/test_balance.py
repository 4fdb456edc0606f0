import csv
import io
import json

import pytest

import debtcycle as dc
import duelcreatures as du
from duelcreatures import HeroClass

ENGINES = ["python", "fast"]


def means(section):
    return {label: found.mean for label, found in section.items()}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_game_with_no_luck_gives_the_figures_worked_out_from_the_rules(engine):
    # Both draw a Discard, and seat 0 sheds its one debt first.
    deck = dict.fromkeys(dc.Card, 0) | {dc.Card.DISCARD: 9}
    rules = dc.Rules(players=2, deck=deck, starting_debt=1)
    report = dc.balance(rules, games=10, seed=1, engine=engine)
    assert {key: means(section) for key, section in report.figures["house"].items()} == {
        "seats": {"Seat 0": 1, "Seat 1": 0},
        "length": {"Rounds": 1, "Moves": 3},
        "endings": {"Debt free": 1, "Deck empty": 0, "Round limit": 0, "Win shared": 0},
        "card_swings": {"Discard": 1},
        "card_scores": {"Discard": 1},
    }
    assert f"{engine} engine" in str(report)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_cards_worth_matches_its_odds(engine):
    swings = dc.balance(games=400, seed=1, engine=engine).figures["default"]["card_swings"]
    # A Steal x1 hits 3 times in 4, for 1 of one's own and 1/3 of the others' mean.
    for card, truth in {"Gamble 30%": 0.3, "Gamble 70%": 0.7, "Steal x1": 1}.items():
        assert swings[card].mean == pytest.approx(truth, abs=0.07)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_unbeatable_class_wins_its_row_of_the_grid(engine):
    bonuses = du.Rules().class_bonuses.replace(HeroClass.ELF, hero_attack=999, hero_mana=10)
    report = du.balance({"elves": du.Rules(class_bonuses=bonuses)}, games=17, seed=1, engine=engine)
    figures = report.figures["elves"]
    assert report.games == {"elves": 32}
    assert (figures["classes"]["Elf"].mean, figures["classes"]["Elf"].count) == (1, 12)
    assert len(figures["matchups"]) == 12
    assert (figures["matchups"]["Elf v Gollum"].mean, figures["matchups"]["Wizard v Elf"].mean) == (
        1,
        0,
    )


def test_rule_sets_are_compared_in_tables_exports_and_a_plot(game, tmp_path):
    rules = {"=a": game.Rules(), r"$\b$": game.Rules(max_rounds=1)}
    report = game.balance(rules, games=16, seed=1)
    assert report == game.balance(rules, games=16, seed=1, n_jobs=2)
    assert json.loads(report.to_json())["figures"][r"$\b$"]["length"]["Rounds"]["mean"] == 1
    assert {row["rules"] for row in csv.DictReader(io.StringIO(report.to_csv()))} == {
        "'=a",
        r"$\b$",
    }
    figure = report.plot()
    figure.savefig(tmp_path / "plot.png", dpi=30)
    assert len(figure.axes) == (5 if game is dc else 6)


def test_an_unknown_engine_is_refused(game):
    with pytest.raises(ValueError, match="engine must be"):
        game.balance(games=1, seed=1, engine="gpu")
