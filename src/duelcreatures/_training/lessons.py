"""Compiled games of the network against itself, and the two things that it learns from them.

Who is ahead: by TD(lambda), each estimate is moved towards those that followed it.

Which move is better: now and then the likeliest moves are each played on with the same draws, as
`Expert` does, and the differences between their estimates are moved towards the differences
between their results. The luck cancels out, so gaps show that the first lesson is too noisy for.
"""

from typing import Annotated

from cardrules._fast.arms import EVERY_MOVE, Arm, Inquiry, rank, set_arms
from cardrules._fast.compiling import inlined, inlined_template, kernel, template
from cardrules._fast.dice import Dice, below, next_word
from cardrules._fast.kernels import NOBODY
from cardrules._fast.lookahead import play_on
from cardrules._fast.network import EVERY_CARD, Mind, Weights, Workspace
from cardrules._fast.structs import Cells
from cardrules._learning.gradients import add_gradient
from duelcreatures._kernels.board import CHOOSE, Board
from duelcreatures._kernels.judging import judge, judge_move, turn_is_spent
from duelcreatures._kernels.legality import MOST_MOVES, list_moves
from duelcreatures._kernels.policies import stand_in
from duelcreatures._kernels.sampling import make_move
from duelcreatures._kernels.step import start
from duelcreatures._players.tables import Options

_LONGEST = 400  # moves; the network's own estimate stands in for the rest of a longer game
_TRACE_DECAY = 0.6
# Each move's value is blurred a little, and now and then a lot.
_JITTER, _WILD_JITTER, _EXPLORATION = 0.01, 0.3, 0.04
_COMPARED, _COMPARED_JITTER = 4, 0.08  # moves at a time, and the blur with which they are picked
_COMPARISON_WEIGHT = 10.0
_MILLION = 1_000_000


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
    loss: float
    samples: int
    stopped: int  # Another thread sets it, to end the games early.


@kernel
def _uniform(dice: Dice) -> float:
    return below(dice, _MILLION) / _MILLION


@template
def study_games(
    notebooks: Cells[Notebook],
    share: int,
    rule_sets: Cells[Options],
    pairings: Cells[int],
    comparing: float,
    player_weights: Cells[Weights],
    student_weights: Cells[Weights],
) -> None:
    """The player plays each `Pairing`. Moves are compared at that share of even positions."""
    book = notebooks[share]
    player, student = Mind(player_weights[0], book.playing), Mind(student_weights[0], book.studying)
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
        chosen, top, best = 0, -1.0, 0.0
        for place in range(list_moves(board, rules, book.moves)):
            move = book.moves[place]
            if stand_in(board, rules, move) == move:
                value = judge_move(board, rules, move, player)
                best = max(best, value)
                score = value + jitter * (0.01 + 4 * value * (1 - value)) * _uniform(book.dice)
                if score > top:
                    chosen, top, book.after[length] = move, score, value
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
    book.loss += error * error
    book.samples += 1
