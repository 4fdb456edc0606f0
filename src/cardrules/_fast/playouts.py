"""Search without a network: moves are played out in the same worlds, and the worst drop out."""

from typing import Protocol, cast

from cardrules._fast.arms import (
    ROOT,
    TRIAL,
    WORLD,
    Arm,
    Inquiry,
    deal_world,
    rank,
    set_arms,
    swap,
)
from cardrules._fast.compiling import inlined_template, template
from cardrules._fast.dice import set_stream
from cardrules._fast.kernels import NO_LUCK, NOBODY, AnyBoard, AnyOptions, B_in, O_in, Steps
from cardrules._fast.structs import Cells


class PlaysOut(Steps[B_in, O_in], Protocol):
    """The kernels of a game whose expert searches in this way."""

    TRUST: float
    """How far, in noise, a move must outdo the heuristic's before the search prefers it."""
    LUCK_SLOTS: int
    """How many numbers `luck_slot` may give."""

    def luck_slot(self, board: B_in, move: int, /) -> int:
        """A number below LUCK_SLOTS that like moves share, or NO_LUCK if `move` needs no dice."""

    def margin(self, board: B_in, rules: O_in, seat: int, /) -> float:
        """A little that the search adds to a payoff, more for a clearer win."""


game = cast(PlaysOut[AnyBoard, AnyOptions], None)

_SMALL_SAMPLE = 100
_LONGEST_PLAYOUT = 1_000  # moves; a longer game is scored as it stands, to keep to the clock


@template
def search_on(
    search: Inquiry,
    moves: Cells[int],
    arms: Cells[Arm],
    boards: Cells[AnyBoard],
    rules: AnyOptions,
    pause_at: int,
    time_used: float,
    slot_uses: Cells[int],
) -> None:
    """Search until `pause_at` playouts are done. The best arm is left first.

    `time_used` is the share of a time budget that has gone.
    """
    root, trial = boards[ROOT], boards[TRIAL]
    seat, usual = root.to_move, game.heuristic_move(root, rules)
    if search.spent == 0:
        set_arms(search, moves, arms, root, rules)
        for place in range(search.arm_count):
            if arms[place].move == usual:  # It is played if time runs out in the first world.
                swap(arms, 0, place)
    while search.spent < pause_at and not search.finished:
        if search.place == 0:
            deal_world(search, boards, rules)
        arm = arms[search.place]
        boards[TRIAL] = boards[WORLD]
        play_out(trial, rules, arm.move, search.luck, slot_uses)
        payoff = game.payoff(trial, rules, seat)
        arm.playouts += 1
        arm.payoff += payoff
        arm.figure = arm.payoff / arm.playouts
        # Margins steady a small sample. In a large one they would only bias it, so they fade.
        fade = min(1.0, _SMALL_SAMPLE / arm.playouts)
        arm.score += payoff + fade * game.margin(trial, rules, seat)
        if arm.move == usual:
            # These add up to TRUST * sqrt(playouts), which grows as the noise does.
            arm.score += game.TRUST / (2 * arm.playouts**0.5)
        search.spent += 1
        search.place += 1
        if search.place == search.live:
            search.place, search.finished = 0, search.spent >= search.budget
            rank(search, arms)
            # The live arms halve at even steps of the budget, down to two.
            left = 1.0 - max(time_used, search.spent / search.budget)
            while search.live > 2 and search.live - 1 >= search.arm_count**left:
                search.live -= 1


@inlined_template
def play_out(
    board: AnyBoard, rules: AnyOptions, move: int, luck: int, slot_uses: Cells[int]
) -> None:
    """Make `move` and finish the game, with the heuristic in every seat."""
    for slot in range(len(slot_uses)):
        slot_uses[slot] = 0
    for _ in range(_LONGEST_PLAYOUT):
        slot = game.luck_slot(board, move)
        if slot != NO_LUCK:  # With one `luck`, like moves meet like rolls in any order.
            set_stream(board.dice, luck, slot + len(slot_uses) * slot_uses[slot])
            slot_uses[slot] += 1
        game.step(board, rules, move)
        if board.to_move == NOBODY:
            return
        move = game.heuristic_move(board, rules)
