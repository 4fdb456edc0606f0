"""A `Board` as Python sees it: where it comes from, and what its moves mean."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar, Generic, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import shown
from cardrules._core.game import A, S, V
from cardrules._core.seeds import checked_seed, stream
from cardrules._fast.board_type import OpaqueBoard, Parts, position_dtype
from cardrules._fast.dice import key_for
from cardrules._fast.structs import copied
from cardrules._formats.game import AnyGame
from cardrules._rl.encoding import Encoding


class BaseBoard(OpaqueBoard, Generic[S, V, A]):
    """Each game's `Board` names its `_game`, `_kernels` and `_encoding_for`."""

    _game: ClassVar[AnyGame]
    _encoding_for: ClassVar[Callable[[Any], Encoding[Any, Any, Any]]]

    def __init__(self, start: V | S, *, seed: int) -> None:
        """A view's hidden cards are dealt at random. `seed` fixes that and all later luck."""
        game, seed = self._game, checked_seed(seed)
        if not isinstance(start, (game.view_type, game.state_type)):
            raise TypeError(f"start must be {game.name}'s View or State, not {shown(start)}")
        if game.check is not None:
            game.check(start)  # The kernels trust a board, so it must be sound from the first.
        is_view = isinstance(start, game.view_type)
        state = game.sample_state(start, stream(seed, "fast", "deal")) if is_view else start
        encoding, shared = self._shared(state.rules)
        position = np.zeros(1, position_dtype(self._kernels))
        position["board"] = self._kernels.pack_state(state)
        position["board"]["dice"]["word"] = key_for(seed, "board")
        position["whim"]["word"] = key_for(seed, "board policies")
        position["action_count"] = encoding.action_count
        self._parts = (position, *shared)

    def get_state(self) -> S:
        """The game as a `State`, hidden cards included."""
        rules = _unpickled(self._parts[3].tobytes())
        state: S = self._kernels.unpack_state(self._parts[0][0]["board"], rules)
        return state

    def action_of(self, move: SupportsIndex) -> A:
        """The action that `move` stands for on the board as it is now."""
        encoding, view = self._movers_view()
        action: A = encoding.action(view, move)
        return action

    def move_of(self, action: A) -> int:
        """The move that stands for `action` on the board as it is now."""
        encoding, view = self._movers_view()
        return encoding.index(view, action)

    def _movers_view(self) -> tuple[Encoding[Any, Any, Any], Any]:
        state: Any = self.get_state()
        if state.to_move is None:
            raise ValueError("the game is over, so it has no move")
        return self._shared(state.rules)[0], self._game.view(state, state.to_move)

    @classmethod
    @lru_cache(maxsize=64)
    def _shared(cls, rules: object) -> tuple[Encoding[Any, Any, Any], Parts]:
        """The encoding, and the parts that all boards under these rules have in common."""
        options, encoding = cls._kernels.pack_rules(rules), cls._encoding_for(rules)
        weights = np.asarray(cls._kernels.weights()).reshape(1)
        options.flags.writeable = weights.flags.writeable = False
        pickled = np.frombuffer(pickle.dumps(rules), np.uint8)
        return encoding, (options, encoding.factors, pickled, weights)

    def __getstate__(self) -> tuple[object, NDArray[np.void]]:
        return _unpickled(self._parts[3].tobytes()), copied(self._parts[0])

    def __setstate__(self, state: tuple[object, NDArray[np.void]]) -> None:
        rules, position = state
        if position.dtype != position_dtype(self._kernels):
            raise ValueError("this Board was pickled by a release with another layout")
        # It may lie in a read-only memory map or in the caller's bytes, so it is copied.
        self._parts = (np.array(position), *self._shared(rules)[1])

    def __repr__(self) -> str:
        state: Any = self.get_state()
        turn = "over" if state.to_move is None else f"seat {state.to_move} to move"
        return f"<{self._game.name} Board, {turn}>"


@lru_cache(maxsize=64)
def _unpickled(rules: bytes) -> Any:
    return pickle.loads(rules)
