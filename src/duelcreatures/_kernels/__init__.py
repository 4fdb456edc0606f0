"""The Duel of Creatures on flat records, for Numba: a `cardrules._fast.kernels.Kernels`."""

import cardrules._fast  # noqa: F401  (Says what to install before NumPy is missed.)
from duelcreatures._kernels.board import Board, Options
from duelcreatures._kernels.encoding import action_index, move_at, observe
from duelcreatures._kernels.judging import cards_held, judge, judge_move, turn_is_spent, weights_for
from duelcreatures._kernels.legality import MOST_MOVES, list_moves, random_move
from duelcreatures._kernels.notes import note
from duelcreatures._kernels.options import pack_rules
from duelcreatures._kernels.packing import pack_action, pack_state, unpack_state
from duelcreatures._kernels.policies import heuristic_move, luck_slot, margin, stand_in
from duelcreatures._kernels.rollout import rollout_move
from duelcreatures._kernels.sampling import draw_ahead, redeal
from duelcreatures._kernels.step import payoff, start, step

NAME = "duelcreatures"
TRUST = 0.0
LUCK_SLOTS = 3  # each seat's army, and the refill

__all__ = [
    "LUCK_SLOTS",
    "MOST_MOVES",
    "NAME",
    "TRUST",
    "Board",
    "Options",
    "action_index",
    "cards_held",
    "draw_ahead",
    "heuristic_move",
    "judge",
    "judge_move",
    "list_moves",
    "luck_slot",
    "margin",
    "move_at",
    "note",
    "observe",
    "pack_action",
    "pack_rules",
    "pack_state",
    "payoff",
    "random_move",
    "redeal",
    "rollout_move",
    "stand_in",
    "start",
    "step",
    "turn_is_spent",
    "unpack_state",
    "weights_for",
]
