"""Whole games in bulk."""

import threading
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import integer, shown
from cardrules._core.seeds import checked_seed
from cardrules._fast.compiling import entry, kernel, template
from cardrules._fast.dice import Dice, key_for, set_stream
from cardrules._fast.expert import options_for
from cardrules._fast.kernels import NO_MOVE, NOBODY, AnyBoard, AnyOptions, Kernels, game
from cardrules._fast.seats import MOVES_AT_A_TIME, Seats, not_a_policy, policy_move
from cardrules._fast.structs import Cells, Struct, zeros
from cardrules._fast.threads import Worker, share_out

NOT_STARTED = -1


@attrs.frozen(eq=False)
class Simulation:
    """The games that `simulate` played, a row for each."""

    payoffs: NDArray[np.float64]
    """A column for each seat."""
    steps: NDArray[np.int32]
    """The number of actions, forced ones included."""
    rounds: NDArray[np.int32]
    """The round in which the game ended."""
    endings: NDArray[np.int8]
    """The value of the game's `Ending`."""


class Progress(Struct):
    """Where `play_games` left off."""

    dice: Dice  # The players have dice of their own, so that how they think changes no deal.
    number: int
    steps: int  # of that game, or NOT_STARTED
    answer: int  # the move that it last asked for


@kernel
def set_deal(board: AnyBoard, key: int, number: int) -> None:
    """Give the board the luck of game `number`."""
    set_stream(board.dice, key, 2 * number)


@template
def play_games(
    progress: Progress,
    stop: int,
    key: int,
    rules: AnyOptions,
    codes: Cells[int],
    board: AnyBoard,
    moves: Cells[int],
    log: Cells[int],
    payoffs: Cells[float],
    steps: Cells[int],
    rounds: Cells[int],
    endings: Cells[int],
    notes: Cells[Any],
) -> int:
    """Play on up to game `stop`, and return the number of moves made, which go in `log` if any.

    It pauses after MOVES_AT_A_TIME, and sooner only when it needs an expert's answer.
    """
    logging, noting = len(log) > 0, len(notes) > 0
    made, count, answer = 0, progress.steps, progress.answer
    for number in range(progress.number, stop):
        if count == NOT_STARTED:
            set_deal(board, key, number)
            set_stream(progress.dice, key, 2 * number + 1)
            game.start(board, rules)
            count = 0
        while board.to_move != NOBODY:
            seat, move, answer = board.to_move, answer, NO_MOVE
            if move == NO_MOVE and made < MOVES_AT_A_TIME:
                move = policy_move(board, rules, codes[seat], progress.dice, moves)
            if move == NO_MOVE:
                progress.number, progress.steps = number, count
                return made
            if logging:
                log[made] = move
            if noting:
                game.note(board, rules, seat, move, -1, notes[number])
            game.step(board, rules, move)
            if noting:
                game.note(board, rules, seat, move, 1, notes[number])
            made += 1
            count += 1
        for seat in range(rules.players):
            payoffs[number, seat] = game.payoff(board, rules, seat)
        steps[number], rounds[number], endings[number] = count, board.round, board.ending
        count = NOT_STARTED
    progress.number = stop
    return made


class Run:
    """Games that are played as it is built. It can keep every move, or `notes` of that shape."""

    def __init__(
        self,
        kernels: Kernels,
        rules: Any,
        games: int,
        seed: int,
        policies: object,
        threads: int,
        *,
        notes: tuple[int, int] | None = None,
        logging: bool = False,
    ) -> None:
        games, self.threads = at_least("games", games, 0), at_least("threads", threads, 1)
        self.key, self.options = key_for(checked_seed(seed), "games"), options_for(kernels, rules)
        self.results = Simulation(
            np.empty((games, rules.players)),
            np.empty(games, np.int32),
            np.empty(games, np.int32),
            np.empty(games, np.int8),
        )
        self.notes = np.zeros((games, *notes) if notes else (0, 0, 0), np.int64)
        self._kernels, self._rules, self._logging = kernels, rules, logging
        self._policies = _one_for_each_seat(kernels, policies, rules.players)
        self._logs: dict[int, list[NDArray[np.int32]]] = {}  # by the first game of a slice
        share_out(games, self.threads, self._new_worker)

    def logged_moves(self) -> NDArray[np.int32]:
        """Every move of every game, in order."""
        parts = [part for first in sorted(self._logs) for part in self._logs[first]]
        return np.concatenate([np.empty(0, np.int32), *parts])

    def _new_worker(self) -> Worker:
        kernels, play_on = self._kernels, entry(play_games, self._kernels)
        seats = Seats(kernels, self._rules, self._policies)
        progress, board = zeros(Progress, 1)[0], zeros(kernels.Board, 1)[0]
        log = np.empty(MOVES_AT_A_TIME if self._logging else 0, np.int32)
        moves = np.empty(kernels.MOST_MOVES, np.int64)
        outputs = (*attrs.astuple(self.results, recurse=False), self.notes)
        arguments = (self.key, self.options, seats.codes, board, moves, log, *outputs)

        def play(first: int, stop: int, stopped: threading.Event) -> None:
            progress["number"], progress["steps"], answer = first, NOT_STARTED, NO_MOVE
            while not stopped.is_set():
                progress["answer"] = answer
                made, answer = play_on(progress, stop, *arguments), NO_MOVE
                if self._logging:
                    self._logs.setdefault(first, []).append(log[:made].copy())
                if progress["number"] == stop:
                    return
                if made < MOVES_AT_A_TIME:
                    answer = seats.expert_move(board, progress["dice"], stopped)

        return play


def at_least(name: str, value: object, least: int) -> int:
    number = integer(name, value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {shown(number)}")
    return number


def _one_for_each_seat(kernels: Kernels, policies: object, players: int) -> list[object]:
    if isinstance(policies, np.ndarray):
        policies = policies.tolist()
    if isinstance(policies, str) or not isinstance(policies, Sequence):
        return ["random" if policies is None else policies] * players
    if any(policy is None for policy in policies):
        raise not_a_policy(kernels, None)
    return list(policies)
