"""What a table and its data promise, whatever the game and its rules."""

import json
import random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import debtcycle
import duelcreatures
from cardrules import FormatError, Record, Scripted, Snapshot, Table, play
from cardrules.testing import states
from debtcycle.agents import random_move
from examples import third_game

CHANGES = 12

each_game = pytest.mark.parametrize(
    ("game_", "rule_sets"),
    [
        (debtcycle.GAME, debtcycle.strategies.rules()),
        (duelcreatures.GAME, duelcreatures.strategies.rules()),
        (third_game.GAME, st.just(third_game.Rules())),
    ],
    ids=["debtcycle", "duelcreatures", "third_game"],
)
seeded = settings(
    max_examples=12,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def change(table, rng):
    left = {resignation.seat for resignation in table.resignations}
    if rng.random() < 0.08:
        state = table.state
        table.resign(rng.choice([s for s in range(table.rules.players) if s not in left]))
        assert table.state == state
    elif not table.advance(1):
        seat, before = table.state.to_move, table.record()
        table.submit(seat, rng.choice(table.legal_actions(seat)), expect=table.version)
        if rng.random() < 0.3:
            table.undo(seat)
            assert table.record() == before


def assert_kept(game, table):
    loaded = Table.from_json(game, table.to_json())
    assert loaded.to_json() == table.to_json()
    since = max(0, len(table.events(None)) - 4 * CHANGES)
    for seat in (None, *range(table.rules.players)):
        assert loaded.snapshot(seat, since) == table.snapshot(seat, since)
    record = Record.from_json(game, table.record().to_json())
    assert (record, record.result) == (table.record(), table.result)
    resumed = Table.from_record(record)
    assert (resumed.state, resumed.result) == (table.state, table.result)
    assert resumed.resignations == table.resignations


@each_game
@seeded
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_any_run_of_moves_undos_and_resignations_is_kept(game_, rule_sets, data, seed):
    rng, rules = random.Random(seed), data.draw(rule_sets)
    start = data.draw(st.none() | states(game_, rules))
    dice = Scripted(then=rng) if rng.random() < 0.5 else None
    table = Table(game_, seed=seed, rules=rules, start=start, chance=dice, fair_undo=False)
    for _ in range(CHANGES):
        if table.result is None:
            version = table.version
            change(table, rng)
            assert table.version > version
    assert_kept(game_, table)
    if table.result is None:
        agents = dict.fromkeys(range(rules.players), random_move)
        table = Table.from_json(game_, table.to_json(), agents=agents, chance=dice)
        table.advance()
        assert_kept(game_, table)
    assert {each.seat for each in table.resignations}.isdisjoint(table.result.winners)


@each_game
@seeded
@given(data=st.data())
def test_states_that_differ_only_in_hidden_cards_give_equal_snapshots(game_, rule_sets, data):
    table = Table(game_, start=data.draw(states(game_, rule_sets)))
    for seat in (None, *range(table.rules.players)):
        twin = Table(game_, start=game_.sample_state(table.view(seat), random.Random(0)))
        assert game_.to_data(twin.snapshot(seat)) == game_.to_data(table.snapshot(seat))


@each_game
@settings(seeded, max_examples=4)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_the_reader_and_the_schema_take_our_data_and_nothing_else(game_, rule_sets, data, seed):
    rng, rules = random.Random(seed), data.draw(rule_sets)
    record = play(game_, [random_move] * rules.players, seed=seed, rules=rules)
    table = Table.from_record(record)
    whole = table.snapshot(0)
    assert game_.from_data(game_.to_data(whole), Snapshot) == whole
    values = {
        "Rules": rules,
        "State": table.state,
        "View": whole.view,
        "Snapshot": table.snapshot(0, max(0, whole.cursor - 3)),
        "Result": table.result,
        "Action": rng.choice(record.moves).action,
    }
    values |= {"Event": rng.choice(whole.frames).event} if whole.frames else {}
    definitions = game_.json_schema()["$defs"]
    for name, value in values.items():
        fits = Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": definitions}).is_valid
        good = game_.to_data(value)
        assert json.loads(json.dumps(good)) == good
        assert fits(good)
        for bad in (good | {"no such": 0}, good | {rng.choice([*good]): [[{"no such": 0}]]}):
            assert not fits(bad)
            with pytest.raises(FormatError):
                game_.from_data(bad, type(value), rules=rules)
