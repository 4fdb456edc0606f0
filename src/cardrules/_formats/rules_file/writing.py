"""A rule set as TOML to edit."""

import json
from collections.abc import Iterator
from typing import Any

from cardrules._core.game import R
from cardrules._formats.converter import unstructure
from cardrules._formats.game import Game, rules_or_default
from cardrules._formats.header import header


def rules_to_toml(game: Game[R, Any, Any, Any, Any], rules: R) -> str:
    """Every option of `rules`, as a file that `load_rules` reads back equal."""
    data = unstructure(rules_or_default(game, rules))
    lines = [f"{key} = {_value(value)}" for key, value in header(game.name).items()]
    lines += ["", *_table(data, "")]
    return "\n".join(lines) + "\n"


def _table(table: dict[str, Any], path: str) -> Iterator[str]:
    plain = {key: value for key, value in table.items() if not isinstance(value, dict)}
    if path and plain:
        yield f"[{path}]"
    for key, value in plain.items():
        yield f"{key} = {_value(value)}"
    spaced = not plain
    for key, value in table.items():
        if key not in plain:
            if not spaced:
                yield ""
            spaced = False
            yield from _table(value, f"{path}.{key}".lstrip("."))


def _value(value: object, nothing: str = "none") -> str:
    """TOML has no null, so a word stands for it."""
    if isinstance(value, list):
        return f"[{', '.join(_value(item, 'any') for item in value)}]"
    return json.dumps(nothing if value is None else value)
