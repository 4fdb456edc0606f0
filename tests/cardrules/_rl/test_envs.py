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
        print(str(error).split()[-1])
"""
    printed = run_without(["gymnasium", "pettingzoo", "pyspiel", "numba"], code).stdout.split()
    extras = [f'"cardrules[{extra}]"' for extra in ("rl", "rl", "openspiel")]
    assert printed == [str(game.envs.encoding().size), *extras]


@both_games
def test_without_numpy_each_function_names_its_own_extra(game):
    code = f"""
from {game.__name__} import envs
for use in envs.encoding, envs.policy_agent, envs.openspiel_game, envs.openspiel_agent:
    try:
        use(None)
    except ImportError as error:
        print(str(error).split()[-1])
"""
    printed = run_without(["numpy", "gymnasium", "pyspiel"], code).stdout.split()
    assert printed == [f'"cardrules[{extra}]"' for extra in ("rl", "rl", "openspiel", "openspiel")]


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
