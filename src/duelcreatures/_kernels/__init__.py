"""The Duel of Creatures on flat records, for Numba: a `cardrules._fast.kernels.Kernels`."""

# ruff: noqa: F401
# mypy: implicit-reexport

import cardrules._fast  # Says what to install before NumPy is missed.
from duelcreatures._kernels.board import MOST_MOVES, Board, list_moves, random_move
from duelcreatures._kernels.encoding import action_index, move_at, observe, public_index
from duelcreatures._kernels.judging import chance_of, judge
from duelcreatures._kernels.lookahead import Thinker
from duelcreatures._kernels.packing import pack_action, pack_rules, pack_state, unpack_state
from duelcreatures._kernels.policies import heuristic_move, note, stand_in
from duelcreatures._kernels.step import payoff, redeal, start, step
from duelcreatures._players.chances import shipped
from duelcreatures._players.tables import Options

NAME = "duelcreatures"
USUAL_ITERATIONS = 2_000
