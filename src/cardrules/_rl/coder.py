"""What a game supplies to turn views into vectors and actions into indices.

The environments call a `Coder` directly, with values that they know to be right. Users get an
`Encoding`, which checks its arguments first.
"""

import struct
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic

import attrs

from cardrules._core.checks import integer, shown
from cardrules._core.extras import needs_extra
from cardrules._core.game import A, R, V
from cardrules._formats.game import Game, rules_or_default

with needs_extra("rl", "The encoding"):
    import numpy as np
    from numpy.typing import NDArray

_FLOAT32, _INT32, _INT8 = np.dtype(np.float32), np.dtype(np.int32), np.dtype(np.int8)


@attrs.frozen
class Feature:
    """A whole number from 0 to `most`. An observation holds it divided by `scale`."""

    name: str
    scale: int = 1
    most: int = 1


@attrs.frozen
class Block:
    """`rows` rows of `features`, one after another, from `offset` in an observation."""

    offset: int
    rows: int
    features: tuple[Feature, ...]

    @property
    def span(self) -> slice:
        """The block's part of an observation."""
        return slice(self.offset, self.offset + self.rows * len(self.features))


def amount(name: str, most: int, scale: int | None = None) -> Feature:
    """A feature that is not a flag. By default it is 1 at its largest."""
    return Feature(name, max(1, most if scale is None else scale), max(1, most))


def _read_only(values: NDArray[np.float32]) -> NDArray[np.float32]:
    values.flags.writeable = False
    return values


class Coder(ABC, Generic[R, V, A]):
    """The layout for one rule set. `Encoding` says what its attributes mean."""

    def __init__(self, game: Game[R, Any, V, A, Any], rules: R | None) -> None:
        self.game = game
        self.rules = self._equal_rules = rules_or_default(game, rules)
        blocks: dict[str, Block] = {}
        entries: list[Feature] = []
        for name, (rows, features) in self.layout().items():
            blocks[name] = Block(len(entries), rows, tuple(features))
            entries += [*features] * rows
        self.blocks = MappingProxyType(blocks)
        self.size = len(entries)
        self.factors = _read_only(np.array([1 / entry.scale for entry in entries], np.float32))
        most = np.array([entry.most for entry in entries], np.float32)
        self._pack = struct.Struct(f"{self.size}i").pack  # Quicker than np.array on a list.
        self.high = _read_only(most * self.factors)

        ranges: dict[str, range] = {}
        self.action_count = 0
        for name, count in self.action_layout().items():
            ranges[name] = range(self.action_count, self.action_count + count)
            self.action_count += count
        self.action_ranges = MappingProxyType(ranges)

    @abstractmethod
    def layout(self) -> Mapping[str, tuple[int, Sequence[Feature]]]:
        """Each block's number of rows, and the features of a row."""

    @abstractmethod
    def action_layout(self) -> Mapping[str, int]:
        """How many indices each kind of action has."""

    @abstractmethod
    def numbers(self, view: V) -> list[int]:
        """The observation before scaling."""

    @abstractmethod
    def indices(self, view: V, actions: Iterable[A]) -> list[int]:
        """`actions` must be legal ones, in the order of `legal_actions`."""

    @abstractmethod
    def action(self, view: V, index: int) -> A: ...

    def vector(self, view: V) -> NDArray[np.float32]:
        vector = np.frombuffer(self._pack(*self.numbers(view)), _INT32).astype(_FLOAT32)
        vector *= self.factors
        return vector

    def mask_of(self, indices: Iterable[int]) -> NDArray[np.int8]:
        flags = bytearray(self.action_count)
        for index in indices:
            flags[index] = 1
        return np.frombuffer(flags, _INT8)

    def checked_index(self, index: object) -> int:
        if type(index) is np.ndarray:  # As some learners send an action.
            if index.size != 1:
                raise TypeError(f"an action index must be an integer, not an array of {index.size}")
            index = index.item()
        number = int(index) if type(index) is np.int64 else integer("an action index", index)
        if not 0 <= number < self.action_count:
            last = self.action_count - 1
            raise ValueError(f"an action index must be from 0 to {last}, not {shown(number)}")
        return number

    def check_view(self, view: object) -> None:
        if not isinstance(view, self.game.view_type):
            raise TypeError(f"view must be {self.game.name}'s View, not {shown(view)}")
        seen: Any = view
        if seen.seat is None:
            raise ValueError("only a seat's view can be encoded, not a spectator's")
        if seen.rules is not self._equal_rules:
            if seen.rules is not self.rules and seen.rules != self.rules:
                raise ValueError(f"this encoding is for {self.rules!r}, not {seen.rules!r}")
            # Rules that were read from JSON are another object. Compare them only once.
            self._equal_rules = seen.rules

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.game, self.rules)

    def __deepcopy__(self, memo: object) -> "Coder[R, V, A]":
        return self
