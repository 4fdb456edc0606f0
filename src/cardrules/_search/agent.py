"""`Search`, and its two methods: sampled worlds, and a tree of information sets."""

import math
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import sub
from typing import Any, Generic, Literal

import attrs

from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, S, V
from cardrules._formats.game import Game, rules_or_default
from cardrules._play.agent import Agent, random_move
from cardrules._search.endings import players_at
from cardrules._search.searcher import Budget, OutOfBudget, Searcher, at_least, in_order

# Standard errors by which an action must beat the rollout policy's own choice to replace it.
_CAUTION = 1.0
_EXPLORATION = 0.3


@attrs.frozen(repr=False)
class Search(Searcher[V, A], Generic[R, S, V, A, E]):
    """An agent for any `Game`, which guesses the hidden cards and plays each action out.

    Each game's `agents.Search` is set up for that game, and is stronger.

    Attributes:
        game: The game that it plays.
        iterations: The most playouts for one move. With this limit alone, a seed repeats its moves.
            With neither limit, it is 200. However few, every action is tried once.
        seconds: The most time for one move. With both limits, the first to run out stops it.
        rollout: The agent that plays every seat in a playout.
        evaluate: A function of a sampled state and a seat, which estimates that seat's payoff.
        depth: The number of turns after which `evaluate` takes the place of playing on. With
            `None`, playouts go to the end of the game.
        method: `"worlds"` tries every action in the same deals and rolls. `"tree"` is
            single-observer information-set Monte Carlo tree search.

    Raises:
        ValueError: A limit is not above 0, the method is unknown, or `depth` has no `evaluate`.

    Example:
        Twenty random playouts a move beat a random player::

            search = cardrules.Search(duelcreatures.GAME, iterations=20)
            cardrules.play(duelcreatures.GAME, [search, duelcreatures.agents.random_move], seed=1)
    """

    game: Game[R, S, V, A, E]
    rollout: Agent[V, A] = attrs.field(default=random_move, kw_only=True)
    evaluate: Callable[[S, int], float] | None = attrs.field(default=None, kw_only=True)
    depth: int | None = attrs.field(default=None, kw_only=True)
    method: Literal["worlds", "tree"] = attrs.field(default="worlds", kw_only=True)

    def __attrs_post_init__(self) -> None:
        rules_or_default(self.game, None)
        super().__attrs_post_init__()
        if self.depth is not None:
            at_least("depth", self.depth, 1)
            if self.evaluate is None:
                raise ValueError(
                    "depth needs an evaluate function; pass depth=None to play to the end"
                )
        if self.method not in ("worlds", "tree"):
            raise ValueError(f'method must be "worlds" or "tree", not {shown(self.method)}')

    @property
    def _game(self) -> Game[R, S, V, A, E]:
        return self.game

    def _figures(
        self, view: V, actions: Sequence[A], budget: Budget, rng: random.Random
    ) -> dict[A, float]:
        playouts, legal = _Playouts(self, view, budget, rng), tuple(actions)
        if (
            figures := playouts.in_tree(legal)
            if self.method == "tree"
            else playouts.in_worlds(legal)
        ):
            return figures
        # Time ran out during the first playout, so it plays as the policy would.
        even_share = 1 / players_at(self.game, view)
        return dict.fromkeys((self.rollout(view, legal, rng), *legal), even_share)

    def __repr__(self) -> str:
        given = {name: getattr(self, name, None) for name in ("iterations", "seconds", "network")}
        return f"Search({', '.join(f'{k}={v}' for k, v in given.items() if v is not None)})"


class _SharedDice:
    """Random numbers that every playout of one world shares.

    Each turn has its own run of them, so a move that rolls once more shifts no later draw.
    """

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._turns: list[list[float]] = []
        self.start_turn(0)

    def start_turn(self, turn: int) -> None:
        if turn == len(self._turns):
            self._turns.append([])
        self._numbers = self._turns[turn]
        self._used = 0

    def random(self) -> float:
        if self._used == len(self._numbers):
            self._numbers.append(self._rng.random())
        self._used += 1
        return self._numbers[self._used - 1]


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


@attrs.frozen
class _Playouts(Generic[S, V, A]):
    """The search for one move. Both methods give no figure if no playout is finished in time."""

    search: Search[Any, S, V, A, Any]
    view: V
    budget: Budget
    rng: random.Random

    def in_worlds(self, actions: tuple[A, ...]) -> dict[A, float]:
        """Each action's expected payoff, the one to play first."""
        habit = self.search.rollout(self.view, actions, self.rng)
        values: dict[A, list[float]] = {action: [] for action in (habit, *actions)}
        rivals = list(values)[1:]
        stage, stages = 1, math.ceil(math.log2(len(values)))
        with suppress(OutOfBudget):
            while not self.budget.exhausted():
                self._play_world({action: values[action] for action in (habit, *rivals)})
                while stage < stages and self.budget.spent() >= stage / stages:
                    rivals.sort(key=lambda action: -_gain(values[action], values[habit])[0])
                    del rivals[(len(rivals) + 1) // 2 :]
                    stage += 1
        if not values[habit]:
            return {}
        base = sum(values[habit]) / len(values[habit])
        gains = {action: _gain(found, values[habit]) for action, found in values.items()}
        best = max((habit, *rivals), key=lambda a: gains[a][0] - _CAUTION * gains[a][1])
        figures = {action: min(1.0, max(0.0, base + gain)) for action, (gain, _) in gains.items()}
        return in_order(figures, best)

    def _play_world(self, values: dict[A, list[float]]) -> None:
        game, budget = self.search.game, self.budget
        world = game.sample_state(self.view, self.rng)
        seat, dice = _seat_to_move(world), _SharedDice(self.rng)
        policy_seed = int(self.rng.random() * 2**53)
        for action, found in values.items():
            # An iteration budget is stretched until each action has had one playout.
            if budget.exhausted() if found else budget.out_of_time():
                return
            dice.start_turn(0)
            state = game.apply(world, action, dice)
            end = self._finish(state, seat, dice, random.Random(policy_seed))
            found.append(self._value(end, seat))

    def in_tree(self, actions: tuple[A, ...]) -> dict[A, float]:
        """Each action's expected payoff, the most visited first."""
        root = _Node[A]()
        budget = self.budget
        distinct = tuple(dict.fromkeys(actions))
        with suppress(OutOfBudget):
            # An iteration budget is stretched until each action has had one playout.
            while not (
                budget.out_of_time() if len(root.children) < len(distinct) else budget.exhausted()
            ):
                self._descend(root, distinct)
        tried = {action: node for (_, action), node in root.children.items() if node.visits}
        if not tried:
            return {}
        figures = {action: node.mean() for action, node in tried.items()}
        average = sum(figures.values()) / len(figures)
        played = max(tried, key=lambda action: (tried[action].visits, figures[action]))
        return in_order({action: figures.get(action, average) for action in distinct}, played)

    def _descend(self, node: _Node[A], legal: tuple[A, ...]) -> None:
        game, rng = self.search.game, self.rng
        state, turns = game.sample_state(self.view, rng), 0
        path: list[tuple[int, _Node[A]]] = []
        while True:
            seat = _seat_to_move(state)
            untried = [action for action in legal if (seat, action) not in node.children]
            if untried:
                # The policy's own choice goes first, so that a thin search is no worse than it.
                habit = self._habit(state, seat, legal, rng)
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
            turned = state.to_move != seat
            if untried or state.to_move is None or turns + turned == self.search.depth:
                break
            turns += turned
            legal = game.legal_actions(state)

        end = self._finish(state, seat, _SharedDice(rng), rng, turns)
        values = {mover: self._value(end, mover) for mover in dict(path)}
        for mover, visited in path:
            visited.visits += 1
            visited.total += values[mover]

    def _finish(
        self, state: S, seat: int, dice: _SharedDice, rng: random.Random, turns: int = 0
    ) -> S:
        """Play on from `state`, where `seat` moved last, to the end or for `depth` turns."""
        game = self.search.game
        budget = self.budget
        played = 0
        while (mover := state.to_move) is not None:
            budget.check_clock()
            budget.moves += 1
            if mover != seat:
                seat = mover
                played += 1
                if turns + played == self.search.depth:
                    break
                dice.start_turn(played)
            action = self._habit(state, seat, game.legal_actions(state), rng)
            state = game.apply(state, action, dice)
        budget.playouts += 1
        return state

    def _habit(self, state: S, seat: int, legal: tuple[A, ...], rng: random.Random) -> A:
        if len(legal) == 1:
            return legal[0]
        return self.search.rollout(self.search.game.view(state, seat), legal, rng)

    def _value(self, state: S, seat: int) -> float:
        if state.result is not None:
            return state.result.payoffs[seat]
        assert self.search.evaluate is not None
        return self.search.evaluate(state, seat)


def _seat_to_move(state: S) -> int:
    if state.to_move is None:
        raise ValueError("the game is over, so there is nothing to search")
    return state.to_move


def _gain(values: list[float], baseline: list[float]) -> tuple[float, float]:
    """The mean gain over the baseline in the worlds that both met, and its standard error."""
    gains = list(map(sub, values, baseline))
    if len(gains) < 2:
        return sum(gains), 0.0
    mean = sum(gains) / len(gains)
    spread = sum([(gain - mean) ** 2 for gain in gains]) / (len(gains) - 1)
    return mean, math.sqrt(spread / len(gains))
