import copy
import pickle
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.utils import TerminateIllegalWrapper, turn_based_aec_to_parallel

import cardrules
import debtcycle
import duelcreatures

both_games = pytest.mark.parametrize("game", [debtcycle, duelcreatures], ids=lambda g: g.__name__)
ONE_CARD = {card: int(card is debtcycle.Card.DEBT) for card in debtcycle.Card}
VARIANTS = [
    (debtcycle, debtcycle.Rules()),
    (debtcycle, debtcycle.Rules.digital(2)),
    (debtcycle, debtcycle.Rules(players=8, max_rounds=None)),
    (debtcycle, debtcycle.Rules(deck=ONE_CARD)),
    (duelcreatures, duelcreatures.Rules()),
    (duelcreatures, duelcreatures.Rules(lanes=1, hand_size=20, max_mana=0, max_rounds=3)),
]


def play_out(env, choose=lambda legal: legal[0]):
    """Each turn as (agent, observation, legal indices, reward)."""
    turns = []
    for agent in env.agent_iter():
        seen, reward, terminated, _, _ = env.last()
        legal = seen["action_mask"].nonzero()[0].tolist()
        turns.append((agent, seen["observation"].tolist(), legal, reward))
        env.step(None if terminated else choose(legal))
    return turns


def started(game, rules=None, seed=0, **options):
    env = game.envs.pettingzoo_env(rules, **options)
    env.reset(seed=seed)
    return env


@pytest.mark.filterwarnings("error", 'ignore:reset has no option "options"')  # It passes that one.
@pytest.mark.parametrize(("game", "rules"), VARIANTS)
def test_pettingzoos_own_checks_pass_without_a_warning(game, rules):
    api_test(game.envs.pettingzoo_env(rules), num_cycles=200)
    seed_test(lambda: game.envs.pettingzoo_env(rules))


@pytest.mark.parametrize(("game", "rules"), VARIANTS)
@pytest.mark.parametrize("seed", range(3))
def test_a_seed_gives_the_game_that_play_gives_and_pays_every_seat(game, rules, seed):
    encoding, choices = game.envs.encoding(rules), []

    def first(view, actions, rng):
        choices.append((f"player_{view.seat}", encoding.observe(view).tolist()))
        return actions[0]

    record = cardrules.play(game.GAME, [first] * rules.players, seed=seed, rules=rules)
    turns = play_out(started(game, rules, seed))
    assert [(agent, seen) for agent, seen, legal, _ in turns if len(legal) > 1] == choices
    paid = [(agent, reward) for agent, _, legal, reward in turns if not legal]
    assert paid == [(f"player_{seat}", share) for seat, share in enumerate(record.result.payoffs)]
    assert not any(reward for _, _, legal, reward in turns if legal)


def test_the_only_forced_move_presented_is_each_seats_first():
    turns = play_out(started(debtcycle, debtcycle.Rules.digital(3)))
    forced = [(place, agent) for place, (agent, _, legal, _) in enumerate(turns) if len(legal) == 1]
    assert forced == [(0, "player_0"), (1, "player_1"), (2, "player_2")]


@both_games
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_at_any_step_plays_on_as_the_original_does(game, duplicate):
    env = started(game, seed=3)
    expected = play_out(started(game, seed=3))
    for place, (_, _, legal, _) in enumerate(expected):
        if place % 7 == 0 or not legal:
            assert play_out(duplicate(env)) == expected[place:]
        env.step(legal[0] if legal else None)


@both_games
def test_games_differ_from_reset_to_reset_and_repeat_from_a_seed(game):
    def two_games():
        env = started(game)
        first = play_out(env)
        env.reset()
        return first, play_out(env)

    first, second = two_games()
    assert first != second
    assert two_games() == (first, second)


@both_games
def test_a_refused_action_changes_nothing(game):
    env = started(game)
    with pytest.raises(cardrules.IllegalAction, match="Action 7 is not legal now"):
        env.step(7)
    with pytest.raises(ValueError, match="from 0 to"):
        env.step(-1)
    with pytest.raises(TypeError, match="integer"):
        env.step(None)
    env.last()[0]["action_mask"][:] = 0
    assert play_out(env) == play_out(started(game))


@both_games
def test_only_the_agent_to_move_has_a_mask(game):
    env = started(game)
    assert env.observe("player_0")["action_mask"].any()
    assert not env.observe("player_1")["action_mask"].any()
    with pytest.raises(ValueError, match="no agent 'player_9'"):
        env.observe("player_9")


@both_games
def test_a_step_outside_a_game_asks_for_a_reset(game):
    env = game.envs.pettingzoo_env()
    for call in (lambda: env.step(0), env.render, env.last, lambda: env.observe("player_0")):
        with pytest.raises(RuntimeError, match="reset"):
            call()
    env.reset(seed=0)
    play_out(env, random.Random(0).choice)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(None)


@both_games
def test_rendering_describes_the_view_of_the_agent_to_move(game, capsys):
    text = game.describe(game.view(game.new_game(), 0))
    assert started(game, render_mode="ansi").render() == text
    assert started(game).render() is None
    assert not capsys.readouterr().out
    started(game, render_mode="human")
    assert capsys.readouterr().out.strip() == text
    with pytest.raises(ValueError, match="render_mode"):
        game.envs.pettingzoo_env(render_mode="rgb_array")


def test_the_action_space_samples_evenly_within_a_mask_and_still_checks_it():
    space = debtcycle.envs.pettingzoo_env().action_space("player_0")
    space.seed(0)
    mask = np.zeros(12, np.int8)
    assert space.sample(mask) == 0
    mask[[2, 5, 11]] = 1
    counts = np.bincount([space.sample(mask) for _ in range(3000)])
    assert counts.nonzero()[0].tolist() == [2, 5, 11]
    assert counts[[2, 5, 11]] == pytest.approx(1000, abs=100)
    for wrong in (mask * 2, mask[:-1], mask.astype(bool), mask.tolist()):
        with pytest.raises(AssertionError, match="sample mask"):
            space.sample(wrong)


@both_games
@pytest.mark.parametrize("everyone", [False, True])
def test_when_a_wrapper_truncates_an_agent_each_takes_a_last_step(game, everyone):
    env = started(game)
    env.step(0)
    for agent in env.agents if everyone else [env.agent_selection]:
        env.truncations[agent] = True
    left = []
    for agent in env.agent_iter(20):
        assert env.last()[1:4] == (0, False, True)
        left.append(agent)
        env.step(None)
    assert sorted(left) == env.possible_agents
    env.reset(seed=0)
    assert play_out(env) == play_out(started(game))


@both_games
def test_pettingzoos_own_wrappers_work(game):
    render_test(game.envs.pettingzoo_env)
    env = TerminateIllegalWrapper(game.envs.pettingzoo_env(), illegal_reward=-1)
    env.reset(seed=np.int64(0))
    env.step(7)
    assert [reward for *_, reward in play_out(env)] == [-1] + [0] * (env.max_num_agents - 1)

    env = turn_based_aec_to_parallel(game.envs.pettingzoo_env())
    seen, _ = env.reset(seed=0)
    paid = 0
    while env.agents:
        seen, rewards, *_ = env.step({a: seen[a]["action_mask"].argmax() for a in env.agents})
        paid += sum(rewards.values())
    assert paid == pytest.approx(1)
