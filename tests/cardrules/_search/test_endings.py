"""A small ending is solved, from no more than the seat can see."""

import random

import attrs
import pytest

import cardrules
import debtcycle as dc
import duelcreatures as du
from cardrules._search import endings
from duelcreatures import EndTurn, Hero, Tier
from tests.helpers import FIXTURES

WON = du.from_json((FIXTURES / "won-endgame.json").read_text("utf-8"), du.State)


def solved(game, state, actions=None, figure=0.5, guide=None, **limits):
    """What the solver makes of a search that knows nothing."""
    figures = dict.fromkeys(actions or game.legal_actions(state), figure)
    view = game.view(state, state.to_move)
    return endings.Solver(game.GAME, guide or game.agents.heuristic, view, **limits).correct(
        figures
    )


@pytest.mark.parametrize("analyst", ["Search", "Expert"])
def test_a_review_does_not_blame_a_move_that_wins_seven_turns_later(analyst):
    table = cardrules.Table(du.GAME, seed=0, start=WON)
    table.submit(0, EndTurn())
    agent = getattr(du.agents, analyst)()
    figures = agent.estimate(du.view(WON, 0), du.legal_actions(WON), random.Random(0))
    assert figures[EndTurn()] < max(figures.values()) - 0.02  # So only a proof can clear it.
    [decision] = cardrules.review(table.record(), agent).decisions
    assert (decision.best, decision.loss) == (EndTurn(), 0)
    assert decision.chance >= 0.99


def test_an_estimate_solves_an_ending_that_its_budget_covers():
    def knows_nothing(state, seat):
        return 0.5

    state = fatigue_race(13, 12)
    question = du.view(state, 0), du.legal_actions(state), random.Random(0)
    figures = [
        du.agents.Search(iterations=iterations, depth=1, evaluate=knows_nothing).estimate(*question)
        for iterations in (10, 10_000)
    ]
    assert figures == [{EndTurn(): 0.5}, {EndTurn(): 0.99}]


@pytest.mark.parametrize("iterations", [1, 30, 300])
def test_an_estimate_makes_at_most_three_times_the_moves_of_its_search(iterations):
    made = []

    def counted(state, action, rng):
        made.append(action)
        return du.apply(state, action, rng)

    search = cardrules.Search(attrs.evolve(du.GAME, apply=counted), iterations=iterations)
    question = du.view(WON, 0), du.legal_actions(WON)
    search(*question, random.Random(0))
    for_a_move = len(made)
    search.estimate(*question, random.Random(0))
    assert for_a_move <= len(made) - for_a_move <= 3 * for_a_move


def fatigue_race(own_health, enemy_health):
    """No card is left, so each hero loses 6 a round."""
    heroes = Hero(15, 11, own_health), Hero(15, 11, enemy_health)
    return du.position(round=20, heroes=heroes, hands=([], []), decks=([], []))


@pytest.mark.parametrize(("own", "enemy", "payoff"), [(13, 12, 1), (12, 13, 0), (12, 7, 0.5)])
@pytest.mark.parametrize("figure", [0.2, 0.8])
def test_a_forced_win_loss_or_tie_has_its_payoff(own, enemy, payoff, figure):
    found = solved(du, fatigue_race(own, enemy), figure=figure)
    assert found == {EndTurn(): pytest.approx(payoff, abs=0.011)}


def test_a_win_is_found_where_the_guide_would_miss_it():
    state = du.position(
        round=5,
        heroes=(Hero(15, 11, 1), Hero(15, 11, 1)),
        hero_mana=(10, 0),
        hands=([Tier.BRONZE], []),
        lanes=({}, {0: Tier.GOLD}),
    )
    summon = du.Summon(0, 1)
    assert solved(du, state, [summon], guide=lambda view, actions, rng: actions[-1])[summon] == 0.99


def last_round(hands, debts, **deck):
    counts = dict.fromkeys(dc.Card, 0) | {dc.Card[name.upper()]: n for name, n in deck.items()}
    return dc.position(dc.Rules(players=2, deck=counts), debts=debts, hands=hands, round=10)


def test_a_win_that_a_hidden_card_could_stop_is_not_forced():
    hands = [[dc.Card.REVERSE], [dc.Card.REVERSE]]
    assert solved(dc, last_round(hands, (2, 3), reverse=9))[dc.Pass()] == 0.99
    unsure = last_round(hands, (2, 3), reverse=8, discard=1, double_turns=1)
    assert solved(dc, unsure, figure=0.8)[dc.Pass()] == 0.8


def test_a_win_that_needs_a_roll_is_not_forced():
    state = last_round([[dc.Card.GAMBLE_70], []], (3, 3), gamble_70=1, debt=5)
    assert solved(dc, state, figure=0.7) == {dc.Play(dc.Card.GAMBLE_70): 0.7, dc.Pass(): 0.5}


def test_it_keeps_to_its_clock(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr(endings, "perf_counter", lambda: next(ticks))
    assert solved(du, WON, [EndTurn()], deadline=200) == {EndTurn(): 0.5}
    assert next(ticks) < 300
