"""Search with a network, for two seats: the moves that it likes are played on for a few turns.

A move's score starts as the network's guess, and gives way to its playouts as they add up.
"""

from typing import cast

from cardrules._fast.arms import (
    ROOT,
    TRIAL,
    WORLD,
    Arm,
    Search,
    clear,
    deal_world,
    rank,
    set_arms,
    step_with_luck,
    swap,
)
from cardrules._fast.compiling import kernel, template
from cardrules._fast.kernels import NOBODY, AnyBoard, AnyOptions
from cardrules._fast.network import Judging, Mind, Weights
from cardrules._fast.structs import Cells

game = cast(Judging, None)

_MOST_LIVE = 6
_GUESS_WEIGHT = 4  # in playouts
_DOUBT = 0.2  # An arm is dropped once it trails by this, over the root of its playouts.
_FEWEST_PLAYOUTS = 3
_PLAYOUT = 50  # about how many positions one judges
_NEARLY_CERTAIN = 0.15


@template
def look_ahead(
    search: Search,
    moves: Cells[int],
    arms: Cells[Arm],
    boards: Cells[AnyBoard],
    slot_uses: Cells[int],
    rules: AnyOptions,
    pause_at: int,
    time_used: float,
    weights: Weights,
    mind: Mind,
    replies: Cells[int],
) -> None:
    """Like `search_on`, but it counts the positions that are judged, and stops once it is sure."""
    if search.spent == 0:
        mind.judged = 0
        set_arms(search, moves, arms, boards[ROOT], rules)
        deal_world(search, boards, rules)
        for place in range(search.arm_count):
            arm = arms[place]
            arm.guess = game.judge_move(boards[WORLD], boards, rules, arm.move, weights, mind)
            arm.score = arm.guess
        rank(search, arms)
        _drop(search, arms, 0.0)
    while mind.judged < min(pause_at, search.budget):
        first, stop = 0, search.live
        if search.live == 1 and arms[0].playouts >= _FEWEST_PLAYOUTS:
            first = _unproven(search, arms)
            stop = first + 1
        if first == search.arm_count or mind.judged + (stop - first) * _PLAYOUT > search.budget:
            search.finished = 1
            break
        deal_world(search, boards, rules)
        for place in range(first, stop):
            boards[TRIAL] = boards[WORLD]
            _play_on(arms[place], boards, rules, search.luck, slot_uses, weights, mind, replies)
        if first == 0:
            rank(search, arms)
            _drop(search, arms, max(time_used, mind.judged / search.budget))
    search.spent = max(1, mind.judged)
    search.finished |= search.spent >= search.budget
    _set_figures(search, arms)


@template
def _play_on(
    arm: Arm,
    boards: Cells[AnyBoard],
    rules: AnyOptions,
    luck: int,
    slot_uses: Cells[int],
    weights: Weights,
    mind: Mind,
    replies: Cells[int],
) -> None:
    """Each seat makes the moves that the network likes best from its own view."""
    board, move, chance = boards[TRIAL], arm.move, arm.guess
    seat, turns, total = board.to_move, 0, 0.0
    depth = _depth(arm.playouts)
    clear(slot_uses)
    while turns < depth:
        mover = board.to_move
        step_with_luck(board, rules, move, luck, slot_uses)
        if board.to_move != mover:
            value = chance if mover == seat else 1 - chance
            arm.turn_end = arm.turn_end if turns else value
            turns += 1
            total += value * _turn_weight(turns, depth)
        if board.to_move == NOBODY:
            payoff = game.payoff(board, rules, seat)
            arm.wins += payoff == 1
            arm.losses += payoff == 0
            for turn in range(turns + 1, depth + 1):
                total += payoff * _turn_weight(turn, depth)
            break
        if turns < depth:
            count = game.list_moves(board, rules, replies)
            move = replies[0]
            # The move that left only one has already been judged with it.
            if count > 1 or board.to_move != mover:
                chance = -1.0
                for place in range(count):
                    reply = replies[place]
                    if game.stand_in(board, rules, reply) == reply:
                        found = game.judge_move(board, boards, rules, reply, weights, mind)
                        if found > chance:
                            move, chance = reply, found
    mind.judged += 1  # Even a playout that judges nothing must use up some of the budget.
    arm.playouts += 1
    arm.payoff += total
    arm.score = (_GUESS_WEIGHT * arm.guess + arm.payoff) / (_GUESS_WEIGHT + arm.playouts)


@kernel
def _depth(playouts: int) -> int:
    """In turns. A deeper playout is truer but noisier, so it pays only in a larger sample."""
    return 4 + 2 * (int(playouts >= 12) + int(playouts >= 48) + int(playouts >= 200))


@kernel
def _turn_weight(turn: int, depth: int) -> float:
    """Later turns count for more, and all add up to 1."""
    return 2 * turn / (depth * (depth + 1))


@kernel
def _drop(search: Search, arms: Cells[Arm], progress: float) -> None:
    best = arms[0]
    spread = 0.1 + 1.8 * (best.score * (1 - best.score)) ** 0.5
    reach = _DOUBT * spread / (_GUESS_WEIGHT + best.playouts) ** 0.5
    most, kept = 2 + int((_MOST_LIVE - 2) * (1 - min(1.0, progress)) + 0.5), 0
    for place in range(search.live):
        arm = arms[place]
        arm.leader = arms[0].score
        # The same moves in another order end the turn in the same position.
        twin = False
        for earlier in range(kept * int(arm.playouts > 0)):
            twin |= arms[earlier].turn_end == arm.turn_end
        if kept < most and arm.leader - arm.score <= reach and not twin:
            swap(search, arms, kept, place)
            kept += 1
    search.live = kept


@kernel
def _unproven(search: Search, arms: Cells[Arm]) -> int:
    """The first dropped arm whose result may be certain, but which has too few playouts to say."""
    for place in range(1, search.arm_count):
        arm = arms[place]
        extreme = min(arm.score, 1 - arm.score) < _NEARLY_CERTAIN
        if extreme and max(arm.wins, arm.losses) == arm.playouts < _FEWEST_PLAYOUTS:
            return place
    return search.arm_count


@kernel
def _set_figures(search: Search, arms: Cells[Arm]) -> None:
    for place in range(search.arm_count):
        arm = arms[place]
        arm.figure = arm.score
        if place >= search.live and arms[0].score < arm.leader:
            arm.figure *= arms[0].score / arm.leader  # What was learned since applies to it too.
        if arm.playouts >= _FEWEST_PLAYOUTS:
            if arm.wins == arm.playouts and arm.score > 1 - _NEARLY_CERTAIN:
                arm.figure = 1.0
            if arm.losses == arm.playouts and arm.score < _NEARLY_CERTAIN:
                arm.figure = 0.0
