"""The conformance suite that a game must pass, and Hypothesis strategies (extra `testing`)."""

from cardrules._core.errors import needs_extra as _needs_extra

with _needs_extra("testing", "cardrules.testing"):
    from cardrules.testing._conformance import check_game
    from cardrules.testing._machine import GameMachine, states

__all__ = ["GameMachine", "check_game", "states"]
