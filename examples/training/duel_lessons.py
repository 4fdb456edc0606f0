"""Compiled games of the network against itself, and the two things that it learns from them.

Who is ahead: by TD(lambda), each estimate is moved towards those that followed it.

Which move is better: now and then the likeliest moves are each played on with the same draws, as
`Expert` does, and the differences between their estimates are moved towards the differences
between their results. The luck cancels out, so gaps show that the first lesson is too noisy for.
"""

from typing import Annotated

from gradients import add_gradient

from cardrules._fast.arms import EVERY_MOVE, Arm, Inquiry, rank, set_arms
from cardrules._fast.compiling import kernel, routine, template
from cardrules._fast.dice import Dice, below
from cardrules._fast.kernels import NOBODY
from cardrules._fast.lookahead import play_on
from cardrules._fast.network import EVERY_CARD, Mind
from cardrules._fast.structs import Cells
from duelcreatures._kernels import MOST_MOVES, Board, list_moves, stand_in, start
from duelcreatures._kernels.board import CHOOSE
from duelcreatures._kernels.judging import judge, judge_move, turn_is_spent
from duelcreatures._kernels.sampling import make_move

_LONGEST = 400  # moves; the network's own estimate stands in for the rest of a longer game
_TRACE_DECAY = 0.6
# Each move's value is blurred a little, and now and then a lot.
_JITTER, _WILD_JITTER, _EXPLORATION = 0.01, 0.3, 0.04
_COMPARED, _COMPARED_JITTER = 4, 0.08  # moves at a time, and the blur with which they are picked
_COMPARISON_WEIGHT = 10.0
_MILLION = 1_000_000


class Desk:
    """Room to play and study a game in."""

    dice: Dice
    boards: Annotated[Cells[Board], _LONGEST + 1]
    best: Annotated[Cells[float], _LONGEST]  # the best move's value at each step
    after: Annotated[Cells[float], _LONGEST]  # and that of the move that was made
    targets: Annotated[Cells[float], 2]
    moves: Annotated[Cells[int], MOST_MOVES]
    arms: Annotated[Cells[Arm], MOST_MOVES]
    progress: Inquiry
    loss: float
    samples: int


@kernel
def _uniform(dice):
    return below(dice, _MILLION) / _MILLION


@template
def study_games(desk, rule_sets, games, comparing, player, student, works, gradient):
    """A row of `games` is a rule set's place and the two classes.

    `player` plays, and `gradient` gathers how `student` should change. Moves are compared at the
    share `comparing` of even positions.
    """
    for game in games:
        rules = rule_sets[game[0]]
        works[0].keys[:] = 0
        works[1].keys[:] = 0
        first = desk.boards[0]
        first.dice.word = below(desk.dice, 2**53)
        start(first, rules)
        for seat in range(2):
            make_move(first, rules, CHOOSE + game[1 + seat])
        length = _play(desk, rules, player, works[0])
        for index in range(length):
            if _uniform(desk.dice) < comparing * 4 * desk.best[index] * (1 - desk.best[index]):
                _compare(desk, desk.boards[index], rules, player, student, works, gradient)
        _look_back(desk, length, rules, student, works[1], gradient)


@routine
def _play(desk, rules, weights, work):
    """Leaves each position in `desk.boards`, and returns the number of moves."""
    # Most games stop once they are decided, since little is learned from the rest.
    decided = 0.49 if below(desk.dice, 4) else 1.0
    for length in range(_LONGEST):
        board = desk.boards[length]
        if board.to_move == NOBODY:
            return length
        jitter = _WILD_JITTER if _uniform(desk.dice) < _EXPLORATION else _JITTER
        chosen, top, best = 0, -1.0, 0.0
        for move in desk.moves[: list_moves(board, rules, desk.moves)]:
            if stand_in(board, rules, move) == move:
                value = judge_move(board, rules, move, Mind(weights, work))
                best = max(best, value)
                score = value + jitter * (0.01 + 4 * value * (1 - value)) * _uniform(desk.dice)
                if score > top:
                    chosen, top, desk.after[length] = move, score, value
        desk.best[length] = best
        if length > 8 and abs(best - 0.5) > decided:
            return length
        desk.boards[length + 1] = board
        make_move(desk.boards[length + 1], rules, chosen)
    return _LONGEST


@template
def _compare(desk, board, rules, player, student, works, gradient):
    progress, arms = desk.progress, desk.arms
    progress.move_count = EVERY_MOVE
    set_arms(progress, desk.moves, arms, board, rules)
    count = min(progress.arm_count, _COMPARED)
    if count == 1:
        return
    for arm in arms[: progress.arm_count]:
        arm.guess = judge_move(board, rules, arm.move, Mind(player, works[0]))
        arm.score = arm.guess + _COMPARED_JITTER * _uniform(desk.dice)
    rank(progress, arms)
    luck, mean = below(desk.dice, 2**53), 0.0
    for arm in arms[:count]:
        play_on(arm, board, rules, luck, Mind(player, works[0]), desk.moves)
        mean += (judge_move(board, rules, arm.move, Mind(student, works[1])) - arm.payoff) / count
    work = works[1]
    work.tracing = 1
    for arm in arms[:count]:
        judged = work.judged
        error = judge_move(board, rules, arm.move, Mind(student, work)) - arm.payoff - mean
        if work.judged > judged:  # A move that ends the game leaves no trace.
            add_gradient(gradient, student, work, _COMPARISON_WEIGHT * error)
    work.tracing = 0


@routine
def _look_back(desk, length, rules, weights, work, gradient):
    targets = desk.targets
    for seat in range(2):
        targets[seat] = judge(desk.boards[length], rules, seat, EVERY_CARD, Mind(weights, work))
    for index in range(length - 1, -1, -1):
        board, after = desk.boards[index], desk.boards[index + 1]
        seat, held = board.to_move, board.sides[board.to_move].hand
        drew = after.sides[seat].hand & ~held
        if after.to_move != NOBODY and (drew or not turn_is_spent(after, rules, seat)):
            _study(desk, after, rules, seat, held, weights, work, gradient)
        # Counting from the best move, not the one made, keeps exploration out of the target.
        targets[seat] = desk.best[index] + _TRACE_DECAY * (targets[seat] - desk.after[index])
        # `win_chance` is also asked about a waiting seat, and about a hand that is not shown.
        if index == 0 or below(desk.dice, 6) == 0:
            seen = EVERY_CARD if below(desk.dice, 4 if index else 2) else 0
            _study(desk, board, rules, below(desk.dice, 2), seen, weights, work, gradient)


@routine
def _study(desk, board, rules, seat, seen, weights, work, gradient):
    work.tracing = 1
    error = judge(board, rules, seat, seen, Mind(weights, work)) - desk.targets[seat]
    work.tracing = 0
    add_gradient(gradient, weights, work, error)
    desk.loss += error * error
    desk.samples += 1
