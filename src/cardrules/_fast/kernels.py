"""What the shared drivers need of a game's `_kernels` package."""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any, Protocol, cast

import numpy as np

from cardrules._fast.compiling import GameKernels, template
from cardrules._fast.network import Mind
from cardrules._fast.primitives import Dice
from cardrules._fast.structs import Cells, Records
from cardrules._search.network import BaseNetwork
from cardrules._search.searcher import Budget

NOBODY = NO_MOVE = -1


class AnyBoard(Protocol):
    dice: Dice
    to_move: int
    ending: int
    round: int


class AnyOptions(Protocol):
    @property
    def players(self) -> int: ...


class Thinker(Protocol):
    """A `thinking.BaseThinker`."""

    def figures(
        self, board: np.void, moves: list[int] | None, seed: int, budget: Budget
    ) -> dict[int, float]: ...


class Kernels(GameKernels, Protocol):
    """The package as Python uses it. `Any` is the game's own rules, state or action."""

    MOST_MOVES: int
    """The most that `list_moves` can write, under any rules."""
    USUAL_ITERATIONS: int
    """`Expert`'s budget, if it is given none."""

    @property
    def Board(self) -> type[AnyBoard]: ...
    @property
    def Options(self) -> type: ...
    @property
    def Thinker(self) -> Callable[["Kernels", Any, BaseNetwork | None], Thinker]: ...
    def pack_rules(self, rules: Any) -> Records: ...
    def pack_state(self, state: Any) -> Records: ...
    def pack_action(self, rules: Any, action: Any) -> int: ...
    def unpack_state(self, record: np.void, rules: Any) -> Any: ...
    def shipped(self) -> BaseNetwork: ...


class Steps(Protocol):
    """The package as compiled code uses it. A move is the game's own number."""

    def start(self, board: AnyBoard, rules: AnyOptions) -> None: ...
    def step(self, board: AnyBoard, rules: AnyOptions, move: int) -> None: ...
    def payoff(self, board: AnyBoard, rules: AnyOptions, seat: int) -> float: ...
    def list_moves(self, board: AnyBoard, rules: AnyOptions, moves: Cells[int]) -> int: ...
    def redeal(self, board: AnyBoard, rules: AnyOptions, viewer: int) -> None: ...
    def random_move(self, board: AnyBoard, rules: AnyOptions, dice: Dice) -> int: ...
    def heuristic_move(self, board: AnyBoard, rules: AnyOptions) -> int: ...

    def stand_in(self, board: AnyBoard, rules: AnyOptions, move: int) -> int:
        """The first legal move that is worth the same as `move`, so that only it is searched."""

    def chance_of(self, board: AnyBoard, rules: AnyOptions, seat: int, mind: Mind) -> float:
        """`agents.win_chance` of the seat's view."""

    def note(
        self, board: AnyBoard, rules: AnyOptions, seat: int, move: int, sign: int, notes: Cells[int]
    ) -> None:
        """Keeps a balance report's details. `sign` is -1 before the move, and 1 after it."""

    def observe(self, board: AnyBoard, rules: AnyOptions, seat: int, row: Cells[float]) -> None:
        """The seat's observation before scaling, written over zeros."""

    def action_index(self, board: AnyBoard, rules: AnyOptions, move: int) -> int:
        """A legal move's index in the encoding."""

    def public_index(self, rules: AnyOptions, index: int) -> int:
        """As much of an action's index as the other seats may know."""

    def move_at(self, board: AnyBoard, rules: AnyOptions, index: int) -> int:
        """The legal move of an open game at any `index`, or NO_MOVE if there is none."""


game = cast(Steps, None)
"""In each game's copy of a `@template`, this name stands for that game's kernels."""


def rules_of(state: object) -> object:
    """Both games' states hold their rules, which a user's own `Game` need not."""
    return attrgetter("rules")(state)


def options_for(kernels: Kernels, rules: object) -> Records:
    return _packed_rules(kernels, rules)  # A cached function would take only a `Hashable`.


@lru_cache(maxsize=64)
def _packed_rules(kernels: Kernels, rules: object) -> Records:
    return kernels.pack_rules(rules)


@template
def write_observation(
    board: AnyBoard, rules: AnyOptions, seat: int, factors: Cells[float], numbers: Cells[float]
) -> None:
    for place in range(len(factors)):
        numbers[place] = 0
    game.observe(board, rules, seat, numbers)
    for place in range(len(factors)):
        numbers[place] *= factors[place]


@template
def write_mask(
    board: AnyBoard, rules: AnyOptions, moves: Cells[int], move_count: int, mask: Cells[int]
) -> None:
    """Marks the listed moves, over zeros."""
    for place in range(move_count):
        mask[game.action_index(board, rules, moves[place])] = 1
