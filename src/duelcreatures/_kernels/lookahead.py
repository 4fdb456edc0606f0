"""`Expert`'s search: the moves that the network likes are played on for some turns.

The hidden cards are dealt afresh and the decks put in an order, which gives one possible world.
Each move is played on in it, with both seats doing what the network likes best from their own
views. A move's score starts as the network's guess, and gives way to its playouts as worlds add
up. The worst moves are dropped as the budget goes, and the rest are played further ahead.

Before the battle, it takes the samples that `_players/classes.py` asks for to choose a class.
"""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from cardrules._fast.compiling import inlined, kernel, template
from cardrules._fast.kernels import NOBODY, Kernels
from cardrules._fast.network import Mind, Weights, Workspace, weights_of
from cardrules._fast.primitives import set_stream
from cardrules._fast.structs import Cells, copy_of, overwrite, zeros
from cardrules._fast.thinking import (
    ROOT,
    WORLD,
    Arm,
    BaseThinker,
    Inquiry,
    deal_world,
    rank,
    set_arms,
    swap,
)
from cardrules._search.network import BaseNetwork
from cardrules._search.searcher import Budget, in_order
from duelcreatures._engine.rules import Rules
from duelcreatures._kernels.board import CHOOSE, MOST_MOVES, Board, list_moves
from duelcreatures._kernels.judging import judge_move, quick_move
from duelcreatures._kernels.policies import heuristic_move
from duelcreatures._kernels.step import make_move, make_move_with, payoff, redeal
from duelcreatures._players.chances import shipped
from duelcreatures._players.classes import (
    BY_HEURISTIC,
    GLANCE,
    LONGEST,
    Matchup,
    class_figures,
    open_to,
)
from duelcreatures._players.options import options_of
from duelcreatures._players.tables import Options
from duelcreatures._players.traits import CLASSES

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
_GLANCES = 2
# The heuristic makes so many moves while a position is judged; a new deal costs so many positions.
_MOVES_A_POSITION, _DEAL = 16, 2


class _Tally:
    classes: Annotated[Cells[int], 2]
    count: int  # of all its samples
    total: float  # the mover's payoffs in the latest ones


class _Samples:
    """Which matchups to sample, in which way, and what came of it."""

    key: int
    way: int
    count: int
    matchups: Annotated[Cells[_Tally], CLASSES**2]


class Thinker(BaseThinker):
    def __init__(self, kernels: Kernels, rules: Rules, network: BaseNetwork | None) -> None:
        self._rules = options_of(rules)
        self._samples = zeros(_Samples, 1)[0]
        weights, work = weights_of(network or shipped())[0], zeros(Workspace, 1)[0]
        replies = np.empty(MOST_MOVES, np.int64)
        super().__init__(kernels, rules, look_ahead, weights, work, replies, self._samples)

    def figures(
        self, board: np.void, moves: list[int] | None, seed: int, budget: Budget
    ) -> dict[int, float]:
        if not board["choosing"]:
            return super().figures(board, moves, seed, budget)
        overwrite(self._boards, board)
        self._samples["key"] = seed
        rules, seat = self._rules, int(board["to_move"])
        choices = [move - CHOOSE for move in moves or ()] or open_to(rules, rules.classes[seat])
        first_class = int(board["sides"][0]["hero_class"])
        figures = class_figures(rules, seat, choices, first_class, self._sample, budget)
        return in_order({CHOOSE + choice: figure for choice, figure in figures.items()})

    def _sample(self, matchups: Sequence[Matchup], way: int, allowance: int) -> int:
        samples = self._samples
        samples["count"] = len(matchups)
        samples["way"] = way
        rows = samples["matchups"][: len(matchups)]
        rows[:] = [(each.classes, each.counts[way], 0) for each in matchups]
        self._run(allowance, 0.0)
        for each, (_, count, total) in zip(matchups, rows.tolist(), strict=True):
            each.add(way, total, count - each.counts[way])
        return int(self._search["spent"])


@template
def look_ahead(
    search: Inquiry,
    moves: Cells[int],
    arms: Cells[Arm],
    boards: Cells[Board],
    rules: Options,
    weights: Weights,
    work: Workspace,
    replies: Cells[int],
    samples: _Samples,
    pause_at: int,
    time_used: float,
) -> None:
    """Search until `pause_at` positions are judged, or it is sure. The best arm is left first.

    `time_used` is the share of a time budget that has gone. Before the battle it takes `samples`.
    Both phases have one entry, since the network is compiled anew into each.
    """
    mind = Mind(weights, work)
    if boards[ROOT].choosing:
        search.spent = _sample_matchups(boards[ROOT], rules, replies, mind, samples, pause_at)
        return
    if search.spent == 0:
        work.judged = 0
        set_arms(search, moves, arms, boards[ROOT], rules)
        deal_world(search, boards, rules)
        for place in range(search.arm_count):
            arm = arms[place]
            arm.guess = judge_move(boards[WORLD], rules, arm.move, mind)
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


@inlined
def play_on(
    arm: Arm, world: Board, rules: Options, luck: int, mind: Mind, replies: Cells[int]
) -> None:
    """Each seat makes the moves that the network likes best from its own view."""
    board, work = copy_of(world), mind.work
    move, chance = arm.move, arm.guess
    seat = board.to_move
    turns = 0
    unspent = 1.0
    depth, share = _horizon(arm.playouts)
    limit = work.judged + _LONGEST_PLAYOUT
    while True:
        mover = board.to_move
        make_move_with(board, rules, move, luck)
        if board.to_move != mover or work.judged > limit:
            value = chance if mover == seat else 1 - chance
            if board.to_move == NOBODY:
                value = payoff(board, rules, seat)
                arm.wins += value == 1
                arm.losses += value == 0
            arm.turn_end = arm.turn_end if turns else value
            turns += 1
            last = turns == depth or board.to_move == NOBODY or work.judged > limit
            arm.payoff += unspent * value * (1.0 if last else share)
            unspent *= 1 - share
            if last:
                break
        count = list_moves(board, rules, replies)
        move = replies[0]
        # The move that left only one has already been judged with it.
        if count > 1 or board.to_move != mover:
            move, chance = quick_move(board, rules, replies, count, mind)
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


@inlined
def _sample_matchups(
    root: Board, rules: Options, moves: Cells[int], mind: Mind, samples: _Samples, allowance: int
) -> int:
    """A `Sampler`."""
    seat = root.to_move
    way = samples.way
    spent = 0
    for sample in range(_GLANCES * samples.count if way == GLANCE else allowance):
        tally = samples.matchups[sample % samples.count]
        board, judged = copy_of(root), mind.work.judged
        set_stream(board.dice, samples.key + way, tally.count)  # All meet the same luck.
        redeal(board, rules, seat)
        while board.choosing:
            make_move(board, rules, CHOOSE + tally.classes[board.to_move])
        made = 0 if way == GLANCE else _play_out(board, rules, way, moves, mind)
        if board.to_move == NOBODY:
            tally.total += payoff(board, rules, seat)
        else:  # `judge` itself would have to be compiled only for this.
            chance = judge_move(board, rules, heuristic_move(board, rules), mind)
            tally.total += chance if board.to_move == seat else 1 - chance
        tally.count += 1
        spent += _DEAL + made // _MOVES_A_POSITION + mind.work.judged - judged
        if way != GLANCE and spent >= allowance:
            break
    return spent


@inlined
def _play_out(board: Board, rules: Options, way: int, moves: Cells[int], mind: Mind) -> int:
    """Returns the number of moves."""
    for made in range(LONGEST):
        if board.to_move == NOBODY:
            return made
        if way == BY_HEURISTIC:
            move = heuristic_move(board, rules)
        else:
            count, move = list_moves(board, rules, moves), moves[0]
            if count > 1:
                move, _ = quick_move(board, rules, moves, count, mind)
        make_move(board, rules, move)
    return LONGEST
