"""Every step of simulated games, for imitation learning."""

import threading

import attrs
import numpy as np
from numpy.typing import NDArray

from cardrules._core.game import A, R, V
from cardrules._fast.bulk import Run, Simulation, Worker, set_deal, share_out
from cardrules._fast.compiling import entry, template
from cardrules._fast.kernels import (
    AnyBoard,
    AnyOptions,
    Kernels,
    game,
    write_mask,
    write_observation,
)
from cardrules._fast.seats import MOVES_AT_A_TIME
from cardrules._fast.structs import Cells, zeros
from cardrules._rl.encoding import Encoding


@attrs.frozen(eq=False)
class Trajectories(Simulation):
    """A `Simulation` that also has a row for each step, game after game, forced steps included."""

    games: NDArray[np.int64]
    """The game that the step belongs to."""
    to_move: NDArray[np.int64]
    observations: NDArray[np.float32]
    """What the seat to move saw."""
    masks: NDArray[np.int8]
    """1 at each legal action."""
    actions: NDArray[np.int64]
    """The action that it took."""

    @property
    def returns(self) -> NDArray[np.float64]:
        """For each step, the payoff that the seat which took it had in the end."""
        return self.payoffs[self.games, self.to_move]


@template
def replay_steps(
    first: int,
    stop: int,
    key: int,
    rules: AnyOptions,
    board: AnyBoard,
    played: Cells[int],
    moves: Cells[int],
    factors: Cells[float],
    games: Cells[int],
    to_move: Cells[int],
    observations: Cells[Cells[float]],
    masks: Cells[Cells[int]],
    actions: Cells[int],
) -> None:
    for row in range(first, stop):
        if row == 0 or games[row] != games[row - 1]:
            set_deal(board, key, games[row])
            game.start(board, rules)
        to_move[row] = board.to_move
        write_observation(board, rules, board.to_move, factors, observations[row])
        write_mask(board, rules, moves, game.list_moves(board, rules, moves), masks[row])
        actions[row] = game.action_index(board, rules, played[row])
        game.step(board, rules, played[row])


def trajectories_of(run: Run, kernels: Kernels, encoding: Encoding[R, V, A]) -> Trajectories:
    """Plays a run's logged moves again, now that the size of each array is known."""
    played, steps = run.logged_moves(), run.results.steps
    starts = np.concatenate([[0], np.cumsum(steps, dtype=np.int64)])
    columns = (
        np.repeat(np.arange(len(steps), dtype=np.int64), steps),
        np.empty(len(played), np.int64),
        np.empty((len(played), encoding.size), np.float32),
        np.zeros((len(played), encoding.action_count), np.int8),
        np.empty(len(played), np.int64),
    )
    at_a_time = max(1, 64 * MOVES_AT_A_TIME // encoding.size)  # A move costs about 64 numbers.

    def new_worker() -> Worker:
        board, moves = zeros(kernels.Board, 1)[0], np.empty(kernels.MOST_MOVES, np.int64)
        arguments = (run.key, run.options, board, played, moves, encoding.factors, *columns)

        def replay(first: int, stop: int, stopped: threading.Event) -> None:
            row, end = int(starts[first]), int(starts[stop])
            while not stopped.is_set():
                entry(replay_steps, kernels)(row, min(end, row + at_a_time), *arguments)
                row += at_a_time
                if row >= end:
                    return

        return replay

    share_out(len(steps), run.threads, new_worker)
    return Trajectories(*attrs.astuple(run.results, recurse=False) + columns)
