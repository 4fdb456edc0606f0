"""The Debt Cycle on flat records, for Numba: a `cardrules._fast.kernels.Kernels`."""

# ruff: noqa: F401
# mypy: implicit-reexport

import cardrules._fast  # Says what to install before NumPy is missed.
from debtcycle._kernels.board import MOST_MOVES, Board, list_moves, random_move
from debtcycle._kernels.encoding import action_index, move_at, observe, public_index
from debtcycle._kernels.packing import pack_action, pack_rules, pack_state, unpack_state
from debtcycle._kernels.playouts import Thinker
from debtcycle._kernels.policies import chance_of, heuristic_move, judge, note, stand_in
from debtcycle._kernels.step import payoff, redeal, start, step
from debtcycle._players.search import shipped
from debtcycle._players.worth import Options

NAME = "debtcycle"
USUAL_ITERATIONS = 1_000
