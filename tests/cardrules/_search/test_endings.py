"""A small ending is solved, from no more than the seat can see."""

import random

import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules._search import endings, proofs
from duelcreatures import EndTurn, Hero, Tier
from tests.helpers import FIXTURES

WON = du.from_json((FIXTURES / "won-endgame.json").read_text("utf-8"), du.State)


def solved(game, state, actions=None, figure=0.5, seconds=None):
    """What the solver makes of a search that knows nothing."""
    figures = dict.fromkeys(actions or game.legal_actions(state), figure)
    view = game.view(state, state.to_move)
    return endings.solved_figures(
        game.GAME, game.agents.heuristic, view, lambda _: figures, seconds
    )


@pytest.mark.parametrize("analyst", ["Search", "Expert"])
def test_a_win_that_is_seven_turns_away_reads_as_one(analyst):
    agent = getattr(du.agents, analyst)(iterations=20)
    assert agent.estimate(du.view(WON, 0), (EndTurn(),), random.Random(0))[EndTurn()] > 0.97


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
    always_passes = proofs.Walker(du.GAME, lambda view, actions, rng: actions[-1], float("inf"))
    wins, summon = proofs.Prover(always_passes, 0, 1), du.Summon(0, 1)
    assert [wins.holds_after(state, summon, departures) for departures in (0, 1)] == [False, True]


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
    for module in (endings, proofs):
        monkeypatch.setattr(module, "perf_counter", lambda: next(ticks))
    assert solved(du, WON, [EndTurn()], seconds=200) == {EndTurn(): 0.5}
    assert next(ticks) < 300
