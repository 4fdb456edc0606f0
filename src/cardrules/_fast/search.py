"""The expert's search: all moves are played out in the same worlds, and the worst drop out."""

from typing import Annotated

import numpy as np

from cardrules._fast.compiling import kernel, template
from cardrules._fast.dice import Dice, next_word, set_stream
from cardrules._fast.kernels import LUCK_SLOTS, NO_LUCK, NOBODY, AnyBoard, AnyOptions, game
from cardrules._fast.structs import Cells, Struct

MOST_MOVES = 2100  # The Duel at its largest has 63 x 32 summons, and 34 other moves.
# A search works on an array of three boards.
ROOT, _WORLD, _TRIAL = range(3)
BOARDS = 3
_SMALL_SAMPLE = 100


class Arm(Struct):
    """A move, and the sums over its playouts."""

    move: int
    playouts: int
    payoff: Annotated[float, np.float64]
    score: Annotated[float, np.float64]


class Search(Struct):
    dice: Dice
    playouts: int
    arm_count: int
    live: int  # The first `live` arms are still searched; the rest are in order of merit.
    slot_uses: Annotated[Cells[int], np.int32, LUCK_SLOTS]
    moves: Annotated[Cells[int], np.int64, MOST_MOVES]
    stand_ins: Annotated[Cells[int], np.int64, MOST_MOVES]
    arms: Annotated[Cells[Arm], Arm.dtype, MOST_MOVES + 1]  # The last is room for a swap.


@template
def search_on(
    search: Search,
    boards: Cells[AnyBoard],
    rules: AnyOptions,
    move_count: int,
    budget: int,
    pause_at: int,
    time_used: float,
) -> None:
    """Search the first `move_count` of `search.moves` until `pause_at` playouts are done.

    It starts afresh if `search.playouts` is 0. The best arm is left first. `time_used` is the
    share of a time budget that has gone.
    """
    root, world, trial = boards[ROOT], boards[_WORLD], boards[_TRIAL]
    seat = root.to_move
    if search.playouts == 0:
        _set_arms(search, root, rules, move_count)
    usual = game.rollout_move(root, rules) if game.TRUST else -1
    while search.playouts < pause_at:
        boards[_WORLD] = root
        world.dice.word = next_word(search.dice)
        game.redeal(world, rules, seat)
        luck = int(next_word(world.dice) >> np.uint64(1))
        keen_rivals = luck & 1  # Rivals may play well or plainly, so the worlds have both.
        for place in range(search.live):
            arm = search.arms[place]
            boards[_TRIAL] = world
            play_out(search, trial, rules, arm.move, luck, keen_rivals)
            payoff = game.payoff(trial, rules, seat)
            arm.playouts += 1
            arm.payoff += payoff
            # Margins steady a small sample. In a large one they would only bias it, so they fade.
            fade = min(1.0, _SMALL_SAMPLE / arm.playouts)
            arm.score += payoff + fade * game.margin(trial, rules, seat)
            if arm.move == usual:
                # These add up to TRUST * sqrt(playouts), which grows as the noise does.
                arm.score += game.TRUST / (2 * arm.playouts**0.5)
        search.playouts += search.live
        _rank_and_drop(search, max(time_used, search.playouts / budget))


@template
def play_out(
    search: Search, board: AnyBoard, rules: AnyOptions, move: int, luck: int, keen_rivals: int
) -> None:
    """Make `move` and finish the game. With one `luck`, like moves meet like rolls in any order."""
    seat = board.to_move
    for slot in range(LUCK_SLOTS):
        search.slot_uses[slot] = 0
    while True:
        slot = game.luck_slot(board, move)
        if slot != NO_LUCK:
            set_stream(board.dice, luck, slot + LUCK_SLOTS * search.slot_uses[slot])
            search.slot_uses[slot] += 1
        game.step(board, rules, move)
        if board.to_move == NOBODY:
            return
        if board.to_move == seat or keen_rivals:
            move = game.rollout_move(board, rules)
        else:
            move = game.heuristic_move(board, rules)


@template
def _set_arms(search: Search, root: AnyBoard, rules: AnyOptions, move_count: int) -> None:
    count = 0
    for place in range(move_count):
        move = game.stand_in(root, rules, search.moves[place])
        search.stand_ins[place] = move
        known = False
        for earlier in range(count):
            known |= search.arms[earlier].move == move
        if not known:
            arm = search.arms[count]
            arm.move, arm.playouts, arm.payoff, arm.score = move, 0, 0.0, 0.0
            count += 1
    search.arm_count = search.live = count


@kernel
def _rank_and_drop(search: Search, progress: float) -> None:
    """The live arms halve at even steps of the budget, down to two."""
    arms = search.arms
    for place in range(1, search.live):
        while place and arms[place].score > arms[place - 1].score:
            arms[MOST_MOVES] = arms[place]
            arms[place] = arms[place - 1]
            arms[place - 1] = arms[MOST_MOVES]
            place -= 1
    while search.live > 2 and search.live - 1 >= search.arm_count ** (1.0 - progress):
        search.live -= 1
