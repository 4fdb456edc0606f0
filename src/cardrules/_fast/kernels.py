"""What the shared drivers need of a game's `_kernels` package."""

from collections.abc import Callable
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from cardrules._fast.dice import Dice
from cardrules._fast.structs import Cells, Struct

NOBODY = NO_LUCK = NO_MOVE = -1


class AnyBoard(Protocol):
    dice: Dice
    to_move: int
    ending: int
    round: int


class AnyOptions(Protocol):
    players: int


class Kernels(Protocol):
    """The methods are compiled, and take a board and its options. A move is the game's number."""

    NAME: str
    MOST_MOVES: int
    """The most that `list_moves` can write, under any rules."""

    @property
    def Board(self) -> type[Struct]: ...
    @property
    def Options(self) -> type[Struct]: ...

    @property
    def pack_rules(self) -> Callable[[Any], NDArray[np.void]]: ...
    @property
    def pack_state(self) -> Callable[[Any], NDArray[np.void]]: ...
    @property
    def pack_action(self) -> Callable[[Any, Any], int]: ...
    @property
    def unpack_state(self) -> Callable[[np.void, Any], Any]: ...

    def weights(self) -> np.void: ...
    def __hash__(self) -> int: ...

    def start(self, board: Any, rules: Any, /) -> None: ...
    def step(self, board: Any, rules: Any, move: int, /) -> None: ...
    def payoff(self, board: Any, rules: Any, seat: int, /) -> float: ...
    def list_moves(self, board: Any, rules: Any, moves: Cells[int], /) -> int: ...
    def redeal(self, board: Any, rules: Any, viewer: int, /) -> None: ...
    def random_move(self, board: Any, rules: Any, dice: Dice, /) -> int: ...
    def heuristic_move(self, board: Any, rules: Any, /) -> int: ...

    def stand_in(self, board: Any, rules: Any, move: int, /) -> int:
        """The first legal move that is worth the same as `move`, so that only it is searched."""

    def chance_of(self, board: Any, rules: Any, seat: int, weights: Any, work: Any, /) -> float:
        """`agents.win_chance` of the seat's view."""

    def note(self, board: Any, rules: Any, seat: int, move: int, sign: int, notes: Any, /) -> None:
        """Keeps a balance report's details. `sign` is -1 before the move, and 1 after it."""

    def observe(self, board: Any, rules: Any, seat: int, numbers: Cells[float], /) -> None:
        """The seat's observation before scaling, written over zeros."""

    def action_index(self, board: Any, rules: Any, move: int, /) -> int:
        """A legal move's index in the encoding."""

    def public_index(self, rules: Any, index: int, /) -> int:
        """As much of an action's index as the other seats may know."""

    def move_at(self, board: Any, rules: Any, index: int, /) -> int:
        """The legal move of an open game at any `index`, or NO_MOVE if there is none."""


game = cast(Kernels, None)
"""In each game's copy of a `@template`, this name stands for that game's kernels."""
