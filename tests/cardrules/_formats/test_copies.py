"""Copies, pickles and documents that come with rules which have been read before."""

import copy
import pickle

import attrs
import numpy as np
import pytest

import cardrules
import debtcycle
import duelcreatures

pytestmark = pytest.mark.parametrize("game", [debtcycle, duelcreatures], ids=lambda g: g.__name__)


def late_state(game, rules):
    agents = [game.agents.random_move] * rules.players
    return [*cardrules.play(game.GAME, agents, seed=1, rules=rules).replay()][-2].state


def test_a_deep_copy_of_a_state_or_a_view_is_itself(game):
    state = late_state(game, game.Rules())
    for value in (state, game.view(state, 0)):
        assert copy.deepcopy(value) is value


def test_rule_sets_that_differ_a_little_are_each_read_as_they_were_written(game):
    usual = game.expansion()
    name, design = next(iter(usual.cards.items()))
    variants = [
        usual,
        attrs.evolve(usual, max_rounds=9),
        attrs.evolve(usual, cards={**usual.cards, name: attrs.evolve(design, title="Other")}),
        attrs.evolve(usual, cards={**usual.cards, name: attrs.evolve(design, count=7)}),
    ]
    for state in [late_state(game, rules) for rules in variants] * 2:
        assert pickle.loads(pickle.dumps(state)) == state
        assert game.from_json(game.to_json(state), game.State) == state


def test_values_that_are_read_with_the_same_rules_share_them(game):
    view = game.view(game.new_game(game.expansion()), 0)
    pickled, text = pickle.dumps(view), game.to_json(view)
    assert pickle.loads(pickled).rules is pickle.loads(pickled).rules
    assert game.from_json(text, game.View).rules is game.from_json(text, game.View).rules


@pytest.mark.parametrize("wrong", [True, "1", (1,), object(), np.int64(1)])
def test_bad_rules_are_refused_though_good_ones_like_them_were_just_read(game, wrong):
    data = game.to_data(game.Rules(max_rounds=1))
    assert game.from_data(data, game.Rules).max_rounds == 1
    data["max_rounds"] = wrong
    with pytest.raises(cardrules.FormatError, match="max_rounds: must be an integer") as caught:
        game.from_data(data, game.Rules)
    assert str(caught.value).endswith(repr(wrong))
