"""`Expert`'s search: each move is played out by the heuristic, in the same possible worlds."""

import numpy as np

from cardrules._fast.compiling import inlined, kernel, template
from cardrules._fast.kernels import NOBODY, Kernels
from cardrules._fast.primitives import set_stream
from cardrules._fast.structs import Cells, copy_of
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
from debtcycle._engine.rules import MAX_PLAYERS
from debtcycle._kernels.board import PASS, Board
from debtcycle._kernels.policies import heuristic_move
from debtcycle._kernels.step import payoff, step
from debtcycle._players.worth import MOST_KINDS, Options, position_of

# How far, in noise, a move must outdo the heuristic's before the search prefers it. The heuristic
# is seldom wrong, and the playouts are mostly luck.
_TRUST = 0.5
_MARGIN = 0.01
_SMALL_SAMPLE = 100
_LONGEST_PLAYOUT = 1_000  # moves; a longer game is scored as it stands, to keep to the clock


class Thinker(BaseThinker):
    def __init__(self, kernels: Kernels, rules: object, network: object) -> None:
        super().__init__(kernels, rules, search_on, np.empty(MAX_PLAYERS * MOST_KINDS, np.int64))


@template
def search_on(
    search: Inquiry,
    moves: Cells[int],
    arms: Cells[Arm],
    boards: Cells[Board],
    rules: Options,
    slot_uses: Cells[int],
    pause_at: int,
    time_used: float,
) -> None:
    """Search until `pause_at` playouts are done. The best arm is left first.

    `time_used` is the share of a time budget that has gone.
    """
    root = boards[ROOT]
    seat, usual = root.to_move, heuristic_move(root, rules)
    if search.spent == 0:
        set_arms(search, moves, arms, root, rules)
        for place in range(search.arm_count):
            if arms[place].move == usual:  # It is played if time runs out in the first world.
                swap(arms, 0, place)
    while search.spent < pause_at and not search.finished:
        if search.place == 0:
            deal_world(search, boards, rules)
        arm = arms[search.place]
        trial = copy_of(boards[WORLD])
        _play_out(trial, rules, arm.move, search.luck, slot_uses)
        share = payoff(trial, rules, seat)
        arm.playouts += 1
        arm.payoff += share
        arm.figure = arm.payoff / arm.playouts
        # Margins steady a small sample. In a large one they would only bias it, so they fade.
        fade = min(1.0, _SMALL_SAMPLE / arm.playouts)
        arm.score += share + fade * _margin(trial, rules, seat)
        if arm.move == usual:
            # These add up to _TRUST * sqrt(playouts), which grows as the noise does.
            arm.score += _TRUST / (2 * arm.playouts**0.5)
        search.spent += 1
        search.place += 1
        if search.place == search.live:
            search.place = 0
            search.finished = search.spent >= search.budget
            rank(search, arms)
            # The live arms halve at even steps of the budget, down to two.
            left = 1.0 - max(time_used, search.spent / search.budget)
            while search.live > 2 and search.live - 1 >= search.arm_count**left:
                search.live -= 1


@inlined
def _play_out(board: Board, rules: Options, move: int, luck: int, slot_uses: Cells[int]) -> None:
    """Make `move` and finish the game, with the heuristic in every seat."""
    for slot in range(len(slot_uses)):
        slot_uses[slot] = 0
    for _ in range(_LONGEST_PLAYOUT):
        if move != PASS:  # A seat's second card of a kind rolls the same, whenever it is played.
            slot = board.to_move * MOST_KINDS + move
            set_stream(board.dice, luck, slot + len(slot_uses) * slot_uses[slot])
            slot_uses[slot] += 1
        step(board, rules, move)
        if board.to_move == NOBODY:
            return
        move = heuristic_move(board, rules)


@kernel
def _margin(board: Board, rules: Options, seat: int) -> float:
    """A little that is added to a payoff, in proportion to the lead over the nearest rival."""
    at = position_of(board, rules, seat)
    return _MARGIN * max(-5, min(5, at.least - at.debt))
