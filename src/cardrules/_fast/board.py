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
from cardrules._fast.board_type import OpaqueBoard, position_dtype
from cardrules._fast.dice import key_for
from cardrules._fast.kernels import options_for, rules_of
from cardrules._fast.network import weights_of
from cardrules._fast.structs import Records, copied, overwrite
from cardrules._formats.game import Game
from cardrules._rl.encoding import Encoding
from cardrules._search.network_file import BaseNetwork

_Setting = tuple[object, BaseNetwork | None]  # the rules, and a network of the user's
_Shared = tuple[Records, NDArray[np.float32], NDArray[np.uint8], Records]


class BaseBoard(OpaqueBoard, Generic[S, V, A]):
    """Each game's `Board` names its `_game`, `_kernels` and `_encoding_for`."""

    _game: ClassVar[Game[Any, S, V, A, Any]]
    _encoding_for: ClassVar[Callable[[Any], Encoding[Any, V, A]]]

    def __init__(self, start: V | S, *, seed: int) -> None:
        """A view's hidden cards are dealt at random. `seed` fixes that and all later luck."""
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
        """The action that `move` stands for on the board as it is now."""
        encoding, view = self._movers_view()
        return encoding.action(view, move)

    def move_of(self, action: A) -> int:
        """The move that stands for `action` on the board as it is now."""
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
        options, encoding = options_for(cls._kernels, rules), cls._encoding_for(rules)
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
