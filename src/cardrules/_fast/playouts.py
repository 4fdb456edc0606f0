"""The moves that the expert studies, the worlds that it tries, and search without a network."""

from typing import Protocol, cast

import numpy as np

from cardrules._fast.compiling import inlined_template, kernel, template
from cardrules._fast.kernels import NO_LUCK, NOBODY, AnyBoard, AnyOptions, B_in, O_in, Steps
from cardrules._fast.primitives import Dice, next_word, set_stream
from cardrules._fast.structs import Cells, copy_of

ROOT, WORLD, TRIAL = range(3)  # A search works on an array of boards.
BOARDS = 3
EVERY_MOVE = -1


class Arm:
    """A move, and what is known of it."""

    move: int
    playouts: int
    payoff: float  # summed over its playouts
    score: float  # what it is ranked by
    figure: float  # its expected payoff
    # Only the search with a network uses the rest.
    guess: float
    turn_end: float  # the network's opinion of where this turn ends
    leader: float  # the best score at the time when this arm was dropped
    wins: int
    losses: int


class Inquiry:
    """How far a search has come."""

    dice: Dice
    move_count: int  # or EVERY_MOVE
    budget: int
    spent: int  # 0 starts the search afresh
    finished: int
    arm_count: int
    live: int  # The first `live` arms are still searched; the rest are in order of merit.
    place: int  # the next arm to be played in this world
    luck: int  # this world's rolls


@inlined_template
def set_arms(
    search: Inquiry, moves: Cells[int], arms: Cells[Arm], root: AnyBoard, rules: AnyOptions
) -> None:
    """One arm for each set of like moves. Each of `moves` is replaced by its arm's."""
    if search.move_count == EVERY_MOVE:
        search.move_count = game.list_moves(root, rules, moves)
    count = 0
    for place in range(search.move_count):
        move = moves[place] = game.stand_in(root, rules, moves[place])
        known = False
        for earlier in range(count):
            known |= arms[earlier].move == move
        if not known:
            arm = arms[count]
            arm.move, arm.playouts, arm.wins, arm.losses = move, 0, 0, 0
            arm.payoff = arm.score = arm.figure = 0.0
            count += 1
    search.arm_count = search.live = count
    search.place = search.finished = 0


@inlined_template
def deal_world(search: Inquiry, boards: Cells[AnyBoard], rules: AnyOptions) -> None:
    boards[WORLD] = boards[ROOT]
    world = boards[WORLD]
    world.dice.word = next_word(search.dice)
    game.redeal(world, rules, world.to_move)
    search.luck = int(next_word(world.dice) >> np.uint64(1))


@kernel
def rank(search: Inquiry, arms: Cells[Arm]) -> None:
    """Sort the live arms, the best first."""
    for place in range(1, search.live):
        while place and arms[place].score > arms[place - 1].score:
            swap(arms, place, place - 1)
            place -= 1


@kernel
def swap(arms: Cells[Arm], one: int, other: int) -> None:
    first = copy_of(arms[one])
    arms[one] = arms[other]
    arms[other] = first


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
