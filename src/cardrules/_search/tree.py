"""Single-observer information-set Monte Carlo tree search."""

import math
import random
from collections.abc import Sequence
from contextlib import suppress
from typing import Generic

from cardrules._core.game import A, S, V
from cardrules._search.budget import Budget, OutOfBudget
from cardrules._search.playouts import Playouts, SharedDice, seat_to_move
from cardrules._search.searcher import in_order

_EXPLORATION = 0.3


class _Node(Generic[A]):
    """A move, with the payoff that it has brought to the seat that made it."""

    def __init__(self) -> None:
        self.children: dict[tuple[int, A], _Node[A]] = {}
        self.visits = 0
        self.offered = 0
        self.total = 0.0

    def mean(self) -> float:
        return self.total / self.visits

    def promise(self) -> float:
        return self.mean() + _EXPLORATION * math.sqrt(math.log(self.offered) / self.visits)


def search_tree(
    playouts: Playouts[S, V, A], view: V, actions: Sequence[A], budget: Budget, rng: random.Random
) -> dict[A, float]:
    """Each action's expected payoff, the most visited first."""
    root: _Node[A] = _Node()
    distinct = tuple(dict.fromkeys(actions))
    with suppress(OutOfBudget):
        # An iteration budget is stretched until each action has had one playout.
        while not (
            budget.out_of_time() if len(root.children) < len(distinct) else budget.exhausted()
        ):
            _iterate(playouts, root, playouts.game.sample_state(view, rng), distinct, rng)
            budget.playouts += 1
    tried = {action: node for (_, action), node in root.children.items() if node.visits}
    if not tried:
        return playouts.without_a_playout(view, actions, rng)
    figures = {action: node.mean() for action, node in tried.items()}
    average = sum(figures.values()) / len(figures)
    played = max(tried, key=lambda action: (tried[action].visits, figures[action]))
    return in_order({action: figures.get(action, average) for action in distinct}, played)


def _iterate(
    playouts: Playouts[S, V, A], node: _Node[A], state: S, legal: tuple[A, ...], rng: random.Random
) -> None:
    game = playouts.game
    path: list[tuple[int, _Node[A]]] = []
    turns = 0
    while True:
        seat = seat_to_move(state)
        untried = tuple(action for action in legal if (seat, action) not in node.children)
        if untried:
            # The policy's own choice goes first, so that a thin search is no worse than it.
            habit = playouts.policy(game.view(state, seat), legal, rng) if legal[1:] else legal[0]
            action = habit if habit in untried else untried[int(rng.random() * len(untried))]
            node.children[seat, action] = _Node()
        known = {a: node.children[seat, a] for a in legal if (seat, a) in node.children}
        for child in known.values():
            child.offered += 1
        if not untried:
            action = max(known.items(), key=lambda pair: pair[1].promise())[0]
        node = known[action]
        path.append((seat, node))
        state = game.apply(state, action, rng)
        if untried or state.to_move is None or turns + (state.to_move != seat) == playouts.depth:
            break
        turns += state.to_move != seat
        legal = game.legal_actions(state)

    end = playouts.finish(state, seat, SharedDice(rng), rng, turns)
    values = {mover: playouts.value(end, mover) for mover in dict(path)}
    for mover, visited in path:
        visited.visits += 1
        visited.total += values[mover]
