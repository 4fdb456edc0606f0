"""The Duel's `Search`, which plans the rest of a turn with the network."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle
from statistics import fmean
from typing import NamedTuple

import attrs

import cardrules
from cardrules import Agent, Game
from cardrules._core.chance import ByIndex, pick_index
from cardrules._core.seeds import stream
from cardrules._search.searcher import Budget, OutOfBudget, in_order
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, Summon, legal_actions
from duelcreatures._engine.events import Event
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Phase, State
from duelcreatures._engine.step import apply
from duelcreatures._engine.views import View, sample_state
from duelcreatures._engine.views import view as view_of
from duelcreatures._game.game import GAME
from duelcreatures._players.chances import Network, checked_network, evaluate, judge, shipped
from duelcreatures._players.classes import GLANCE, LONGEST, Matchup, class_figures
from duelcreatures._players.heuristic import heuristic, would_hurt
from duelcreatures._players.options import class_number, options_of

_DEPTH = 12
_MOST_TRIALS = 5  # of one move that is left to chance
_HOPELESS = 0.05
_GLANCES = 4
_USUAL_PLAN = 200  # positions
_MOVES_A_POSITION = 12  # They take about as long to make as it takes to judge.


@attrs.frozen(repr=False)
class Search(cardrules.Search[Rules, State, View, Action, Event]):
    """An agent that plans its whole turn with the network behind `win_chance`.

    It needs no extra. If you change `rollout`, `evaluate`, `depth` or `method`, it searches by
    playouts instead, as `cardrules.Search` does.

    Attributes:
        game: `GAME`.
        iterations: The most positions that it judges for one move, or the most playouts. With this
            limit alone, a seed repeats its moves. With neither limit, it is 200.
        seconds: The most time for one move. With both limits, the first to run out stops it.
        network: A `Network` in place of the shipped one.
        rollout: The agent that plays every seat in a playout.
        evaluate: A function of a sampled state and a seat, which estimates that seat's payoff. By
            default it asks the network.
        depth: The number of turns after which `evaluate` takes the place of playing on. With
            `None`, and in the choice of class, playouts go to the end of the game.
        method: `"worlds"` or `"tree"`, as in `cardrules.Search`.

    Raises:
        ValueError: A limit is not above 0, the method is unknown, or `depth` has no `evaluate`.
    """

    _guide = heuristic

    game: Game[Rules, State, View, Action, Event] = attrs.field(default=GAME, init=False)
    rollout: Agent[View, Action] = attrs.field(default=heuristic, kw_only=True)
    evaluate: Callable[[State, int], float] | None = attrs.field(default=evaluate, kw_only=True)
    depth: int | None = attrs.field(default=_DEPTH, kw_only=True)
    network: Network | None = attrs.field(default=None, kw_only=True, converter=checked_network)

    def _figures(
        self, view: View, actions: Sequence[Action], budget: Budget, rng: random.Random
    ) -> dict[Action, float]:
        is_choosing = view.phase is Phase.CHOOSE
        options = self.rollout, self.evaluate, self.depth, self.method
        plans = options == (heuristic, evaluate, _DEPTH, "worlds")
        if plans and view.to_move is not None and view.seat == view.to_move:
            plan = _choose_class if is_choosing else _plan_turn
            return plan(view, actions, budget, rng, self.network or shipped())
        own = (
            partial(evaluate, network=self.network) if self.evaluate is evaluate else self.evaluate
        )
        # What a class is worth shows only over a whole game.
        by_playouts = attrs.evolve(self, evaluate=own, depth=None if is_choosing else self.depth)
        return cardrules.Search._figures(by_playouts, view, actions, budget, rng)


class _Outcome(NamedTuple):
    figure: float
    """The network's opinion."""
    state: State | None
    """`None` once the turn is over."""


_Step = list[_Outcome]  # where a move may lead, at equal odds


def _plan_turn(
    view: View, actions: Sequence[Action], budget: Budget, rng: random.Random, network: Network
) -> dict[Action, float]:
    """What each action is worth if the turn is then finished in the best way found."""
    figures: dict[Action, float] = {}
    with suppress(OutOfBudget):
        _Planner(view, budget, rng, network).rate(sample_state(view, rng), actions, figures)
    # A plan that meets the game's end stops early, and that is where the solver can help.
    budget.moves = _MOVES_A_POSITION * max(budget.playouts, min(budget.iterations, _USUAL_PLAN))
    lowest = min(figures.values(), default=0.5)
    return in_order({action: figures.get(action, lowest) for action in actions})


def _choose_class(
    view: View, actions: Sequence[Action], budget: Budget, rng: random.Random, network: Network
) -> dict[Action, float]:
    """Python is too slow for games by the network, so the heuristic plays them all."""
    rules = view.rules
    seat = view.seat or 0
    key = rng.getrandbits(53)
    rows: list[Action] = [*map(ChooseClass, rules.class_bonuses)]

    def play(matchup: Matchup, way: int) -> int:
        dice = stream(key, way, matchup.counts[way])  # Every matchup meets the same luck.
        state, made = sample_state(view, dice), 0
        while (mover := state.to_move) is not None and made < LONGEST:
            if (seen := view_of(state, mover)).phase is Phase.CHOOSE:
                action = rows[matchup.classes[mover]]
            elif way == GLANCE:
                break
            else:
                budget.check_clock()
                action = heuristic(seen, legal_actions(state), dice)
            state = apply(state, action, dice)
            made += 1
        matchup.add(way, judge(view_of(state, seat), network, ()), 1)
        return 1 + made // _MOVES_A_POSITION

    def sample(matchups: Sequence[Matchup], way: int, allowance: int) -> int:
        spent = 0
        with suppress(OutOfBudget):
            for turn, matchup in enumerate(cycle(matchups)):
                if turn == _GLANCES * len(matchups) if way == GLANCE else spent >= allowance:
                    break
                spent += play(matchup, way)
                budget.check_clock()
        return spent or 1

    for action in actions:
        apply(sample_state(view, rng), action, rng)  # Raises IllegalAction, with the reason.
    choices, first_class = (
        [*map(rows.index, actions)],
        class_number(rules, view.sides[0].hero_class),
    )
    figures = class_figures(options_of(rules), seat, choices, first_class, sample, budget)
    return in_order({rows[choice]: figure for choice, figure in figures.items()})


class _Trial(ByIndex):
    """Chance for one of the trials of a move, which between them cover its first pick evenly."""

    def __init__(self, action: Action, rng: random.Random, number: int, trials: int) -> None:
        """The first is given 1 for `trials`, and finds out how many there should be."""
        self._rng = rng
        self._number = number
        self.trials = trials
        self._is_spread = False
        self._ignored = "card" if isinstance(action, EndTurn) else None  # The plan never sees it.

    def index(self, what: str, options: Sequence[object], weights: Sequence[int] | None) -> int:
        places = [place for place in range(len(options)) if weights is None or weights[place]]
        if self._is_spread or what == self._ignored or len(places) == 1:
            return pick_index(self._rng, what, options, weights)
        self._is_spread = True
        if self._number == 0:
            self.trials = min(len(places), _MOST_TRIALS)
        return places[(2 * self._number + 1) * len(places) // (2 * self.trials)]


class _Planner:
    def __init__(self, view: View, budget: Budget, rng: random.Random, network: Network) -> None:
        self._seat = view.seat
        self._budget = budget
        self._rng = rng
        self._network = network
        self._judged: dict[View, float] = {}
        self._steps: dict[State, list[_Step]] = {}

    def rate(self, world: State, actions: Sequence[Action], figures: dict[Action, float]) -> None:
        """Keeps `figures` up to date: a first guess, and then ever wider plans."""
        reached: dict[Action, _Step] = {}
        for action in actions:
            reached[action] = self._step(world, _stand_in(world, action))
            figures[action] = _guess(reached[action])
            self._budget.check_clock()
        width = 1
        while True:
            for action in sorted(figures, key=lambda action: -figures[action]):
                figures[action] = self._worth(reached[action], width)
                if figures[action] == 1:
                    return
            if all(len(steps) <= width for steps in self._steps.values()):
                return
            width *= 2

    def _worth(self, step: _Step, width: int) -> float:
        """If the turn is finished well, trying the `width` most promising moves each time."""
        return fmean(
            figure
            if state is None
            else max(self._worth(s, width) for s in self._from(state)[:width])
            for figure, state in step
        )

    def _from(self, state: State) -> list[_Step]:
        """The most promising first."""
        self._budget.check_clock()
        if state not in self._steps:
            steps = []
            for action in dict.fromkeys(_stand_in(state, a) for a in legal_actions(state)):
                if self._budget.exhausted():
                    raise OutOfBudget
                steps.append(self._step(state, action))
            self._steps[state] = sorted(steps, key=_guess, reverse=True)
        return self._steps[state]

    def _step(self, state: State, action: Action) -> _Step:
        first = _Trial(action, self._rng, 0, 1)
        ends = [apply(state, action, first)]
        for number in range(1, first.trials):
            ends.append(apply(state, action, _Trial(action, self._rng, number, first.trials)))
        step = [self._outcome(state, end) for end in ends]
        if isinstance(action, Summon) and state.rules.cards:
            is_harmful = would_hurt(view_of(state, self._seat), action)
            return self._distrusted(state, step) if is_harmful else step
        return step

    def _distrusted(self, before: State, step: _Step) -> _Step:
        """The network makes light of harm to come, so such a card must win, or be a last hope."""
        holding = _guess(self._step(before, EndTurn()))
        if holding < _HOPELESS:
            return step
        ended = (f if state is None else _guess(self._step(state, EndTurn())) for f, state in step)
        return [_Outcome(f if f == 1 else min(f, holding - _HOPELESS), None) for f in ended]

    def _outcome(self, before: State, state: State) -> _Outcome:
        if state.result is not None:
            return _Outcome(state.result.payoffs[self._seat or 0], None)
        goes_on = state.to_move == self._seat
        if goes_on and len(legal := legal_actions(state)) == 1:
            return _Outcome(_guess(self._step(state, legal[0])), None)
        view = view_of(state, self._seat)
        if not goes_on:  # The plan must not count on a refill from a sampled deck.
            view = attrs.evolve(view, hand=view_of(before, self._seat).hand)
        if view not in self._judged:
            self._judged[view] = judge(view, self._network)
            self._budget.playouts += 1
        return _Outcome(self._judged[view], state if goes_on else None)


def _guess(step: _Step) -> float:
    return fmean(outcome.figure for outcome in step)


def _stand_in(state: State, action: Action) -> Action:
    """Lanes that are empty on both sides are alike, unless a card may look at those beside it."""
    if not isinstance(action, Summon) or state.rules.cards:
        return action
    first, second = view_of(state, None).sides
    unused = [lane for lane, card in enumerate(first.lanes) if card is second.lanes[lane]]
    return Summon(action.card_id, unused[0]) if action.lane in unused else action
