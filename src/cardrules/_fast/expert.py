"""The agent that searches on the kernels."""

import math
import random
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, ClassVar, Protocol, cast

import attrs
import numpy as np

from cardrules._core.chance import FirstOption
from cardrules._core.checks import shown
from cardrules._core.game import A, V
from cardrules._fast.compiling import Entry, entry
from cardrules._fast.kernels import AnyBoard, AnyOptions, Kernels, options_for
from cardrules._fast.lookahead import look_ahead
from cardrules._fast.network import Workspace, weights_of
from cardrules._fast.playouts import BOARDS, EVERY_MOVE, ROOT, Arm, Inquiry, PlaysOut, search_on
from cardrules._fast.structs import dtype_of, overwrite, zeros
from cardrules._formats.game import AnyGame, Game
from cardrules._search.network import BaseNetwork
from cardrules._search.searcher import Budget, Searcher, in_order

_ITERATIONS_A_MOVE = 16  # They take about as long as one move of the solver's in Python.
# The search comes up for air this often, to read the clock and to let Ctrl-C in.
_SLICES = 20
_LONGEST_SLICE = 0.02


class _Opening(Protocol):
    """A game's own search for the moves that come before play. It reads the thinker's root."""

    def is_due(self) -> bool: ...
    def figures(
        self, moves: Sequence[int] | None, key: int, budget: Budget
    ) -> dict[int, float]: ...


class _Thinker:
    """One thread's search under one rule set: with a network's moves, or else by playouts."""

    def __init__(self, kernels: Kernels, rules: object, network: BaseNetwork | None = None) -> None:
        self._search = zeros(Inquiry, 1)[0]
        self._moves = np.empty(kernels.MOST_MOVES, np.int64)
        self._arms = np.empty(kernels.MOST_MOVES, dtype_of(Arm))
        self._boards = zeros(kernels.Board, BOARDS)
        options = options_for(kernels, rules)[0]
        self._scratch = self._search, self._moves, self._arms, self._boards, options
        self._tools: tuple[object, ...]
        self._run: Entry[None]
        self._opening: _Opening | None = None
        if hasattr(kernels, "Opening"):
            self._opening = opening = kernels.Opening(
                rules, self._boards[ROOT:], lambda: self._run(*self._scratch, 0, 0.0, *self._tools)
            )
            weights, work = weights_of(network or kernels.shipped())[0], zeros(Workspace, 1)[0]
            self._tools = weights, work, np.empty_like(self._moves), opening.request
            self._run = entry(look_ahead, kernels)
        else:
            slots = cast(PlaysOut[AnyBoard, AnyOptions], kernels).LUCK_SLOTS
            self._tools = (np.empty(slots, np.int64),)
            self._run = entry(search_on, kernels)

    def compile(self) -> None:
        self._run.ready_for(*self._scratch, 0, 0.0, *self._tools)

    def figures(
        self, board: np.void, moves: list[int] | None, seed: int, budget: Budget
    ) -> dict[int, float]:
        """The expected payoff of each of `moves`, or of all, with the one to play first."""
        search = self._search
        overwrite(self._boards[ROOT:], board)
        if self._opening and self._opening.is_due():
            return in_order(self._opening.figures(moves, seed, budget))
        search["dice"]["word"], search["spent"], search["budget"] = seed, 0, budget.iterations
        search["move_count"] = EVERY_MOVE if moves is None else len(moves)
        if moves is not None:
            self._moves[: len(moves)] = moves
        self._think(budget)
        arms = self._arms[: search["arm_count"]]
        figures = dict(zip(arms["move"].tolist(), arms["figure"].tolist(), strict=True))
        if moves is None:
            return figures
        # Each move has been replaced by the one that stood in for it.
        stand_ins = dict(zip(moves, self._moves[: len(moves)].tolist(), strict=True))
        played = next(move for move in moves if stand_ins[move] == arms["move"][0])
        return in_order({move: figures[stand_ins[move]] for move in moves}, played)

    def _think(self, budget: Budget) -> None:
        """Search until the budget or the time runs out."""
        pause_at, time_used, first_slice = 1, 0.0, budget.elapsed()
        while True:
            self._run(*self._scratch, pause_at, time_used, *self._tools)
            spent = budget.playouts = int(self._search["spent"])
            elapsed = budget.elapsed()
            time_used = elapsed / budget.seconds
            if self._search["finished"] or time_used >= 1 or budget.is_stopped():
                return
            pause_in = min(budget.seconds * min(1 / _SLICES, 1 - time_used), _LONGEST_SLICE)
            pace = spent / max(elapsed - first_slice, 1e-6)
            # The first few playouts may have been short ones, so their pace is not trusted far.
            pause_at = spent + 1 + min(int(pace * pause_in), 8 * spent)


@lru_cache(maxsize=32)
def _thinker(kernels: Kernels, rules: object, network: BaseNetwork | None, thread: int) -> _Thinker:
    """Kept from move to move, since its memory is slow to clear and its recall stays good."""
    return _Thinker(kernels, rules, network)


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
        _thinker(
            self._kernels, self._game.rules_type(), self._network, threading.get_ident()
        ).compile()

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **attrs.asdict(self, recurse=False)), ()

    @property
    def _network(self) -> BaseNetwork | None:
        return None

    @property
    def _played(self) -> Game[Any, Any, V, A, Any]:
        return self._game

    def _figures(
        self, view: V, actions: Sequence[A], rng: random.Random, share: float
    ) -> tuple[dict[A, float], float]:
        budget = Budget(*self._budget(share, self._kernels.USUAL_ITERATIONS))
        state = self._any_state(view, actions)
        kernels, rules = self._kernels, state.rules
        thinker = _thinker(kernels, rules, self._network, threading.get_ident())
        by_move = {kernels.pack_action(rules, action): action for action in actions}
        board, seed = kernels.pack_state(state)[0], int(rng.random() * 2**53)
        figures = thinker.figures(board, [*by_move], seed, budget)
        moves = budget.playouts / _ITERATIONS_A_MOVE
        return {by_move[move]: figure for move, figure in figures.items()}, moves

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
    policy: object, kernels: Kernels, rules: object, network: BaseNetwork | None = None
) -> Callable[[np.void, int, threading.Event], int] | None:
    """`play(board, seed, stop)` for one thread, if `policy` is an expert of these kernels.

    `network` is for the policy that is only named "expert".
    """
    if isinstance(policy, str) and policy == "expert":
        iterations = None
    elif isinstance(policy, BaseExpert) and policy._kernels is kernels:
        if policy.seconds is not None:
            problem = "a seed must fix the games, so give the Expert iterations and no seconds"
            raise ValueError(problem)
        iterations = policy.iterations and policy._budget(1.0, 0)[0]
        network = policy._network
    else:
        return None
    thinker = _Thinker(kernels, rules, network)
    thinker.compile()

    def play(board: np.void, seed: int, stop: threading.Event) -> int:
        budget = Budget(iterations or kernels.USUAL_ITERATIONS, math.inf, stop)
        return next(iter(thinker.figures(board, None, seed, budget)))

    return play
