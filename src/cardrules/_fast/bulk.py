"""Whole games in bulk between the built-in policies, with or without every step."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Literal, TypeAlias

import attrs
import numba
import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import integer, shown
from cardrules._core.game import A, R, RulesLike, V
from cardrules._core.seeds import checked_seed
from cardrules._fast.compiling import entry, kernel, template
from cardrules._fast.expert import BaseExpert
from cardrules._fast.kernels import (
    NO_MOVE,
    NOBODY,
    AnyBoard,
    AnyOptions,
    Kernels,
    Thinker,
    game,
    options_for,
    write_mask,
    write_observation,
)
from cardrules._fast.primitives import Dice, key_for, next_word, set_stream
from cardrules._fast.structs import Cells, zeros
from cardrules._rl.encoding import Encoding
from cardrules._search.network import BaseNetwork
from cardrules._search.searcher import Budget, at_least

PolicyName: TypeAlias = Literal["random", "heuristic", "expert"]

# Who decides for a seat. An expert is called from Python, so that Ctrl-C can stop its search.
RANDOM, HEURISTIC, EXPERT, CALLER = range(4)
# A compiled loop goes back to Python after this many moves, some milliseconds' worth, for the same.
MOVES_AT_A_TIME = 2**19

_CODES = {"random": RANDOM, "heuristic": HEURISTIC, "expert": EXPERT, None: CALLER}
NOT_STARTED = -1
_SLICE_SECONDS = 0.01
_MOST_THREADS = 512

Worker: TypeAlias = Callable[[int, int, threading.Event], object]
"""Plays the games from one number up to another, and gives up soon after the event is set."""


@attrs.frozen(eq=False)
class Simulation:
    """The games that `simulate` played. Each array has a row for each game.

    Attributes:
        payoffs: Each seat's share of the win, with a column for each seat.
        steps: The number of actions, forced ones included.
        rounds: The round in which the game ended.
        endings: The value of the game's `Ending`.
    """

    payoffs: NDArray[np.float64]
    steps: NDArray[np.int32]
    rounds: NDArray[np.int32]
    endings: NDArray[np.int8]


@attrs.frozen(eq=False)
class Trajectories(Simulation):
    """A `Simulation` that also has a row for each step, game after game, forced steps included.

    A step takes four bytes for each number of the observation, so record a large set in several
    calls.

    Attributes:
        payoffs: For each game, each seat's share of the win.
        steps: For each game, the number of actions.
        rounds: For each game, the round in which it ended.
        endings: For each game, the value of its `Ending`.
        games: For each step, its game's row in `payoffs`.
        to_move: For each step, the seat that took it.
        observations: What that seat saw, in the encoding of the RL environments.
        masks: 1 at each of its legal actions.
        actions: The number of the action that it took.
    """

    games: NDArray[np.int64]
    to_move: NDArray[np.int64]
    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]

    @property
    def returns(self) -> NDArray[np.float64]:
        """For each step, the payoff that the seat which took it had in the end."""
        return self.payoffs[self.games, self.to_move]


class Seats:
    """A policy for each seat, or None where the caller plays. It serves one thread at a time."""

    def __init__(
        self,
        kernels: Kernels,
        rules: RulesLike,
        policies: Sequence[object],
        network: BaseNetwork | None = None,
    ) -> None:
        """`network` is for the policy that is only named "expert"."""
        if len(policies) != rules.players:
            got = len(policies)
            raise ValueError(f"these rules seat {rules.players} players, but got {got} policies")
        self.codes = np.array([_code_of(kernels, policy) for policy in policies], np.int64)
        self._experts: dict[int, tuple[Thinker, int]] = {}
        for seat, policy in enumerate(policies):
            if self.codes[seat] == EXPERT:
                iterations, judge = None, network
                if isinstance(policy, BaseExpert):
                    iterations, judge = policy.iterations, policy._network
                thinker = kernels.Thinker(kernels, rules, judge)
                self._experts[seat] = thinker, iterations or kernels.USUAL_ITERATIONS

    def expert_move(
        self, board: np.void, dice: np.void, stop: threading.Event | None = None
    ) -> int:
        """The move of the expert whose turn it is, after `policy_move` has left it open."""
        thinker, iterations = self._experts[board["to_move"]]
        seed = int(dice["word"]) >> 1
        return next(iter(thinker.figures(board, None, seed, Budget(iterations, stop=stop))))


def _code_of(kernels: Kernels, policy: object) -> int:
    if isinstance(policy, BaseExpert) and policy._kernels is kernels:
        if policy.seconds is not None:
            problem = "a seed must fix the games, so give the Expert iterations and no seconds"
            raise ValueError(problem)
        return EXPERT
    if isinstance(policy, str | None) and policy in _CODES:
        return _CODES[policy]
    raise not_a_policy(kernels, policy)


def not_a_policy(kernels: Kernels, policy: object) -> Exception:
    allowed = f'"random", "heuristic", "expert" or {kernels.NAME}.agents.Expert(iterations=...)'
    error = ValueError if isinstance(policy, str) else TypeError
    return error(f"a policy must be {allowed}, not {shown(policy)}")


@template
def policy_move(board: AnyBoard, rules: AnyOptions, code: int, dice: Dice) -> int:
    """The policy's move, or NO_MOVE if it is an expert, whom Python must ask."""
    if code == RANDOM:
        return game.random_move(board, rules, dice)
    if code == HEURISTIC:
        return game.heuristic_move(board, rules)
    dice.word = next_word(dice)  # An expert's seed.
    return NO_MOVE


@template
def forced_move(board: AnyBoard, rules: AnyOptions, moves: Cells[int]) -> int:
    """The only legal move, which spares asking an expert, or NO_MOVE."""
    return moves[0] if game.list_moves(board, rules, moves) == 1 else NO_MOVE


class Bookmark:
    """Where `play_games` left off."""

    dice: Dice  # The players have dice of their own, so that how they think changes no deal.
    number: int
    steps: int  # of that game, or NOT_STARTED
    answer: int  # the move that it last asked for


@kernel
def _set_deal(board: AnyBoard, key: int, number: int) -> None:
    """Give the board the luck of game `number`."""
    set_stream(board.dice, key, 2 * number)


@template
def play_games(
    bookmark: Bookmark,
    stop: int,
    key: int,
    rules: AnyOptions,
    codes: Cells[int],
    board: AnyBoard,
    moves: Cells[int],
    log: Cells[int],
    payoffs: Cells[float],
    steps: Cells[int],
    rounds: Cells[int],
    endings: Cells[int],
    notes: Cells[Cells[int]],
) -> int:
    """Play on up to game `stop`, and return the number of moves made, which go in `log` if any.

    It pauses after MOVES_AT_A_TIME, and sooner only when it needs an expert's answer.
    """
    logging, noting = len(log) > 0, len(notes) > 0
    made = 0
    count, answer = bookmark.steps, bookmark.answer
    for number in range(bookmark.number, stop):
        if count == NOT_STARTED:
            _set_deal(board, key, number)
            set_stream(bookmark.dice, key, 2 * number + 1)
            game.start(board, rules)
            count = 0
        while board.to_move != NOBODY:
            seat, move = board.to_move, answer
            answer = NO_MOVE
            if move == NO_MOVE and made < MOVES_AT_A_TIME:
                move = policy_move(board, rules, codes[seat], bookmark.dice)
                if move == NO_MOVE:
                    move = forced_move(board, rules, moves)
            if move == NO_MOVE:
                bookmark.number, bookmark.steps = number, count
                return made
            if logging:
                log[made] = move
            if noting:
                game.note(board, rules, seat, move, -1, notes[number])
            game.step(board, rules, move)
            if noting:
                game.note(board, rules, seat, move, 1, notes[number])
            made += 1
            count += 1
        for seat in range(rules.players):
            payoffs[number, seat] = game.payoff(board, rules, seat)
        steps[number] = count
        rounds[number] = board.round
        endings[number] = board.ending
        count = NOT_STARTED
    bookmark.number = stop
    return made


class Run:
    """Games that are played as it is built. It can keep every move, or `notes` of that shape."""

    def __init__(
        self,
        kernels: Kernels,
        rules: RulesLike,
        games: int,
        seed: int,
        policies: object,
        threads: int,
        *,
        notes: tuple[int, int] | None = None,
        logging: bool = False,
    ) -> None:
        games = at_least("games", games, 0)
        self.threads = at_least("threads", threads, 1)
        self.key = key_for(checked_seed(seed), "games")
        self.options = options_for(kernels, rules)[0]
        self.results = Simulation(
            np.empty((games, rules.players)),
            np.empty(games, np.int32),
            np.empty(games, np.int32),
            np.empty(games, np.int8),
        )
        self.notes = np.zeros((games, *notes) if notes else (0, 0, 0), np.int64)
        self._kernels = kernels
        self._rules = rules
        self._logging = logging
        self._policies = _one_for_each_seat(kernels, policies, rules.players)
        self._logs: dict[int, list[NDArray[np.int32]]] = {}  # by the first game of a slice
        share_out(games, self.threads, self._new_worker)

    def logged_moves(self) -> NDArray[np.int32]:
        """Every move of every game, in order."""
        parts = [part for first in sorted(self._logs) for part in self._logs[first]]
        return np.concatenate([np.empty(0, np.int32), *parts])

    def _new_worker(self) -> Worker:
        kernels = self._kernels
        seats = Seats(kernels, self._rules, self._policies)
        bookmark, board = zeros(Bookmark, 1)[0], zeros(kernels.Board, 1)[0]
        log = np.empty(MOVES_AT_A_TIME if self._logging else 0, np.int32)
        moves = np.empty(kernels.MOST_MOVES, np.int64)
        outputs = (*attrs.astuple(self.results, recurse=False), self.notes)
        arguments = (self.key, self.options, seats.codes, board, moves, log, *outputs)

        def play(first: int, stop: int, stopped: threading.Event) -> None:
            bookmark["number"], bookmark["steps"] = first, NOT_STARTED
            answer = NO_MOVE
            while not stopped.is_set():
                bookmark["answer"] = answer
                made = entry(play_games, kernels)(bookmark, stop, *arguments)
                if self._logging:
                    self._logs.setdefault(first, []).append(log[:made].copy())
                if bookmark["number"] == stop:
                    return
                answer = NO_MOVE
                if made < MOVES_AT_A_TIME:
                    answer = seats.expert_move(board, bookmark["dice"], stopped)

        return play


def share_out(games: int, threads: int, new_worker: Callable[[], Worker]) -> None:
    """Hand out the games in short slices, which keeps every thread busy and lets Ctrl-C in."""
    lock = threading.Lock()
    taken = 0
    stopped = threading.Event()

    def work(play: Worker) -> None:
        nonlocal taken
        size = 1
        while not stopped.is_set():
            with lock:
                first = taken
                taken += size
            if first >= games:
                return
            started = perf_counter()
            play(first, min(games, first + size), stopped)
            if perf_counter() - started < _SLICE_SECONDS:
                size *= 2

    own = new_worker()
    own(0, 0, stopped)  # Compiles in this thread, where Ctrl-C can stop it.
    helper_count = min(threads, games, _MOST_THREADS) - 1
    with ThreadPoolExecutor(max(1, helper_count)) as pool:
        try:
            helpers = [pool.submit(work, new_worker()) for _ in range(helper_count)]
            work(own)
            for helper in helpers:
                helper.result()
        finally:
            stopped.set()


def thread_count(n_jobs: int) -> int:
    """As in joblib, -1 is every core that this process may use, and -2 all but one."""
    if integer("n_jobs", n_jobs) == 0:
        raise ValueError("n_jobs must not be 0; -1 is every core")
    cores = vars(numba.config)["NUMBA_DEFAULT_NUM_THREADS"]
    return n_jobs if n_jobs > 0 else max(1, int(cores) + 1 + n_jobs)


def _one_for_each_seat(kernels: Kernels, policies: object, players: int) -> list[object]:
    if isinstance(policies, np.ndarray):
        policies = policies.tolist()
    if isinstance(policies, str) or not isinstance(policies, Sequence):
        return ["random" if policies is None else policies] * players
    if any(policy is None for policy in policies):
        raise not_a_policy(kernels, None)
    return list(policies)


@template
def replay_steps(
    first: int,
    stop: int,
    key: int,
    rules: AnyOptions,
    board: AnyBoard,
    played: Cells[int],
    moves: Cells[int],
    factors: Cells[float],
    games: Cells[int],
    to_move: Cells[int],
    observations: Cells[Cells[float]],
    masks: Cells[Cells[int]],
    actions: Cells[int],
) -> None:
    for row in range(first, stop):
        if row == 0 or games[row] != games[row - 1]:
            _set_deal(board, key, games[row])
            game.start(board, rules)
        to_move[row] = board.to_move
        write_observation(board, rules, board.to_move, factors, observations[row])
        write_mask(board, rules, moves, game.list_moves(board, rules, moves), masks[row])
        actions[row] = game.action_index(board, rules, played[row])
        game.step(board, rules, played[row])


def trajectories_of(run: Run, kernels: Kernels, encoding: Encoding[R, V, A]) -> Trajectories:
    """Plays a run's logged moves again, now that the size of each array is known."""
    played, steps = run.logged_moves(), run.results.steps
    starts = np.concatenate([[0], np.cumsum(steps, dtype=np.int64)])
    columns = (
        np.repeat(np.arange(len(steps), dtype=np.int64), steps),
        np.empty(len(played), np.int64),
        np.empty((len(played), encoding.size), np.float32),
        np.zeros((len(played), encoding.action_count), np.int8),
        np.empty(len(played), np.int64),
    )
    at_a_time = max(1, 64 * MOVES_AT_A_TIME // encoding.size)  # A move costs about 64 numbers.

    def new_worker() -> Worker:
        board, moves = zeros(kernels.Board, 1)[0], np.empty(kernels.MOST_MOVES, np.int64)
        arguments = (run.key, run.options, board, played, moves, encoding.factors, *columns)

        def replay(first: int, stop: int, stopped: threading.Event) -> None:
            row, end = int(starts[first]), int(starts[stop])
            while not stopped.is_set():
                entry(replay_steps, kernels)(row, min(end, row + at_a_time), *arguments)
                row += at_a_time
                if row >= end:
                    return

        return replay

    share_out(len(steps), run.threads, new_worker)
    return Trajectories(*attrs.astuple(run.results, recurse=False) + columns)
