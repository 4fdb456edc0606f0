"""A batch of games stepped together."""

import threading
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardrules._core.checks import boolean, integer, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, R, S, V
from cardrules._core.seeds import checked_seed
from cardrules._fast import rows as loops
from cardrules._fast.bulk import CALLER, EXPERT, PolicyName, Seats, not_a_policy
from cardrules._fast.compiling import entry
from cardrules._fast.kernels import NO_MOVE, NOBODY, Kernels, options_for, rules_of
from cardrules._fast.network import weights_of
from cardrules._fast.primitives import Dice, key_for
from cardrules._fast.structs import Records, copied, dtype_of, zeros
from cardrules._formats.game import Game, rules_or_default
from cardrules._play.agent import Agent
from cardrules._rl.encoding import Encoding, encoding_for
from cardrules._search.network import BaseNetwork
from cardrules._search.searcher import at_least

# What a copy or a pickle must have its own of, and what it leaves to `_set_up`.
_MEMORY = ("_boards", "_finished", "_histories", "_done", "_policy_dice")
_REBUILT = ("_options", "_seats", "_encoding", "_moves", "_lock")
_EVERY_ROW = np.empty(0, np.bool_)  # In place of a mask.


class Batch(NamedTuple):
    """Where every game of a `VectorEnv` stands, a row for each. The arrays are yours to keep.

    Attributes:
        observations: What the seat to move sees, in the environment's `encoding`.
        masks: 1 at each legal action.
        to_move: The seat to move.
        rewards: A column for each seat: the payoffs of a game that has just ended, and otherwise 0.
        done: Whether a game has just ended. The row then shows the start of the next one.
    """

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    to_move: NDArray[np.int64]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]


class BaseVectorEnv(Generic[R, S, V, A]):
    """Each game's `VectorEnv` names its `_game`, `_kernels` and `_encoding_type`.

    The kernels check nothing, so they write only to arrays that were made here and never handed
    out, and a lock keeps a second thread from changing a game between a check and a move.
    """

    _game: ClassVar[Game[R, S, V, A, Any]]
    _kernels: ClassVar[Kernels]
    _encoding_type: ClassVar[type[Encoding[R, V, A]]]
    _network: BaseNetwork | None = None

    def __init__(
        self,
        games: int,
        *,
        seed: int,
        rules: R | None = None,
        play_forced: bool = True,
        policies: Sequence[PolicyName | Agent[V, A] | None] | None = None,
    ) -> None:
        self._set_up(rules, play_forced, policies)
        games = at_least("games", games, 1)
        self._boards = zeros(self._kernels.Board, games)
        self._finished = zeros(self._kernels.Board, games)  # means something where `_done` is set
        self._histories = zeros(loops.History, games)
        self._done = np.zeros(games, np.bool_)
        self._policy_dice = zeros(Dice, games)
        self._start_all(checked_seed(seed))
        if any(policy is not None for policy in self._policies):
            self.reset()

    def _set_up(self, rules: R | None, play_forced: bool, policies: object) -> None:
        self._play_forced = boolean("play_forced", play_forced)
        self._rules = rules_or_default(self._game, rules)
        self._options = options_for(self._kernels, self._rules)[0]
        self._policies = _listed([None] * self._rules.players if policies is None else policies)
        self._seats = Seats(self._kernels, self._rules, self._policies, self._network)
        if CALLER not in self._seats.codes:
            raise ValueError("policies must leave you a seat, marked None; or use simulate")
        self._encoding = encoding_for(self._encoding_type, self._rules)
        self._moves = np.empty(self._kernels.MOST_MOVES, np.int64)
        self._lock = threading.RLock()

    @property
    def encoding(self) -> Encoding[R, V, A]:
        """What the observations and the action numbers mean."""
        return self._encoding

    def __len__(self) -> int:
        return len(self._boards)

    def reset(self, *, seed: int | None = None) -> Batch:
        """Start every game anew. A seed repeats a run. Without one, each row's luck goes on."""
        with self._lock:
            self._start_all(None if seed is None else checked_seed(seed))
            return self._play(np.full(len(self), NO_MOVE, np.int64), opening=True)

    def observe(self) -> Batch:
        """Where the games stand, without moving."""
        with self._lock:
            return self._play(np.full(len(self), loops.WAIT, np.int64))

    def step(self, actions: ArrayLike, *, active: ArrayLike | None = None) -> Batch:
        """Take an action in every game, and play on until a seat of yours is to move.

        Ctrl-C can leave a step half done, so call `reset` after one.

        Args:
            actions: An action number for each row.
            active: A boolean for each row. If it is given, only those rows move where it is true.

        Raises:
            IllegalAction: With the reason `"masked_out"`. No game has then moved.
            ValueError: An array has the wrong shape.
        """
        given = self._one_for_each_game("actions", actions, "iu", "integers")
        mask: NDArray[np.generic] = _EVERY_ROW
        if active is not None:
            mask = self._one_for_each_game("active", active, "b", "booleans").copy()
        with self._lock:
            batch = self._play(given.astype(np.int64), given, mask)
            self._done = batch.done.copy()
        return batch

    def final_observations(self) -> NDArray[np.float32]:
        """What each seat saw at the end of the games that the last `step` ended, by row and seat.

        The other rows are all 0.
        """
        with self._lock:
            seats = np.where(self._done[:, None], self._seats_asked(None), NOBODY)
            return self._observed(self._finished, seats)

    def observations(self, seat: ArrayLike | None = None) -> NDArray[np.float32]:
        """What `seat` sees now, by row. It may be one seat for all rows, or one for each.

        Without it, what every seat sees, by row and seat.
        """
        with self._lock:
            seen = self._observed(self._boards, self._seats_asked(seat))
        return seen if seat is None else seen[:, 0]

    def win_chances(self, seat: ArrayLike | None = None) -> NDArray[np.float32]:
        """`agents.win_chance` of what `observations(seat)` shows."""
        seats, judge = self._seats_asked(seat), entry(loops.judge_rows, self._kernels)
        chances = np.empty(seats.shape, np.float32)
        weights = weights_of(self._network or self._kernels.shipped())[0]
        with self._lock:
            judge(self._boards, self._options, seats, weights, chances)
        return chances if seat is None else chances[:, 0]

    def last_actions(
        self, seat: ArrayLike | None = None
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The seats and the action numbers of the last 32 moves of each row's game, newest first.

        Forced moves and those of the policies are among them. Before a game's first come -1s.
        They tell only what `seat` may know, which by default is the seat to move. So in the Duel,
        a rival's summon always seems to be from the first place in the hand.
        """
        seats, actions = np.full((2, len(self), loops.REMEMBERED), -1, np.int64)
        recall = entry(loops.recall_rows, self._kernels)
        with self._lock:
            viewers = self._seats_asked(self._boards["to_move"] if seat is None else seat)
            recall(self._histories, self._options, viewers.ravel(), seats, actions)
        return seats, actions

    def policy_actions(self, name: PolicyName | Agent[V, A]) -> NDArray[np.int64]:
        """The action that a policy, as in `simulate`, would take in each game. No game changes."""
        if name is None:
            raise not_a_policy(self._kernels, name)
        seats = Seats(self._kernels, self._rules, [name] * self._rules.players, self._network)
        code, choose = int(seats.codes[0]), entry(loops.choose_actions, self._kernels)
        arguments = self._boards, self._policy_dice, self._options, code, self._moves
        actions = np.full(len(self), NO_MOVE, np.int64)
        with self._lock:
            if code == EXPERT:
                choose(*arguments, actions)  # Finds the rows that have a choice.
                asked = np.flatnonzero(actions == NO_MOVE)
                actions[:] = NO_MOVE
                for row in asked:
                    actions[row] = seats.expert_move(self._boards[row], self._policy_dice[row])
            choose(*arguments, actions)
        return actions

    def copy_rows(self, source: ArrayLike, target: ArrayLike) -> None:
        """Copy games between rows, as `rows[target] = rows[source]` would.

        One source may serve every target. A copy has luck of its own from then on.

        Raises:
            IndexError: There is no such row.
        """
        sources, targets = self._rows("source", source), self._rows("target", target)
        if len(sources) not in (1, len(targets)):
            counts = f"{len(targets)}, like target, not {len(sources)}"
            raise ValueError(f"source must have one row or {counts}")
        # As plain bytes, since NumPy would copy records field by field, which is slow.
        boards, histories = (
            rows.view(f"V{rows.itemsize}") for rows in (self._boards, self._histories)
        )
        luck = self._boards["dice"]["word"]
        with self._lock:
            kept = luck[targets]  # Or a copy would foretell the original's draws.
            boards[targets] = boards[sources]
            histories[targets] = histories[sources]
            luck[targets] = kept

    def determinize(self, rows: ArrayLike) -> None:
        """In each of these rows, deal afresh all that the seat to move cannot see."""
        numbers = self._rows("rows", rows)
        with self._lock:
            entry(loops.redeal_rows, self._kernels)(self._boards, self._options, numbers)

    def get_state(self, row: int) -> S:
        """One game as a `State`, hidden cards included."""
        with self._lock:
            state: S = self._kernels.unpack_state(self._boards[self._row(row)], self._rules)
        return state

    def set_state(self, row: int, state: S) -> None:
        """Put a game in a row. Even a forced next move is presented to you.

        Raises:
            ValueError: The game is over, has other rules, or has a policy's seat to move.
            InvalidState: It could not arise under its rules.
        """
        row = self._row(row)
        if not isinstance(state, self._game.state_type):
            raise TypeError(f"state must be {self._game.name}'s State, not {shown(state)}")
        if (rules := rules_of(state)) != self._rules:
            raise ValueError(f"this batch plays {self._rules!r}, not {rules!r}")
        if state.to_move is None:
            raise ValueError("the game is over, so it has no move to present")
        if self._game.check is not None:
            self._game.check(state)
        if self._policies[state.to_move] is not None:
            raise ValueError(f"seat {state.to_move} is to move, and a policy plays that seat")
        board = self._kernels.pack_state(state)[0]
        with self._lock:
            board["dice"] = self._boards[row]["dice"]
            self._boards[row] = board
            self._histories["count"][row] = 0

    def _seats_asked(self, seat: ArrayLike | None) -> NDArray[np.int64]:
        """A row of seats for each game."""
        players = self._rules.players
        if seat is None:
            return np.tile(np.arange(players, dtype=np.int64), (len(self), 1))
        given = np.full(len(self), seat) if np.ndim(seat) == 0 else np.array(seat)
        seats = self._one_for_each_game("seat", given, "iu", "integers")
        for end in (seats.min(), seats.max()):
            if not 0 <= end < players:
                raise ValueError(f"there is no seat {end}; seats are 0 to {players - 1}")
        return seats.astype(np.int64).reshape(-1, 1)

    def _observed(self, boards: Records, seats: NDArray[np.int64]) -> NDArray[np.float32]:
        seen = np.zeros((*seats.shape, self._encoding.size), np.float32)
        observe = entry(loops.observe_rows, self._kernels)
        observe(boards, self._options, seats, self._encoding.factors, seen)
        return seen

    def _row(self, row: object) -> int:
        number = integer("row", row)
        if not 0 <= number < len(self):
            raise IndexError(f"there is no game {shown(number)}; games are 0 to {len(self) - 1}")
        return number

    def _rows(self, name: str, rows: ArrayLike) -> NDArray[np.int64]:
        given = np.array(rows, ndmin=1)  # A copy, so that it cannot change once it is checked.
        if given.ndim != 1:
            raise ValueError(f"{name} must be a row or a flat array of rows, not {given.shape}")
        if len(given):
            if given.dtype.kind not in "iu":
                raise TypeError(f"{name} must be row numbers, not {given.dtype}")
            self._row(given.min())
            self._row(given.max())
        return given.astype(np.int64, copy=False)

    def _one_for_each_game(
        self, name: str, values: ArrayLike, kinds: str, in_words: str
    ) -> NDArray[np.integer]:
        given = np.asarray(values)
        if given.shape != (len(self),):
            raise ValueError(f"{name} must have shape ({len(self)},), not {given.shape}")
        if given.dtype.kind not in kinds:
            raise TypeError(f"{name} must be {in_words}, not {given.dtype}")
        return given

    def _start_all(self, seed: int | None) -> None:
        words = self._boards["dice"]["word"].copy()
        if seed is not None:
            words = _seed_words(seed, "batch", len(self))
            self._policy_dice["word"] = _seed_words(seed, "batch policies", len(self))
        self._boards[:] = self._kernels.pack_state(self._game.new_game(self._rules))
        self._boards["dice"]["word"] = words
        self._done[:] = False
        self._histories["count"] = 0

    def _play(
        self,
        orders: NDArray[np.int64],
        given: NDArray[np.integer] | None = None,
        active: NDArray[np.generic] = _EVERY_ROW,
        *,
        opening: bool = False,
    ) -> Batch:
        """Carry out an order for each row. With `given`, they are those actions, unchecked."""
        games, step_rows = len(orders), entry(loops.step_rows, self._kernels)
        batch = Batch(
            np.empty((games, self._encoding.size), np.float32),
            np.zeros((games, self._encoding.action_count), np.int8),
            np.empty(games, np.int64),
            np.zeros((games, self._rules.players), np.float32),
            np.zeros(games, np.bool_),
        )
        arguments = (
            opening,
            self._play_forced,
            orders,
            active,
            self._boards,
            self._finished,
            self._histories,
            self._policy_dice,
            self._options,
            self._seats.codes,
            self._moves,
            self._encoding.factors,
            *batch,
        )
        why, row = step_rows(0, given is not None, *arguments)
        while why != loops.FINISHED:
            if why == loops.ILLEGAL and given is not None:
                legal = np.flatnonzero(self.observe().masks[row]).tolist()
                sentence = f"Action {given[row]} is illegal in game {row}, which allows {legal}"
                raise IllegalAction(int(given[row]), "masked_out", sentence)
            if why == loops.NO_TURN:
                raise ValueError("under these rules a game ends before any seat of yours moves")
            if why == loops.ASKS_EXPERT:
                orders[row] = self._seats.expert_move(self._boards[row], self._policy_dice[row])
            why, row = step_rows(row, False, *arguments)
        return batch

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            arrays = {name: copied(vars(self)[name]) for name in _MEMORY}
        return {name: value for name, value in vars(self).items() if name not in _REBUILT} | arrays

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._network = state.get("_network")
        self._set_up(*[state[name] for name in ("_rules", "_play_forced", "_policies")])
        if state["_boards"].dtype != dtype_of(self._kernels.Board):
            raise ValueError("this VectorEnv was pickled by a release with another layout")
        # The arrays may lie in a read-only memory map or in the caller's bytes, so they are copied.
        vars(self).update(state, **{name: np.array(state[name]) for name in _MEMORY})

    def __repr__(self) -> str:
        return f"<{self._game.name} VectorEnv of {len(self)} games of {self._rules!r}>"


def _listed(policies: object) -> list[object]:
    if isinstance(policies, str) or not isinstance(policies, Sequence | np.ndarray):
        raise TypeError(f"policies must be a list with one for each seat, not {shown(policies)}")
    return list(policies)


def _seed_words(seed: int, purpose: str, count: int) -> NDArray[np.uint32 | np.uint64]:
    return np.random.SeedSequence(key_for(seed, purpose)).generate_state(count, np.uint64)
