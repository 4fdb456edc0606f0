"""The names that are the same in both games' `fast` modules."""

from cardrules._fast.board import (
    copy,
    determinize,
    heuristic_move,
    is_over,
    legal_moves,
    observe,
    payoff,
    random_move,
    step,
    to_move,
    win_chance,
)
from cardrules._fast.bulk import Simulation, Trajectories
from cardrules._fast.vector import Batch

__all__ = [
    "Batch",
    "Simulation",
    "Trajectories",
    "copy",
    "determinize",
    "heuristic_move",
    "is_over",
    "legal_moves",
    "observe",
    "payoff",
    "random_move",
    "step",
    "to_move",
    "win_chance",
]
