"""The built-in policies, as `simulate` and `VectorEnv` seat them."""

import threading
from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import shown
from cardrules._core.game import RulesLike
from cardrules._fast.compiling import template
from cardrules._fast.dice import Dice, next_word
from cardrules._fast.expert import expert_player
from cardrules._fast.kernels import NO_MOVE, AnyBoard, AnyOptions, Kernels, game
from cardrules._fast.structs import Cells
from cardrules._search.network_file import BaseNetwork

PolicyName: TypeAlias = Literal["random", "heuristic", "expert"]

# Who decides for a seat. An expert is called from Python, so that Ctrl-C can stop its search.
RANDOM, HEURISTIC, EXPERT, CALLER = range(4)
# A compiled loop goes back to Python after this many moves, some milliseconds' worth, for the same.
MOVES_AT_A_TIME = 2**19

_COMPILED = {"random": RANDOM, "heuristic": HEURISTIC}

Player: TypeAlias = Callable[[np.void, int, threading.Event], int]


class Seats:
    """A policy for each seat, or None where the caller plays. It serves one thread at a time."""

    def __init__(
        self,
        kernels: Kernels,
        rules: RulesLike,
        policies: Sequence[object],
        network: BaseNetwork | None = None,
    ) -> None:
        if len(policies) != rules.players:
            got = len(policies)
            raise ValueError(f"these rules seat {rules.players} players, but got {got} policies")
        self.codes: NDArray[np.int64] = np.full(rules.players, CALLER, np.int64)
        self._experts: dict[int, Player] = {}
        for seat, policy in enumerate(policies):
            if isinstance(policy, str) and policy in _COMPILED:
                self.codes[seat] = _COMPILED[policy]
            elif policy is not None:
                player = expert_player(policy, kernels, rules, network)
                if player is None:
                    raise not_a_policy(kernels, policy)
                self.codes[seat], self._experts[seat] = EXPERT, player

    def expert_move(self, board: np.void, dice: np.void, stop: threading.Event) -> int:
        """The move of the expert whose turn it is, after `policy_move` has left it open."""
        return self._experts[int(board["to_move"])](board, int(dice["word"]) >> 1, stop)


def not_a_policy(kernels: Kernels, policy: object) -> Exception:
    allowed = f'"random", "heuristic", "expert" or {kernels.NAME}.agents.Expert(iterations=...)'
    error = ValueError if isinstance(policy, str) else TypeError
    return error(f"a policy must be {allowed}, not {shown(policy)}")


@template
def policy_move(board: AnyBoard, rules: AnyOptions, code: int, dice: Dice) -> int:
    """The policy's move, or NO_MOVE if it is an expert, whom Python must ask."""
    if code == RANDOM:
        return game.random_move(board, rules, dice)
    if code == HEURISTIC:
        return game.heuristic_move(board, rules)
    dice.word = next_word(dice)  # An expert's seed.
    return NO_MOVE


@template
def forced_move(board: AnyBoard, rules: AnyOptions, moves: Cells[int]) -> int:
    """The only legal move, which spares asking an expert, or NO_MOVE."""
    return moves[0] if game.list_moves(board, rules, moves) == 1 else NO_MOVE
