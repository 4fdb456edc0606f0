import importlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardrules._fast.compiling import entry, template
from cardrules._fast.kernels import game
from cardrules._fast.network import EVERY_CARD, Mind, Workspace, weights_of
from cardrules._fast.structs import zeros
from tests.helpers import states_of


@template
def judged(board, rules, seat, seen, weights, work):
    return game.judge(board, rules, seat, seen, Mind(weights, work))


def assert_agreement(package, states):
    """One workspace judges them all, so a piece that it wrongly recalls shows too."""
    kernels = importlib.import_module(f"{package.__name__}._kernels")
    weights, work = weights_of(kernels.shipped())[0], zeros(Workspace, 1)[0]
    rules = kernels.pack_rules(states[0].rules)[0]
    for state in states:
        if package.view(state, None).phase.name != "CHOOSE":
            board = kernels.pack_state(state)[0]
            for seat in (None, 0, state.rules.players - 1):
                seen = 0 if seat is None else EVERY_CARD
                compiled = entry(judged, kernels)(board, rules, seat or 0, seen, weights, work)
                plain = package.agents.win_chance(package.view(state, seat))
                assert compiled == pytest.approx(plain, abs=0.002)


@pytest.fixture(params=["debtcycle", "duelcreatures"])
def package(request):
    return importlib.import_module(request.param)


def test_the_kernels_and_plain_python_agree_through_a_game(package):
    assert_agreement(package, states_of(package, 0))


@settings(max_examples=10)
@given(data=st.data())
def test_the_kernels_and_plain_python_agree_under_any_rules(package, data):
    assert_agreement(package, states_of(package, 0, data.draw(package.strategies.rules()))[:30])
