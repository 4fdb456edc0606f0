"""A rule set as TOML to edit."""

from typing import Any

from cardrules._core.game import R
from cardrules._formats.converter import unstructure
from cardrules._formats.game import Game, rules_or_default
from cardrules._formats.header import header


def rules_to_toml(game: Game[R, Any, Any, Any, Any], rules: R) -> str:
    """Every option of `rules`, as a file that `load_rules` reads back equal."""
    import tomlkit  # Slow to import, and most runs write no rules file.

    def item(value: object, in_list: bool = False) -> Any:
        if isinstance(value, list):  # On one line, effects too, as people write them.
            array = tomlkit.array()
            array.extend(item(each, True) for each in value)
            return array
        if isinstance(value, dict):
            table: dict[str, Any] = tomlkit.inline_table() if in_list else {}
            table.update({key: item(each) for key, each in value.items()})
            return table
        return value if value is not None else "any" if in_list else "none"  # TOML has no null.

    options = item(unstructure(rules_or_default(game, rules)))
    return tomlkit.dumps(header(game.name)) + "\n" + tomlkit.dumps(options)
