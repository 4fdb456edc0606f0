"""What the expert's two searches share: the moves under study, and worlds to try them in."""

import numpy as np

from cardrules._fast.compiling import inlined_template, kernel
from cardrules._fast.dice import Dice, next_word
from cardrules._fast.kernels import AnyBoard, AnyOptions, game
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
