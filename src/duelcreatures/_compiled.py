"""What is built on the kernels: `Expert`, and the classes of `fast`."""

from collections.abc import Sequence
from typing import ClassVar

import attrs

from cardrules import Agent
from cardrules._core.errors import needs_extra
from duelcreatures._engine.actions import Action
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import State
from duelcreatures._engine.views import View
from duelcreatures._game.game import GAME
from duelcreatures._players.chances import Network, checked_network
from duelcreatures._players.heuristic import heuristic

with needs_extra("fast", "duelcreatures.agents.Expert"):
    from cardrules._fast.board import BaseBoard
    from cardrules._fast.bulk import PolicyName
    from cardrules._fast.expert import BaseExpert
    from cardrules._fast.kernels import Kernels
    from cardrules._fast.simulating import simulate_for
    from cardrules._fast.vector import BaseVectorEnv
    from duelcreatures import _kernels as kernels
    from duelcreatures._encoding import DuelEncoding


@attrs.frozen(kw_only=True, getstate_setstate=False, repr=False)
class Expert(BaseExpert[View, Action]):
    """The strongest agent. It plays the network's best moves on for some turns, in machine code.

    It needs the `fast` extra. Building the first one compiles it, so that no move is charged for
    that, and later runs use a cache. An army of more than 63 creatures raises `InvalidRules`.

    Attributes:
        iterations: The most positions that it judges for one move. With this limit alone, a seed
            repeats its moves on one kind of processor. With neither limit, it is 2,000.
        seconds: The most time for one move. With both limits, the first to run out stops it.
        network: A `Network` in place of the shipped one.

    Raises:
        ValueError: A limit is not above 0.
    """

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _usual_iterations = kernels.USUAL_ITERATIONS
    _guide = heuristic

    network: Network | None = attrs.field(default=None, converter=checked_network)

    @property
    def _network(self) -> Network | None:
        return self.network

    def __repr__(self) -> str:
        more = f", network={self.network}" if self.network else ""
        return f"Expert(iterations={self.iterations}, seconds={self.seconds}{more})"


class Board(BaseBoard[State, View, Action]):
    """One whole game, hidden cards included, which the functions of `fast` change in place.

    A move is an action's number in the encoding of the RL environments, and has a meaning only for
    the position that listed it.

    Build a board in Python, and pass it to `@njit` code as an argument, never as a global. Boards
    can be returned, kept in lists and pickled. With `nogil=True` or `prange`, threads may share a
    board to read or copy it, but each must move on its own copy: nothing checks that.

    Args:
        start: A `State`, or a `View`, whose hidden cards are dealt at random.
        seed: Fixes that deal and all later luck.
        network: A `Network` in place of the shipped one, for `win_chance` of this board and its
            copies.

    Raises:
        InvalidState: `start` could not arise under its rules.
        InvalidRules: An army has more than 63 creatures.

    Example:
        A random game::

            board = fast.Board(new_game(), seed=1)
            while not fast.is_over(board):
                fast.step(board, fast.random_move(board))
            print(fast.payoff(board, 0))
    """

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_type = DuelEncoding

    def __init__(self, start: View | State, *, seed: int, network: Network | None = None) -> None:
        self._deal(start, seed, checked_network(network))


class VectorEnv(BaseVectorEnv[Rules, State, View, Action]):
    """A game in each row, all stepped by one call. A game that ends is replaced at once.

    It can be copied and pickled at any point, and `len` gives its number of rows.

    Args:
        games: The number of rows.
        seed: Fixes all the luck.
        rules: By default, the published ones.
        play_forced: Whether a move with no alternative is played for you. Your first move of a game
            never is.
        policies: An entry for each seat: `None` if you play it, or a policy as in `simulate`. You
            are shown only your own turns. By default you play every seat.
        network: A `Network` in place of the shipped one, for `win_chances` and the policy
            `"expert"`.

    Raises:
        ValueError: The policies are not one for each seat, or leave you no move.
        InvalidRules: An army has more than 63 creatures.

    Example:
        One step of 256 games::

            env = fast.VectorEnv(256, seed=1)
            batch = env.reset()
            batch = env.step(batch.masks.argmax(axis=1))
    """

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_type = DuelEncoding

    def __init__(
        self,
        games: int,
        *,
        seed: int,
        rules: Rules | None = None,
        play_forced: bool = True,
        policies: Sequence[PolicyName | Agent[View, Action] | None] | None = None,
        network: Network | None = None,
    ) -> None:
        self._network = checked_network(network)
        super().__init__(games, seed=seed, rules=rules, play_forced=play_forced, policies=policies)


simulate = simulate_for(VectorEnv)
