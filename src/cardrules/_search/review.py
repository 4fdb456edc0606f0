"""Judging each turn of a game, from what its seat could see."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from statistics import fmean, stdev
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import attrs

from cardrules._core.chance import FirstOption, NoPicks, Undecided
from cardrules._core.checks import seat_or_spectator, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed, stream
from cardrules._formats.game import Game
from cardrules._play.agent import raised
from cardrules._play.record import Record
from cardrules._search.endings import FORCED_WIN, Solver
from cardrules._search.review_report import LEAST_MISTAKE, Decision, Review
from cardrules._search.searcher import Searcher

V_contra = TypeVar("V_contra", contravariant=True)

# By the number of trials: the Student's t that noise alone passes once in 200 times.
_CONVINCING_T = {3: 9.93, 4: 5.84, 5: 4.60, 6: 4.03, 7: 3.71, 8: 3.50}
_HOPELESS_T = 1.0
_MOST_TOO_LARGE = 2  # proofs for one seat


class Analyst(Protocol[V_contra, A]):
    """What `review` asks of its analyst. `Search` and `Expert` are both analysts."""

    def estimate(
        self, view: V_contra, actions: tuple[A, ...], rng: random.Random, /
    ) -> Mapping[A, float]:
        """The expected payoff of each of `actions`, from 0 to 1, for the seat to move in `view`.

        It may be asked about only some of the legal actions, about the same ones several times,
        and about a position that was not played.
        """


class _Moment(NamedTuple, Generic[S, A]):
    move: int
    seat: int
    before: S
    action: A


def review(
    record: Record[R, S, V, A, E],
    analyst: Analyst[V, A],
    *,
    seat: int | None = None,
    seed: int = 0,
) -> Review[V, A]:
    """Find what each turn of a game cost, against the best turn that its seat could have made.

    A difference that the analyst cannot tell from its own noise counts as no loss. Before a
    `Search` or an `Expert` blames a move, it also tries to prove that the move wins by force.

    Args:
        record: The game, which need not be over.
        analyst: A `Search`, an `Expert`, or any other `Analyst`. It is shown only the view of the
            seat to move.
        seat: The one seat to review. By default, every seat is.
        seed: Fixes the random numbers that the analyst is given.

    Raises:
        TypeError: `record` is no `Record`, or the analyst has no `estimate` that gives a mapping.
        ValueError: There is no such seat, or the analyst gave an action no finite payoff.

    Example:
        The advice for the worst turn::

            found = cardrules.review(record, duelcreatures.agents.Search(), seat=0)
            print(found.advice(found.mistakes[0]))
    """
    if not isinstance(record, Record):
        raise TypeError(f"record must be a Record, such as table.record(), not {shown(record)}")
    if isinstance(analyst, type) or not callable(getattr(analyst, "estimate", None)):
        raise TypeError(
            f"analyst must be an agent with estimate, such as Search(), not {shown(analyst)}"
        )
    seat, seed = seat_or_spectator(seat, record.rules.players), checked_seed(seed)
    reviewer = _Reviewer(record.game, analyst, seed)
    by_seat = groupby(_moments(record), lambda moment: moment.seat)
    turns = [[*turn] for mover, turn in by_seat if seat in (None, mover)]
    verdicts = reviewer.verdicts([moment for turn in turns for moment in turn])
    decisions = [each for turn in turns for each in reviewer.decisions_of(turn, verdicts)]
    return Review(tuple(decisions), len(record.moves), record.result, record.game)


def _moments(record: Record[R, S, V, A, E]) -> Iterator[_Moment[S, A]]:
    """Without the moves that a table made for a seat that had left."""
    left_at = {resignation.seat: resignation.move for resignation in record.resignations}
    state = record.first_state
    for move, step in enumerate(record.replay()):
        if move < left_at.get(step.seat, math.inf):
            yield _Moment(move, step.seat, state, step.action)
        state = step.state


@attrs.frozen
class _Reviewer(Generic[S, V, A]):
    game: Game[Any, S, V, A, Any]
    analyst: Analyst[V, A]
    seed: int

    def verdicts(self, moments: Sequence[_Moment[S, A]]) -> dict[int, Decision[V, A]]:
        """Of each move that was a choice, on its own."""
        found = {}
        for move, seat, state, played in moments:
            if len(legal := self.game.legal_actions(state)) > 1:
                view, rng = self.game.view(state, seat), stream(self.seed, "review", move)
                best, chance, loss = _judge(self.analyst, view, legal, played, rng)
                found[move] = Decision(move, seat, view, played, best, chance, loss)
        if isinstance(self.analyst, Searcher):
            # Endings grow towards the start, so proofs that are too large there are not begun.
            too_large = Counter[int]()
            for verdict in [verdict for verdict in reversed(found.values()) if verdict.loss]:
                solver = Solver(self.game, type(self.analyst)._guide, verdict.view)
                is_hopeful = too_large[verdict.seat] < _MOST_TOO_LARGE
                figure = solver.second_opinion(
                    verdict.played, verdict.chance - verdict.loss, is_hopeful
                )
                too_large[verdict.seat] += solver.was_too_large
                found[verdict.move] = _with_figure(verdict, figure)
        return found

    def decisions_of(
        self, turn: Sequence[_Moment[S, A]], verdicts: Mapping[int, Decision[V, A]]
    ) -> list[Decision[V, A]]:
        """The first that goes wrong bears the whole turn's loss, since its advice covers it all."""
        decisions = [
            self._with_advice(verdicts[moment.move], tuple(later.action for later in turn[place:]))
            for place, moment in enumerate(turn)
            if moment.move in verdicts
        ]
        wrong = [place for place, decision in enumerate(decisions) if decision.loss]
        for place in wrong[1:]:
            first, later = decisions[wrong[0]], decisions[place]
            total = min(first.loss + later.loss, first.chance)
            decisions[wrong[0]] = attrs.evolve(first, loss=total)
            decisions[place] = _blameless(later)
        return decisions

    def _with_advice(self, decision: Decision[V, A], played: tuple[A, ...]) -> Decision[V, A]:
        if not decision.loss:
            return decision
        best, rng = decision.best, stream(self.seed, "advice", decision.move)
        world = self.game.sample_state(decision.view, FirstOption())  # The real one has secrets.
        line, is_whole = self._best_turn(world, best, played, rng)
        if not is_whole and Counter(line) <= Counter(played):
            line += tuple((Counter(played) - Counter(line)).elements())
        elif not is_whole:
            played = played[: len(line)]
        if any(self._end_alike(world, line, each) for each in (played, _led_by(played[0], line))):
            return _with_figure(decision, decision.chance)
        for missed in Counter(line) - Counter(played):  # So that `best` is what was not done.
            if self._end_alike(world, line, reordered := _led_by(missed, line)):
                line = reordered
                break
        # Advice to add a move is read as "afterwards", though before the move that ends a turn.
        ends_turn = self.game.legal_actions(world)[-1]
        kept = [action for action in line if action in played and action != ends_turn]
        added_last = (*kept, *(Counter(line) - Counter(kept)).elements())
        in_order = added_last != line and not self._end_alike(world, line, added_last)
        return attrs.evolve(
            decision, best=line[0], played_turn=played, best_turn=line, in_order=in_order
        )

    def _best_turn(
        self, state: S, action: A, played: Sequence[A], rng: random.Random
    ) -> tuple[tuple[A, ...], bool]:
        """The analyst's moves from `action` on, and whether they finish the turn.

        It stops at a roll or a draw. It keeps to what was played where that is as good.
        """
        game = self.game
        seat = state.to_move
        line = [action]
        while True:
            try:
                state = game.apply(state, line[-1], NoPicks())
            except Undecided:
                return tuple(line), game.apply(state, line[-1], FirstOption()).to_move != seat
            if state.to_move != seat:
                return tuple(line), True
            legal = game.legal_actions(state)
            if len(legal) > 1:
                payoffs = _estimate_of(self.analyst, game.view(state, seat), legal, rng)
                unplayed = Counter(played) - Counter(line)
                legal = (max(payoffs, key=lambda a: payoffs[a] + LEAST_MISTAKE * (a in unplayed)),)
            line.append(legal[0])

    def _end_alike(self, world: S, one: Sequence[A], other: Sequence[A]) -> bool:
        """Whether they are the same moves, in orders that come to the same."""
        if Counter(one) != Counter(other):
            return False
        ends = []
        for line in (one, other):
            state = world
            try:
                for action in line[:-1]:
                    state = self.game.apply(state, action, NoPicks())
                ends.append(self.game.apply(state, line[-1], FirstOption()))
            except (IllegalAction, Undecided):
                return False
        return ends[0] == ends[1]


def _judge(
    analyst: Analyst[V, A], view: V, legal: tuple[A, ...], played: A, rng: random.Random
) -> tuple[A, float, float]:
    """The best move, its payoff, and what `played` lost against it."""
    payoffs = _estimate_of(analyst, view, legal, rng)
    rival = max(payoffs, key=payoffs.__getitem__)
    if payoffs[played] >= min(payoffs[rival], FORCED_WIN):
        return played, payoffs[played], 0.0
    # The highest of many noisy figures is partly luck, so only fresh estimates count as evidence.
    pair = tuple(action for action in legal if action in (rival, played))
    kept: list[float] = []
    gains: list[float] = []
    for trials in range(1, max(_CONVINCING_T) + 1):
        payoffs = _estimate_of(analyst, view, pair, rng)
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


def _estimate_of(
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


def _led_by(action: A, line: tuple[A, ...]) -> tuple[A, ...]:
    place = line.index(action) if action in line else len(line)
    return (action, *line[:place], *line[place + 1 :])


def _with_figure(decision: Decision[V, A], figure: float) -> Decision[V, A]:
    """If the move that was played is worth `figure`."""
    if figure < min(decision.chance, FORCED_WIN):
        return attrs.evolve(decision, loss=decision.chance - figure)
    return _blameless(attrs.evolve(decision, chance=max(decision.chance, figure), loss=0.0))


def _blameless(decision: Decision[V, A]) -> Decision[V, A]:
    played, chance = decision.played, decision.chance - decision.loss
    return Decision(decision.move, decision.seat, decision.view, played, played, chance, 0.0)
