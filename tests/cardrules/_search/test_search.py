import pickle
import random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardrules
import debtcycle as dc
import duelcreatures as du
from cardrules._search import searcher
from duelcreatures import Hero, HeroClass, Tier
from tests.endless import endless_duel
from tests.helpers import states_of

METHODS = ["worlds", "tree"]


def asked(game, state):
    return game.view(state, state.to_move), game.legal_actions(state), random.Random(1)


@settings(max_examples=20)
@given(data=st.data())
def test_every_agent_moves_legally_under_any_rules(game, data):
    state = data.draw(game.strategies.states(finished=False))
    searches = [game.agents.Search(iterations=4, method=method) for method in METHODS]
    for agent in (game.agents.random_move, game.agents.heuristic, *searches):
        assert agent(*asked(game, state)) in game.legal_actions(state)


@settings(max_examples=12)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_every_player_estimate_and_review_meets_generated_card_lists(game, data, seed):
    rules = attrs.evolve(data.draw(game.strategies.rules()), max_rounds=3)
    agents = game.agents
    searchers = [agents.Search(iterations=8), agents.Expert(iterations=8)]
    for first in (*searchers, agents.heuristic):
        seats = [first, *[agents.random_move] * (rules.players - 1)]
        record = cardrules.play(game.GAME, seats, seed=seed, rules=rules)
        assert record.forfeit is None
    for analyst in searchers:
        for decision in cardrules.review(record, analyst, seat=0).decisions:
            assert 0 <= decision.loss <= decision.chance + 1e-9 <= 1 + 2e-9


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("enemies", [0, 1, 3])
def test_search_plans_a_card_that_meets_chance_twice(order, enemies):
    effects = [du.Effect(draw=1), du.Effect(damage=2, to="random_enemy")][::order]
    tiers = {tier: attrs.evolve(row, count=0) for tier, row in du.Rules().tiers.items()}
    scribe = du.CardDesign(count=7, cost=1, on_summon=effects)
    rules = du.Rules(tiers=tiers, cards={"scribe": scribe})
    for held in (4, 5, 6):  # The deck has three cards, two, and one.
        lanes = ({}, dict.fromkeys(range(enemies), "scribe"))
        state = du.position(rules, hands=(["scribe"] * held, []), lanes=lanes)
        assert set(du.agents.Search().estimate(*asked(du, state))) == set(du.legal_actions(state))
    seats = [lambda view, actions, rng: actions[0], du.agents.Search(iterations=20)]
    assert cardrules.play(du.GAME, seats, seed=enemies, rules=rules).forfeit is None


@pytest.mark.parametrize("method", METHODS)
def test_search_is_repeatable_and_estimates_every_action(game, method):
    state = next(s for s in states_of(game, 1)[10:] if len(game.legal_actions(s)) > 2)
    search = game.agents.Search(iterations=30, method=method)
    estimates = search.estimate(*asked(game, state))
    assert estimates == pickle.loads(pickle.dumps(search)).estimate(*asked(game, state))
    assert set(estimates) == set(game.legal_actions(state))
    assert all(0 <= value <= 1 for value in estimates.values())
    assert search(*asked(game, state)) == next(iter(estimates))


@pytest.mark.parametrize("options", [{}, {"method": "tree"}, {"rollout": dc.agents.random_move}])
def test_no_figure_is_higher_than_one_before_it(game, options):
    search = game.agents.Search(iterations=12, **options)
    for state in states_of(game, 2)[:40:3]:
        if state.result is None:
            figures = list(search.estimate(*asked(game, state)).values())
            assert figures == sorted(figures, reverse=True)


@pytest.mark.parametrize("method", METHODS)
def test_the_clock_stops_a_playout_that_would_go_on_for_thousands_of_moves(method, monkeypatch):
    moves = 0

    def counting(view, actions, rng):
        nonlocal moves
        moves += 1
        return actions[-1]

    monkeypatch.setattr(searcher, "perf_counter", lambda: moves / 100)
    view, actions, rng = asked(du, endless_duel())
    search = du.agents.Search(seconds=0.1, rollout=counting, depth=None, method=method)
    assert set(search.estimate(view, actions, rng)) == set(actions)
    assert moves < 15


@pytest.mark.parametrize("method", METHODS)
def test_search_finds_the_only_block_that_a_greedy_player_misses(method):
    # The Gold creature in lane 4 will finish seat 0, whose own attack then wins a turn later.
    state = du.position(
        heroes=(Hero(15, 11, 4), Hero(15, 11, 8)),
        hands=([Tier.SILVER], []),
        lanes=({0: Tier.GOLD}, {4: Tier.GOLD}),
        decks=(None, [Tier.BRONZE] * 5),
    )

    def never_blocks(view, actions, rng):
        return actions[0]

    search = du.agents.Search(iterations=60, rollout=never_blocks, method=method)
    assert search(*asked(du, state)) == du.Summon(5, 4)


@pytest.mark.parametrize("method", METHODS)
def test_an_estimate_is_the_true_value_of_a_last_gamble(method):
    hands = [[], [dc.Card.GAMBLE_70]]
    state = dc.position(dc.Rules(players=2), debts=(3, 3), hands=hands, round=10, to_move=1)
    estimates = dc.agents.Search(iterations=1000, method=method).estimate(*asked(dc, state))
    assert list(estimates.values()) == pytest.approx([0.7 + 0.3 / 2, 0.5], abs=0.03)


@pytest.mark.parametrize("method", METHODS)
def test_search_keeps_to_its_clock(game, method, monkeypatch):
    now = 0.0

    def costly(state, seat):
        nonlocal now
        now += 0.003 * (seat == 0)
        return 0.5

    monkeypatch.setattr(searcher, "perf_counter", lambda: now)
    state = next(s for s in states_of(game, 1)[2:] if s.to_move == 0 and game.legal_actions(s)[1:])
    search = game.agents.Search(seconds=0.1, evaluate=costly, depth=1, method=method)
    search(*asked(game, state))
    assert 0.09 < now <= 0.1


def test_an_evaluation_of_the_users_steers_the_search():
    def loves_lane_3(state, seat):
        return float(du.view(state, seat).own.lanes[3] is not None)

    search = du.agents.Search(iterations=30, evaluate=loves_lane_3, depth=1)
    assert search(*asked(du, du.position(hands=([Tier.SILVER], [])))) == du.Summon(5, 3)


def test_agents_pick_a_class_that_the_rules_favour():
    mighty = du.Rules().class_bonuses.replace(HeroClass.WIZARD, creature_attack=30)
    for rules, best in [
        (du.Rules(defence_percent=100), HeroClass.GOLLUM),
        (du.Rules(class_bonuses=mighty), HeroClass.WIZARD),
    ]:
        for agent in (du.agents.heuristic, du.agents.Search(iterations=40)):
            assert agent(*asked(du, du.new_game(rules))) == du.ChooseClass(best)


def test_the_heuristics_take_a_sure_win():
    hands = [[dc.Card.STEAL_2, dc.Card.DISCARD], [], [], []]
    state = dc.position(debts=(1, 4, 4, 4), hands=hands)
    assert dc.agents.heuristic(*asked(dc, state)) == dc.Play(dc.Card.DISCARD)
    lanes = ({}, {0: (Tier.GOLD, 12, 5, 13)})
    state = du.position(heroes=(None, Hero(15, 11, 10)), lanes=lanes, hero_mana=(10, 0), round=4)
    assert du.agents.heuristic(*asked(du, state)) == du.HeroAttack(None)


@pytest.mark.parametrize(
    ("round", "debts", "risks_it"),
    [(1, (7, 4), False), (1, (8, 4), True), (10, (4, 4), True), (10, (3, 4), False)],
)
def test_the_heuristic_risks_a_draw_card_only_if_time_is_short(round, debts, risks_it):
    rules = dc.Rules(players=2)
    state = dc.position(rules, debts=debts, hands=[[dc.Card.DRAW_4], []], round=round)
    wanted = dc.Play(dc.Card.DRAW_4) if risks_it else dc.Pass()
    assert dc.agents.heuristic(*asked(dc, state)) == wanted


def test_the_heuristic_beats_random_play(game):
    agents = {"heuristic": game.agents.heuristic, "random": game.agents.random_move}
    rules, games = (dc.Rules(players=2), 1000) if game is dc else (None, 60)
    report = cardrules.tournament(game.GAME, agents, games=games, seed=1, rules=rules)
    assert report.standings["heuristic"].interval[0] > 0.5


@pytest.mark.parametrize(
    "options",
    [{"iterations": 0}, {"seconds": 0}, {"seconds": float("nan")}, {"depth": 0}, {"method": "x"}],
)
def test_a_senseless_setting_is_refused(game, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        game.agents.Search(**options)
