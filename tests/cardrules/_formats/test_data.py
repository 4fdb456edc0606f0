"""Plain data, snapshots as data, and the schema."""

import json

import attrs
import pytest
from jsonschema import Draft202012Validator

import cardrules
import debtcycle as dc
import duelcreatures as du
from cardrules import FormatError, Frame, Move, Rewind, Snapshot, Table
from examples import third_game
from tests.cardrules._formats.test_json import MISSING, edited
from tests.helpers import random_game


def eventful(game):
    """A table with moves, an undo and resignations in its past."""
    table = Table(game.GAME, seed=1, fair_undo=False)
    for _ in range(12):
        seat = table.state.to_move
        table.submit(seat, table.legal_actions(seat)[0])
    table.undo()
    for seat in range(1, table.rules.players):
        table.resign(seat)
    return table


def handed_out(game):
    table = eventful(game)
    snapshot, record = table.snapshot(0), table.record()
    yield from (snapshot, snapshot.view, table.result, *table.resignations, record.moves[0])
    yield from (next(record.replay()), snapshot.frames[1], snapshot.frames[-1].event)
    yield cardrules.Forfeit(0, "was too slow")
    yield cardrules.play(game.GAME, [game.agents.random_move] * table.rules.players, seed=1).result
    if game is du:
        yield from (snapshot.view.hand[0], snapshot.view.own, snapshot.view.own.hero)


def test_whatever_we_hand_out_can_be_described_written_and_read(game):
    fits = Draft202012Validator(game.json_schema()).is_valid
    for value in handed_out(game):
        assert game.describe(value)
        data, text = game.to_data(value), game.to_json(value)
        assert game.from_data(data, type(value)) == value == game.from_json(text, type(value))
        assert game.from_data(json.loads(text), type(value)) == value
        assert [fits(data), fits(json.loads(text)), fits([data])] == [True] * 3, value


def test_the_schema_is_a_schema_and_each_call_gives_its_own_copy(game):
    schema = game.json_schema()
    Draft202012Validator.check_schema(schema)
    assert {"Rules", "View", "Action", "Event", "Snapshot"} <= set(schema["$defs"])
    schema["$defs"].clear()
    assert json.loads(json.dumps(game.json_schema()))["$defs"]


@pytest.mark.parametrize(
    "data",
    [
        None,
        {},
        {"type": "Fly"},
        {"type": "Summon", "card_id": 1},
        {"type": "Summon", "card_id": "1", "lane": 0},
        {"type": "Summon", "card_id": True, "lane": 0},
        {"type": "EndTurn", "seat": 0},
        {"type": "EndTurn", "game": "chess"},
        {"type": "EndTurn", 1: 2, "a": 3},
        {"type": "ChooseClass", "hero_class": "ELF"},
        {"type": ["EndTurn"]},
    ],
)
def test_a_malformed_action_is_refused_by_the_reader_and_the_schema(data):
    with pytest.raises(FormatError):
        du.action_from_json(data)
    assert not Draft202012Validator(du.json_schema()).is_valid(data)


def test_data_is_the_json_without_its_header():
    summon = {"type": "Summon", "card_id": 3, "lane": 0}
    assert du.to_data((du.Summon(3, 0), du.EndTurn())) == [summon, {"type": "EndTurn"}]
    assert du.action_from_json(summon) == du.Summon(3, 0)
    assert du.from_data([summon], list[du.Action]) == [du.Summon(3, 0)]
    assert du.from_data([summon], tuple[du.Action, ...]) == (du.Summon(3, 0),)
    assert du.from_data(None, du.Result | None) is None
    assert dc.to_data({"card": dc.Card.DRAW_2, "lane": None}) == {"card": "draw_2", "lane": None}
    assert dc.from_data("draw_2", dc.Card) is dc.Card.DRAW_2
    assert dc.to_data(Move(1, dc.Draw(), ("debt",)))["action"] == {"type": "Draw"}


def test_a_rewind_is_read_as_an_event_is(game):
    assert game.event_from_json(game.to_json(Rewind(3))) == Rewind(3)
    assert game.event_from_json({"type": "Rewind", "to": 3}) == Rewind(3)
    assert game.from_data({"type": "Rewind", "to": 3}, game.Event | Rewind) == Rewind(3)


def test_another_games_values_have_no_data_form():
    with pytest.raises(TypeError, match="debtcycle has no data form for EndTurn"):
        dc.to_data([du.EndTurn()])
    with pytest.raises(TypeError, match="no data form"):
        dc.from_data({"type": "EndTurn"}, du.EndTurn)


def test_only_a_first_snapshot_carries_the_rules_and_only_once(game):
    table = eventful(game)
    assert json.dumps(game.to_data(table.snapshot(0))).count("max_rounds") == 1
    later = table.snapshot(0, since=1)
    data = game.to_data(later)
    assert "max_rounds" not in json.dumps(data)
    assert game.from_data(data, Snapshot, rules=table.rules) == later
    with pytest.raises(FormatError, match="pass them as rules="):
        game.from_data(data, Snapshot)
    with pytest.raises(FormatError, match="not the rules that were passed"):
        game.from_data(game.to_data(table.snapshot(0)), Snapshot, rules=game.Rules(max_rounds=7))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("cursor", MISSING, "cursor: is missing"),
        ("cursor", 0, "the version or the cursor is too low"),
        ("seed", 1, "unknown field 'seed'"),
        ("view.round", 0, "view.round: must be"),
        ("frames.1.event.type", "Pass", r"frames\[1\].event.type: must be"),
        ("frames.1.view.round", "1", r"frames\[1\].view.round: must be an integer"),
        ("result.winners", [], "result.winners: must be"),
        ("resignations.0", 1, r"resignations\[0\]: must be an object"),
    ],
)
def test_a_bad_part_of_a_snapshot_is_named(game, path, value, message):
    text = edited(game.to_json(eventful(game).snapshot(0)), path, value)
    with pytest.raises(FormatError, match=f"^{message}"):
        game.from_json(text, Snapshot)


def test_data_that_no_json_could_hold_is_refused():
    deep = []
    for _ in range(100_000):
        deep = [deep]
    for payoffs in ([10**400], [float("nan")], deep):
        with pytest.raises(FormatError, match="payoffs"):
            dc.from_data({"winners": [0], "payoffs": payoffs, "reason": "debt_free"}, dc.Result)


@attrs.frozen
class Flipped:
    heads: bool
    seen_by: frozenset[int]


def flip(state, action, rng, *, on_event=None):
    heads = cardrules.pick(rng, "coin", (True, False))
    if on_event is not None:
        on_event(Flipped(heads, frozenset({1, 0})))
    return state


def test_another_game_may_have_a_frozenset_and_pick_a_boolean():
    coins = attrs.evolve(third_game.GAME, apply=flip, event_types=(Flipped,), redact=lambda e, _: e)
    table = Table(coins, seed=1)
    table.submit(0, third_game.Roll())
    (frame,) = Table.from_json(coins, table.to_json()).snapshot(0).frames
    assert frame == Frame(*table.events(0), table.view(0))
    data = coins.to_data(frame.event)
    assert data["seen_by"] == [0, 1]
    assert coins.event_from_json(data) == frame.event
    assert Draft202012Validator(coins.json_schema()).is_valid(data)


def test_a_view_that_a_long_move_repeats_is_written_a_bounded_number_of_times(game):
    snapshot = eventful(game).snapshot(0)
    long = attrs.evolve(
        snapshot, cursor=1001, frames=(*[snapshot.frames[0]] * 1000, snapshot.frames[-1])
    )
    data = game.to_data(long)
    assert sum("view" in frame for frame in data["frames"]) == 201
    assert Draft202012Validator(game.json_schema()).is_valid(data)
    assert game.from_data(data, Snapshot) == long


def test_a_view_may_have_the_result_that_a_table_tells_but_a_state_may_not(game):
    *_, (before, _, events, end) = random_game(game, 1)
    forfeit = {"winners": [1], "payoffs": [0, 1, 0, 0][: end.rules.players], "reason": "forfeit"}
    told = game.from_data(forfeit, game.Result)
    view = game.view(before, 0)
    for event in (*events[:-1], game.GameEnded(told)):
        view = game.follow(view, event)
    assert game.from_data(game.to_data(view), game.View) == view
    assert game.describe(view).endswith("Seat 1 won by forfeit.")
    assert "Seat 1 won by forfeit." in game.to_svg(view)
    with pytest.raises(FormatError, match="result: must be"):
        game.from_data(game.to_data(end) | {"result": forfeit}, game.State)
