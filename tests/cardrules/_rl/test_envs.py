"""Importing `<game>.envs`, and policies as agents."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import cardrules
import debtcycle
import duelcreatures

both_games = pytest.mark.parametrize("game", [debtcycle, duelcreatures], ids=lambda g: g.__name__)


def run_without(modules, code):
    script = f"import sys; sys.modules.update(dict.fromkeys({modules!r}))\n{code}"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def lowest_index(observation, mask):
    return np.argmax(mask)


@both_games
def test_numpy_alone_gives_the_encoding_and_each_adapter_names_its_extra(game):
    code = f"""
from {game.__name__} import envs
print(envs.encoding().size)
for use in envs.pettingzoo_env, envs.gymnasium_env, envs.openspiel_game:
    try:
        use()
    except ImportError as error:
        print(str(error).split('"')[1])
"""
    printed = run_without(["gymnasium", "pettingzoo", "pyspiel", "numba"], code).stdout.split()
    assert printed == [str(game.envs.encoding().size), "rl", "rl", "openspiel"]


@both_games
def test_without_numpy_each_function_names_its_own_extra(game):
    code = f"""
from {game.__name__} import envs
for use in envs.encoding, envs.policy_agent, envs.openspiel_game, envs.openspiel_agent:
    try:
        use(None)
    except ImportError as error:
        print(str(error).split('"')[1])
"""
    printed = run_without(["numpy", "gymnasium", "pyspiel"], code).stdout.split()
    assert printed == ["rl", "rl", "openspiel", "openspiel"]


@both_games
def test_a_policy_plays_as_an_agent_under_any_rules_and_pickles(game):
    agent = pickle.loads(pickle.dumps(game.envs.policy_agent(lowest_index)))
    for rules in (game.Rules(), game.Rules(max_rounds=3)):
        wrapped, plain = (
            cardrules.play(game.GAME, [each] * rules.players, seed=1, rules=rules)
            for each in (agent, lambda view, actions, rng: actions[0])
        )
        assert wrapped.moves == plain.moves


@both_games
def test_a_policy_that_ignores_the_mask_fails_as_an_agent(game):
    agent = game.envs.policy_agent(lambda observation, mask: 0)
    with pytest.raises(cardrules.AgentError, match="illegal action"):
        cardrules.play(game.GAME, [agent] * game.Rules().players, seed=1)
    with pytest.raises(TypeError, match="callable"):
        game.envs.policy_agent("model.zip")


def middle_of_a_game(game):
    rules = game.Rules()
    record = cardrules.play(game.GAME, [game.agents.random_move] * rules.players, seed=3)
    return [*record.replay()][9].state


def finish_gymnasium(env, mask):
    terminated = False
    while not terminated:
        _, reward, terminated, _, info = env.step(mask.argmax())
        mask = info["action_mask"]
    return {info["seat"]: reward}


def finish_pettingzoo(env):
    rewards = {}
    for agent in env.agent_iter():
        seen, rewards[env.possible_agents.index(agent)], terminated, _, _ = env.last()
        env.step(None if terminated else seen["action_mask"].argmax())
    return rewards


@both_games
@pytest.mark.parametrize("from_the_middle", [False, True])
def test_an_episodes_record_is_the_game_that_play_gives_and_it_can_be_stored(game, from_the_middle):
    start = middle_of_a_game(game) if from_the_middle else None
    first = game.envs.policy_agent(lowest_index)
    single, turns = game.envs.gymnasium_env(opponent=first), game.envs.pettingzoo_env()
    for seed in (5, None):
        _, info = single.reset(seed=seed, options={"start": start})
        turns.reset(seed=seed, options={"start": start})
        rewards = finish_gymnasium(single, info["action_mask"]), finish_pettingzoo(turns)
        for env, paid in zip((single, turns), rewards, strict=True):
            record = env.unwrapped.record()
            agents = [first] * record.rules.players
            assert record == cardrules.play(game.GAME, agents, seed=record.seed, start=start)
            assert paid == {seat: record.result.payoffs[seat] for seat in paid}
            assert cardrules.Record.from_json(game.GAME, record.to_json()) == record


@both_games
def test_an_environment_starts_at_a_position_and_shows_its_views(game):
    start = middle_of_a_game(game)
    single, turns = game.envs.gymnasium_env(), game.envs.pettingzoo_env()
    for seed in range(4):
        observation, info = single.reset(seed=seed, options={"start": start})
        assert info["seat"] == start.to_move
        assert single.view() == game.view(start, start.to_move)
        assert observation.tolist() == single.encoding.observe(single.view()).tolist()
    assert (single.record().moves, single.record().result) == ((), None)
    turns.reset(options={"start": start})
    views = [game.view(start, seat) for seat in range(start.rules.players)]
    assert [*map(turns.view, turns.agents)] == views
    assert turns.state().tolist() == [x for view in views for x in turns.encoding.observe(view)]
    assert turns.state() in turns.state_space


@both_games
@pytest.mark.parametrize("make", ["gymnasium_env", "pettingzoo_env"])
def test_a_bad_start_is_refused_and_the_game_under_way_is_kept(game, make):
    env = getattr(game.envs, make)()
    env.reset(seed=0)
    before = env.record()
    over = cardrules.play(game.GAME, [game.agents.random_move] * before.rules.players, seed=0).state
    for start, error, cause in [
        (over, ValueError, "finished game"),
        (game.new_game(game.Rules(max_rounds=3)), ValueError, "position under"),
        (game.view(over, 0), TypeError, "start must be"),
    ]:
        with pytest.raises(error, match=cause):
            env.reset(options={"start": start})
    assert env.record() == before
    with pytest.warns(UserWarning, match='no option "strat"; did you mean "start"'):
        env.reset(options={"strat": over})
