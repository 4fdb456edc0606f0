"""Judging each decision of a game, from what its seat could see."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from cardrules._core.checks import seat_or_spectator, shown
from cardrules._core.game import A, V
from cardrules._core.seeds import checked_seed, stream
from cardrules._play.agent import raised
from cardrules._play.record import Record
from cardrules._search.review_report import Decision, Review

V_contra = TypeVar("V_contra", contravariant=True)

# By the number of trials: the Student's t that noise alone passes once in 200 times.
_CONVINCING_T = {3: 9.93, 4: 5.84, 5: 4.60, 6: 4.03, 7: 3.71, 8: 3.50}
_HOPELESS_T = 1.0


class Analyst(Protocol[V_contra, A]):
    def estimate(
        self, view: V_contra, actions: tuple[A, ...], rng: random.Random, /
    ) -> Mapping[A, float]: ...


def review(
    record: Record[Any, Any, V, A, Any],
    analyst: Analyst[V, A],
    *,
    seat: int | None = None,
    seed: int = 0,
) -> Review[V, A]:
    """What each decision cost against the best move, for `seat` or for every seat.

    `analyst` is any agent with `estimate`, and is shown only the view of the seat to move.
    A difference that it cannot tell from its own noise counts as no loss.
    """
    if not isinstance(record, Record):
        raise TypeError(f"record must be a Record, such as table.record(), not {shown(record)}")
    if isinstance(analyst, type) or not callable(getattr(analyst, "estimate", None)):
        raise TypeError(
            f"analyst must be an agent with estimate, such as Search(), not {shown(analyst)}"
        )
    seat, seed = seat_or_spectator(seat, record.rules.players), checked_seed(seed)
    game, state = record.game, record.first_state
    left_at = {resignation.seat: resignation.move for resignation in record.resignations}
    decisions = []
    for move, step in enumerate(record.replay()):
        legal = game.legal_actions(state)
        is_present = move < left_at.get(step.seat, math.inf)  # Else the table moved for it.
        if len(legal) > 1 and is_present and seat in (None, step.seat):
            view, rng = game.view(state, step.seat), stream(seed, "review", move)
            best, chance, loss = _judge(analyst, view, legal, step.action, rng)
            decisions.append(Decision(move, step.seat, view, step.action, best, chance, loss))
        state = step.state
    return Review(tuple(decisions), len(record.moves), record.result, game)


def _judge(
    analyst: Analyst[V, A], view: V, legal: tuple[A, ...], played: A, rng: random.Random
) -> tuple[A, float, float]:
    """The best move, its payoff, and what `played` lost against it."""
    payoffs = _estimate(analyst, view, legal, rng)
    rival = max(payoffs, key=payoffs.__getitem__)
    if payoffs[rival] <= payoffs[played]:
        return played, payoffs[played], 0.0
    # The highest of many noisy figures is partly luck, so only fresh estimates count as evidence.
    pair = tuple(action for action in legal if action in (rival, played))
    kept: list[float] = []
    gains: list[float] = []
    for trials in range(1, max(_CONVINCING_T) + 1):
        payoffs = _estimate(analyst, view, pair, rng)
        kept.append(payoffs[played])
        gains.append(payoffs[rival] - payoffs[played])
        gain = _mean(gains)
        if gain <= 0:
            break
        if trials in _CONVINCING_T:
            error = math.sqrt(_mean([(each - gain) ** 2 for each in gains]) / (trials - 1))
            if gain > _CONVINCING_T[trials] * error:
                return rival, _mean(kept) + gain, gain
            if gain < _HOPELESS_T * error:
                break
    return played, _mean(kept), 0.0


def _estimate(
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


def _mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)
