"""What both games' experts search with: the moves that they study, and the worlds that they try.

The search itself is each game's own, and is in its `_kernels`.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from cardrules._fast.compiling import inlined_template, kernel, ready_for
from cardrules._fast.kernels import AnyBoard, AnyOptions, Kernels, game, options_for
from cardrules._fast.primitives import Dice, next_word
from cardrules._fast.structs import Cells, copy_of, dtype_of, overwrite, zeros
from cardrules._search.searcher import Budget, in_order

ROOT, WORLD = range(2)  # A search's boards: the position, and one deal of its hidden cards.
EVERY_MOVE = -1
# The search comes up for air this often, to read the clock and to let Ctrl-C in.
_SLICES = 20
_LONGEST_SLICE = 0.02

_Board = TypeVar("_Board", bound=AnyBoard)


class Arm:
    """A move, and what is known of it."""

    move: int
    playouts: int
    payoff: float  # summed over its playouts
    score: float  # what it is ranked by
    figure: float  # its expected payoff
    # Only a search with a network uses the rest.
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
            arm.move = move
            arm.playouts = 0
            arm.wins = 0
            arm.losses = 0
            arm.payoff = arm.score = arm.figure = 0.0
            count += 1
    search.arm_count = search.live = count
    search.place = search.finished = 0


@inlined_template
def deal_world(search: Inquiry, boards: Cells[_Board], rules: AnyOptions) -> None:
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


class BaseThinker:
    """One thread's search under one rule set. Building it compiles it."""

    def __init__(
        self, kernels: Kernels, rules: object, search_on: Callable[..., None], *tools: object
    ) -> None:
        """`search_on` is a template. `tools` are its arguments after the rules."""
        self._search = zeros(Inquiry, 1)[0]
        self._moves = np.empty(kernels.MOST_MOVES, np.int64)
        self._arms = np.empty(kernels.MOST_MOVES, dtype_of(Arm))
        self._boards = zeros(kernels.Board, 2)
        options = options_for(kernels, rules)[0]
        arguments = self._search, self._moves, self._arms, self._boards, options, *tools
        self._run = partial(ready_for(search_on, kernels, *arguments, 0, 0.0), *arguments)

    def figures(
        self, board: np.void, moves: list[int] | None, seed: int, budget: Budget
    ) -> dict[int, float]:
        """The expected payoff of each of `moves`, or of all, with the one to play first."""
        search = self._search
        overwrite(self._boards, board)
        search["dice"]["word"] = seed
        search["spent"] = 0
        search["budget"] = budget.iterations
        search["move_count"] = EVERY_MOVE if moves is None else len(moves)
        if moves is not None:
            self._moves[: len(moves)] = moves
        self._think(budget)
        arms = self._arms[: search["arm_count"]]
        figures = dict(zip(arms["move"].tolist(), arms["figure"].tolist(), strict=True))
        if moves is None:
            return figures
        # Each move has been replaced by the one that stood in for it.
        stand_ins = self._moves[: len(moves)].tolist()
        played = moves[stand_ins.index(arms["move"][0])]
        return in_order(dict(zip(moves, map(figures.__getitem__, stand_ins), strict=True)), played)

    def _think(self, budget: Budget) -> None:
        """Search until the budget or the time runs out."""
        pause_at = 1
        time_used = 0.0
        first_slice = budget.elapsed()
        while True:
            self._run(pause_at, time_used)
            spent = budget.playouts = int(self._search["spent"])
            elapsed = budget.elapsed()
            time_used = elapsed / budget.seconds
            if self._search["finished"] or time_used >= 1 or budget.is_stopped():
                return
            pause_in = min(budget.seconds * min(1 / _SLICES, 1 - time_used), _LONGEST_SLICE)
            pace = spent / max(elapsed - first_slice, 1e-6)
            # The first few playouts may have been short ones, so their pace is not trusted far.
            pause_at = spent + 1 + min(int(pace * pause_in), 8 * spent)
