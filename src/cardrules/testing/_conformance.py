"""The whole suite in one call, and its checks of data, saves, tables and records."""

import json
import pickle
import random
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import run_state_machine_as_test

from cardrules._core.chance import Scripted
from cardrules._core.checks import integer
from cardrules._core.errors import FormatError
from cardrules._core.game import A, E, R, RulesLike, S, StateLike, V
from cardrules._core.timeline import Snapshot
from cardrules._formats.game import AnyGame, Game, rules_or_default
from cardrules._play.agent import random_move
from cardrules._play.match import play
from cardrules._play.record import Record
from cardrules._play.table import Table
from cardrules.testing._contracts import check_events_keep_secrets, expect, viewers
from cardrules.testing._machine import GameMachine, rule_sets, seeds

_MOVES_CHECKED = 20
_SAMPLE = 3  # jsonschema takes some milliseconds over a view.
AnyTable = Table[Any, Any, Any, Any, Any]
_CHANGES = 12


def check_game(
    game: Game[R, S, V, A, E],
    rules: R | st.SearchStrategy[R] | None = None,
    *,
    examples: int = 25,
) -> None:
    """Raise `AssertionError`, naming the promise, unless `game` keeps every contract.

    It plays `examples` seeded games under `rules`, which may be a strategy.
    """
    rules_or_default(game, None)
    examples = integer("examples", examples)
    strategy = rule_sets(game, rules)
    seeded = settings(
        max_examples=examples,
        stateful_step_count=20,
        derandomize=True,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )

    # A seed has no simpler form, so shrinking would only be slow.
    @settings(seeded, max_examples=max(1, examples // 3), phases=[Phase.generate])
    @given(strategy, seeds)
    def shared_tools_work(chosen: R, seed: int) -> None:
        _check_shared_tools(game, chosen, seed)

    shared_tools_work()
    machine = type("Machine", (GameMachine,), {"game": game, "rule_sets": strategy})
    run_state_machine_as_test(machine, settings=seeded)
    expect(pickle.loads(pickle.dumps(game)) == game, "the game can be pickled")


def _check_shared_tools(game: AnyGame, rules: RulesLike, seed: int) -> None:
    read: object = game.from_json(game.to_json(rules), game.rules_type)
    expect(read == rules, "rules survive JSON")
    agents = [random_move] * rules.players
    record = play(game, agents, seed=seed, rules=rules)
    expect(record == play(game, agents, seed=seed, rules=rules), "a seed gives one game")
    expect(Record.from_json(game, record.to_json()) == record, "a record survives JSON")
    rng = random.Random(seed)
    states = [record.first_state, *(step.state for step in record.replay())]
    for state, move in [*zip(states, record.moves, strict=False)][:_MOVES_CHECKED]:
        check_events_keep_secrets(game, state, move.action, rules.players, rng)

    seated = dict(enumerate(agents))
    table = Table(game, seed=seed, rules=rules, agents=seated)
    table.advance(len(record.moves) // 2)
    resumed = Table.from_json(game, table.to_json(), agents=seated)
    table.advance()
    resumed.advance()
    expect(resumed.to_json() == table.to_json(), "a loaded save goes on as the game would have")

    check_data(game, table, rng)
    for start in (None, rng.choice(states)):
        check_table(game, rules, start, rng)


def check_data(game: AnyGame, table: AnyTable, rng: random.Random) -> None:
    """`table` has been played to its end."""
    seat = rng.choice(viewers(table.rules.players))
    whole = table.snapshot(seat)
    expect(game.from_data(game.to_data(whole), Snapshot) == whole, "a snapshot survives as data")
    moves = table.record().moves
    early = Table.from_record(table.record(), upto=min(1, len(moves))).snapshot(seat)
    values = {
        "Rules": [table.rules],
        "State": [table.state],
        "View": [whole.view, early.view],
        "Snapshot": [early, table.snapshot(seat, max(0, whole.cursor - _SAMPLE))],
        "Result": [table.result],
        "Action": _one_of_each_class([move.action for move in moves]),
        "Event": _one_of_each_class([frame.event for frame in whole.frames]),
    }
    for name, examples in values.items():
        for value in examples:
            _check_value(game, name, value, table.rules, rng)


def _one_of_each_class(values: list[object]) -> list[object]:
    return [*{type(value): value for value in values}.values()]


def _check_value(
    game: AnyGame, name: str, value: object, rules: RulesLike, rng: random.Random
) -> None:
    data = game.to_data(value)
    expect(json.loads(json.dumps(data)) == data, "to_data gives plain data")
    expect(game.from_data(data, type(value), rules=rules) == value, f"a {name} survives as data")
    field = rng.choice([*data])
    malformed = [data | {"no such field": 0}, data | {field: [[{"no such field": 0}]]}]
    for bad in malformed:
        try:
            game.from_data(bad, type(value), rules=rules)
        except FormatError:
            continue
        expect(False, f"a malformed {name} is refused")
    if fits := _validator(game, name):
        expect(fits(data) and fits(json.loads(game.to_json(value))), f"a {name} fits the schema")
        expect(not any(map(fits, malformed)), f"a malformed {name} does not fit the schema")


@lru_cache(maxsize=32)
def _validator(game: AnyGame, name: str) -> Callable[[object], bool] | None:
    try:
        from jsonschema import Draft202012Validator
    except ModuleNotFoundError:  # The extra has it, but Hypothesis alone must stay enough.
        warnings.warn("install jsonschema to check the game's schema too", stacklevel=1)
        return None
    schema = {"$ref": f"#/$defs/{name}", "$defs": game.json_schema()["$defs"]}
    fits: Callable[[object], bool] = Draft202012Validator(schema).is_valid
    return fits


def check_table(
    game: AnyGame, rules: RulesLike, start: StateLike | None, rng: random.Random
) -> None:
    """Move, undo and resign at random, from `start` or a new game, with the rng or real dice."""
    dice = Scripted(then=rng) if rng.random() < 0.5 else None
    seed = rng.getrandbits(32)
    table = Table(game, seed=seed, rules=rules, start=start, chance=dice, fair_undo=False)
    for _ in range(_CHANGES):
        if table.result is None:
            version = table.version
            _change(table, rng)
            expect(table.version > version, "the version rises with every change")
    _check_kept(game, table)
    if table.result is None:
        table = Table.from_json(game, table.to_json(), chance=dice)
        for seat in range(rules.players):
            table.assign(seat, random_move)
        table.advance()
        _check_kept(game, table)
    left = {resignation.seat for resignation in table.resignations}
    expect(table.result and left.isdisjoint(table.result.winners), "a seat that left cannot win")


def _change(table: AnyTable, rng: random.Random) -> None:
    left = {resignation.seat for resignation in table.resignations}
    if rng.random() < 0.08:
        state = table.state
        table.resign(rng.choice([s for s in range(table.rules.players) if s not in left]))
        expect(table.state == state, "resigning does not change the state")
    elif not table.advance(1):
        seat, before = table.state.to_move, table.record()
        table.submit(seat, rng.choice(table.legal_actions(seat)), expect=table.version)
        if rng.random() < 0.3:
            table.undo(seat)
            expect(table.record() == before, "an undo takes back the move, and nothing else")


def _check_kept(game: AnyGame, table: AnyTable) -> None:
    loaded = Table.from_json(game, table.to_json())
    expect(loaded.to_json() == table.to_json(), "a loaded save is written as it was read")
    since = max(0, len(table.events(None)) - 4 * _CHANGES)
    for seat in viewers(table.rules.players):
        same = loaded.snapshot(seat, since) == table.snapshot(seat, since)
        expect(same, "a save keeps every seat's snapshot")
    record = Record.from_json(game, table.record().to_json())
    expect(record == table.record() and record.result == table.result, "a record keeps the game")
    resumed = Table.from_record(record)
    same = (resumed.state, resumed.result) == (table.state, table.result)
    expect(same and resumed.resignations == table.resignations, "a record can be played on")
