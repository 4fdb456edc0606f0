"""A board in the encoding of the RL environments."""

from cardrules._fast.compiling import template
from cardrules._fast.kernels import AnyBoard, AnyOptions, game
from cardrules._fast.structs import Cells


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
