import pickle
import random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import debtcycle
import duelcreatures
from cardrules import IllegalAction, InvalidState, play
from cardrules._fast.bulk import Seats
from cardrules._fast.thinking import BaseThinker
from cardrules._search import searcher
from debtcycle import Card, Pass, Play
from duelcreatures import (
    ChooseClass,
    ClassBonus,
    EndTurn,
    Hero,
    HeroAttack,
    HeroClass,
    Summon,
    Tier,
)
from duelcreatures import _kernels as kernels
from tests.endless import endless_duel
from tests.helpers import states_of


def turn(game, state):
    return game.view(state, state.to_move), game.legal_actions(state)


def a_choice(game):
    return turn(game, max(states_of(game, 0), key=lambda state: len(game.legal_actions(state))))


@settings(max_examples=25)
@given(data=st.data())
def test_it_values_every_legal_action_and_plays_the_first(game, data):
    view, actions = turn(game, data.draw(game.strategies.states(finished=False)))
    expert = game.agents.Expert(iterations=data.draw(st.sampled_from([1, 60])))
    values = expert.estimate(view, actions, random.Random(0))
    assert set(values) == set(actions)
    assert all(0 <= value <= 1 for value in values.values())
    assert expert(view, actions, random.Random(0)) == next(iter(values))
    assert list(values.values()) == sorted(values.values(), reverse=True)


def test_a_playout_budget_repeats_whatever_the_clock_does(game, monkeypatch):
    view, actions = a_choice(game)
    expert = game.agents.Expert(iterations=500)
    values = list(expert.estimate(view, actions, random.Random(1)).items())
    monkeypatch.setattr(searcher, "perf_counter", iter(range(10**6)).__next__)
    assert list(expert.estimate(view, actions, random.Random(1)).items()) == values
    assert list(expert.estimate(view, actions, random.Random(2)).items()) != values


@pytest.mark.parametrize("iterations", [None, 10**30])
def test_it_stops_when_the_clock_runs_out(game, iterations, monkeypatch):
    expert, clock = game.agents.Expert(iterations=iterations, seconds=3), iter(range(100))
    monkeypatch.setattr(searcher, "perf_counter", clock.__next__)
    view, actions = a_choice(game)
    assert expert(view, actions, random.Random(0)) in actions
    assert next(clock) == 4


def test_it_looks_at_the_clock_between_the_playouts_of_one_world(monkeypatch):
    view, actions = turn(duelcreatures, endless_duel())
    expert, done = duelcreatures.agents.Expert(seconds=3), []
    monkeypatch.setattr(searcher, "perf_counter", iter(range(100)).__next__)
    figures = BaseThinker.figures

    def counted(thinker, *question):
        found = figures(thinker, *question)
        done.append(thinker._arms[: thinker._search["arm_count"]]["playouts"].sum())
        return found

    monkeypatch.setattr(BaseThinker, "figures", counted)
    assert expert(view, actions, random.Random(0)) in actions
    assert done == [1]


def test_on_a_huge_table_one_playout_does_not_outlast_the_budget_by_far():
    rules = duelcreatures.Rules(
        cards={"wall": duelcreatures.CardDesign(count=40, cost=0, keywords=["guard"])},
        lanes=32,
        hand_size=30,
    )
    state = duelcreatures.position(rules, hands=[["wall"] * 30, []])
    thinker = kernels.Thinker(kernels, rules, None)
    spent = searcher.Budget(500)
    thinker.figures(kernels.pack_state(state)[0], None, 0, spent)
    assert spent.playouts < 5_000  # Its eight turns would take over 100,000.


def test_it_ends_its_search_when_every_move_loses_at_once():
    state = duelcreatures.position(
        round=4,
        heroes=[Hero(15, 11, 3), Hero(15, 11, 50)],
        hands=[[Tier.SILVER], []],
        lanes=[{}, {2: Tier.GOLD, 3: Tier.GOLD}],
    )
    values = duelcreatures.agents.Expert().estimate(*turn(duelcreatures, state), random.Random(0))
    assert set(values.values()) == {0}


def test_in_a_simulation_it_does_not_see_the_hidden_cards():
    seats = Seats(kernels, duelcreatures.Rules(), [duelcreatures.agents.Expert(iterations=300)] * 2)
    for state in states_of(duelcreatures, 3)[1:30]:
        view = duelcreatures.view(state, state.to_move)
        worlds = [duelcreatures.sample_state(view, random.Random(seed)) for seed in range(3)]
        assert len({seats.expert_move(kernels.pack_state(w)[0], {"word": 5}) for w in worlds}) == 1


def test_it_pickles_and_plays_whole_games(game):
    expert = game.agents.Expert(iterations=30)
    twin = pickle.loads(pickle.dumps(expert))
    assert (twin, repr(twin)) == (expert, "Expert(iterations=30, seconds=None)")
    first, second = (play(game.GAME, [a] * game.Rules().players, seed=0) for a in (expert, twin))
    assert first.moves == second.moves


def test_its_estimates_are_the_odds_that_the_rules_give():
    # The last turn of the game: a won gamble clears the last debt, and anything else leaves a tie.
    state = debtcycle.position(
        debtcycle.Rules(players=2),
        round=10,
        to_move=1,
        debts=[1, 1],
        hands=[[], [Card.GAMBLE_30, Card.GAMBLE_70]],
    )
    expert = debtcycle.agents.Expert(iterations=30_000)
    values = expert.estimate(*turn(debtcycle, state), random.Random(0))
    assert list(values) == [Play(Card.GAMBLE_70), Play(Card.GAMBLE_30), Pass()]
    assert list(values.values()) == pytest.approx([0.85, 0.65, 0.5], abs=0.02)


def test_it_blocks_the_one_lane_that_would_kill_it():
    state = duelcreatures.position(
        round=4,
        hero_mana=[9, 0],
        heroes=[Hero(15, 11, 3), Hero(15, 11, 5)],
        hands=[[Tier.SILVER], []],
        lanes=[{}, {3: Tier.GOLD}],
    )
    values = duelcreatures.agents.Expert().estimate(*turn(duelcreatures, state), random.Random(0))
    assert next(iter(values.items())) == (Summon(5, 3), 1)
    assert values[EndTurn()] == values[Summon(5, 0)] == values[Summon(5, 4)] == 0


def test_it_clears_a_blocker_when_that_wins_at_once():
    # The hero's own blow would deal 9 - 5, but the Gold creature behind the blocker deals 12 - 5.
    state = duelcreatures.position(
        duelcreatures.Rules(hero=duelcreatures.HeroStats(attack=(9, 9))),
        round=4,
        heroes=[Hero(9, 11, 1), Hero(9, 11, 7)],
        hero_mana=[10, 9],
        lanes=[{2: (Tier.GOLD, 12, 5, 26)}, {2: Tier.BRONZE}],
    )
    values = duelcreatures.agents.Expert().estimate(*turn(duelcreatures, state), random.Random(0))
    assert next(iter(values.items())) == (HeroAttack(2), 1)
    assert values[HeroAttack(None)] == 0


@pytest.mark.parametrize("favoured", HeroClass)
def test_it_picks_the_class_that_the_rules_favour(favoured):
    bonuses = dict.fromkeys(HeroClass, ClassBonus()) | {favoured: ClassBonus(creature_attack=4)}
    state = duelcreatures.new_game(duelcreatures.Rules(class_bonuses=bonuses))
    choice = duelcreatures.agents.Expert()(*turn(duelcreatures, state), random.Random(0))
    assert choice == ChooseClass(favoured)


def test_it_beats_the_heuristic_at_the_duel():
    expert, simulate = duelcreatures.agents.Expert(iterations=100), duelcreatures.fast.simulate
    # Elves make a long game, which the first seat does not win by right.
    elves = duelcreatures.Rules(classes=[duelcreatures.HeroClass.ELF] * 2)
    for seat, policies in enumerate(([expert, "heuristic"], ["heuristic", expert])):
        assert simulate(100, seed=0, rules=elves, policies=policies).payoffs[:, seat].mean() > 0.65


def test_it_chooses_only_among_the_actions_that_it_is_given(game):
    view, actions = a_choice(game)
    given = (actions[-1], actions[1], actions[-1])
    assert set(game.agents.Expert().estimate(view, given, random.Random(0))) == set(given)


def test_bad_input_never_reaches_the_kernels(game):
    states, (view, actions) = states_of(game, 0), a_choice(game)
    first_actions = game.legal_actions(states[0])
    for seen, offered, error in [
        (states[0], first_actions, TypeError),
        (game.view(states[0], 1), first_actions, ValueError),
        (game.view(states[-1], None), first_actions, ValueError),
        (view, (), ValueError),
        (view, first_actions, IllegalAction),
        (attrs.evolve(view, round=-1), actions, InvalidState),
    ]:
        with pytest.raises(error):
            game.agents.Expert().estimate(seen, offered, random.Random(0))


@pytest.mark.parametrize("limits", [{"iterations": 0}, {"seconds": 0}, {"seconds": float("nan")}])
def test_an_empty_budget_is_refused(game, limits):
    with pytest.raises(ValueError, match=next(iter(limits))):
        game.agents.Expert(**limits)
