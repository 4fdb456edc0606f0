import threading
import tracemalloc

import attrs
import numpy as np
import pytest

import debtcycle
import duelcreatures
from cardrules._fast import bulk
from cardrules._fast.bulk import share_out
from cardrules._fast.primitives import key_for
from tests.cardrules._fast.waiting import ctrl_c_after, endless_duel
from tests.lockstep import SplitMix


def same(first, second, games=None):
    pairs = zip(*[attrs.astuple(run, recurse=False) for run in (first, second)], strict=True)
    return all(np.array_equal(one[:games], other[:games]) for one, other in pairs)


@pytest.mark.parametrize("policy", ["random", "heuristic", "expert"])
def test_a_game_depends_on_the_seed_and_not_on_the_threads_or_the_other_games(game, policy):
    games = 20 if policy == "expert" else 5_000
    policy = game.agents.Expert(iterations=20) if policy == "expert" else policy
    alone = game.fast.simulate(games, seed=1, policies=policy)
    assert same(alone, game.fast.simulate(games, seed=1, policies=policy, threads=3))
    assert same(alone, game.fast.simulate(7, seed=1, policies=policy, threads=50), 7)
    assert not same(alone, game.fast.simulate(games, seed=2, policies=policy))
    assert len(set(alone.steps)) > 3
    assert np.allclose(alone.payoffs.sum(axis=1), 1)


def test_each_seat_plays_its_own_policy(game):
    players = game.Rules().players
    for seat in range(players):
        policies = ["heuristic" if other == seat else "random" for other in range(players)]
        assert game.fast.simulate(2_000, seed=0, policies=policies).payoffs.mean(0).argmax() == seat


def test_the_name_expert_means_an_expert_with_the_default_budget(game):
    named, built = ("expert", game.agents.Expert())
    assert same(*[game.fast.simulate(2, seed=0, policies=policy) for policy in (named, built)])


def test_no_games_give_empty_arrays(game):
    assert game.fast.simulate(0, seed=0, threads=2).payoffs.shape == (0, game.Rules().players)


def test_only_the_results_grow_with_the_number_of_games(game):
    def overhead(games):
        tracemalloc.start()
        played = game.fast.simulate(games, seed=0)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak - sum(array.nbytes for array in attrs.astuple(played, recurse=False))

    game.fast.simulate(1, seed=0)
    assert overhead(100_000) < overhead(100) + 50_000


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"games": -1}, ValueError, "games must be at least 0"),
        ({"games": 1.5}, TypeError, "games must be an integer"),
        ({"threads": 0}, ValueError, "threads must be at least 1"),
        ({"seed": None}, TypeError, "seed must be an integer"),
        ({"rules": {}}, TypeError, "rules must be"),
        ({"policies": "greedy"}, ValueError, "not 'greedy'"),
        ({"policies": print}, TypeError, "a policy must be"),
        ({"policies": [None, None]}, TypeError, "a policy must be"),
        ({"record": "yes"}, TypeError, "record must be True or False"),
        ({"policies": ["random"]}, ValueError, "but got 1 policies"),
    ],
)
def test_bad_arguments_are_named(game, arguments, error, message):
    with pytest.raises(error, match=message):
        game.fast.simulate(**{"games": 1, "seed": 0} | arguments)


def test_an_expert_on_a_clock_or_of_the_other_game_is_refused():
    with pytest.raises(ValueError, match="no seconds"):
        debtcycle.fast.simulate(1, seed=0, policies=debtcycle.agents.Expert(seconds=1))
    with pytest.raises(TypeError, match=r"debtcycle\.agents\.Expert"):
        debtcycle.fast.simulate(1, seed=0, policies=duelcreatures.agents.Expert())


def test_ctrl_c_stops_every_thread():
    def play(first, stop, stopped):
        if stop and threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        threading.Event().wait(0.02)

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        share_out(10**12, 3, lambda: play)
    assert threading.active_count() == before


def test_ctrl_c_stops_experts_in_the_middle_of_a_move(game):
    expert, before = game.agents.Expert(iterations=10**15), threading.active_count()
    game.fast.simulate(0, seed=0, policies=expert)
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.1):
        game.fast.simulate(4, seed=0, policies=expert, threads=2)
    assert threading.active_count() == before


def test_games_that_pause_for_ctrl_c_go_on_where_they_were(monkeypatch):
    def one_slice(games, threads, new_worker):
        new_worker()(0, games, threading.Event())

    usual = duelcreatures.fast.simulate(30_000, seed=0)
    assert usual.steps.sum() > bulk.MOVES_AT_A_TIME
    monkeypatch.setattr(bulk, "share_out", one_slice)
    assert same(usual, duelcreatures.fast.simulate(30_000, seed=0))
    assert set(duelcreatures.fast.simulate(60, seed=0, rules=endless_duel()).steps) == {20_002}


def test_numpy_values_act_as_pythons(game):
    names = ["heuristic"] * game.Rules().players
    numbers = {"seed": np.uint64(1), "threads": np.int8(2), "record": np.False_}
    played = game.fast.simulate(np.int32(9), policies=np.array(names), **numbers)
    assert same(played, game.fast.simulate(9, seed=1, policies=names))


@pytest.mark.parametrize("policy", ["random", "expert"])
def test_recorded_steps_are_the_games_that_apply_plays(game, policy):
    policy = game.agents.Expert(iterations=10) if policy == "expert" else policy
    played = game.fast.simulate(7, seed=3, policies=policy, threads=2, record=True)
    plain, encoding = game.fast.simulate(7, seed=3, policies=policy), game.envs.encoding()
    assert np.array_equal(played.payoffs, plain.payoffs)
    assert played.games.tolist() == [n for n, steps in enumerate(plain.steps) for _ in range(steps)]
    for number in (0, 6):
        state, dice = game.new_game(game.Rules()), SplitMix.stream(key_for(3, "games"), 2 * number)
        rows = np.flatnonzero(played.games == number)
        for row in rows:
            view, actions = game.view(state, state.to_move), game.legal_actions(state)
            assert played.to_move[row] == state.to_move
            assert np.array_equal(played.observations[row], encoding.observe(view))
            assert np.array_equal(played.masks[row], encoding.mask(view, actions))
            state = game.apply(state, encoding.action(view, played.actions[row]), dice)
        expected = [state.result.payoffs[seat] for seat in played.to_move[rows]]
        assert played.returns[rows].tolist() == expected


def test_recording_no_games_gives_empty_arrays(game):
    played = game.fast.simulate(0, seed=0, record=True)
    assert played.observations.shape == (0, game.envs.encoding().size)


def test_the_fast_engine_of_balance_refuses_an_agent_that_it_cannot_compile(game):
    with pytest.raises(ValueError, match=r'not \w*Search; use engine="python"'):
        game.balance(games=1, seed=0, agent=game.agents.Search(), engine="fast")
