"""The expansion that comes with the library."""

from functools import cache
from pathlib import Path

from cardrules._formats.rules_file import load_rules
from debtcycle._engine.rules import Rules
from debtcycle._game.game import GAME


@cache
def expansion() -> Rules:
    """The game with the library's own further cards. They are not the designers'."""
    return load_rules(GAME, Path(__file__).parent.with_name("expansion.toml"))
