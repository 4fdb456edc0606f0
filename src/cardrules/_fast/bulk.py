"""Whole games in bulk."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Any, Literal, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import integer, shown
from cardrules._core.seeds import checked_seed
from cardrules._fast.compiling import entry, template
from cardrules._fast.dice import key_for, set_stream
from cardrules._fast.expert import DEFAULT_ITERATIONS, BaseExpert, options_for
from cardrules._fast.kernels import NOBODY, AnyBoard, AnyOptions, Kernels, game
from cardrules._fast.search import BOARDS, ROOT, Search, search_on
from cardrules._fast.structs import Cells, zeros

PolicyName: TypeAlias = Literal["random", "heuristic", "expert"]

# A seat's policy is one of these, or the expert's playouts a move.
_RANDOM, _HEURISTIC = -1, 0
_POLICIES = {"random": _RANDOM, "heuristic": _HEURISTIC, "expert": DEFAULT_ITERATIONS}
_SLICE_SECONDS = 0.01
_MOST_THREADS = 512


@attrs.frozen(eq=False)
class Simulation:
    """The games that `simulate` played, a row for each."""

    payoffs: NDArray[np.float64]
    """A column for each seat."""
    steps: NDArray[np.int32]
    """The number of actions, forced ones included."""
    rounds: NDArray[np.int32]
    """The round in which the game ended."""
    endings: NDArray[np.int8]
    """The value of the game's `Ending`."""


@template
def play_games(
    first: int,
    stop: int,
    key: int,
    rules: AnyOptions,
    policies: Cells[int],
    boards: Cells[AnyBoard],
    search: Search,
    payoffs: Cells[float],
    steps: Cells[int],
    rounds: Cells[int],
    endings: Cells[int],
    notes: Cells[Any],
) -> None:
    board, noting = boards[ROOT], len(notes) > 0
    for number in range(first, stop):
        # The players have dice of their own, so that how they think changes no deal.
        set_stream(board.dice, key, 2 * number)
        set_stream(search.dice, key, 2 * number + 1)
        game.start(board, rules)
        count = 0
        while board.to_move != NOBODY:
            seat = board.to_move
            policy = policies[seat]
            if policy == _RANDOM:
                move = game.random_move(board, rules, search.dice)
            elif policy == _HEURISTIC:
                move = game.heuristic_move(board, rules)
            else:
                move_count = game.list_moves(board, rules, search.moves)
                move = search.moves[0]
                if move_count > 1:
                    search.playouts = 0
                    search_on(search, boards, rules, move_count, policy, policy, 0.0)
                    move = search.arms[0].move
            if noting:
                game.note(board, rules, seat, move, -1, notes[number])
            game.step(board, rules, move)
            if noting:
                game.note(board, rules, seat, move, 1, notes[number])
            count += 1
        for seat in range(rules.players):
            payoffs[number, seat] = game.payoff(board, rules, seat)
        steps[number], rounds[number], endings[number] = count, board.round, board.ending


def run_games(
    kernels: Kernels,
    rules: Any,
    games: int,
    seed: int,
    policies: object,
    threads: int,
    *,
    noting: bool = False,
) -> tuple[Simulation, NDArray[np.int64]]:
    """The games, and with `noting` the notes that the kernels kept of each."""
    games, threads = at_least("games", games, 0), at_least("threads", threads, 1)
    key, options = key_for(checked_seed(seed), "games"), options_for(kernels, rules)
    codes = _policy_codes(kernels, policies, rules.players)
    results = Simulation(
        np.empty((games, rules.players)),
        np.empty(games, np.int32),
        np.empty(games, np.int32),
        np.empty(games, np.int8),
    )
    notes = np.zeros((games if noting else 0, *kernels.NOTES), np.int64)
    outputs = (*attrs.astuple(results, recurse=False), notes)

    def new_worker() -> Callable[[int, int], object]:
        play = entry(play_games, kernels)
        scratch = zeros(kernels.Board, BOARDS), zeros(Search, 1)[0]
        return lambda first, stop: play(first, stop, key, options, codes, *scratch, *outputs)

    new_worker()(0, 0)  # Compiles in this thread, where Ctrl-C can stop it.
    _share_out(games, min(threads, games, _MOST_THREADS), new_worker)
    return results, notes


def at_least(name: str, value: object, least: int) -> int:
    number = integer(name, value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {shown(number)}")
    return number


def _policy_codes(kernels: Kernels, policies: object, players: int) -> NDArray[np.int64]:
    if isinstance(policies, str) or not isinstance(policies, Sequence):
        policies = ["random" if policies is None else policies] * players
    if len(policies) != players:
        raise ValueError(f"these rules seat {players} players, but got {len(policies)} policies")
    return np.array([_policy_code(kernels, policy) for policy in policies], np.int64)


def _policy_code(kernels: Kernels, policy: object) -> int:
    if isinstance(policy, str) and policy in _POLICIES:
        return _POLICIES[policy]
    if not isinstance(policy, BaseExpert) or policy._kernels is not kernels:
        allowed = f'"random", "heuristic", "expert" or {kernels.NAME}.agents.Expert(iterations=...)'
        error = ValueError if isinstance(policy, str) else TypeError
        raise error(f"a policy must be {allowed}, not {shown(policy)}")
    if policy.seconds is not None:
        raise ValueError("a seed must fix the games, so give the Expert iterations and no seconds")
    return policy._most_playouts()


def _share_out(
    games: int, threads: int, new_worker: Callable[[], Callable[[int, int], object]]
) -> None:
    """Hand out the games in short slices, which keeps every thread busy and lets Ctrl-C in."""
    lock, taken, stopped = threading.Lock(), 0, threading.Event()

    def work() -> None:
        nonlocal taken
        play, size = new_worker(), 1
        while not stopped.is_set():
            with lock:
                first, taken = taken, taken + size
            if first >= games:
                return
            started = perf_counter()
            play(first, min(games, first + size))
            if perf_counter() - started < _SLICE_SECONDS:
                size *= 2

    with ThreadPoolExecutor(max(1, threads - 1)) as pool:
        try:
            helpers = [pool.submit(work) for _ in range(threads - 1)]
            work()
            for helper in helpers:
                helper.result()
        finally:
            stopped.set()
