"""Judging each turn of a game, from what its seat could see."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Generic, NamedTuple

import attrs

from cardrules._core.chance import FirstOption, NoPicks, Undecided
from cardrules._core.checks import seat_or_spectator, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed, stream
from cardrules._formats.game import Game
from cardrules._play.record import Record
from cardrules._search.analysis import Analyst, estimate_of, judge
from cardrules._search.endings import FORCED_WIN
from cardrules._search.review_report import LEAST_MISTAKE, Decision, Review
from cardrules._search.searcher import Searcher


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
    """What each turn cost against the best one, for `seat` or for every seat.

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
    reviewer, decisions = _Reviewer(record.game, analyst, seed), []
    for mover, turn in groupby(_moments(record), lambda moment: moment.seat):
        if seat in (None, mover):
            decisions += reviewer.decisions_of(list(turn))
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

    def decisions_of(self, turn: Sequence[_Moment[S, A]]) -> list[Decision[V, A]]:
        """The first that goes wrong bears the whole turn's loss, since its advice covers it all."""
        decisions = [
            self._decision(moment, tuple(later.action for later in turn[place:]))
            for place, moment in enumerate(turn)
            if len(self.game.legal_actions(moment.before)) > 1
        ]
        wrong = [place for place, decision in enumerate(decisions) if decision.loss]
        for place in wrong[1:]:
            first, later = decisions[wrong[0]], decisions[place]
            total = min(first.loss + later.loss, first.chance)
            decisions[wrong[0]] = attrs.evolve(first, loss=total)
            decisions[place] = _blameless(later)
        return decisions

    def _decision(self, moment: _Moment[S, A], played: tuple[A, ...]) -> Decision[V, A]:
        game, analyst, rng = self.game, self.analyst, stream(self.seed, "review", moment.move)
        view, legal = game.view(moment.before, moment.seat), game.legal_actions(moment.before)
        best, chance, loss = judge(analyst, view, legal, played[0], rng)
        if loss and isinstance(analyst, Searcher):
            figure = analyst._second_opinion(view, played[0], chance - loss)
            loss = chance - figure
            if figure >= min(chance, FORCED_WIN):
                best, chance, loss = played[0], max(chance, figure), 0.0
        decision = Decision(moment.move, moment.seat, view, played[0], best, chance, loss)
        if not loss:
            return decision
        world = game.sample_state(view, FirstOption())  # The real one would give secrets away.
        line, is_whole = self._best_turn(world, best, played, rng)
        if not is_whole and Counter(line) <= Counter(played):
            line += tuple((Counter(played) - Counter(line)).elements())
        elif not is_whole:
            played = played[: len(line)]
        if any(self._end_alike(world, line, each) for each in (played, _led_by(played[0], line))):
            return Decision(moment.move, moment.seat, view, played[0], played[0], chance, 0.0)
        for missed in Counter(line) - Counter(played):  # So that `best` is what was not done.
            if self._end_alike(world, line, reordered := _led_by(missed, line)):
                line = reordered
                break
        # Advice to add a move is read as "afterwards", though before the move that ends a turn.
        kept = [action for action in line if action in played and action != legal[-1]]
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
        game, seat, line = self.game, state.to_move, [action]
        while True:
            try:
                state = game.apply(state, line[-1], NoPicks())
            except Undecided:
                return tuple(line), game.apply(state, line[-1], FirstOption()).to_move != seat
            if state.to_move != seat:
                return tuple(line), True
            legal = game.legal_actions(state)
            if len(legal) > 1:
                payoffs = estimate_of(self.analyst, game.view(state, seat), legal, rng)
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


def _led_by(action: A, line: tuple[A, ...]) -> tuple[A, ...]:
    place = line.index(action) if action in line else len(line)
    return (action, *line[:place], *line[place + 1 :])


def _blameless(decision: Decision[V, A]) -> Decision[V, A]:
    move, seat, view, played = decision.move, decision.seat, decision.view, decision.played
    return Decision(move, seat, view, played, played, decision.chance - decision.loss, 0.0)
