"""Hypothesis strategies for testing bots and frontends (extra `testing`)."""

from cardrules._core.extras import needs_extra as _needs_extra
from debtcycle._engine.cards import Card
from debtcycle._engine.rules import MAX_PLAYERS, Rules
from debtcycle._engine.state import State
from debtcycle._game.game import GAME

with _needs_extra("testing", "debtcycle.strategies"):
    from hypothesis import strategies as st

    from cardrules import testing

__all__ = ["rules", "states"]


def rules() -> st.SearchStrategy[Rules]:
    """Rule sets in which every option varies, small enough that games are quick."""
    counts = st.fixed_dictionaries({card: st.integers(0, 12) for card in Card})
    return st.builds(
        Rules,
        players=st.integers(2, MAX_PLAYERS),
        deck=st.just(Rules().deck) | counts.filter(lambda deck: any(deck.values())),
        starting_debt=st.integers(1, 6),
        max_rounds=st.none() | st.integers(1, 15),
        must_play=st.booleans(),
        self_target=st.booleans(),
        lost_gamble_draws=st.integers(0, 3),
        reverse_restarts=st.booleans(),
    )


_ANY_RULES = st.deferred(rules)


def states(
    rules: Rules | st.SearchStrategy[Rules] = _ANY_RULES, *, finished: bool | None = None
) -> st.SearchStrategy[State]:
    """States that play can reach. `finished` keeps to ended games, or to open ones."""
    return testing.states(GAME, rules, finished=finished)
