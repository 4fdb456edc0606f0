import json

import pytest

import debtcycle as dc
from cardrules import InvalidState
from debtcycle import Card, Ending, Phase, Rules, position


def stored(state):
    return json.loads(dc.to_json(state))


def test_the_start_of_a_game_is_a_position():
    assert position(phase=Phase.DRAW) == dc.new_game()


def test_every_keyword_shows_in_the_view():
    fields = {"round": 3, "to_move": 2, "direction": -1, "leader": 1, "waiting": (0, 3)}
    fields |= {"plays_left": 1, "doubled": True, "debts": (1, 2, 3, 4)}
    view = dc.view(position(Rules(reverse_restarts=True), **fields), None)
    assert {name: getattr(view, name) for name in fields} == fields


def test_by_default_the_seats_after_the_mover_wait():
    state = position(Rules(reverse_restarts=True), leader=3, to_move=2, direction=-1)
    assert dc.view(state, None).waiting == (0, 1)


def test_cards_placed_nowhere_go_to_the_deck_but_starting_debts_never_do():
    piles = stored(position(debts=(1, 1, 1, 1), discard=[Card.REVERSE, Card.DEBT]))
    assert (piles["deck"]["debt"], piles["discard"]["debt"]) == (45, 12)
    assert (piles["deck"]["reverse"], piles["discard"]["reverse"]) == (5, 1)


def test_with_a_deck_given_the_rest_is_discarded():
    view = dc.view(position(deck=[Card.DEBT, Card.REVERSE]), None)
    assert (view.deck_size, len(view.discard)) == (2, 118)


def test_a_position_that_has_ended_has_its_result():
    assert position(deck=[], debts=(2, 1, 3, 4)).result == dc.Result(
        (1,), (0, 1, 0, 0), Ending.DECK_EMPTY
    )
    assert position(debts=(0, 0, 0, 61)).result.winners == (0, 1, 2)


def test_with_no_round_limit_the_round_leaves_room_to_finish():
    rules = Rules(max_rounds=None)
    assert dc.view(position(rules, round=20_000 - 120), None).round == 19_880
    with pytest.raises(InvalidState, match="round"):
        position(rules, round=19_881)
