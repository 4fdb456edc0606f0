"""A batch of games stepped together."""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardrules._core.checks import integer, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, R, S, V
from cardrules._core.seeds import checked_seed
from cardrules._fast.bulk import at_least
from cardrules._fast.compiling import entry, template
from cardrules._fast.dice import key_for
from cardrules._fast.expert import options_for
from cardrules._fast.kernels import NOBODY, AnyBoard, AnyOptions, Kernels, game
from cardrules._fast.structs import Cells, zeros
from cardrules._formats.game import AnyGame, rules_or_default
from cardrules._rl.encoding import Encoding

_ALL_LEGAL = -1


class Batch(NamedTuple):
    """Where every game stands, a row for each. The arrays are new, and yours to keep."""

    observations: NDArray[np.float32]
    """What the seat to move sees."""
    masks: NDArray[np.int8]
    """1 at each legal action."""
    to_move: NDArray[np.int64]
    rewards: NDArray[np.float32]
    """A column for each seat: the payoffs of a game that has just ended, and otherwise 0."""
    done: NDArray[np.bool_]
    """Whether a game has just ended. The row then shows the start of the next one."""


@template
def step_batch(
    boards: Cells[AnyBoard],
    rules: AnyOptions,
    actions: Cells[int],
    play_forced: bool,
    moves: Cells[int],
    factors: Cells[float],
    observations: Cells[Any],
    masks: Cells[int],
    to_move: Cells[int],
    rewards: Cells[float],
    done: Cells[bool],
) -> int:
    """Take `actions`, if there are any, and describe the games. They are overwritten by moves.

    If one is illegal, nothing is played and its row is returned.
    """
    for row in range(len(actions)):
        board, wanted = boards[row], actions[row]
        for place in range(game.list_moves(board, rules, moves)):
            if game.action_index(board, rules, moves[place]) == wanted:
                actions[row] = moves[place]
                break
        else:
            return row
    for row in range(len(boards)):
        board = boards[row]
        playing = len(actions) > 0
        move = actions[row] if playing else 0
        while True:
            if playing:
                game.step(board, rules, move)
            if board.to_move == NOBODY:
                for seat in range(rules.players):
                    rewards[row, seat] = game.payoff(board, rules, seat)
                done[row], playing = True, False
                game.start(board, rules)
            move_count = game.list_moves(board, rules, moves)
            if not (playing and play_forced and move_count == 1):
                break
            move = moves[0]
        for place in range(move_count):
            masks[row, game.action_index(board, rules, moves[place])] = 1
        to_move[row] = board.to_move
        numbers = observations[row]
        for place in range(len(factors)):
            numbers[place] = 0
        game.observe(board, rules, numbers)
        for place in range(len(factors)):
            numbers[place] *= factors[place]
    return _ALL_LEGAL


class BaseVectorEnv(Generic[R, S, V, A]):
    """Each game's `VectorEnv` names its `_game`, `_kernels` and `_encoding`."""

    _game: ClassVar[AnyGame]
    _kernels: ClassVar[Kernels]
    _encoding_for: ClassVar[Callable[[Any], Encoding[Any, Any, Any]]]

    def __init__(
        self, games: int, *, seed: int, rules: R | None = None, play_forced: bool = True
    ) -> None:
        if not isinstance(play_forced, bool):
            raise TypeError(f"play_forced must be True or False, not {shown(play_forced)}")
        self._rules: R = rules_or_default(self._game, rules)
        self._play_forced = play_forced
        self._options = options_for(self._kernels, self._rules)
        self._encoding: Encoding[R, V, A] = type(self)._encoding_for(self._rules)
        self._boards = zeros(self._kernels.Board, at_least("games", games, 1))
        self._start_all(checked_seed(seed))

    @property
    def encoding(self) -> Encoding[R, V, A]:
        """What the observations and the action numbers mean."""
        return self._encoding

    def __len__(self) -> int:
        return len(self._boards)

    def reset(self, *, seed: int | None = None) -> Batch:
        """Start every game anew. Without a seed, each row's luck goes on from where it was."""
        self._start_all(None if seed is None else checked_seed(seed))
        return self.observe()

    def observe(self) -> Batch:
        """Where the games stand, without moving."""
        return self._run(np.empty(0, np.int64))[0]

    def step(self, actions: ArrayLike) -> Batch:
        """Take an action number in every game. If one is illegal, no game changes."""
        given = np.asarray(actions)
        if given.shape != (len(self),):
            raise ValueError(f"actions must have shape ({len(self)},), not {given.shape}")
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {given.dtype}")
        batch, row = self._run(given.astype(np.int64))
        if row != _ALL_LEGAL:
            legal = np.flatnonzero(self.observe().masks[row]).tolist()
            sentence = f"Action {given[row]} is illegal in game {row}, which allows {legal}"
            raise IllegalAction(int(given[row]), "masked_out", sentence)
        return batch

    def get_state(self, row: int) -> S:
        """One game as a `State`, hidden cards included."""
        state: S = self._kernels.unpack_state(self._boards[self._row(row)], self._rules)
        return state

    def set_state(self, row: int, state: S) -> None:
        """Put an open game of the same rules in a row. Even a forced next move is presented."""
        row = self._row(row)
        if not isinstance(state, self._game.state_type):
            raise TypeError(f"state must be {self._game.name}'s State, not {shown(state)}")
        if state.rules != self._rules:
            raise ValueError(f"this batch plays {self._rules!r}, not {state.rules!r}")
        if state.result is not None:
            raise ValueError("the game is over, so it has no move to present")
        if self._game.check is not None:
            self._game.check(state)
        board = self._kernels.pack_state(state)[0]
        board["dice"] = self._boards[row]["dice"]
        self._boards[row] = board

    def _row(self, row: object) -> int:
        number = integer("row", row)
        if not 0 <= number < len(self):
            raise IndexError(f"there is no game {shown(number)}; games are 0 to {len(self) - 1}")
        return number

    def _start_all(self, seed: int | None) -> None:
        words = self._boards["dice"]["word"].copy()
        if seed is not None:
            words = np.random.SeedSequence(key_for(seed, "batch")).generate_state(len(self), "u8")
        self._boards[:] = self._kernels.pack_state(self._game.new_game(self._rules))
        self._boards["dice"]["word"] = words

    def _run(self, actions: NDArray[np.int64]) -> tuple[Batch, int]:
        games, encoding = len(self), self._encoding
        batch = Batch(
            np.empty((games, encoding.size), np.float32),
            np.zeros((games, encoding.action_count), np.int8),
            np.empty(games, np.int64),
            np.zeros((games, self._rules.players), np.float32),
            np.zeros(games, np.bool_),
        )
        moves = np.empty(self._kernels.MOST_MOVES, np.int64)
        inputs = self._boards, self._options, actions, self._play_forced, moves, encoding.factors
        return batch, entry(step_batch, self._kernels)(*inputs, *batch)

    def __copy__(self) -> "BaseVectorEnv[R, S, V, A]":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _boards=self._boards.copy())
        return twin

    def __repr__(self) -> str:
        return f"<{self._game.name} VectorEnv of {len(self)} games of {self._rules!r}>"
