"""What is built on the kernels: `Expert`, and the classes of `fast`."""

from typing import ClassVar

from cardrules._core.errors import needs_extra
from debtcycle._engine.actions import Action
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import State
from debtcycle._engine.views import View
from debtcycle._game.game import GAME
from debtcycle._players.heuristic import heuristic

with needs_extra("fast", "debtcycle.agents.Expert"):
    from cardrules._fast.board import BaseBoard
    from cardrules._fast.expert import BaseExpert
    from cardrules._fast.kernels import Kernels
    from cardrules._fast.simulating import simulate_for
    from cardrules._fast.vector import BaseVectorEnv
    from debtcycle import _kernels as kernels
    from debtcycle._encoding import DebtEncoding


class Expert(BaseExpert[View, Action]):
    """The strongest agent. It plays out each action with `heuristic`, in machine code.

    It needs the `fast` extra. Building the first one compiles it, so that no move is charged for
    that, and later runs use a cache.

    Attributes:
        iterations: The most playouts for one move. With this limit alone, a seed repeats its moves.
            With neither limit, it is 1,000.
        seconds: The most time for one move. With both limits, the first to run out stops it.

    Raises:
        ValueError: A limit is not above 0.
    """

    __slots__ = ()
    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _usual_iterations = kernels.USUAL_ITERATIONS
    _guide = heuristic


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

    Raises:
        InvalidState: `start` could not arise under its rules.

    Example:
        A random game::

            board = fast.Board(new_game(), seed=1)
            while not fast.is_over(board):
                fast.step(board, fast.random_move(board))
            print(fast.payoff(board, 0))
    """

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_type = DebtEncoding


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

    Raises:
        ValueError: The policies are not one for each seat, or leave you no move.

    Example:
        One step of 256 games::

            env = fast.VectorEnv(256, seed=1)
            batch = env.reset()
            batch = env.step(batch.masks.argmax(axis=1))
    """

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_type = DebtEncoding


simulate = simulate_for(VectorEnv)
