"""`Search`, and its two methods: sampled worlds, and a tree of information sets."""

import math
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import sub
from typing import Generic, Literal

import attrs

from cardrules._core.checks import integer, shown
from cardrules._core.game import A, E, R, S, V
from cardrules._formats.game import Game, rules_or_default
from cardrules._play.agent import Agent, random_move
from cardrules._search.searcher import (
    Budget,
    OutOfBudget,
    Playouts,
    Searcher,
    SharedDice,
    in_order,
    seat_to_move,
)

# Standard errors by which an action must beat the rollout policy's own choice to replace it.
_CAUTION = 1.0


def search_worlds(
    playouts: Playouts[S, V, A], view: V, actions: Sequence[A], budget: Budget, rng: random.Random
) -> dict[A, float]:
    """Each action's expected payoff, the one to play first."""
    habit = playouts.policy(view, tuple(actions), rng)
    values: dict[A, list[float]] = {action: [] for action in (habit, *actions)}
    rivals = list(values)[1:]
    stages, stage = max(1, math.ceil(math.log2(len(values)))), 1
    with suppress(OutOfBudget):
        while not budget.exhausted():
            _play_world(playouts, view, {a: values[a] for a in (habit, *rivals)}, budget, rng)
            while stage < stages and budget.spent() >= stage / stages:
                rivals.sort(key=lambda action: -_gain(values[action], values[habit])[0])
                del rivals[(len(rivals) + 1) // 2 :]
                stage += 1
    if not values[habit]:
        return playouts.without_a_playout(view, actions, rng)

    base = sum(values[habit]) / len(values[habit])
    gains = {action: _gain(found, values[habit]) for action, found in values.items()}
    best = max((habit, *rivals), key=lambda a: gains[a][0] - _CAUTION * gains[a][1])
    figures = {action: min(1.0, max(0.0, base + gain)) for action, (gain, _) in gains.items()}
    return in_order(figures, best)


def _play_world(
    playouts: Playouts[S, V, A],
    view: V,
    values: dict[A, list[float]],
    budget: Budget,
    rng: random.Random,
) -> None:
    world = playouts.game.sample_state(view, rng)
    seat = seat_to_move(world)
    dice, policy_seed, policy_rng = SharedDice(rng), rng.random(), random.Random(0)
    for action, found in values.items():
        # An iteration budget is stretched until each action has had one playout.
        if budget.exhausted() if found else budget.out_of_time():
            return
        dice.start_turn(0)
        policy_rng.seed(int(policy_seed * 2**53))
        end = playouts.finish(playouts.game.apply(world, action, dice), seat, dice, policy_rng)
        found.append(playouts.value(end, seat))
        budget.playouts += 1


def _gain(values: list[float], baseline: list[float]) -> tuple[float, float]:
    """The mean gain over the baseline in the worlds that both met, and its standard error."""
    gains = list(map(sub, values, baseline))
    if len(gains) < 2:
        return sum(gains), 0.0
    mean = sum(gains) / len(gains)
    spread = sum([(gain - mean) ** 2 for gain in gains]) / (len(gains) - 1)
    return mean, math.sqrt(spread / len(gains))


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


_DEFAULT_ITERATIONS = 200


@attrs.frozen(repr=False)
class Search(Searcher[V, A], Generic[R, S, V, A, E]):
    """An agent that samples states from its view and plays them out.

    `iterations` counts playouts, and makes it repeatable; `seconds` is a limit for each move.
    The first to run out stops it; with neither, it plays 200. `rollout` is the agent that plays
    every seat in a playout. After `depth` turns, `evaluate(state, seat)` estimates the payoff
    in place of playing on. `method` is `"worlds"` (every action meets the same worlds and rolls)
    or `"tree"` (information-set MCTS).
    """

    game: Game[R, S, V, A, E]
    iterations: int | None = attrs.field(default=None, kw_only=True)
    seconds: float | None = attrs.field(default=None, kw_only=True)
    rollout: Agent[V, A] = attrs.field(default=random_move, kw_only=True)
    evaluate: Callable[[S, int], float] | None = attrs.field(default=None, kw_only=True)
    depth: int | None = attrs.field(default=None, kw_only=True)
    method: Literal["worlds", "tree"] = attrs.field(default="worlds", kw_only=True)

    def __attrs_post_init__(self) -> None:
        rules_or_default(self.game, None)
        self._check_budget()
        if self.depth is not None and integer("depth", self.depth) < 1:
            raise ValueError(f"depth must be at least 1, not {self.depth}")
        if self.depth is not None and self.evaluate is None:
            raise ValueError("depth needs an evaluate function; pass depth=None to play to the end")
        if self.method not in ("worlds", "tree"):
            raise ValueError(f'method must be "worlds" or "tree", not {shown(self.method)}')

    @property
    def _played(self) -> Game[R, S, V, A, E]:
        return self.game

    def _figures(
        self, view: V, actions: Sequence[A], rng: random.Random, share: float
    ) -> tuple[dict[A, float], float]:
        if not actions:
            raise ValueError("there is no action to choose from")
        budget = Budget(*self._budget(share, _DEFAULT_ITERATIONS))
        return self._search(view, actions, budget, rng), budget.moves

    def _search(
        self, view: V, actions: Sequence[A], budget: Budget, rng: random.Random
    ) -> dict[A, float]:
        playouts = Playouts(
            self.game, self.rollout, self._evaluator(), self._depth_for(view), budget
        )
        if self.method == "tree":
            return search_tree(playouts, view, actions, budget, rng)
        return search_worlds(playouts, view, actions, budget, rng)

    def _evaluator(self) -> Callable[[S, int], float] | None:
        return self.evaluate

    def _depth_for(self, view: V) -> int | None:
        return self.depth

    def __repr__(self) -> str:
        given = {name: getattr(self, name, None) for name in ("iterations", "seconds", "network")}
        return f"Search({', '.join(f'{k}={v}' for k, v in given.items() if v is not None)})"
