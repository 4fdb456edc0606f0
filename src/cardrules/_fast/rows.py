"""The compiled loops over the rows of a `VectorEnv`. They trust the row numbers they are given."""

from typing import Annotated

from cardrules._fast.bulk import CALLER, MOVES_AT_A_TIME, forced_move, policy_move
from cardrules._fast.compiling import template
from cardrules._fast.kernels import (
    NO_MOVE,
    NOBODY,
    AnyBoard,
    AnyOptions,
    game,
    write_mask,
    write_observation,
)
from cardrules._fast.network import GLANCE, Mind, Weights
from cardrules._fast.primitives import Dice
from cardrules._fast.structs import Cells, copy_of
from cardrules._search.bits import Int8, Int32

# A row's order is a move to make, NO_MOVE to let the built-in seats play, or WAIT.
WAIT = -2
# Why `step_rows` came back.
FINISHED, ILLEGAL, PAUSED, ASKS_EXPERT, NO_TURN = range(5)
REMEMBERED = 32  # actions of each row; a power of two


class History:
    """The latest actions of one game, in a ring."""

    count: int
    seats: Annotated[Cells[Int8], REMEMBERED]
    actions: Annotated[Cells[Int32], REMEMBERED]


@template
def step_rows(
    first: int,
    unchecked: bool,
    opening: bool,
    play_forced: bool,
    orders: Cells[int],
    active: Cells[bool],
    boards: Cells[AnyBoard],
    finished: Cells[AnyBoard],
    histories: Cells[History],
    policy_dice: Cells[Dice],
    rules: AnyOptions,
    codes: Cells[int],
    moves: Cells[int],
    factors: Cells[float],
    observations: Cells[Cells[float]],
    masks: Cells[Cells[int]],
    to_move: Cells[int],
    rewards: Cells[float],
    done: Cells[bool],
) -> tuple[int, int]:
    """Play each row from `first` on until the caller is to move, and describe it.

    `unchecked` orders are the caller's action numbers, and if one is illegal nothing is played.
    Only the `active` rows take them, unless that is empty.
    `opening` says that every game is new. It returns why it came back, and at which row.
    """
    for row in range(len(boards) if unchecked else 0):
        moving = len(active) == 0 or active[row]
        orders[row] = game.move_at(boards[row], rules, orders[row]) if moving else WAIT
        if orders[row] == NO_MOVE:
            return ILLEGAL, row
    made = 0
    for row in range(first, len(boards)):
        board, history = boards[row], histories[row]
        move = orders[row]
        while True:
            made += 1
            if made > MOVES_AT_A_TIME:
                orders[row] = move
                return PAUSED, row
            if move >= 0:
                place = history.count % REMEMBERED
                history.seats[place] = board.to_move
                history.actions[place] = game.action_index(board, rules, move)
                history.count += 1
                game.step(board, rules, move)
            if board.to_move == NOBODY:
                for seat in range(rules.players):
                    rewards[row, seat] = game.payoff(board, rules, seat)
                finished[row] = board
                game.start(board, rules)
                history.count = 0
                if opening or done[row]:
                    return NO_TURN, row
                done[row] = True
            code = codes[board.to_move]
            if code == CALLER or move == WAIT:
                move_count = game.list_moves(board, rules, moves)
                if move_count > 1 or move == WAIT or opening or done[row] or not play_forced:
                    break
                move = moves[0]
            else:
                move = policy_move(board, rules, code, policy_dice[row])
                if move == NO_MOVE:
                    move = forced_move(board, rules, moves)
                if move == NO_MOVE:
                    return ASKS_EXPERT, row
        to_move[row] = board.to_move
        write_mask(board, rules, moves, move_count, masks[row])
        write_observation(board, rules, board.to_move, factors, observations[row])
    return FINISHED, 0


@template
def choose_actions(
    boards: Cells[AnyBoard],
    policy_dice: Cells[Dice],
    rules: AnyOptions,
    code: int,
    moves: Cells[int],
    actions: Cells[int],
) -> None:
    """Fill in each action that is NO_MOVE, where the policy needs no help from Python."""
    for row in range(len(boards)):
        move = actions[row]
        if move == NO_MOVE:
            move = policy_move(boards[row], rules, code, policy_dice[row])
        if move == NO_MOVE:
            move = forced_move(boards[row], rules, moves)
        actions[row] = NO_MOVE if move == NO_MOVE else game.action_index(boards[row], rules, move)


@template
def redeal_rows(boards: Cells[AnyBoard], rules: AnyOptions, rows: Cells[int]) -> None:
    for place in range(len(rows)):
        board = boards[rows[place]]
        game.redeal(board, rules, board.to_move)


@template
def observe_rows(
    boards: Cells[AnyBoard],
    rules: AnyOptions,
    seats: Cells[Cells[int]],
    factors: Cells[float],
    observations: Cells[Cells[float]],
) -> None:
    """What each of a row's `seats` sees. The place of NOBODY is left as it is."""
    for row in range(len(boards)):
        for place in range(len(seats[row])):
            seat = seats[row][place]
            if seat != NOBODY:
                write_observation(boards[row], rules, seat, factors, observations[row, place])


@template
def judge_rows(
    boards: Cells[AnyBoard],
    rules: AnyOptions,
    seats: Cells[Cells[int]],
    weights: Weights,
    chances: Cells[float],
) -> None:
    mind = Mind(weights, copy_of(GLANCE))
    for row in range(len(boards)):
        for place in range(len(seats[row])):
            chances[row, place] = game.chance_of(boards[row], rules, seats[row][place], mind)


@template
def recall_rows(
    histories: Cells[History],
    rules: AnyOptions,
    viewers: Cells[int],
    seats: Cells[int],
    actions: Cells[int],
) -> None:
    """Writes over -1s."""
    for row in range(len(histories)):
        history = histories[row]
        for age in range(min(history.count, REMEMBERED)):
            place = (history.count - 1 - age) % REMEMBERED
            seat, action = history.seats[place], history.actions[place]
            seats[row, age] = seat
            actions[row, age] = action if seat == viewers[row] else game.public_index(rules, action)
