"""Compiled games between networks, and what is learned from them: TD(lambda)."""

from typing import Annotated

import numpy as np
from gradients import add_gradient

from cardrules._fast.compiling import kernel, template
from cardrules._fast.dice import Dice, below
from cardrules._fast.kernels import NOBODY, game
from cardrules._fast.network import EVERY_CARD, forget
from cardrules._fast.structs import Cells, Struct

LONGEST = 1000  # moves; the network's own estimate stands in for the rest of a longer game
SELF, FROZEN, HEURISTIC = range(3)
_TRACE_DECAY = 0.6
# While it learns, each move's value is blurred a little, and now and then a lot.
_JITTER, _WILD_JITTER, _EXPLORATION = 0.01, 0.3, 0.04
_MILLION = 1_000_000


class Lesson(Struct):
    """The settings of a batch of games, and room to play them in."""

    dice: Dice
    rival: int  # who plays the seats other than the learner's
    learning: int
    opening: int  # forced moves at the start, before there is anything to judge
    moves: Annotated[Cells[int], np.int64, 256]
    best: Annotated[Cells[float], np.float64, LONGEST]  # the best move's value at each step
    after: Annotated[Cells[float], np.float64, LONGEST]  # and that of the move that was made
    targets: Annotated[Cells[float], np.float64, 8]
    loss: Annotated[float, np.float64]
    samples: int


@kernel
def _uniform(dice):
    return below(dice, _MILLION) / _MILLION


@template
def play_batch(
    lesson, boards, spare, rule_sets, seeds, seats, nets, works, student, gradient, payoffs
):
    """A game for each rule set. `nets` and `works` are the learner's, then a frozen rival's.

    The learner's network plays, and `gradient` gathers how `student` should change.
    """
    for number in range(len(rule_sets)):
        rules = rule_sets[number]
        seat = seats[number] % rules.players
        forget(works[0])
        forget(works[1])
        boards[0].dice.word = seeds[number]
        game.start(boards[0], rules)
        for _ in range(lesson.opening):
            game.step(boards[0], rules, game.heuristic_move(boards[0], rules))
        length = _play(lesson, boards, spare, rules, seat, nets, works)
        payoffs[number] = game.judge(boards[length], rules, seat, EVERY_CARD, nets[0], works[0])
        if lesson.learning:
            _learn(lesson, boards, length, rules, seat, student, works[0], gradient)


@template
def _play(lesson, boards, spare, rules, learner, nets, works):
    """Leaves each position in `boards`, and returns the number of moves."""
    # Most games stop once they are decided, since little is learned from the rest.
    decided = 0.49 if lesson.learning and rules.players == 2 and below(lesson.dice, 4) else 1.0
    for length in range(LONGEST):
        board = boards[length]
        seat = board.to_move
        if seat == NOBODY:
            return length
        ours = seat == learner or lesson.rival == SELF
        if ours or lesson.rival == FROZEN:
            side = 0 if ours else 1
            explore = ours and lesson.learning != 0
            move = _choose(lesson, length, board, spare, rules, nets[side], works[side], explore)
            if ours and length > 8 and abs(lesson.best[length] - 0.5) > decided:
                return length
        else:
            move = game.heuristic_move(board, rules)
        boards[length + 1] = board
        game.step(boards[length + 1], rules, move)
    return LONGEST


@template
def _choose(lesson, length, board, spare, rules, weights, work, explore):
    count = game.list_moves(board, rules, lesson.moves)
    wild = explore and _uniform(lesson.dice) < _EXPLORATION
    jitter = _WILD_JITTER if wild else _JITTER * explore
    chosen, top, best = 0, -1.0, 0.0
    for place in range(count):
        move = lesson.moves[place]
        if game.stand_in(board, rules, move) == move:
            value = game.judge_move(board, spare, rules, move, weights, work)
            best = max(best, value)
            score = value + jitter * (0.01 + 4 * value * (1 - value)) * _uniform(lesson.dice)
            if score > top:
                chosen, top = move, score
                lesson.after[length] = value
    lesson.best[length] = best
    return chosen


@template
def _learn(lesson, boards, length, rules, learner, weights, work, gradient):
    """Walk back through a game, moving each estimate towards what came after it."""
    targets = lesson.targets
    for seat in range(rules.players):
        targets[seat] = game.judge(boards[length], rules, seat, EVERY_CARD, weights, work)
    for index in range(length - 1, -1, -1):
        board, after = boards[index], boards[index + 1]
        seat = board.to_move
        if seat == learner or lesson.rival == SELF:
            # Neighbouring positions teach much the same, so only some are studied.
            if after.to_move != NOBODY and not game.turn_is_spent(after, rules, seat):
                seen = game.cards_held(board, seat)
                _study(lesson, after, rules, seat, seen, weights, work, gradient)
            # Counting from the best move, not the one made, keeps exploration out of the target.
            surprise = targets[seat] - lesson.after[index]
            targets[seat] = lesson.best[index] + _TRACE_DECAY * surprise
        # `win_chance` is also asked about a waiting seat, and about a hand that is not shown.
        if index == 0 or below(lesson.dice, 8) == 0:
            viewer = below(lesson.dice, rules.players) if lesson.rival == SELF else learner
            seen = EVERY_CARD if below(lesson.dice, 4 if index else 2) else 0
            _study(lesson, board, rules, viewer, seen, weights, work, gradient)


@template
def _study(lesson, board, rules, seat, seen, weights, work, gradient):
    work.tracing = 1
    error = game.judge(board, rules, seat, seen, weights, work) - lesson.targets[seat]
    work.tracing = 0
    add_gradient(gradient, weights, work, error)
    lesson.loss += error * error
    lesson.samples += 1
