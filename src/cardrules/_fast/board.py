"""A `Board` as Python sees it, and what a user's own `@njit` code can do with one.

A move is an action's index in the encoding, as in a `VectorEnv`.
"""

import pickle
from functools import lru_cache
from typing import Any, ClassVar, Generic, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, S, V
from cardrules._core.seeds import checked_seed, stream
from cardrules._fast.board_type import (
    Board,
    OpaqueBoard,
    board_function,
    duplicate,
    options_of,
    position_dtype,
    position_of,
)
from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import (
    NO_MOVE,
    NOBODY,
    AnyBoard,
    AnyOptions,
    game,
    options_for,
    rules_of,
    write_observation,
)
from cardrules._fast.network import GLANCE, Mind, weights_of
from cardrules._fast.primitives import key_for, next_word, set_stream
from cardrules._fast.structs import Records, copied, copy_of, overwrite
from cardrules._formats.game import Game
from cardrules._rl.encoding import Encoding, encoding_for
from cardrules._search.network import BaseNetwork

_Setting = tuple[object, BaseNetwork | None]  # the rules, and a network of the user's
_Shared = tuple[Records, NDArray[np.float32], NDArray[np.uint8], Records]


class BaseBoard(OpaqueBoard, Generic[S, V, A]):
    """Each game's `Board` names its `_game`, `_kernels` and `_encoding_type`."""

    _game: ClassVar[Game[Any, S, V, A, Any]]
    _encoding_type: ClassVar[type[Encoding[Any, V, A]]]

    def __init__(self, start: V | S, *, seed: int) -> None:
        self._deal(start, seed, None)

    def _deal(self, start: V | S, seed: int, network: BaseNetwork | None) -> None:
        game, seed = self._game, checked_seed(seed)
        if not isinstance(start, (game.view_type, game.state_type)):
            raise TypeError(f"start must be {game.name}'s View or State, not {shown(start)}")
        if game.check is not None:
            game.check(start)  # The kernels trust a board, so it must be sound from the first.
        state = start
        if isinstance(start, game.view_type):
            state = game.sample_state(start, stream(seed, "fast", "deal"))
        encoding, shared = self._shared(rules_of(state), network)
        position = np.zeros(1, position_dtype(self._kernels))
        overwrite(position, self._kernels.pack_state(state)[0])  # Its board comes first.
        position["board"]["dice"]["word"] = key_for(seed, "board")
        position["policy_dice"]["word"] = key_for(seed, "board policies")
        position["action_count"] = encoding.action_count
        self._parts = (position, *shared)

    def get_state(self) -> S:
        """The game as a `State`, hidden cards included."""
        state: S = self._kernels.unpack_state(self._parts[0][0]["board"], self._setting()[0])
        return state

    def action_of(self, move: SupportsIndex) -> A:
        """The action that `move` stands for on the board as it is now.

        Raises:
            ValueError: The game is over, or the number stands for no action.
        """
        encoding, view = self._movers_view()
        return encoding.action(view, move)

    def move_of(self, action: A) -> int:
        """The move that stands for `action` on the board as it is now.

        Raises:
            ValueError: The game is over, or the action has no number.
        """
        encoding, view = self._movers_view()
        return encoding.index(view, action)

    def _movers_view(self) -> tuple[Encoding[Any, V, A], V]:
        state = self.get_state()
        if state.to_move is None:
            raise ValueError("the game is over, so it has no move")
        return self._shared(*self._setting())[0], self._game.view(state, state.to_move)

    def _setting(self) -> _Setting:
        return _unpickled(self._parts[3].tobytes())

    @classmethod
    @lru_cache(maxsize=64)
    def _shared(
        cls, rules: object, network: BaseNetwork | None
    ) -> tuple[Encoding[Any, V, A], _Shared]:
        """The encoding, and the parts that all boards under these rules have in common."""
        options, encoding = (
            options_for(cls._kernels, rules),
            encoding_for(cls._encoding_type, rules),
        )
        pickled = np.frombuffer(pickle.dumps((rules, network)), np.uint8).copy()
        weights = weights_of(network or cls._kernels.shipped())
        return encoding, (options, encoding.factors.copy(), pickled, weights)

    def __getstate__(self) -> tuple[_Setting, Records]:
        return self._setting(), copied(self._parts[0])

    def __setstate__(self, state: tuple[_Setting, Records]) -> None:
        setting, position = state
        if position.dtype != position_dtype(self._kernels):
            raise ValueError("this Board was pickled by a release with another layout")
        # It may lie in a read-only memory map or in the caller's bytes, so it is copied.
        self._parts = (np.array(position), *self._shared(*setting)[1])

    def __repr__(self) -> str:
        state = self.get_state()
        turn = "over" if state.to_move is None else f"seat {state.to_move} to move"
        return f"<{self._game.name} Board, {turn}>"


@lru_cache(maxsize=64)
def _unpickled(pickled: bytes) -> _Setting:
    setting: _Setting = pickle.loads(pickled)
    return setting


@kernel
def _require_seat(rules: AnyOptions, seat: int) -> None:
    if not 0 <= seat < rules.players:
        raise ValueError("there is no such seat in this game")


@kernel
def _require_open(record: AnyBoard) -> None:
    if record.to_move == NOBODY:
        raise ValueError("the game is over, so it has no move")


@board_function
def is_over(board: Board) -> bool:
    """Whether the game has ended."""
    return position_of(board).board.to_move == NOBODY


@board_function
def to_move(board: Board) -> int:
    """The seat whose move it is, or -1 once the game is over."""
    return position_of(board).board.to_move


@board_function
def legal_moves(board: Board) -> NDArray[np.int64]:
    """A new array of the legal moves, in the order of `legal_actions`. It is empty at the end."""
    position, rules = position_of(board), options_of(board)
    moves = np.empty(position.action_count, np.int64)
    count = 0 if position.board.to_move == NOBODY else game.list_moves(position.board, rules, moves)
    for place in range(count):
        moves[place] = game.action_index(position.board, rules, moves[place])
    return moves[:count]


@board_function
def step(board: Board, move: SupportsIndex) -> None:
    """Make one of the `legal_moves`, in place, with its rolls and draws.

    Raises:
        IllegalAction: With the reason `"masked_out"` or `"game_over"`. The board is unchanged.
    """
    position, rules = position_of(board), options_of(board)
    if position.board.to_move == NOBODY:
        raise IllegalAction(None, "game_over", "The game is over")
    legal = game.move_at(position.board, rules, int(move))
    if legal == NO_MOVE:
        raise IllegalAction(None, "masked_out", "That move is not among the board's legal_moves")
    game.step(position.board, rules, legal)


@board_function
def payoff(board: Board, seat: int) -> float:
    """The seat's share of the win.

    Raises:
        ValueError: The game is not over, or there is no such seat.
    """
    position, rules = position_of(board), options_of(board)
    _require_seat(rules, seat)
    if position.board.to_move != NOBODY:
        raise ValueError("the game is not over, so it has no payoff")
    return game.payoff(position.board, rules, seat)


@board_function
def observe(board: Board, seat: int) -> NDArray[np.float32]:
    """A new vector of what the seat sees, in the encoding of the RL environments.

    Raises:
        ValueError: There is no such seat.
    """
    position, rules = position_of(board), options_of(board)
    _require_seat(rules, seat)
    factors = board._parts[2]
    numbers = np.empty(len(factors), np.float32)
    write_observation(position.board, rules, seat, factors, numbers)
    return numbers


@board_function
def win_chance(board: Board, seat: int) -> float:
    """`agents.win_chance` of the seat's view, so it never reads a card that is hidden from it.

    Raises:
        ValueError: There is no such seat.
    """
    position, rules = position_of(board), options_of(board)
    weights = board._parts[4][0]
    _require_seat(rules, seat)
    return game.chance_of(position.board, rules, seat, Mind(weights, copy_of(GLANCE)))


@board_function
def random_move(board: Board) -> int:
    """Any legal move, each as likely as the next. Asking changes no later roll or draw.

    Raises:
        ValueError: The game is over.
    """
    position, rules = position_of(board), options_of(board)
    _require_open(position.board)
    move = game.random_move(position.board, rules, position.policy_dice)
    return game.action_index(position.board, rules, move)


@board_function
def heuristic_move(board: Board) -> int:
    """The move of `agents.heuristic`.

    Raises:
        ValueError: The game is over.
    """
    position, rules = position_of(board), options_of(board)
    _require_open(position.board)
    return game.action_index(position.board, rules, game.heuristic_move(position.board, rules))


@board_function
def copy(board: Board, seed: int) -> Board:
    """A new board with the same cards. All its luck from here on comes from `seed`.

    So copies with one seed meet the same luck. The seed must fit in 64 bits.
    """
    twin = duplicate(board)
    _set_luck(twin, seed)
    return twin


@kernel
def _set_luck(board: Board, seed: int) -> None:
    position = position_of(board)
    set_stream(position.board.dice, seed, 0)
    set_stream(position.policy_dice, seed, 1)


@board_function
def determinize(board: Board, seat: int) -> None:
    """Deal afresh, in place, all that the seat cannot see.

    Raises:
        ValueError: There is no such seat.
    """
    position, rules = position_of(board), options_of(board)
    _require_seat(rules, seat)
    # The deal has a stream of its own, or a copy with the same seed would roll it again as luck.
    luck = position.board.dice.word
    position.board.dice.word = next_word(position.policy_dice)
    game.redeal(position.board, rules, seat)
    position.board.dice.word = luck
