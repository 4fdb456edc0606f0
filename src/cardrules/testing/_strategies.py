"""Hypothesis strategies that work for any game."""

import random
from typing import Any

from hypothesis import strategies as st

from cardrules._core.game import R, S
from cardrules._formats.game import Game
from cardrules._play.agent import random_move

_LONGEST_GAME = 2_000

seeds = st.integers(0, 2**32)


def rule_sets(
    game: Game[R, Any, Any, Any, Any], rules: R | st.SearchStrategy[R] | None
) -> st.SearchStrategy[R]:
    if isinstance(rules, st.SearchStrategy):
        return rules
    return st.just(game.rules_type() if rules is None else rules)


def states(
    game: Game[R, S, Any, Any, Any],
    rules: R | st.SearchStrategy[R] | None = None,
    *,
    finished: bool | None = None,
) -> st.SearchStrategy[S]:
    """States that random play reaches. They shrink toward the start of a game.

    `finished=False` gives only open games and `finished=True` only ended ones.
    """

    def reach(chosen: R, seed: int, steps: int) -> S:
        rng = random.Random(seed)
        path = [game.new_game(chosen)]
        while path[-1].result is None and (finished or len(path) <= _LONGEST_GAME):
            action = random_move(None, game.legal_actions(path[-1]), rng)
            path.append(game.apply(path[-1], action, rng))
        if finished:
            return path[-1]
        if finished is not None and path[-1].result is not None:
            path.pop()
        return path[steps % len(path)]

    return st.builds(reach, rule_sets(game, rules), seeds, st.integers(0, _LONGEST_GAME))
