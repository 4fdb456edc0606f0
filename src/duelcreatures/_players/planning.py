"""Planning the rest of a turn with the network. Nothing in a turn is left to chance."""

import random
from collections.abc import Sequence
from contextlib import suppress

import attrs

from cardrules._search.budget import Budget, OutOfBudget
from cardrules._search.figures import in_order
from duelcreatures._engine.actions import Action, Summon
from duelcreatures._engine.legality import legal_actions
from duelcreatures._engine.sampling import sample_state
from duelcreatures._engine.state import Phase, State
from duelcreatures._engine.step import apply
from duelcreatures._engine.views import View
from duelcreatures._engine.views import view as view_of
from duelcreatures._players.chances import class_chances, judge

_Step = tuple[float, State]  # the network's opinion of where a move leads


def plan_turn(
    view: View, actions: Sequence[Action], budget: Budget, rng: random.Random
) -> dict[Action, float]:
    """What each action is worth if the turn is then finished in the best way found."""
    world, planner = sample_state(view, rng), _Planner(view, budget, rng)
    figures: dict[Action, float] = {}
    with suppress(OutOfBudget):
        if view.phase is Phase.CHOOSE:
            for choice, chance in class_chances(view):
                figures[choice] = chance
                budget.check_clock()
        else:
            planner.rate(world, actions, figures)
    lowest = min(figures.values(), default=0.5)
    return in_order({action: figures.get(action, lowest) for action in actions})


class _Planner:
    def __init__(self, view: View, budget: Budget, rng: random.Random) -> None:
        self._seat, self._budget, self._rng = view.seat, budget, rng
        self._held = {card.id for card in view.hand}
        self._judged: dict[View, float] = {}
        self._steps: dict[State, list[_Step]] = {}

    def rate(self, world: State, actions: Sequence[Action], figures: dict[Action, float]) -> None:
        """Keeps `figures` up to date: a first guess, and then ever wider plans."""
        reached: dict[Action, State] = {}
        for action in actions:
            figures[action], reached[action] = self._step(world, self._stand_in(world, action))
            self._budget.check_clock()
        width = 1
        while True:
            for action in sorted(figures, key=lambda action: -figures[action]):
                figures[action] = self._best_finish((figures[action], reached[action]), width)
                if figures[action] == 1:
                    return
            if all(len(steps) <= width for steps in self._steps.values()):
                return
            width *= 2

    def _best_finish(self, step: _Step, width: int) -> float:
        """The best end of the turn, if the `width` most promising moves are tried each time."""
        figure, state = step
        if state.to_move != self._seat:
            return figure
        self._budget.check_clock()
        if state not in self._steps:
            steps = []
            for action in dict.fromkeys(self._stand_in(state, a) for a in legal_actions(state)):
                if self._budget.exhausted():
                    raise OutOfBudget
                steps.append(self._step(state, action))
            self._steps[state] = sorted(steps, key=lambda step: -step[0])
        return max(self._best_finish(step, width) for step in self._steps[state][:width])

    def _step(self, state: State, action: Action) -> _Step:
        state = apply(state, action, self._rng)
        if state.to_move == self._seat and len(legal := legal_actions(state)) == 1:
            state = apply(state, legal[0], self._rng)
        if state.result is not None:
            return state.result.payoffs[self._seat or 0], state
        view = view_of(state, self._seat)
        # The refill has dealt cards from a sampled deck, which the plan must not count on.
        seen = tuple(card for card in view.hand if card.id in self._held)
        view = attrs.evolve(view, hand=seen)
        if view not in self._judged:
            self._judged[view] = judge(view, seen)
            self._budget.playouts += 1
        return self._judged[view], state

    def _stand_in(self, state: State, action: Action) -> Action:
        """Lanes that are empty on both sides are all alike, so only the first is tried."""
        if not isinstance(action, Summon):
            return action
        first, second = view_of(state, None).sides
        unused = [lane for lane, card in enumerate(first.lanes) if card is second.lanes[lane]]
        return Summon(action.card_id, unused[0]) if action.lane in unused else action
