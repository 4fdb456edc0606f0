"""What a user's own `@njit` code can do with a `Board`. Each function checks all that it is given.

A move is an action's index in the encoding, as in a `VectorEnv`.
"""

from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardrules._core.errors import IllegalAction
from cardrules._fast.board_type import (
    B,
    OpaqueBoard,
    board_function,
    duplicate,
    options_of,
    position_of,
)
from cardrules._fast.compiling import kernel
from cardrules._fast.dice import next_word, set_stream
from cardrules._fast.kernels import NO_MOVE, NOBODY, AnyBoard, AnyOptions, game, write_observation
from cardrules._fast.network import GLANCE, Mind
from cardrules._fast.structs import copy_of


@kernel
def _require_seat(rules: AnyOptions, seat: int) -> None:
    if not 0 <= seat < rules.players:
        raise ValueError("there is no such seat in this game")


@kernel
def _require_open(record: AnyBoard) -> None:
    if record.to_move == NOBODY:
        raise ValueError("the game is over, so it has no move")


@board_function
def is_over(board: OpaqueBoard) -> bool:
    """Whether the game has ended."""
    return position_of(board).board.to_move == NOBODY


@board_function
def to_move(board: OpaqueBoard) -> int:
    """The seat whose move it is, or -1 once the game is over."""
    return position_of(board).board.to_move


@board_function
def legal_moves(board: OpaqueBoard) -> NDArray[np.int64]:
    """A new array of the legal moves, in the order of `legal_actions`."""
    position, rules = position_of(board), options_of(board)
    moves = np.empty(position.action_count, np.int64)
    count = 0 if position.board.to_move == NOBODY else game.list_moves(position.board, rules, moves)
    for place in range(count):
        moves[place] = game.action_index(position.board, rules, moves[place])
    return moves[:count]


@board_function
def step(board: OpaqueBoard, move: SupportsIndex) -> None:
    """Make a move, in place. An illegal one raises `IllegalAction` and changes nothing."""
    position, rules = position_of(board), options_of(board)
    if position.board.to_move == NOBODY:
        raise IllegalAction(None, "game_over", "The game is over")
    legal = game.move_at(position.board, rules, int(move))
    if legal == NO_MOVE:
        raise IllegalAction(None, "masked_out", "That move is not among the board's legal_moves")
    game.step(position.board, rules, legal)


@board_function
def payoff(board: OpaqueBoard, seat: int) -> float:
    """The seat's share of the win in a game that is over."""
    position, rules = position_of(board), options_of(board)
    _require_seat(rules, seat)
    if position.board.to_move != NOBODY:
        raise ValueError("the game is not over, so it has no payoff")
    return game.payoff(position.board, rules, seat)


@board_function
def observe(board: OpaqueBoard, seat: int) -> NDArray[np.float32]:
    """A new vector of what the seat sees, in the encoding of the RL environments."""
    position, rules = position_of(board), options_of(board)
    _require_seat(rules, seat)
    factors = board._parts[2]
    numbers = np.empty(len(factors), np.float32)
    write_observation(position.board, rules, seat, factors, numbers)
    return numbers


@board_function
def win_chance(board: OpaqueBoard, seat: int) -> float:
    """The learned estimate of the seat's payoff, from what it sees: `agents.win_chance`."""
    position, rules = position_of(board), options_of(board)
    weights = board._parts[4][0]
    _require_seat(rules, seat)
    return game.chance_of(position.board, rules, seat, Mind(weights, copy_of(GLANCE)))


@board_function
def random_move(board: OpaqueBoard) -> int:
    """Any legal move, each as likely as the next."""
    position, rules = position_of(board), options_of(board)
    _require_open(position.board)
    move = game.random_move(position.board, rules, position.policy_dice)
    return game.action_index(position.board, rules, move)


@board_function
def heuristic_move(board: OpaqueBoard) -> int:
    """The move of `agents.heuristic`."""
    position, rules = position_of(board), options_of(board)
    _require_open(position.board)
    return game.action_index(position.board, rules, game.heuristic_move(position.board, rules))


@board_function
def copy(board: B, seed: int) -> B:
    """A new board with the same cards. All its luck from here on comes from `seed`."""
    twin = duplicate(board)
    _set_luck(twin, seed)
    return twin


@kernel
def _set_luck(board: OpaqueBoard, seed: int) -> None:
    position = position_of(board)
    set_stream(position.board.dice, seed, 0)
    set_stream(position.policy_dice, seed, 1)


@board_function
def determinize(board: OpaqueBoard, seat: int) -> None:
    """Deal afresh, in place, all that the seat cannot see."""
    position, rules = position_of(board), options_of(board)
    _require_seat(rules, seat)
    # The deal has a stream of its own, or a copy with the same seed would roll it again as luck.
    luck = position.board.dice.word
    position.board.dice.word = next_word(position.policy_dice)
    game.redeal(position.board, rules, seat)
    position.board.dice.word = luck
