"""Playing a sampled world on, to learn what it is worth."""

import random
from collections.abc import Callable, Sequence
from typing import Any, Generic

import attrs

from cardrules._core.game import A, S, V
from cardrules._formats.game import Game
from cardrules._play.agent import Agent
from cardrules._search.budget import Budget


class SharedDice:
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


@attrs.frozen
class Playouts(Generic[S, V, A]):
    game: Game[Any, S, V, A, Any]
    policy: Agent[V, A]
    evaluate: Callable[[S, int], float] | None
    depth: int | None
    budget: Budget

    def finish(
        self, state: S, seat: int, dice: SharedDice, rng: random.Random, turns: int = 0
    ) -> S:
        """Play on from `state`, where `seat` moved last, to the end or for `depth` turns."""
        game = self.game
        played = 0
        while (mover := state.to_move) is not None:
            self.budget.check_clock()
            self.budget.moves += 1
            if mover != seat:
                seat, played = mover, played + 1
                if self.depth is not None and turns + played >= self.depth:
                    break
                dice.start_turn(played)
            legal = game.legal_actions(state)
            action = (
                legal[0] if len(legal) == 1 else self.policy(game.view(state, seat), legal, rng)
            )
            state = game.apply(state, action, dice)
        return state

    def value(self, state: S, seat: int) -> float:
        if state.result is not None:
            return state.result.payoffs[seat]
        assert self.evaluate is not None
        return self.evaluate(state, seat)

    def without_a_playout(
        self, view: V, actions: Sequence[A], rng: random.Random
    ) -> dict[A, float]:
        """For when time runs out during the first one: the policy's move, and an even share."""
        rules = getattr(view, "rules", None) or self.game.rules_type()
        return dict.fromkeys((self.policy(view, tuple(actions), rng), *actions), 1 / rules.players)


def seat_to_move(state: S) -> int:
    if state.to_move is None:
        raise ValueError("the game is over, so there is nothing to search")
    return state.to_move
