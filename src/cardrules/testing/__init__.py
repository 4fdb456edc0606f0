"""Tests for any `Game`, your own included. It needs the `testing` extra, which brings Hypothesis.

`check_game` runs every check in one call, `GameMachine` takes further checks of your own, and
`states` draws positions for tests of a bot or a frontend.
"""

from cardrules._core.errors import needs_extra as _needs_extra

with _needs_extra("testing", "cardrules.testing"):
    from cardrules.testing._machine import GameMachine, check_game, states

__all__ = ["GameMachine", "check_game", "states"]
