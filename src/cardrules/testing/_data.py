"""All that a game writes can be read back, and fits its schema."""

import json
import random
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from cardrules._core.errors import FormatError
from cardrules._core.snapshot import Snapshot
from cardrules._formats.game import AnyGame
from cardrules._play.table import Table
from cardrules.testing._contracts import expect, viewers

_SAMPLE = 3  # jsonschema takes some milliseconds over a view.


def check_data(game: AnyGame, table: Table[Any, Any, Any, Any, Any], rng: random.Random) -> None:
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


def _check_value(game: AnyGame, name: str, value: object, rules: Any, rng: random.Random) -> None:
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
