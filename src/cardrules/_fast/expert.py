"""The agent that searches on the kernels."""

import random
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from time import perf_counter
from typing import Any, ClassVar, cast

import attrs
import numpy as np

from cardrules._core.chance import FirstOption
from cardrules._core.checks import shown
from cardrules._core.game import A, V
from cardrules._fast.arms import BOARDS, EVERY_MOVE, ROOT, Arm, Inquiry
from cardrules._fast.compiling import entry
from cardrules._fast.kernels import AnyBoard, AnyOptions, Kernels, options_for
from cardrules._fast.lookahead import look_ahead
from cardrules._fast.network import Workspace
from cardrules._fast.playouts import PlaysOut, search_on
from cardrules._fast.structs import dtype_of, zeros
from cardrules._formats.game import AnyGame, Game
from cardrules._search.searcher import Searcher, in_order

_DEFAULT_PLAYOUTS = 1_000
_DEFAULT_POSITIONS = 2_000
_ITERATIONS_A_MOVE = 16  # They take about as long as one move of the solver's in Python.
# The search comes up for air this often, to read the clock and to let Ctrl-C in.
_SLICES = 20
_LONGEST_SLICE = 0.02


class _Thinker:
    """One thread's search under one rule set: with a network's moves, or else by playouts."""

    def __init__(self, kernels: Kernels, rules: object) -> None:
        self._search = zeros(Inquiry, 1)[0]
        self._moves = np.empty(kernels.MOST_MOVES, np.int64)
        self._arms = np.empty(kernels.MOST_MOVES, dtype_of(Arm))
        self._boards = zeros(kernels.Board, BOARDS)
        options = options_for(kernels, rules)[0]
        self._scratch = self._search, self._moves, self._arms, self._boards, options
        self._tools: tuple[object, ...]
        if hasattr(kernels, "judge_move"):
            self._tools = kernels.weights()[0], zeros(Workspace, 1)[0], np.empty_like(self._moves)
            self._run, self.usual_budget = entry(look_ahead, kernels), _DEFAULT_POSITIONS
        else:
            slots = cast(PlaysOut[AnyBoard, AnyOptions], kernels).LUCK_SLOTS
            self._tools = (np.empty(slots, np.int64),)
            self._run, self.usual_budget = entry(search_on, kernels), _DEFAULT_PLAYOUTS

    @property
    def spent(self) -> int:
        return int(self._search["spent"])

    def compile(self) -> None:
        self._run.ready_for(*self._scratch, 0, 0.0, *self._tools)

    def start(self, board: np.void, moves: list[int] | None, seed: int, budget: int) -> None:
        """Without `moves`, all the legal ones are searched."""
        search, self._boards[ROOT] = self._search, board
        search["dice"]["word"], search["spent"] = seed, 0
        search["budget"] = budget
        search["move_count"] = EVERY_MOVE if moves is None else len(moves)
        if moves is not None:
            self._moves[: len(moves)] = moves

    def think(self, started: float, seconds: float, stop: threading.Event | None = None) -> int:
        """Search until the budget or the time runs out, and return the best move."""
        pause_at, time_used, first_slice = 1, 0.0, perf_counter()
        while True:
            self._run(*self._scratch, pause_at, time_used, *self._tools)
            spent, now = self.spent, perf_counter()
            time_used = (now - started) / seconds
            if self._search["finished"] or time_used >= 1 or (stop and stop.is_set()):
                return int(self._arms[0]["move"])
            pause_in = min(seconds / _SLICES, seconds * (1 - time_used), _LONGEST_SLICE)
            pace = spent / max(now - first_slice, 1e-6)
            # The first few playouts may have been short ones, so their pace is not trusted far.
            pause_at = spent + 1 + min(int(pace * pause_in), 8 * spent)

    def figures(self) -> list[tuple[int, float]]:
        """For each move that was given: the move that stood in for it, and its expected payoff."""
        arms = self._arms[: self._search["arm_count"]]
        figures = dict(zip(arms["move"].tolist(), arms["figure"].tolist(), strict=True))
        return [
            (move, figures[move]) for move in self._moves[: self._search["move_count"]].tolist()
        ]


@lru_cache(maxsize=32)
def _thinker(kernels: Kernels, rules: object, thread: int) -> _Thinker:
    """Kept from move to move, since its memory is slow to clear and its recall stays good."""
    return _Thinker(kernels, rules)


@attrs.frozen(kw_only=True, getstate_setstate=False)
class BaseExpert(Searcher[V, A]):
    """Each game's `Expert` names its `_game`, its `_kernels`, and a `_guide` for endings."""

    _game: ClassVar[AnyGame]
    _kernels: ClassVar[Kernels]

    iterations: int | None = None
    seconds: float | None = None

    def __attrs_post_init__(self) -> None:
        self._check_budget()
        # Compile now, so that no move's clock has to pay for it.
        _thinker(self._kernels, self._game.rules_type(), threading.get_ident()).compile()

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (type(self), self.iterations, self.seconds)

    @property
    def _played(self) -> Game[Any, Any, V, A, Any]:
        return self._game

    def _figures(
        self, view: V, actions: Sequence[A], rng: random.Random, share: float
    ) -> tuple[dict[A, float], float]:
        started = perf_counter()
        state = self._any_state(view, actions)
        kernels, rules, distinct = self._kernels, state.rules, list(dict.fromkeys(actions))
        thinker = _thinker(kernels, rules, threading.get_ident())
        moves = [kernels.pack_action(rules, action) for action in distinct]
        iterations, seconds = self._budget(share, thinker.usual_budget)
        thinker.start(kernels.pack_state(state)[0], moves, int(rng.random() * 2**53), iterations)
        best = thinker.think(started, seconds)

        found = dict(zip(distinct, thinker.figures(), strict=True))
        played = next(action for action, (move, _) in found.items() if move == best)
        figures = {action: figure for action, (_, figure) in found.items()}
        return in_order(figures, played), thinker.spent / _ITERATIONS_A_MOVE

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


def expert_player(
    policy: object, kernels: Kernels, rules: object
) -> Callable[[np.void, int, threading.Event], int] | None:
    """`play(board, seed, stop)` for one thread, if `policy` is an expert of these kernels."""
    if isinstance(policy, str) and policy == "expert":
        iterations = None
    elif isinstance(policy, BaseExpert) and policy._kernels is kernels:
        if policy.seconds is not None:
            problem = "a seed must fix the games, so give the Expert iterations and no seconds"
            raise ValueError(problem)
        iterations = policy.iterations and policy._budget(1.0, 0)[0]
    else:
        return None
    thinker = _Thinker(kernels, rules)
    thinker.compile()

    def play(board: np.void, seed: int, stop: threading.Event) -> int:
        thinker.start(board, None, seed, iterations or thinker.usual_budget)
        return thinker.think(0.0, np.inf, stop)

    return play


def _rebuilt(
    kind: type[BaseExpert[V, A]], iterations: int | None, seconds: float | None
) -> BaseExpert[V, A]:
    return kind(iterations=iterations, seconds=seconds)
