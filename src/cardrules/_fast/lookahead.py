"""Search with a network, for two seats: the moves that it likes are played on for some turns.

The hidden cards are dealt afresh and the decks put in an order, which gives one possible world.
Each move is played on in it, with both seats doing what the network likes best from their own
views. A move's score starts as the network's guess, and gives way to its playouts as worlds add
up. The worst moves are dropped as the budget goes, and the rest are played further ahead.
"""

import math
from typing import Protocol, cast

from cardrules._fast.compiling import inlined_template, kernel, template
from cardrules._fast.kernels import NOBODY, AnyBoard, AnyOptions, B_in, O_in, Steps
from cardrules._fast.network import Mind, Weights, Workspace
from cardrules._fast.playouts import (
    ROOT,
    WORLD,
    Arm,
    Inquiry,
    deal_world,
    rank,
    set_arms,
    swap,
)
from cardrules._fast.structs import Cells, copy_of


class _Request(Protocol):
    count: int


class LooksAhead(Steps[B_in, O_in], Protocol):
    """The kernels of a game whose expert searches in this way."""

    def judge_move(self, board: B_in, rules: O_in, move: int, mind: Mind, /) -> float:
        """The mover's expected payoff after `move`, and after any one move that it then forces."""

    def quick_move(
        self, board: B_in, rules: O_in, moves: Cells[int], count: int, mind: Mind, /
    ) -> tuple[int, float]:
        """One of the first `count` moves that the network likes, and `judge_move` of it."""

    def sample_opening(
        self, board: B_in, rules: O_in, moves: Cells[int], mind: Mind, request: _Request, /
    ) -> None:
        """What the game's own search of the moves before play has asked for."""

    def make_move_with(self, board: B_in, rules: O_in, move: int, luck: int, /) -> None:
        """`step`, with the draws and rolls that `luck` gives, whatever was played before."""


game = cast(LooksAhead[AnyBoard, AnyOptions], None)

# The guess counts as this many playouts. It knows who is ahead better than it ranks moves.
_GUESS_IN_SCORE, _GUESS_IN_FIGURE = 2, 4
_DOUBT = 0.3  # An arm is dropped once it trails by this, over the root of its playouts.
_FIRST_WORLD = 0.4  # the most of the budget that it may use
_FEWEST_PLAYOUTS, _MOST_TO_PROVE = 3, 16
_PLAYOUT = 60  # about how many positions one judges
_LONGEST_PLAYOUT = 1_500  # positions; on a huge table it is broken off, to keep to the clock
_NEARLY_CERTAIN = 0.15
_DECIDED = 0.005
_LAST_HOPE = 16  # playouts in which to look for a way out of a lost game


@template
def look_ahead(
    search: Inquiry,
    moves: Cells[int],
    arms: Cells[Arm],
    boards: Cells[AnyBoard],
    rules: AnyOptions,
    pause_at: int,
    time_used: float,
    weights: Weights,
    work: Workspace,
    replies: Cells[int],
    request: _Request,
) -> None:
    """Like `search_on`, but it counts the positions that are judged, and stops once it is sure."""
    mind = Mind(weights, work)
    if request.count:  # An entry of its own would compile the network a second time.
        game.sample_opening(boards[ROOT], rules, replies, mind, request)
        return
    if search.spent == 0:
        work.judged = 0
        set_arms(search, moves, arms, boards[ROOT], rules)
        deal_world(search, boards, rules)
        for place in range(search.arm_count):
            arm = arms[place]
            arm.guess = game.judge_move(boards[WORLD], rules, arm.move, mind)
        _narrow(search, arms, 0.0)
    while work.judged < min(pause_at, search.budget):
        place = search.place
        if place == 0:
            if search.live == 1 and arms[0].playouts >= _FEWEST_PLAYOUTS:
                place = _unproven(search, arms)
            least = min(search.live, 2) * _PLAYOUT
            search.finished = place == search.arm_count or work.judged + least > search.budget
            if search.finished:
                break
            deal_world(search, boards, rules)
        play_on(arms[place], boards[WORLD], rules, search.luck, mind, replies)
        search.place += 1
        progress = max(time_used, work.judged / search.budget)
        if arms[0].playouts == 1 and search.place > 1 and progress > _FIRST_WORLD:
            search.live = search.place
        if search.place == search.live:
            search.place = 0
            _narrow(search, arms, progress)
    search.spent = max(1, work.judged)
    search.finished |= search.spent >= search.budget
    _set_figures(search, arms)


@inlined_template
def play_on(
    arm: Arm, world: AnyBoard, rules: AnyOptions, luck: int, mind: Mind, replies: Cells[int]
) -> None:
    """Each seat makes the moves that the network likes best from its own view."""
    board, work = copy_of(world), mind.work
    move, chance = arm.move, arm.guess
    seat, turns, unspent = board.to_move, 0, 1.0
    (depth, share), limit = _horizon(arm.playouts), work.judged + _LONGEST_PLAYOUT
    while True:
        mover = board.to_move
        game.make_move_with(board, rules, move, luck)
        if board.to_move != mover or work.judged > limit:
            value = chance if mover == seat else 1 - chance
            if board.to_move == NOBODY:
                value = game.payoff(board, rules, seat)
                arm.wins += value == 1
                arm.losses += value == 0
            arm.turn_end = arm.turn_end if turns else value
            turns += 1
            last = turns == depth or board.to_move == NOBODY or work.judged > limit
            arm.payoff += unspent * value * (1.0 if last else share)
            unspent *= 1 - share
            if last:
                break
        count = game.list_moves(board, rules, replies)
        move = replies[0]
        # The move that left only one has already been judged with it.
        if count > 1 or board.to_move != mover:
            move, chance = game.quick_move(board, rules, replies, count, mind)
    work.judged += 1  # Even a playout that judges nothing must use up some of the budget.
    arm.playouts += 1


@kernel
def _horizon(playouts: int) -> tuple[int, float]:
    """A playout's turns, and the share of the weight that is left which each turn's end takes.

    The network's mistakes take eight turns or more to show. Later turns are truer but noisier,
    so they count for more in a larger sample.
    """
    return 8 + 2 * int(0.75 * math.log2(1 + playouts)), 1.2 / (10 + playouts)


@kernel
def _mean(arm: Arm, guess_weight: int) -> float:
    return (guess_weight * arm.guess + arm.payoff) / (guess_weight + arm.playouts)


@kernel
def _narrow(search: Inquiry, arms: Cells[Arm], progress: float) -> None:
    """Rank the live arms, which have met the same worlds, and drop those not worth another."""
    for place in range(search.live):
        arms[place].score = _mean(arms[place], _GUESS_IN_SCORE)
    rank(search, arms)
    leader, playouts = arms[0].score, arms[0].playouts
    spread = 0.1 + 1.8 * abs(leader * (1 - leader)) ** 0.5
    reach = _DOUBT * spread / (_GUESS_IN_SCORE + playouts) ** 0.5
    # Eight arms at a tenth of the budget, three at half, and two at the end.
    most, kept = max(2, int(2 / (progress + 0.001) ** 0.6 + 0.5)), 0
    won = leader > 1 - _DECIDED and playouts >= _FEWEST_PLAYOUTS
    if won or (leader < _DECIDED and playouts >= _LAST_HOPE):
        most = 1
    for place in range(search.live):
        arm = arms[place]
        arm.leader = leader
        # The same moves in another order end the turn in the same position.
        twin = False
        for earlier in range(kept * int(playouts > 0)):
            twin |= arms[earlier].turn_end == arm.turn_end
        if kept < most and leader - arm.score <= reach and not twin:
            swap(arms, kept, place)
            kept += 1
    search.live = kept


@kernel
def _is_extreme(chance: float) -> bool:
    return min(chance, 1 - chance) < _NEARLY_CERTAIN


@kernel
def _is_certain(arm: Arm) -> bool:
    """Whether enough playouts have all been won, or all been lost, and its score agrees."""
    score = _mean(arm, _GUESS_IN_SCORE)
    alike = arm.wins if score > 0.5 else arm.losses
    return alike == arm.playouts >= _FEWEST_PLAYOUTS and _is_extreme(score)


@kernel
def _unproven(search: Inquiry, arms: Cells[Arm]) -> int:
    """The first dropped arm whose result may be certain, but which has too few playouts to say."""
    for place in range(1, search.arm_count):
        arm = arms[place]
        # Where the playouts end at once, enough of them can overrule a wrong guess.
        if arm.playouts:
            extreme = _is_extreme(_mean(arm, 0))
        else:
            extreme = _is_extreme(arm.guess) or _is_certain(arms[0])
        alike = max(arm.wins, arm.losses) == arm.playouts < _MOST_TO_PROVE
        if extreme and alike and not _is_certain(arm):
            return place
    return search.arm_count


@kernel
def _set_figures(search: Inquiry, arms: Cells[Arm]) -> None:
    """Each arm keeps its ratio to the arm that led when they were last compared."""
    best = _mean(arms[0], _GUESS_IN_FIGURE)
    for place in range(search.arm_count):
        arm = arms[place]
        arm.figure = min(1.0, best * arm.score / arm.leader) if arm.leader else best
        if _is_certain(arm):
            arm.figure = arm.wins / arm.playouts
