"""The agent that searches on the kernels."""

import random
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from time import perf_counter
from typing import Any, ClassVar, Generic

import attrs
import numpy as np

from cardrules._core.checks import shown
from cardrules._core.game import A, V
from cardrules._core.plausible import FirstOption
from cardrules._fast.compiling import entry, template
from cardrules._fast.kernels import Kernels, game
from cardrules._fast.search import BOARDS, ROOT, Search, search_on
from cardrules._fast.structs import zeros
from cardrules._formats.game import AnyGame
from cardrules._search.budget import check_budget

DEFAULT_ITERATIONS = 1_000
_UNLIMITED = 2**62
# The search comes up for air this often, to read the clock and to let Ctrl-C in.
_SLICES = 40
_LONGEST_SLICE = 0.05


@lru_cache(maxsize=64)
def options_for(kernels: Kernels, rules: object) -> np.void:
    options: np.void = kernels.pack_rules(rules)[0]
    return options


@attrs.frozen(kw_only=True, getstate_setstate=False)
class BaseExpert(Generic[V, A]):
    """Each game's `Expert` names its `_game` and `_kernels`."""

    _game: ClassVar[AnyGame]
    _kernels: ClassVar[Kernels]

    iterations: int | None = None
    seconds: float | None = None

    def __attrs_post_init__(self) -> None:
        check_budget(self.iterations, self.seconds)
        # Compile now, so that no move's clock has to pay for it.
        options = options_for(self._kernels, self._game.rules_type())
        boards = zeros(self._kernels.Board, BOARDS)
        entry(search_on, self._kernels)(zeros(Search, 1)[0], boards, options, 0, 1, 0, 0.0)

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (type(self), self.iterations, self.seconds)

    def __call__(self, view: V, actions: Sequence[A], rng: random.Random) -> A:
        if len(actions) == 1:
            return actions[0]
        return next(iter(self.estimate(view, actions, rng)))

    def estimate(self, view: V, actions: Sequence[A], rng: random.Random) -> dict[A, float]:
        """The expected payoff of each action, the one that it would play first.

        An action that was dropped early has had few playouts, so its figure is rough.
        """
        started = perf_counter()
        state = self._any_state(view, actions)
        kernels, distinct = self._kernels, list(dict.fromkeys(actions))
        options = options_for(kernels, state.rules)
        boards = zeros(kernels.Board, BOARDS)
        boards[ROOT] = kernels.pack_state(state)[0]
        search = zeros(Search, 1)[0]
        search["dice"]["word"] = int(rng.random() * 2**53)
        search["moves"][: len(distinct)] = [kernels.pack_action(state.rules, a) for a in distinct]
        self._spend_budget(started, search, boards, options, len(distinct))

        stand_ins = search["stand_ins"][: len(distinct)].tolist()
        return {
            action: payoff / playouts
            for move, playouts, payoff, _ in search["arms"][: search["arm_count"]].tolist()
            for action, stand_in in zip(distinct, stand_ins, strict=True)
            if stand_in == move
        }

    def _most_playouts(self) -> int:
        if self.iterations is None:
            return DEFAULT_ITERATIONS if self.seconds is None else _UNLIMITED
        return min(int(self.iterations), _UNLIMITED)

    def _any_state(self, view: Any, actions: Sequence[A]) -> Any:
        """A state that gives `view`. The kernels check nothing, so it is all checked here."""
        game = self._game
        if not isinstance(view, game.view_type):
            raise TypeError(f"view must be {game.name}'s View, not {shown(view)}")
        if view.to_move is None or view.seat != view.to_move:
            raise ValueError("the view must be that of the seat to move")
        if game.check is not None:
            game.check(view)
        state = game.sample_state(view, FirstOption())
        if not actions:
            raise ValueError("there must be at least one action to estimate")
        legal = set(game.legal_actions(state))
        for action in actions:
            if action not in legal:
                game.apply(state, action, FirstOption())  # Raises IllegalAction, with the reason.
        return state

    def _spend_budget(
        self, started: float, search: np.void, boards: object, options: np.void, move_count: int
    ) -> None:
        run = entry(search_on, self._kernels)
        budget, seconds = self._most_playouts(), float(self.seconds or np.inf)
        pause_at, time_used, first_slice = 1, 0.0, perf_counter()
        while True:
            run(search, boards, options, move_count, budget, pause_at, time_used)
            playouts, now = int(search["playouts"]), perf_counter()
            time_used = (now - started) / seconds
            if playouts >= budget or time_used >= 1:
                return
            pause_in = min(seconds / _SLICES, seconds * (1 - time_used), _LONGEST_SLICE)
            pace = playouts / max(now - first_slice, 1e-6)
            pause_at = min(budget, playouts + 1 + int(pace * pause_in))


def expert_player(
    policy: object, kernels: Kernels, rules: Any
) -> Callable[[np.void, int, threading.Event], int] | None:
    """`play(board, seed, stop)` for one thread, if `policy` is an expert of these kernels."""
    if isinstance(policy, str) and policy == "expert":
        budget = DEFAULT_ITERATIONS
    elif isinstance(policy, BaseExpert) and policy._kernels is kernels:
        if policy.seconds is not None:
            raise ValueError(
                "a seed must fix the games, so give the Expert iterations and no seconds"
            )
        budget = policy._most_playouts()
    else:
        return None
    run, options = entry(search_on, kernels), options_for(kernels, rules)
    search, boards = zeros(Search, 1)[0], zeros(kernels.Board, BOARDS)
    list_moves = entry(_list_moves, kernels)
    run(search, boards, options, 0, 1, 0, 0.0)

    def play(board: np.void, seed: int, stop: threading.Event) -> int:
        boards[ROOT] = board
        search["dice"]["word"], search["playouts"] = seed, 0
        count = list_moves(search, boards, options)
        while not search["playouts"] or (search["playouts"] < budget and not stop.is_set()):
            run(search, boards, options, count, budget, min(budget, search["playouts"] + 1000), 0.0)
        return int(search["arms"][0]["move"])

    return play


@template
def _list_moves(search: Search, boards: Any, rules: Any) -> int:
    return game.list_moves(boards[ROOT], rules, search.moves)


def _rebuilt(
    kind: type[BaseExpert[V, A]], iterations: int | None, seconds: float | None
) -> BaseExpert[V, A]:
    return kind(iterations=iterations, seconds=seconds)
