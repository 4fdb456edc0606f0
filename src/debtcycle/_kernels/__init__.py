"""The Debt Cycle on flat records, for Numba: a `cardrules._fast.kernels.Kernels`."""

# ruff: noqa: F401
# mypy: implicit-reexport

import cardrules._fast  # Says what to install before NumPy is missed.
from debtcycle._kernels.board import Board
from debtcycle._kernels.chances import chance_of, judge
from debtcycle._kernels.encoding import action_index, move_at, observe, public_index
from debtcycle._kernels.legality import MOST_MOVES, list_moves, random_move
from debtcycle._kernels.notes import note
from debtcycle._kernels.packing import pack_action, pack_rules, pack_state, unpack_state
from debtcycle._kernels.policies import LUCK_SLOTS, heuristic_move, luck_slot, margin, stand_in
from debtcycle._kernels.sampling import redeal
from debtcycle._kernels.step import payoff, start, step
from debtcycle._players.chances import shipped
from debtcycle._players.codes import Options

NAME = "debtcycle"
USUAL_ITERATIONS = 1_000
TRUST = 0.5  # The heuristic is seldom wrong, and the playouts are mostly luck.
