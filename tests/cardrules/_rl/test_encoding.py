"""What holds for the encoding of either game."""

import copy
import pickle
import random

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import states_of


@settings(max_examples=25)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_every_observation_is_a_float32_vector_within_its_bounds(game, data, seed):
    rules = data.draw(game.strategies.rules())
    encoding = game.envs.encoding(rules)
    states = states_of(game, seed, rules)
    seen = np.stack([encoding.observe(game.view(s, seat)) for s in states for seat in (0, 1)])
    assert seen.dtype == np.float32
    assert seen.shape[1] == encoding.size
    assert ((seen >= 0) & (seen <= encoding.high)).all()


@settings(max_examples=25)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_the_mask_gives_back_the_legal_actions_in_order(game, data, seed):
    rules = data.draw(game.strategies.rules())
    encoding = game.envs.encoding(rules)
    for state in states_of(game, seed, rules)[:-1]:
        view, legal = game.view(state, state.to_move), game.legal_actions(state)
        mask = encoding.mask(view, legal)
        indices = mask.nonzero()[0]
        assert (mask.dtype, mask.shape) == (np.int8, (encoding.action_count,))
        assert tuple(encoding.action(view, index) for index in indices) == legal
        assert encoding.index(view, legal[-1]) == indices[-1]


def test_states_that_differ_only_in_hidden_cards_look_the_same(game):
    encoding, rng = game.envs.encoding(), random.Random(1)
    told_apart_by_the_holder = 0
    for state in states_of(game, 1, game.Rules()):
        twin = game.sample_state(game.view(state, 0), rng)
        mine, theirs = ([encoding.observe(game.view(s, n)) for s in (state, twin)] for n in (0, 1))
        assert np.array_equal(*mine)
        told_apart_by_the_holder += not np.array_equal(*theirs)
    assert told_apart_by_the_holder > 10


def test_blocks_and_action_ranges_leave_no_gap(game):
    encoding = game.envs.encoding()
    places = [n for block in encoding.blocks.values() for n in range(encoding.size)[block.span]]
    assert places == list(range(encoding.size))
    indices = [index for kind in encoding.action_ranges.values() for index in kind]
    assert indices == list(range(encoding.action_count))


def test_an_encoding_cannot_be_changed_through_its_arrays_and_survives_copying(game):
    encoding = game.envs.encoding(game.Rules(max_rounds=7))
    for twin in (encoding, copy.deepcopy(encoding), pickle.loads(pickle.dumps(encoding))):
        assert twin.rules.max_rounds == 7
        assert np.array_equal(twin.factors, encoding.factors)
        for array in (twin.high, twin.factors):
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 2


def test_what_cannot_be_encoded_is_refused_by_name(game):
    encoding, state = game.envs.encoding(), game.new_game()
    view = game.view(state, 0)
    with pytest.raises(TypeError, match="View"):
        encoding.observe(state)
    with pytest.raises(ValueError, match="spectator"):
        encoding.observe(game.view(state, None))
    with pytest.raises(ValueError, match="max_rounds=3"):
        encoding.observe(attrs.evolve(view, rules=game.Rules(max_rounds=3)))
    with pytest.raises(ValueError, match="'pass' has no index"):
        encoding.index(view, "pass")
    with pytest.raises(TypeError, match="Rules"):
        game.envs.encoding({"max_rounds": 3})
    for index in (-1, encoding.action_count):
        with pytest.raises(ValueError, match=f"from 0 to {encoding.action_count - 1}"):
            encoding.action(view, index)
    for index in (True, 1.0, None, np.array([1, 2])):
        with pytest.raises(TypeError, match="integer"):
            encoding.action(view, index)


def test_rules_that_came_from_json_are_compared_once_and_others_are_still_refused(
    game, monkeypatch
):
    encoding = game.envs.encoding()
    view = game.from_json(game.to_json(game.view(game.new_game(), 0)), game.View)
    expected = encoding.observe(view)
    with monkeypatch.context() as patch:
        for comparison in ("__eq__", "__ne__"):
            patch.setattr(game.Rules, comparison, lambda *_: pytest.fail("compared again"))
        assert np.array_equal(encoding.observe(view), expected)
    with pytest.raises(ValueError, match="max_rounds=3"):
        encoding.observe(attrs.evolve(view, rules=game.Rules(max_rounds=3)))
