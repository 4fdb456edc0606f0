"""The Duel of Creatures on flat records, for Numba: a `cardrules._fast.kernels.Kernels`."""

# ruff: noqa: F401
# mypy: implicit-reexport

import cardrules._fast  # Says what to install before NumPy is missed.
from duelcreatures._kernels.board import Board, Options
from duelcreatures._kernels.encoding import action_index, move_at, observe, public_index
from duelcreatures._kernels.judging import chance_of, judge, judge_move, quick_move, weights
from duelcreatures._kernels.legality import MOST_MOVES, list_moves, random_move
from duelcreatures._kernels.lines import make_move_with, position_key
from duelcreatures._kernels.notes import note
from duelcreatures._kernels.options import pack_rules
from duelcreatures._kernels.packing import pack_action, pack_state, unpack_state
from duelcreatures._kernels.policies import heuristic_move, stand_in
from duelcreatures._kernels.sampling import redeal
from duelcreatures._kernels.step import payoff, start, step

NAME = "duelcreatures"
