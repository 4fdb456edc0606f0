import csv
import io
import json
import re

import pytest
from attrs import evolve
from hypothesis import given, settings

import debtcycle as dc
import duelcreatures as du
from duelcreatures import HeroClass
from tests.planted_cards import PLANTED, is_right, verdict_on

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
        "play_rate": {"Discard": 0.5},
        "card_swings": {"Discard": 1},
        "card_scores": {"Discard": 1},
        "card_worth": {"Discard": pytest.approx(0, abs=1e-6)},  # Every card is the same.
    }
    assert f"{engine} engine" in str(report)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("card", "swing"), [("discard", 1), ("reverse", 0), ("steal_1", 1.5)])
def test_each_play_is_counted_with_its_swing_in_the_lead(engine, card, swing):
    # With one kind of card, each of 3 seats draws it and plays it in each of 2 rounds.
    deck = dict.fromkeys(dc.Card, 0) | {dc.Card(card): 50}
    rules = dc.Rules(
        players=3, deck=deck, starting_debt=9, max_rounds=2, must_play=True, self_target=False
    )
    figures = dc.balance(rules, games=3, seed=0, engine=engine).figures["house"]
    (found,) = figures["card_swings"].values()
    assert (found.mean, found.count) == (swing, 18)
    assert means(figures["length"]) == {"Rounds": 2, "Moves": 12}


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
    assert str(report).startswith("house:\n- Cards: Cheap <ogre>")


def test_a_tier_is_called_too_strong_only_if_the_rules_have_changed_it():
    even = evolve(du.Rules.balanced(), classes=(HeroClass.ELF, HeroClass.ELF))
    cheap = evolve(even, tiers=even.tiers.replace(du.Tier.GOLD, cost=1))
    found = du.balance({"even": even, "cheap": cheap}, games=2000, seed=1, engine="fast").findings
    assert found["even"][-1] == "Cards: None is clearly out of line."
    assert re.match(r"Cards: Gold \S+ is clearly too strong", found["cheap"][-1])


@pytest.mark.parametrize(
    ("package", "name"),
    [
        (package, name)
        for package, cards in PLANTED.items()
        for name in cards
        if "kills" not in name
    ],
    ids=lambda value: getattr(value, "__name__", value),
)
def test_a_broken_card_is_named_and_a_sound_one_is_not(package, name):
    fields, expected = PLANTED[package][name]
    assert is_right(verdict_on(package, fields, 12, games=1200, seed=1, engine="fast"), expected)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_verdict_is_the_same_at_any_count_and_beside_any_other_card(game, engine):
    winner, _ = PLANTED[game]["wins at once"]

    def cards(count):
        idle = game.CardDesign(count=min(count, 9), **({"cost": 99} if game is du else {}))
        return {"winner": game.CardDesign(count=count, **winner), "idle": idle}

    rules = {str(count): game.Rules(cards=cards(count)) for count in (0, 1, 30)}
    report = game.balance(rules, games=96 if game is du else 250, seed=1, engine=engine)
    (verdict,) = {found[-1] for found in report.findings.values()}
    assert re.match(r"Cards: Winner \S+ is clearly too strong. Idle is never played", verdict)
    assert report.figures["30"]["play_rate"]["Idle"].mean == 0


@pytest.mark.parametrize("engine", ENGINES)
def test_deck_worth_is_the_score_of_the_army_that_has_the_card(engine):
    # Every card is in hand from the start. So whoever holds the winner wins.
    winner, _ = PLANTED[du]["wins at once"]
    cards = {
        "winner": du.CardDesign(count=1, **winner),
        "twin": du.CardDesign(count=9, tier="silver"),
    }
    report = du.balance(du.Rules(cards=cards, hand_size=20), games=16, seed=1, engine=engine)
    worth = means(report.figures["house"]["deck_worth"])
    assert (worth["Winner"], worth["Twin"], worth["Silver"]) == (1, 0.5, 0.5)
    rows = [*csv.DictReader(io.StringIO(report.to_csv()))]
    exported = json.loads(report.to_json())["figures"]["house"]
    for section in ("deck_worth", "play_rate"):
        labels = [row["label"] for row in rows if row["section"] == section]
        assert labels == [*exported[section]] == ["Bronze", "Silver", "Gold", "Twin", "Winner"]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_play_rate_is_the_share_of_the_copies_dealt_that_were_played(engine):
    # Each seat is dealt six Silvers, can pay for one, and draws one more as the game ends.
    tiers = du.Rules().tiers.replace(du.Tier.BRONZE, count=0).replace(du.Tier.GOLD, count=0)
    report = du.balance(du.Rules(tiers=tiers, max_rounds=1), games=16, seed=1, engine=engine)
    assert means(report.figures["house"]["play_rate"]) == {"Silver": pytest.approx(1 / 7)}
    # Seat 0 plays the one that it drew, which draws the last two and so ends the game.
    card = dc.CardDesign(count=4, on_play=[dc.Effect(draw=2)])
    rules = dc.Rules(players=2, deck=dict.fromkeys(dc.Card, 0), must_play=True, cards={"own": card})
    report = dc.balance(rules, games=4, seed=1, engine=engine)
    assert means(report.figures["house"]["play_rate"]) == {"Own": 1 / 4}


@pytest.mark.parametrize(
    ("cost", "verdict"),
    [(11, "seldom played"), (12, "never played without your other cards and classes")],
)
def test_a_card_that_comes_too_late_is_not_cleared(cost, verdict):
    # Mana reaches 11 in round 19 and 12 in round 22, but a Wizard's does sooner.
    rules = du.Rules(max_mana=12, cards={"late": du.CardDesign(count=2, cost=cost, attack=13)})
    found = du.balance(rules, games=1000, seed=1, engine="fast").findings["house"][-1]
    assert found.startswith(f"Cards: Late is {verdict}.")


def test_too_few_games_clear_no_card(game):
    fields, _ = PLANTED[game]["wins at once"]
    verdict = verdict_on(game, fields, 2, games=2, seed=1)
    assert verdict.startswith("Cards: More games are needed to judge Planted")


def test_the_bot_is_doubted_only_where_it_could_be_the_reason():
    def verdict(name, **how):
        return verdict_on(du, PLANTED[du][name][0], 2, games=100, seed=1, engine="fast", **how)

    assert "--bot expert" in verdict("loses at once")
    assert "for want of mana" in verdict("costs 99")
    assert "--bot expert" not in verdict("costs 99")
    assert "--bot expert" not in verdict("loses at once", agent=du.agents.Expert(iterations=2))


def test_rules_that_change_every_tier_set_their_own_scale():
    tiers = {
        tier: evolve(row, attack=tuple(10 * end for end in row.attack))
        for tier, row in du.Rules().tiers.items()
    }
    rules = du.Rules(tiers=tiers, cards={"twin": du.CardDesign(count=2, tier="gold")})
    report = du.balance(rules, games=200, seed=1, engine="fast")
    assert report.findings["house"][-1] == "Cards: None is clearly out of line."


def test_a_report_on_fifty_cards_names_a_few_and_lists_all_by_worth():
    cards = {f"ogre_{n}": du.CardDesign(count=n % 2, attack=n, health=3 * n + 1) for n in range(50)}
    report = du.balance(du.Rules(cards=cards), games=200, seed=1, engine="fast")
    verdicts, _, table, *_ = str(report).split("\n\n")
    assert len(verdicts.splitlines()) < 20
    assert max(map(len, f"{verdicts}\n{table}".splitlines())) <= 80
    rows = table.splitlines()[2:]
    worths = [float(re.search(r" (\S+) \+-", row)[1]) for row in rows]
    assert (len(rows), worths) == (53, sorted(worths, reverse=True))
    assert "(too strong)" in rows[20]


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
    assert len(report.plot().axes) == 9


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
    assert len(figure.axes) == (7 if game is dc else 10)


def test_every_card_of_any_rule_set_gets_a_trial_and_a_row(game):
    @settings(max_examples=12)
    @given(game.strategies.rules().filter(lambda rules: rules.cards))
    def check(rules):
        report = game.balance(evolve(rules, max_rounds=2), games=2, seed=1)
        assert game is dc or len(report.figures["house"]["deck_worth"]) == len(rules.card_list)
        assert str(report).startswith("house:\n- Cards: ")

    check()


def test_a_card_is_tried_even_if_only_a_class_keeps_it_alive_or_the_hand_is_large():
    bonuses = dict.fromkeys(HeroClass, du.ClassBonus(hero_health=9, creature_health=1))
    cards = {"wisp": du.CardDesign(count=9, health=0)}
    hero = du.HeroStats(health=0)
    rules = du.Rules(cards=cards, class_bonuses=bonuses, hero=hero, hand_size=29)
    assert du.balance(rules, games=2, seed=1).figures["house"]["deck_worth"]["Wisp"].count == 2


def test_an_unknown_engine_is_refused(game):
    with pytest.raises(ValueError, match="engine must be"):
        game.balance(games=1, seed=1, engine="gpu")
