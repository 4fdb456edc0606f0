"""Hypothesis strategies that work for any game."""

import random
from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from typing import TypeVar

from hypothesis import strategies as st

from cardrules._core.card_lists import MAX_TITLE, Verb
from cardrules._core.game import A, E, R, S, V
from cardrules._formats.game import Game
from cardrules._play.agent import random_move

Effect = TypeVar("Effect")

_LONGEST_GAME = 2_000

_NAMES = ("aa", "b_2", "drache", "imp", "m\u00f6nch", "x9", "zz_top", "7up")

seeds = st.integers(0, 2**32)
titles = st.none() | st.text(st.characters(codec="utf-8"), max_size=MAX_TITLE)


def rule_sets(
    game: Game[R, S, V, A, E], rules: R | st.SearchStrategy[R] | None
) -> st.SearchStrategy[R]:
    if isinstance(rules, st.SearchStrategy):
        return rules
    return st.just(game.rules_type() if rules is None else rules)


def states(
    game: Game[R, S, V, A, E],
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


def own_names(most: int) -> st.SearchStrategy[list[str]]:
    """Names for own cards or classes, which sort before, among and after the published ones."""
    return st.lists(st.sampled_from(_NAMES), min_size=1, max_size=most, unique=True)


@st.composite
def effects(
    draw: st.DrawFn,
    /,
    effect: Callable[..., Effect],
    verbs: Mapping[str, Verb],
    targets: Sequence[str],
    largest: int,
    **more: st.SearchStrategy[object],
) -> Effect:
    """An `effect` with any verb and target, and an amount of at most `largest`."""
    name = draw(st.sampled_from([*verbs]))
    is_switch = signature(effect).parameters[name].default is False
    amounts = st.integers(1, largest) | st.integers(max(verbs[name].least, -largest), largest)
    return effect(
        **{name: is_switch or draw(amounts)},
        to=draw(st.sampled_from(targets)) if verbs[name].targeted else None,
        **{field: draw(values) for field, values in more.items()},
    )
