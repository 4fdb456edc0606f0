"""Views as vectors and actions as indices, for learning programs."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Generic, SupportsIndex

from cardrules._core.checks import shown
from cardrules._core.extras import needs_extra
from cardrules._core.game import A, R, V
from cardrules._rl.coder import Block, Coder

with needs_extra("rl", "The encoding"):
    import numpy as np
    from numpy.typing import NDArray


class Encoding(Generic[R, V, A]):
    """The observation vector and the action numbers of one rule set. It never changes."""

    rules: R
    blocks: Mapping[str, Block]
    """The parts of an observation, in order."""
    size: int
    """The length of an observation."""
    factors: NDArray[np.float32]
    """Entry i of an observation is `float32(whole number) * factors[i]`."""
    high: NDArray[np.float32]
    """The most that each entry can be. The least is 0."""
    action_ranges: Mapping[str, range]
    """The indices of each kind of action. They rise in the order of `legal_actions`."""
    action_count: int

    def __init__(self, coder: Coder[R, V, A]) -> None:
        self._coder, self.rules = coder, coder.rules
        self.blocks, self.size = coder.blocks, coder.size
        self.factors, self.high = coder.factors, coder.high
        self.action_ranges, self.action_count = coder.action_ranges, coder.action_count

    def observe(self, view: V) -> NDArray[np.float32]:
        """A seat's view as a new vector."""
        self._coder.check_view(view)
        return self._coder.vector(view)

    def mask(self, view: V, actions: Iterable[A]) -> NDArray[np.int8]:
        """A new vector with 1 at the index of each of `actions`, and 0 elsewhere."""
        self._coder.check_view(view)
        return self._coder.mask_of([self._index_of(view, action) for action in actions])

    def index(self, view: V, action: A) -> int:
        """The index of `action`. Raises `ValueError` if it has none in this view."""
        self._coder.check_view(view)
        return self._index_of(view, action)

    def action(self, view: V, index: SupportsIndex) -> A:
        """The action, legal or not, at `index`. Raises `ValueError` if there is none."""
        self._coder.check_view(view)
        return self._coder.action(view, self._coder.checked_index(index))

    def _index_of(self, view: V, action: A) -> int:
        coder = self._coder
        with suppress(LookupError, ValueError):
            if type(action) in coder.game.action_types:
                [index] = coder.indices(view, (action,))
                if 0 <= index < self.action_count and coder.action(view, index) == action:
                    return index
        raise ValueError(f"{shown(action)} has no index in this view")

    def __reduce__(self) -> tuple[object, ...]:
        return Encoding, (self._coder,)

    def __deepcopy__(self, memo: object) -> "Encoding[R, V, A]":
        return self

    def __repr__(self) -> str:
        sizes = f"{self.size} numbers, {self.action_count} actions"
        return f"<{self._coder.game.name} encoding of {self.rules!r}: {sizes}>"
