"""A user's own `Game`, with none of the optional functions."""

import json
import pickle

import attrs
import pytest
from jsonschema import Draft202012Validator

import cardrules
from cardrules import Record, Table
from cardrules.testing import check_game
from examples import third_game
from examples.third_game import GAME, Roll, Rolled, Stop


@attrs.frozen
class Began:
    seat: int


@attrs.frozen
class Ended:
    seat: int


@attrs.frozen
class Remembering(third_game.State):
    """`Began` and `Ended` have the same fields, and so have `Roll` and `Stop`."""

    best: Rolled | None = None
    last: Roll | Stop | None = None
    log: tuple[Began | Ended | Rolled, ...] = ()


REMEMBERING = attrs.evolve(GAME, state_type=Remembering, event_types=(Rolled, Began, Ended))
STATE = Remembering(third_game.Rules(), best=Rolled(0, 6), last=Stop(), log=(Ended(0), Began(1)))


def played(game=GAME):
    return cardrules.play(game, [third_game.coin_flip] * 2, seed=1)


def test_without_a_picture_a_notebook_shows_words():
    record = played()
    assert "<pre" in record._repr_html_()
    assert f"Move {len(record.moves)} of {len(record.moves)}" in record._repr_html_()
    table = Table.from_record(record)
    assert table._repr_svg_() is table.snapshot(0)._repr_svg_() is None
    with pytest.raises(NotImplementedError, match="no to_svg function"):
        GAME.to_svg(table.view(0))


def test_a_table_draws_with_the_games_own_function():
    drawn = attrs.evolve(GAME, to_svg=lambda view: f"<svg>{view.rolls}</svg>")
    table = Table(drawn)
    table.submit(0, Roll())
    assert table._repr_svg_() == "<svg>((None,), ())</svg>"


@pytest.mark.parametrize("state", [STATE, Remembering(third_game.Rules())])
def test_events_and_actions_inside_a_state_fit_the_schema_and_are_read_back(state):
    data = REMEMBERING.to_data(state)
    Draft202012Validator(REMEMBERING.json_schema()).validate(data)
    assert REMEMBERING.from_data(data, Remembering) == state


@attrs.frozen
class Plain(third_game.State):
    log: tuple[Began | Rolled, ...] = ()


def test_classes_with_different_fields_are_also_read_without_their_type():
    game = attrs.evolve(REMEMBERING, state_type=Plain)
    data = game.to_data(Plain(third_game.Rules()))
    stored = data | {"log": [{"seat": 1, "face": 2}, {"seat": 0}]}
    assert game.from_data(stored, Plain).log == (Rolled(1, 2), Began(0))
    with pytest.raises(cardrules.FormatError, match=r"^log\[0\].type: must be Began or Rolled"):
        game.from_data(data | {"log": [{"type": "Flew", "seat": 1}]}, Plain)


def test_the_check_of_such_a_state_is_the_one_that_2_0_0_stored():
    game = attrs.evolve(REMEMBERING, new_game=lambda rules: STATE)
    text = Table(game).record().to_json()
    assert json.loads(text)["check"] == "e07aa9e7c09f351d"
    assert Record.from_json(game, text).state == STATE


def test_a_leak_is_reported_with_the_seat_the_action_and_both_events():
    with pytest.raises(AssertionError) as caught:
        check_game(attrs.evolve(GAME, redact=lambda event, seat: event), examples=10)
    assert caught.match(
        r"seat: (None|\d)\n  action: Roll\(\)\n"
        r"  event: Rolled\(seat=\d, face=(\d)\)\n  against: Rolled\(seat=\d, face=(?!\2)\d\)"
    )


def in_capitals(value, *, names=None):
    return f"{value} {names}".upper()


def test_describe_takes_rules_even_if_the_games_own_function_does_not():
    rules = third_game.Rules()
    assert GAME.describe(Roll(), rules) == "Roll()"
    assert attrs.evolve(GAME, describe=str).describe(Roll(), rules) == "Roll()"
    loud = attrs.evolve(GAME, describe=in_capitals)
    assert loud.describe(Roll(), rules, names=["Ann"]) == "ROLL() ['ANN']"
    assert pickle.loads(pickle.dumps(loud)) == loud


def test_a_preview_is_cut_short_if_only_some_deals_have_an_event():
    def tells_of_a_six(state, action, rng, *, on_event=None):
        if state.rolls[0] == (6,):
            on_event(Rolled(0, None))
        return state

    view = third_game.view(third_game.State(third_game.Rules(), ((4,), ()), 1), 1)
    preview = attrs.evolve(GAME, apply=tells_of_a_six).preview(view, Stop())
    assert (preview, preview.cut_short) == ((), True)
