"""Sampled-world rollouts with common random numbers and successive halving."""

import math
import random
from collections.abc import Sequence
from contextlib import suppress
from operator import sub

from cardrules._core.game import A, S, V
from cardrules._search.budget import Budget, OutOfBudget
from cardrules._search.playouts import Playouts, SharedDice, seat_to_move
from cardrules._search.searcher import in_order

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
