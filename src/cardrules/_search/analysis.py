"""Asking an analyst about a move, and telling a real difference from its noise."""

import math
import random
from collections.abc import Mapping
from statistics import fmean, stdev
from typing import Protocol, TypeVar

from cardrules._core.checks import shown
from cardrules._core.game import A, V
from cardrules._play.agent import raised
from cardrules._search.endings import FORCED_WIN

V_contra = TypeVar("V_contra", contravariant=True)

# By the number of trials: the Student's t that noise alone passes once in 200 times.
_CONVINCING_T = {3: 9.93, 4: 5.84, 5: 4.60, 6: 4.03, 7: 3.71, 8: 3.50}
_HOPELESS_T = 1.0


class Analyst(Protocol[V_contra, A]):
    def estimate(
        self, view: V_contra, actions: tuple[A, ...], rng: random.Random, /
    ) -> Mapping[A, float]: ...


def judge(
    analyst: Analyst[V, A], view: V, legal: tuple[A, ...], played: A, rng: random.Random
) -> tuple[A, float, float]:
    """The best move, its payoff, and what `played` lost against it."""
    payoffs = estimate_of(analyst, view, legal, rng)
    rival = max(payoffs, key=payoffs.__getitem__)
    if payoffs[played] >= min(payoffs[rival], FORCED_WIN):
        return played, payoffs[played], 0.0
    # The highest of many noisy figures is partly luck, so only fresh estimates count as evidence.
    pair = tuple(action for action in legal if action in (rival, played))
    kept: list[float] = []
    gains: list[float] = []
    for trials in range(1, max(_CONVINCING_T) + 1):
        payoffs = estimate_of(analyst, view, pair, rng)
        kept.append(payoffs[played])
        gains.append(payoffs[rival] - payoffs[played])
        gain = fmean(gains)
        if gain <= 0:
            break
        if trials in _CONVINCING_T:
            error = stdev(gains) / math.sqrt(trials)
            if gain > _CONVINCING_T[trials] * error:
                return rival, fmean(kept) + gain, gain
            if gain < _HOPELESS_T * error:
                break
    return played, fmean(kept), 0.0


def estimate_of(
    analyst: Analyst[V, A], view: V, actions: tuple[A, ...], rng: random.Random
) -> dict[A, float]:
    try:
        found = analyst.estimate(view, actions, rng)
    except (Exception, KeyboardInterrupt):
        raise
    except BaseException as error:  # `sys.exit()` would end the program as if all were well.
        failure = RuntimeError(f"the analyst {raised(error)}")
        raise failure.with_traceback(error.__traceback__) from error  # It names the analyst's line.
    if not isinstance(found, Mapping):
        raise TypeError(f"the analyst's estimate must map actions to payoffs, not {shown(found)}")
    for action in actions:
        payoff = found.get(action)
        if payoff is None or not hasattr(payoff, "__float__") or not math.isfinite(payoff):
            raise ValueError(
                f"the analyst's payoff for {action!r} is {shown(payoff)}, not a number"
            )
    # In the analyst's own order, which settles ties.
    return {action: float(payoff) for action, payoff in found.items() if action in actions}
