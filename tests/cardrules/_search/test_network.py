import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardrules
import debtcycle as dc
import duelcreatures as du
from tests.endless import endless_duel
from tests.helpers import run_python, states_of


@settings(max_examples=30)
@given(data=st.data())
def test_every_view_under_any_rules_has_a_chance(game, data):
    state = data.draw(game.strategies.states())
    for seat in (None, *range(state.rules.players)):
        assert 0 <= game.agents.win_chance(game.view(state, seat)) <= 1


def test_the_largest_table_has_a_chance():
    assert 0 <= du.agents.win_chance(du.view(endless_duel(), 0)) <= 1


def test_once_the_game_is_over_the_chance_is_the_payoff(game):
    end = states_of(game, 0)[-1]
    chances = [game.agents.win_chance(game.view(end, seat)) for seat in range(end.rules.players)]
    assert tuple(chances) == end.result.payoffs


def test_only_the_games_own_view_is_taken(game):
    other = dc if game is du else du
    for wrong in (game.new_game(), other.view(other.new_game(), 0), None):
        with pytest.raises(TypeError, match="View"):
            game.agents.win_chance(wrong)


@pytest.mark.parametrize("players", [2, 4, 8])
def test_each_player_starts_the_debt_cycle_with_about_an_even_share(players):
    state = dc.new_game(dc.Rules(players=players))
    for seat in range(players):
        assert dc.agents.win_chance(dc.view(state, seat)) == pytest.approx(1 / players, abs=0.05)


def test_before_the_classes_are_chosen_the_seats_chances_add_up_to_about_one():
    chances = [du.agents.win_chance(du.view(du.new_game(), seat)) for seat in (0, 1)]
    assert sum(chances) == pytest.approx(1, abs=0.05)


def test_a_sure_win_is_seen_from_both_sides():
    duel = du.position(round=8, heroes=(None, du.Hero(15, 11, 3)), hero_mana=(10, 0))
    debts = dc.position(dc.Rules(players=2), debts=(1, 5), hands=[[dc.Card.DISCARD], []])
    for game, state in ((du, duel), (dc, debts)):
        assert game.agents.win_chance(game.view(state, 0)) > 0.95
        assert game.agents.win_chance(game.view(state, 1)) < 0.2


def test_chances_in_mid_game_foretell_the_result_better_than_an_even_share(game):
    rules = dc.Rules(players=2) if game is dc else du.Rules(classes=[du.HeroClass.ELF] * 2)
    errors = []
    for seed in range(60):
        record = cardrules.play(game.GAME, [game.agents.heuristic] * 2, seed=seed, rules=rules)
        steps = list(record.replay())
        view = game.view(steps[len(steps) * 3 // 4].state, seed % 2)
        errors.append((game.agents.win_chance(view) - record.result.payoffs[seed % 2]) ** 2)
    assert sum(errors) / len(errors) < 0.17  # An even share gives about 0.25.


def test_it_needs_no_numpy(game):
    code = (
        f"import sys, {game.__name__} as g; g.agents.win_chance(g.view(g.new_game(), 0));"
        "print({'numpy', 'numba'} & set(sys.modules))"
    )
    assert run_python("-c", code).stdout.strip() == "set()"
