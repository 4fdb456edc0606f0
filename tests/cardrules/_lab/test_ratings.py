"""Ratings, gauntlets and the leaderboard."""

import csv
import io
import itertools
import json
import math
import random
import statistics
from xml.etree import ElementTree

import choix
import numpy as np
import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import tournament
from cardrules._formats.sheets import width
from cardrules._lab.tournament.standings import Ratings
from debtcycle.agents import heuristic, random_move
from tests.helpers import run_python

ELO = 400 / math.log(10)
QUICK = dc.Rules(players=2, max_rounds=3)


def run(agents, **options):
    usual = {"games": 60, "seed": 1, "rules": QUICK, "on_error": "forfeit"}
    return tournament(dc.GAME, agents, **usual | options)


def broken(view, actions, rng):
    raise KeyError(rng.random())


def test_the_fit_is_choixs_with_one_drawn_game_for_each_bot():
    agents = {"a": du.agents.heuristic, "b": random_move, "c": lambda v, a, r: a[0], "d": broken}
    report = tournament(du.GAME, agents, games=120, seed=1, on_error="forfeit", keep_records=True)
    wins = (1 - np.eye(4)) / 3 / 2
    for record, names in zip(report.records, report.lineups, strict=True):
        one, other = map(list(agents).index, names)
        wins[one, other] += record.result.payoffs[0]
        wins[other, one] += record.result.payoffs[1]
    expected = ELO * choix.ilsr_pairwise_dense(wins, max_iter=10_000, tol=1e-10)
    assert [report.ratings[name].mean for name in agents] == pytest.approx(expected, abs=0.01)
    assert all(math.isfinite(end) for rating in report.ratings.values() for end in rating.interval)
    assert (list(report.ratings), report.ratings["d"].count) == (list(report.standings), 60)


def simulated(truth, deals, sharing, pairs, rng):
    """With probability `sharing`, one luck decides all of a deal's games."""
    ratings = Ratings(sequential=False)
    for _ in range(deals):
        luck = rng.random() if rng.random() < sharing else None
        deal = {}
        for one, other in pairs:
            chance = 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
            deal[one, other] = sum((luck or rng.random()) < chance for _ in range(2))
            deal[other, one] = 2 - deal[one, other]
        ratings.add(deal)
    return ratings.fit()


@pytest.mark.parametrize(
    ("deals", "sharing", "gauntlet"),
    [(4, 0, False), (40, 0, False), (40, 1, False), (40, 0.5, True), (280, 0.8, True)],
)
def test_intervals_cover_the_truth_and_are_no_wider_than_they_must_be(deals, sharing, gauntlet):
    truth, rng = {"a": 200, "b": 30, "c": -60, "d": -170}, random.Random(1)
    pairs = list(itertools.combinations(truth, 2))[: 3 if gauntlet else 6]
    fits = [simulated(truth, deals, sharing, pairs, rng) for _ in range(200)]
    found = [(fit[name], true) for fit in fits for name, true in truth.items()]
    assert statistics.mean(e.interval[0] < true < e.interval[1] for e, true in found) > 0.93
    needed = 1.96 * statistics.mean((e.mean - true) ** 2 for e, true in found) ** 0.5
    margin = statistics.mean(e.interval[1] - e.mean for e, _ in found)
    assert margin < (1.6 if deals < 10 else 1.25) * needed


def test_a_bot_alone_is_rated_0_and_one_deal_gives_finite_intervals():
    assert run({"a": heuristic}).ratings["a"].mean == 0
    low, high = run({"a": heuristic, "b": broken}, games=1).ratings["a"].interval
    assert -math.inf < low < 0 < high < math.inf


def test_every_pairing_plays_the_same_deals():
    report = run({"one": heuristic, "twin": heuristic, "other": random_move}, keep_records=True)
    seeds = {}
    for record, names in zip(report.records, report.lineups, strict=True):
        seeds.setdefault(names, []).append(record.seed)
    assert (len(seeds), len(set(map(tuple, seeds.values())))) == (6, 1)
    against = report.standings["other"].against
    assert against["one"] == against["twin"]


@pytest.mark.parametrize("players", [2, 3])
def test_in_a_gauntlet_one_bot_meets_each_of_the_rest_from_every_seat(players):
    agents = {"a": random_move, "mine": heuristic, "b": broken}
    rules = dc.Rules(players=players, max_rounds=2)
    report = run(agents, gauntlet="mine", rules=rules, games=1, keep_records=True)
    assert list(report.lineups) == [
        tuple("mine" if seat == mine else rival for seat in range(players))
        for rival in "ab"
        for mine in range(players)
    ]
    means = [report.ratings[name].mean for name in report.standings]
    assert means == sorted(means, reverse=True)


def test_every_form_of_the_report_counts_forfeits_by_cause():
    report = run({"ok": heuristic, "bad": lambda *_: object()}, games=8)
    cause = "returned the illegal action <object object>"
    count = report.standings["bad"].forfeits
    assert (count > 0, report.standings["bad"].forfeit_causes) == (True, {cause: count})
    assert json.loads(report.to_json())["standings"]["bad"]["forfeit_causes"] == {cause: count}
    row = list(csv.DictReader(io.StringIO(report.to_csv())))[-1]
    assert row["forfeit causes"] == f"{count} x {cause}"
    assert float(row["rating"]) == json.loads(report.to_json())["ratings"]["bad"]["mean"] < 0
    assert f"{count}  {cause}" in str(report)
    assert cause in ElementTree.fromstring(shown(report)).itertext()


def test_causes_that_all_differ_are_grouped():
    bad = run({"ok": heuristic, "bad": broken}, games=200).standings["bad"]
    assert len(bad.forfeit_causes) == 6
    assert next(iter(bad.forfeit_causes)) == "raised KeyError ..."
    assert sum(bad.forfeit_causes.values()) == bad.forfeits


@pytest.mark.parametrize("players", [2, 4, 8])
def test_twelve_bots_fit_in_80_columns_with_every_name_in_full(players):
    names = [f"class_of_2031/pupil_number_{n}/bot.py:best_bot" for n in range(10)]
    agents = dict.fromkeys([*names, "猫" * 15], random_move) | {"broken": broken}
    text = str(run(agents, rules=dc.Rules(players=players, max_rounds=2)))
    assert max(map(width, text.splitlines())) <= 80
    assert [name for name in agents if name not in text] == []


def shown(report):
    return report._repr_html_().replace("<br>", "<br/>")


def test_reports_show_as_tables_in_a_notebook_and_names_stay_text():
    name = "<img src=x onerror=alert(1)>&"
    reports = [
        run({name: broken, "b": random_move}),
        du.balance({name: du.Rules()}, games=1, seed=1),
    ]
    for report in reports:
        page = ElementTree.fromstring(shown(report))
        assert page.find("table") is not None
        assert page.find(".//img") is None
        assert name in [cell.text for cell in page.iter("th")]


def test_ratings_are_the_same_to_the_last_digit_in_every_process():
    code = (
        "import cardrules, debtcycle as dc\n"
        "agents = dict.fromkeys('abcdefg', dc.agents.random_move) | {'a': lambda *_: None}\n"
        "options = {'seed': 1, 'rules': dc.Rules(max_rounds=2), 'on_error': 'forfeit'}\n"
        "print(cardrules.tournament(dc.GAME, agents, games=28, **options).ratings)"
    )
    assert len({run_python("-c", code, PYTHONHASHSEED=seed).stdout for seed in "123"}) == 1
