import copy
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import debtcycle
from cardrules import IllegalAction
from tests.helpers import states_of
from tests.lockstep import SplitMix


def any_legal(batch, rng):
    return (batch.masks * rng.uniform(1, 2, batch.masks.shape)).argmax(axis=1)


def same(first, second):
    return all(np.array_equal(one, other) for one, other in zip(first, second, strict=True))


def play_on(env, steps):
    rng, batch = np.random.default_rng(0), env.observe()
    for _ in range(steps):
        batch = env.step(any_legal(batch, rng))
    return batch


@pytest.mark.parametrize("play_forced", [True, False])
@settings(max_examples=15)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_a_batch_shows_the_encoding_of_the_games_that_apply_plays(game, play_forced, data, seed):
    rules = data.draw(st.just(game.Rules()) | game.strategies.rules())
    env = game.fast.VectorEnv(2, seed=seed, rules=rules, play_forced=play_forced)
    batch, whim, encoding = env.reset(), np.random.default_rng(seed), env.encoding
    dice, state = SplitMix(int(env._boards["dice"]["word"][1])), game.new_game(rules)
    for _ in range(100):
        view = game.view(state, state.to_move)
        assert env.get_state(1) == state
        assert batch.to_move[1] == state.to_move
        assert np.array_equal(batch.observations[1], encoding.observe(view))
        assert np.array_equal(batch.masks[1], encoding.mask(view, game.legal_actions(state)))

        actions = any_legal(batch, whim)
        batch = env.step(actions)
        state = game.apply(state, encoding.action(view, actions[1]), dice)
        while play_forced and len(forced := game.legal_actions(state)) == 1:
            state = game.apply(state, forced[0], dice)
        assert batch.done[1] == (state.result is not None)
        payoffs = state.result.payoffs if state.result else [0] * rules.players
        assert np.array_equal(batch.rewards[1], np.float32(payoffs))
        if state.result:
            state = game.new_game(rules)


def test_a_game_with_no_choice_in_it_still_takes_a_step_and_pays():
    deck = dict.fromkeys(debtcycle.Card, 0) | {debtcycle.Card.DEBT: 3}
    env = debtcycle.fast.VectorEnv(1, seed=0, rules=debtcycle.Rules(players=2, deck=deck))
    for _ in range(3):  # Seat 0 draws two of the debts, and seat 1 one.
        batch = env.step([0])
        assert (batch.done.tolist(), batch.rewards.tolist()) == ([True], [[0, 1]])


def test_hidden_cards_do_not_show_in_a_batch(game):
    env, differed = game.fast.VectorEnv(2, seed=0), 0
    for state in states_of(game, 3)[:-1]:
        twin = game.sample_state(game.view(state, state.to_move), random.Random(0))
        env.set_state(0, state)
        env.set_state(1, twin)
        assert (env.get_state(0), env.get_state(1)) == (state, twin)
        assert all(np.array_equal(*rows) for rows in env.observe())
        differed += twin != state
    assert differed > 10


@pytest.mark.parametrize("wrong", ["masked", -1, 10**6])
def test_an_illegal_action_names_its_game_and_changes_nothing(game, wrong):
    env, twin = game.fast.VectorEnv(5, seed=0), game.fast.VectorEnv(5, seed=0)
    batch = play_on(env, 6)
    play_on(twin, 6)
    actions = batch.masks.argmax(axis=1)
    actions[3] = batch.masks[3].argmin() if wrong == "masked" else wrong
    batch.masks[:] = 1  # The caller's copy has no say in what is legal.
    sent = actions.copy()
    with pytest.raises(IllegalAction, match=f"Action {actions[3]} is illegal in game 3") as caught:
        env.step(actions)
    assert caught.value.reason == "masked_out"
    assert np.array_equal(actions, sent)
    assert same(play_on(env, 50), play_on(twin, 50))


def test_rows_get_different_games_and_a_seed_repeats_them(game):
    env = game.fast.VectorEnv(8, seed=4)
    first = play_on(env, 20)
    assert len({env.get_state(row) for row in range(8)}) == 8
    env.reset()
    assert not same(play_on(env, 20), first)
    env.reset(seed=4)
    assert same(play_on(env, 20), first)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)
def test_a_copy_plays_on_alike_and_apart(game, clone):
    env = game.fast.VectorEnv(3, seed=0)
    kept = play_on(env, 9)
    twin = clone(env)
    later = play_on(env, 60)
    assert same(twin.observe(), kept)
    assert same(play_on(twin, 60), later)


def test_bad_arguments_are_named(game):
    env, states = game.fast.VectorEnv(2, seed=0), states_of(game, 0)
    for use, error, message in [
        (lambda: game.fast.VectorEnv(0, seed=0), ValueError, "games must be at least 1"),
        (lambda: game.fast.VectorEnv(1, seed=0, play_forced="no"), TypeError, "play_forced"),
        (lambda: env.step([0]), ValueError, r"shape \(2,\), not \(1,\)"),
        (lambda: env.step([0.0, 0.0]), TypeError, "must be integers"),
        (lambda: env.step([False, False]), TypeError, "must be integers"),
        (lambda: env.get_state(2), IndexError, "no game 2"),
        (lambda: env.set_state(0, "state"), TypeError, "state must be"),
        (lambda: env.set_state(0, states[-1]), ValueError, "the game is over"),
        (lambda: env.set_state(0, game.new_game(game.Rules(max_rounds=3))), ValueError, "plays"),
    ]:
        with pytest.raises(error, match=message):
            use()
