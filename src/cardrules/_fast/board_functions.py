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
    factors_of,
    options_of,
    position_of,
    weights_of,
)
from cardrules._fast.compiling import kernel
from cardrules._fast.dice import next_word, set_stream
from cardrules._fast.kernels import NO_MOVE, NOBODY, AnyBoard, AnyOptions, game
from cardrules._fast.network import Workspace, forget
from cardrules._fast.observing import write_observation

_WORKSPACE = Workspace.dtype


@kernel
def _require_seat(rules: AnyOptions, seat: int) -> None:
    if not 0 <= seat < rules.players:
        raise ValueError("there is no such seat in this game")


@kernel
def _require_open(record: AnyBoard) -> None:
    if record.to_move == NOBODY:
        raise ValueError("the game is over, so it has no move")


@board_function()
def is_over(board: OpaqueBoard) -> bool:
    """Whether the game has ended."""
    return position_of(board).board.to_move == NOBODY


@board_function()
def to_move(board: OpaqueBoard) -> int:
    """The seat whose move it is, or -1 once the game is over."""
    return position_of(board).board.to_move


@board_function(allocates=True)
def legal_moves(board: OpaqueBoard) -> NDArray[np.int64]:
    """A new array of the legal moves, in the order of `legal_actions`."""
    record, rules = position_of(board).board, options_of(board)
    moves = np.empty(position_of(board).action_count, np.int64)
    count = 0 if record.to_move == NOBODY else game.list_moves(record, rules, moves)
    for place in range(count):
        moves[place] = game.action_index(record, rules, moves[place])
    return moves[:count]


@board_function()
def step(board: OpaqueBoard, move: SupportsIndex) -> None:
    """Make a move, in place. An illegal one raises `IllegalAction` and changes nothing."""
    record, rules = position_of(board).board, options_of(board)
    if record.to_move == NOBODY:
        raise IllegalAction(None, "game_over", "The game is over")
    legal = game.move_at(record, rules, int(move))
    if legal == NO_MOVE:
        raise IllegalAction(None, "masked_out", "That move is not among the board's legal_moves")
    game.step(record, rules, legal)


@board_function()
def payoff(board: OpaqueBoard, seat: int) -> float:
    """The seat's share of the win in a game that is over."""
    record, rules = position_of(board).board, options_of(board)
    _require_seat(rules, seat)
    if record.to_move != NOBODY:
        raise ValueError("the game is not over, so it has no payoff")
    return game.payoff(record, rules, seat)


@board_function(allocates=True)
def observe(board: OpaqueBoard, seat: int) -> NDArray[np.float32]:
    """A new vector of what the seat sees, in the encoding of the RL environments."""
    record, rules = position_of(board).board, options_of(board)
    _require_seat(rules, seat)
    factors = factors_of(board)
    numbers = np.empty(len(factors), np.float32)
    write_observation(record, rules, seat, factors, numbers)
    return numbers


@board_function(allocates=True)
def win_chance(board: OpaqueBoard, seat: int) -> float:
    """The learned estimate of the seat's payoff, from what it sees: `agents.win_chance`."""
    record, rules = position_of(board).board, options_of(board)
    _require_seat(rules, seat)
    room = np.empty(1, _WORKSPACE)  # Each call has its own, since threads may share a board.
    work = room[0]
    work.tracing = 0
    forget(work)
    chance = game.chance_of(record, rules, seat, weights_of(board), work)
    room[0].judged = 0  # A record does not keep its array alive, but this use does.
    return chance


@board_function()
def random_move(board: OpaqueBoard) -> int:
    """Any legal move, each as likely as the next."""
    record, rules = position_of(board).board, options_of(board)
    _require_open(record)
    move = game.random_move(record, rules, position_of(board).whim)
    return game.action_index(record, rules, move)


@board_function()
def heuristic_move(board: OpaqueBoard) -> int:
    """The move of `agents.heuristic`."""
    record, rules = position_of(board).board, options_of(board)
    _require_open(record)
    return game.action_index(record, rules, game.heuristic_move(record, rules))


@board_function(allocates=True)
def copy(board: B, seed: int) -> B:
    """A new board with the same cards. All its luck from here on comes from `seed`."""
    twin = duplicate(board)
    set_stream(position_of(twin).board.dice, seed, 0)
    set_stream(position_of(twin).whim, seed, 1)
    return twin


@board_function()
def determinize(board: OpaqueBoard, seat: int) -> None:
    """Deal afresh, in place, all that the seat cannot see."""
    record, rules = position_of(board).board, options_of(board)
    _require_seat(rules, seat)
    # The deal has a stream of its own, or a copy with the same seed would roll it again as luck.
    luck = record.dice.word
    record.dice.word = next_word(position_of(board).whim)
    game.redeal(record, rules, seat)
    record.dice.word = luck
