"""Hypothesis strategies for testing bots and frontends. They need the `testing` extra.

Example:
    To check that a bot always moves legally::

        import random
        from hypothesis import given
        import debtcycle as game

        @given(game.strategies.states(finished=False))
        def test_my_bot_moves_legally(state):
            actions, view = game.legal_actions(state), game.view(state, state.to_move)
            assert game.agents.heuristic(view, actions, random.Random(0)) in actions
"""

from cardrules._core.errors import needs_extra as _needs_extra
from debtcycle._engine.cards import TARGETS, VERB_FORMS, Card, CardDesign, Effect
from debtcycle._engine.rules import MAX_PLAYERS, Rules
from debtcycle._engine.state import State
from debtcycle._game.game import GAME

with _needs_extra("testing", "debtcycle.strategies"):
    from hypothesis import strategies as st

    from cardrules import testing
    from cardrules.testing._machine import effects, own_names, titles

__all__ = ["rules", "states"]


@st.composite
def _own_cards(draw: st.DrawFn) -> dict[str, CardDesign]:
    effect = effects(Effect, VERB_FORMS, TARGETS, 4, odds=st.none() | st.integers(1, 9))
    on_play = st.lists(effect, min_size=1, max_size=4, unique_by=_once_if_it_extends)
    design = st.builds(CardDesign, title=titles, count=st.integers(0, 25), on_play=on_play)
    return {name: draw(design) for name in draw(own_names(6))}


def _once_if_it_extends(effect: Effect) -> object:
    return effect if effect.extra_plays is None else effect.verb


def rules(*, own_cards: bool = True) -> st.SearchStrategy[Rules]:
    """Rule sets in which every option varies, small enough that games are quick.

    Most have cards of their own, unless `own_cards` is false.
    """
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
        cards=st.integers(0, 3 * own_cards).flatmap(lambda n: _own_cards() if n else st.just({})),
    )


_ANY_RULES = st.deferred(rules)


def states(
    rules: Rules | st.SearchStrategy[Rules] = _ANY_RULES, *, finished: bool | None = None
) -> st.SearchStrategy[State]:
    """A strategy for states that play can reach.

    Args:
        rules: One rule set, or a strategy for them. By default it is the strategy `rules()`.
        finished: `True` keeps to games that are over, and `False` to open ones.
    """
    return testing.states(GAME, rules, finished=finished)
