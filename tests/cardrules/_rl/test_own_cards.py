"""Each adapter takes own cards, classes and decks."""

import pickle
import random

import gymnasium
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import debtcycle as dc
import duelcreatures as du
from cardrules._rl import spiel as spiel_module
from tests.cardrules._rl.test_openspiel import assert_within_bounds, deck, walk

DEBT = dc.Rules(
    players=3,
    max_rounds=5,
    must_play=True,
    deck=deck(debt=4, discard=3, double_turns=3, gamble_30=3),
    cards={
        "pickpocket": dc.CardDesign(
            title="Pick, (pocket) = 100%",
            count=8,
            on_play=[dc.Effect(take_card=2, to="rolled"), dc.Effect(draw=1, to="everyone", odds=5)],
        ),
        "spree": dc.CardDesign(
            count=4, on_play=[dc.Effect(extra_plays=5), dc.Effect(reverse=True)]
        ),
    },
)
DUEL = du.Rules(
    max_rounds=6,
    cards={
        "imp": du.CardDesign(
            count=3,
            cost=1,
            health=(1, 60),
            keywords=["charge", "ward"],
            on_summon=[du.Effect(draw=1), du.Effect(hero_mana=30)],
            on_turn=[du.Effect(damage=2, to="random_enemy")] * 3,
        )
    },
    class_bonuses={
        **du.Rules().class_bonuses,
        du.HeroClass("summoner"): du.ClassBonus(deck={"imp": 8}),
    },
)
pytestmark = pytest.mark.parametrize(("game", "rules"), [(dc, DEBT), (du, DUEL)], ids=["dc", "du"])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_and_gymnasium_pass_their_own_checks(game, rules):
    api_test(game.envs.pettingzoo_env(rules), num_cycles=30)
    env = game.envs.gymnasium_env(rules, game.agents.heuristic)
    check_env(env, skip_render_check=True)
    spec = gymnasium.envs.registration.EnvSpec.from_json(env.spec.to_json())
    assert (
        gymnasium.make(spec).encoding.rules
        == rules
        == pickle.loads(pickle.dumps(env)).encoding.rules
    )


def test_openspiel_serializes_them_and_keeps_within_its_sizes(game, rules):
    spiel, rng = game.envs.openspiel_game(rules), random.Random(0)
    pyspiel.random_sim_test(spiel, num_sims=1, serialize=True, verbose=False)
    assert pyspiel.load_game(str(spiel)).encoding.rules == rules
    for _ in range(5):
        assert_within_bounds(
            spiel, lambda s: rng.choice(s.legal_actions()[:-1] or s.legal_actions())
        )


@pytest.mark.parametrize("has_history", [True, False])
def test_a_resampled_state_tells_the_seat_the_same(game, rules, has_history, monkeypatch):
    if not has_history:
        monkeypatch.setattr(spiel_module, "_TRIES", 0)
    spiel, rng = game.envs.openspiel_game(rules), random.Random(1)
    for _ in range(5):
        *_, end = walk(spiel.new_initial_state(), rng)
        for seat in range(rules.players):
            twin = end.resample_from_infostate(seat, rng.random)
            assert twin.information_state_string(seat) == end.information_state_string(seat)
            assert twin.view(seat) == end.view(seat)
            assert len(twin.history()) == len(end.history()) * has_history
