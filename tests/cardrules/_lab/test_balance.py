import csv
import io
import json
import re

import pytest
from attrs import evolve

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
        "card_worth": {"Discard": pytest.approx(0, abs=1e-6)},  # Every card is the same.
    }
    assert f"{engine} engine" in str(report)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_cards_swing_matches_its_odds(engine):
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


# One round, in which a Discard wins at once and a Reverse does nothing. Seat 0 scores 1 with the
# first and 1/4 with the second, and seat 1 scores 1/2 and 1/4. So a Discard is 3/8 and 1/8 above
# an average card, which is 1/4 over both seats.
COIN = dc.Rules(
    players=2,
    deck=dict.fromkeys(dc.Card, 0) | {dc.Card.DISCARD: 1000, dc.Card.REVERSE: 1000},
    starting_debt=1,
    max_rounds=1,
)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_cards_worth_is_what_being_dealt_it_changes(engine):
    worth = dc.balance(COIN, games=1500, seed=1, engine=engine).figures["house"]["card_worth"]
    assert means(worth) == pytest.approx({"Reverse": -0.25, "Discard": 0.25}, abs=0.025)


@pytest.mark.parametrize("games", [10, 100])
def test_the_interval_of_a_worth_covers_the_truth_19_times_in_20(games):
    reports = (dc.balance(COIN, games=games, seed=seed, engine="fast") for seed in range(200))
    intervals = [report.figures["house"]["card_worth"]["Discard"].interval for report in reports]
    assert 0.92 <= sum(low <= 0.25 <= high for low, high in intervals) / 200 <= 0.995


def test_among_equal_duel_cards_the_intervals_cover_0_however_rare_the_card():
    tiers = dict.fromkeys(du.Tier, evolve(du.Rules().tiers[du.Tier.BRONZE], count=0))
    cards = {f"c{count}": du.CardDesign(count=count) for count in (1, 2, 3, 14)}
    rules = du.Rules(tiers=tiers, cards=cards, classes=(HeroClass.ELF, HeroClass.ELF))
    found = []
    for seed in range(100):
        report = du.balance(rules, games=40, seed=seed, engine="fast", agent=du.agents.random_move)
        found += [each.interval for each in report.figures["house"]["card_worth"].values()]
    assert 0.92 <= sum(low <= 0 <= high for low, high in found) / len(found) <= 0.995


def test_a_card_that_is_far_too_cheap_is_found_and_twins_are_not_told_apart():
    twins = {"ann": du.CardDesign(count=1), "zed": du.CardDesign(count=3)}
    cheap = du.CardDesign(count=2, tier=du.Tier.GOLD, cost=1, title="Cheap <ogre>")
    report = du.balance(du.Rules(cards=twins | {"ogre": cheap}), games=3000, seed=1, engine="fast")
    worth = report.figures["house"]["card_worth"]
    assert worth["Ann"].interval[0] < worth["Zed"].mean < worth["Ann"].interval[1]
    assert re.match(r"Cards: Cheap <ogre> \S+ is clearly too strong", report.findings["house"][-1])
    assert str(report).split()[-3:] == report.findings["house"][-1].split()[-3:]


def test_a_tier_is_called_too_strong_only_if_the_rules_have_changed_it():
    even = evolve(du.Rules.balanced(), classes=(HeroClass.ELF, HeroClass.ELF))
    cheap = evolve(even, tiers=even.tiers.replace(du.Tier.GOLD, cost=1))
    found = du.balance({"even": even, "cheap": cheap}, games=2000, seed=1, engine="fast").findings
    assert found["even"][-1].startswith("Cards: None is clearly out of line. Gold")
    assert re.match(r"Cards: Gold \S+ is clearly too strong", found["cheap"][-1])


def test_both_engines_count_the_same_deals_in_a_duel():
    # Nobody can pay for a card, so each seat is dealt its first six and no more.
    rules = du.Rules(starting_mana=0, max_mana=0, max_rounds=2, classes=(HeroClass.ELF,) * 2)
    for engine in ENGINES:
        worth = du.balance(rules, games=10, seed=1, engine=engine).figures["house"]["card_worth"]
        assert [each.count for each in worth.values()] == [30, 60, 30]


@pytest.mark.parametrize("engine", ENGINES)
def test_with_a_free_choice_both_seats_take_the_unbeatable_class_and_the_first_wins(engine):
    titan = du.ClassBonus(hero_attack=999, hero_mana=10, title="Elf v $x$")
    bonuses = {**du.Rules().class_bonuses, HeroClass("titan"): titan, HeroClass("twin"): titan}
    bonuses[HeroClass("boss")] = du.ClassBonus(offered=False)
    report = du.balance(du.Rules(class_bonuses=bonuses), games=36, seed=1, engine=engine)
    figures = report.figures["house"]
    assert means(figures["seats_free_choice"]) == {"Seat 0": 1, "Seat 1": 0}
    assert [*figures["classes"]][4:] == ["Elf v $x$ (titan)", "Elf v $x$ (twin)"]
    assert (len(figures["matchups"]), report.games) == (6 * 5, {"house": 36})
    assert len(report.plot().axes) == 7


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
    assert len(figure.axes) == (6 if game is dc else 8)


def test_an_unknown_engine_is_refused(game):
    with pytest.raises(ValueError, match="engine must be"):
        game.balance(games=1, seed=1, engine="gpu")
