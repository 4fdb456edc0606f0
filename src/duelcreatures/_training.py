"""Training the Duel's network: it plays itself in compiled games, a batch for each step.

Who is ahead: by TD(lambda), each estimate is moved towards those that followed it.

Which move is better: now and then the likeliest moves are each played on with the same draws, as
`Expert` does, and the differences between their estimates are moved towards the differences
between their results. The luck cancels out, so gaps show that the first lesson is too noisy for.
"""

import math
import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic
from typing import Annotated, NamedTuple

from cardrules._core.errors import needs_extra
from cardrules._core.seeds import checked_seed, stream
from cardrules._formats.files import FilePath
from cardrules._formats.game import rules_or_default
from cardrules._lab.running import progress_bar
from cardrules._search.searcher import check_limits
from duelcreatures._engine.rules import Rules
from duelcreatures._game.game import GAME
from duelcreatures._players.chances import Network, checked_network, shipped
from duelcreatures._players.options import class_number
from duelcreatures._players.tables import Options

with needs_extra("fast", "duelcreatures.agents.train"):
    import numpy as np
    from threadpoolctl import threadpool_limits

    from cardrules._fast.bulk import thread_count
    from cardrules._fast.compiling import entry, inlined, inlined_template, kernel, template
    from cardrules._fast.kernels import NOBODY, options_for
    from cardrules._fast.network import EVERY_CARD, Mind, Weights, Workspace, weights_of
    from cardrules._fast.primitives import Dice, below, next_word
    from cardrules._fast.structs import Cells, Records, zeros
    from cardrules._fast.thinking import EVERY_MOVE, Arm, Inquiry, rank, set_arms
    from cardrules._learning import (
        Optimiser,
        add_gradient,
        as_weights,
        falling_rate,
        no_weights,
        stored_weights,
    )
    from duelcreatures import _kernels as kernels
    from duelcreatures._kernels.board import CHOOSE, MOST_MOVES, Board, list_moves
    from duelcreatures._kernels.judging import judge, judge_move, turn_is_spent
    from duelcreatures._kernels.lookahead import play_on
    from duelcreatures._kernels.policies import stand_in
    from duelcreatures._kernels.step import make_move, start

_RATE = 0.0012
_COMPARING = 0.01  # With a few minutes to learn in, more games gain more than careful ones.
_SECONDS_BETWEEN_SAVES = 10
_BATCH = 64  # games
_SHARES = 8  # of a batch. The number is fixed, so that a seed gives one network on any threads.
_SAME_CLASS = 0.5  # Like classes make the closest games, from which most is learned.
_LONGEST = 400  # moves; the network's own estimate stands in for the rest of a longer game
_TRACE_DECAY = 0.6
# Each move's value is blurred a little, and now and then a lot.
_JITTER, _WILD_JITTER, _EXPLORATION = 0.01, 0.3, 0.04
_COMPARED, _COMPARED_JITTER = 4, 0.08  # moves at a time, and the blur with which they are picked
_COMPARISON_WEIGHT = 10.0
_MILLION = 1_000_000


def train(
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: int,
    start: Network | None = None,
    progress: bool | None = None,
    minutes: float | None = None,
    out: FilePath | None = None,
    n_jobs: int = -1,
) -> Network:
    """A network that has learned `rules` by playing itself. It needs the `fast` extra.

    Give `games`, `minutes` or both: the first to run out stops it. Ctrl-C returns what it has.

    Args:
        rules: By default, the published ones.
        games: How many games to play. A real training takes 50,000 or more.
        seed: With `games` alone, one seed gives the same network on one kind of processor, with
            any number of cores.
        start: The network to go on from. By default, the shipped one.
        progress: Whether to show a bar. By default a terminal has one, with the `cli` extra.
        minutes: How long to train, once it has compiled.
        out: A file in which to save the network, every ten seconds and at the end.
        n_jobs: How many cores to use, of which eight can help. -1 is all of them.

    Raises:
        TypeError: Neither `games` nor `minutes` is given.
        ValueError: One of them is not above 0.
        OSError: `out` cannot be written, which shows after the first few games.

    Example:
        Five minutes on the expansion::

            network = train(duelcreatures.expansion(), minutes=5, seed=1, out="mine.json")
            player = Expert(network=network)
    """
    rules = rules_or_default(GAME, rules)
    start = checked_network(start) or shipped()
    rng, threads = stream(checked_seed(seed), "train"), thread_count(n_jobs)
    if games is None and minutes is None:
        raise TypeError("train needs a number of games, or of minutes")
    check_limits("games", games, "minutes", minutes)
    rule_sets = options_for(kernels, rules)

    def lesson(count: int, done: float) -> Lesson:
        return Lesson(rule_sets, [pairing(0, rules, rng) for _ in range(count)], _COMPARING)

    return SelfPlay(start, rng, threads).train(lesson, _RATE, games, minutes, out, progress)


class Pairing(NamedTuple):
    """One game to play: a rule set's place in the records, and each seat's class."""

    rules: int
    first: int
    second: int


def pairing(place: int, rules: Rules, rng: random.Random) -> Pairing:
    first, second = (rules._open_classes(seat) for seat in range(2))
    one = rng.choice(first)
    other = one if one in second and rng.random() < _SAME_CLASS else rng.choice(second)
    return Pairing(place, class_number(rules, one), class_number(rules, other))


class Lesson(NamedTuple):
    """A batch of games."""

    rule_sets: Records
    games: Sequence[Pairing]
    comparing: float  # the share of even positions at which moves are compared


class SelfPlay:
    """The student is the network that learns. Its running average plays, since that is steadier."""

    def __init__(self, start: Network | None, rng: random.Random, threads: int) -> None:
        """Without `start`, it begins from noise."""
        self.games = 0
        self._pool = ThreadPoolExecutor(threads)
        # Flat, for sums. The kernels see each as a `Weights`.
        self._student, self._gradient, self._player, self._examined = no_weights(4)
        self._optimiser = Optimiser(self._student, self._gradient)
        if start is None:
            self._optimiser.randomise(np.random.default_rng(rng.getrandbits(63)))
        else:
            self._student[:] = weights_of(start).view(np.float32)
        self._player[:] = self._student
        self._notebooks = zeros(Notebook, _SHARES)
        self._notebooks["dice"]["word"] = [rng.getrandbits(63) for _ in range(_SHARES)]

    def network(self) -> Network:
        return Network(stored_weights(self._player))

    def train(
        self,
        lesson: Callable[[int, float], Lesson],
        rate: float,
        games: int | None,
        minutes: float | None,
        out: FilePath | None,
        progress: bool | None,
    ) -> Network:
        """`lesson` is given the number of games that it should have, and the share that is done."""
        most_games, seconds = games or math.inf, 60 * (minutes or math.inf)
        # NumPy's own threads would only spin beside ours.
        with suppress(KeyboardInterrupt), threadpool_limits(1), self._pool:
            no_games = Lesson(zeros(Options, 1), [], 0.0)
            self._study(0, no_games)  # Compiles in this thread, where Ctrl-C can stop it.
            # The first save comes at once, so that a path that cannot be written costs no training.
            started, saved = monotonic(), -math.inf
            with progress_bar(games, progress) as advance:
                while (done := max(self.games / most_games, (monotonic() - started) / seconds)) < 1:
                    count = int(min(_BATCH, most_games - self.games))
                    self.practise(lesson(count, done), falling_rate(rate, done))
                    advance(count)
                    if out is not None and monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                        self.network().save(out)
                        saved = monotonic()
            self._optimiser.step(falling_rate(rate, 1.0))  # Learns from the last batch.
            self._follow_the_student()
        if out is not None and self.games:
            self.network().save(out)
        return self.network()

    def practise(self, lesson: Lesson, rate: float) -> None:
        """Play a batch, and meanwhile learn from the one before, so that no thread waits."""
        self._examined[:] = self._student
        jobs = [self._pool.submit(self._optimiser.step, rate)]
        jobs += [self._pool.submit(self._study, share, lesson) for share in range(_SHARES)]
        try:
            for job in jobs:
                job.result()
        except BaseException:
            self._notebooks["stopped"] = 1
            raise
        for gradient in self._notebooks["gradient"].reshape(_SHARES, 1).view(np.float32):
            self._gradient += gradient
            gradient[:] = 0
        self.games += len(lesson.games)
        self._follow_the_student()

    def _follow_the_student(self) -> None:
        pace = max(0.01, 1 / (1 + self.games / _BATCH / 10))
        self._player += pace * (self._student - self._player)

    def _study(self, share: int, lesson: Lesson) -> None:
        rule_sets, games, comparing = lesson
        pairings = np.array(games[share::_SHARES], np.int64).reshape(-1, len(Pairing._fields))
        weights = as_weights(self._player), as_weights(self._examined)
        entry(study_games, kernels)(
            self._notebooks[share], rule_sets, pairings, comparing, *weights
        )


class Notebook:
    """Room for one thread to play and study games in."""

    gradient: Weights  # how the student should change
    playing: Workspace
    studying: Workspace
    dice: Dice
    boards: Annotated[Cells[Board], _LONGEST + 1]
    best: Annotated[Cells[float], _LONGEST]  # the best move's value at each step
    after: Annotated[Cells[float], _LONGEST]  # and that of the move that was made
    targets: Annotated[Cells[float], 2]
    moves: Annotated[Cells[int], MOST_MOVES]
    arms: Annotated[Cells[Arm], MOST_MOVES]
    inquiry: Inquiry
    stopped: int  # Another thread sets it, to end the games early.


@kernel
def _uniform(dice: Dice) -> float:
    return below(dice, _MILLION) / _MILLION


@template
def study_games(
    book: Notebook,
    rule_sets: Cells[Options],
    pairings: Cells[int],
    comparing: float,
    player_weights: Weights,
    student_weights: Weights,
) -> None:
    """The player plays each `Pairing`. Moves are compared at that share of even positions."""
    player, student = Mind(player_weights, book.playing), Mind(student_weights, book.studying)
    for game in range(len(pairings)):
        for slot in range(len(book.playing.keys)):  # The rules and the weights have changed.
            book.playing.keys[slot] = book.studying.keys[slot] = 0
        rules, first = rule_sets[pairings[game, 0]], book.boards[0]
        first.dice.word = next_word(book.dice)
        start(first, rules)
        for seat in range(2):
            if first.to_move != NOBODY:
                make_move(first, rules, CHOOSE + pairings[game, 1 + seat])
        length = _play(book, rules, player)
        for index in range(length):
            evenness = 4 * book.best[index] * (1 - book.best[index])
            if _uniform(book.dice) < comparing * evenness and not book.stopped:
                _compare(book, book.boards[index], rules, player, student)
        _look_back(book, length, rules, student)


@inlined
def _play(book: Notebook, rules: Options, player: Mind) -> int:
    """Leaves each position in `book.boards`, and returns the number of moves."""
    # Most games stop once they are decided, since little is learned from the rest.
    decided = 0.49 if below(book.dice, 4) else 1.0
    for length in range(_LONGEST):
        board = book.boards[length]
        if board.to_move == NOBODY or book.stopped:
            return length
        jitter = _WILD_JITTER if _uniform(book.dice) < _EXPLORATION else _JITTER
        chosen = 0
        top = -1.0
        best = 0.0
        for place in range(list_moves(board, rules, book.moves)):
            move = book.moves[place]
            if stand_in(board, rules, move) == move:
                value = judge_move(board, rules, move, player)
                best = max(best, value)
                score = value + jitter * (0.01 + 4 * value * (1 - value)) * _uniform(book.dice)
                if score > top:
                    chosen = move
                    top = score
                    book.after[length] = value
        book.best[length] = best
        if length > 8 and abs(best - 0.5) > decided:
            return length
        book.boards[length + 1] = board
        make_move(book.boards[length + 1], rules, chosen)
    return _LONGEST


@inlined_template
def _compare(book: Notebook, board: Board, rules: Options, player: Mind, student: Mind) -> None:
    inquiry, arms = book.inquiry, book.arms
    inquiry.move_count = EVERY_MOVE
    set_arms(inquiry, book.moves, arms, board, rules)
    count = min(inquiry.arm_count, _COMPARED)
    if count == 1:
        return
    for place in range(inquiry.arm_count):
        arm = arms[place]
        arm.guess = judge_move(board, rules, arm.move, player)
        arm.score = arm.guess + _COMPARED_JITTER * _uniform(book.dice)
    rank(inquiry, arms)
    luck, mean = below(book.dice, 2**53), 0.0
    for place in range(count):
        arm = arms[place]
        play_on(arm, board, rules, luck, player, book.moves)
        mean += (judge_move(board, rules, arm.move, student) - arm.payoff) / count
    work = student.work
    work.tracing = 1
    for place in range(count):
        arm, judged = arms[place], work.judged
        error = judge_move(board, rules, arm.move, student) - arm.payoff - mean
        if work.judged > judged:  # A move that ends the game leaves no trace.
            add_gradient(book.gradient, student, _COMPARISON_WEIGHT * error)
    work.tracing = 0


@inlined
def _look_back(book: Notebook, length: int, rules: Options, student: Mind) -> None:
    targets = book.targets
    for seat in range(2):
        targets[seat] = judge(book.boards[length], rules, seat, EVERY_CARD, student)
    for index in range(length - 1, -1, -1):
        board, after = book.boards[index], book.boards[index + 1]
        seat, held = board.to_move, board.sides[board.to_move].hand
        drew = after.sides[seat].hand & ~held
        if after.to_move != NOBODY and (drew or not turn_is_spent(after, rules, seat)):
            _study(book, after, rules, seat, held, student)
        # Counting from the best move, not the one made, keeps exploration out of the target.
        targets[seat] = book.best[index] + _TRACE_DECAY * (targets[seat] - book.after[index])
        # `win_chance` is also asked about a waiting seat, and about a hand that is not shown.
        if index == 0 or below(book.dice, 6) == 0:
            seen = EVERY_CARD if below(book.dice, 4 if index else 2) else 0
            _study(book, board, rules, below(book.dice, 2), seen, student)


@inlined
def _study(
    book: Notebook, board: Board, rules: Options, seat: int, seen: int, student: Mind
) -> None:
    student.work.tracing = 1
    error = judge(board, rules, seat, seen, student) - book.targets[seat]
    student.work.tracing = 0
    add_gradient(book.gradient, student, error)
