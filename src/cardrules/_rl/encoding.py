"""Views as vectors and actions as indices, for learning programs."""

import operator
import random
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, Protocol, Self, SupportsIndex, cast

import attrs

from cardrules._core.chance import Rng
from cardrules._core.checks import integer, shown
from cardrules._core.errors import IllegalAction, needs_extra
from cardrules._core.game import A, R, V
from cardrules._formats.game import Game, rules_or_default

with needs_extra("rl", "The encoding"):
    import numpy as np
    from numpy.typing import NDArray

_FLOAT32, _INT32, _INT8 = np.dtype(np.float32), np.dtype(np.int32), np.dtype(np.int8)


class SeatView(Protocol[R]):
    """What is read of any game's view."""

    rules: R
    seat: int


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


class TreeSize(NamedTuple):
    """Upper bounds on a game of one rule set, which OpenSpiel sizes its buffers by."""

    decisions: int
    picks: int
    widest_pick: int


def amount(name: str, most: int, scale: int | None = None) -> Feature:
    """A feature that is not a flag. By default it is 1 at its largest."""
    return Feature(name, max(1, most if scale is None else scale), max(1, most))


class Encoding(ABC, Generic[R, V, A]):
    """How one rule set's views become vectors, and its actions indices.

    Get one from `encoding`, or as any environment's `.encoding`. It never changes. Each game's
    `envs` module lists its blocks and actions.

    An observation is a flat `float32` vector that is made of blocks. A block has an `offset`, a
    `span` (its slice of the vector) and `rows` of the same `features`. A feature has a `name`, and
    is a whole number from 0 to its `most`, divided by its `scale`. Nothing is clipped, so an entry
    can be more than 1.

    Each method raises `ValueError` for a spectator's view, and for one under other rules.

    Attributes:
        rules: The rule set.
        blocks (Mapping): The blocks of an observation by name, in order.
        size: The length of an observation.
        factors: 1 / the scale of each entry.
        high: The most that each entry can be. The least is 0.
        action_ranges: The indices of each kind of action, by name. Legal indices rise in the
            order of `legal_actions`.
        action_count: The length of a mask.

    Example:
        To get a row for each card in a hand of the Duel::

            hand = encoding.blocks["hand"]
            slots = encoding.observe(view)[hand.span].reshape(hand.rows, -1)
    """

    # Each game fills in these five and the abstract methods. The environments call the private
    # methods directly, with values that they know to be right.
    _game: Game[R, Any, V, A, Any]
    _title: str
    _most_players: int
    _public_picks: tuple[str, ...]
    """The picks whose answers every seat sees."""
    _public_moves: int
    """How many moves an onlooker can tell apart."""

    rules: R
    blocks: Mapping[str, Block]
    size: int
    factors: NDArray[np.float32]
    high: NDArray[np.float32]
    action_ranges: Mapping[str, range]
    action_count: int

    def __init__(self, rules: R) -> None:
        self.rules = self._equal_rules = rules
        blocks: dict[str, Block] = {}
        entries: list[Feature] = []
        for name, (rows, features) in self._layout().items():
            blocks[name] = Block(len(entries), rows, tuple(features))
            entries += [*features] * rows
        self.blocks = MappingProxyType(blocks)
        self.size = len(entries)
        self.factors = np.array([1 / entry.scale for entry in entries], np.float32)
        self.high = np.array([entry.most for entry in entries], np.float32) * self.factors
        self.factors.setflags(write=False)
        self.high.setflags(write=False)
        self._pack = struct.Struct(f"{self.size}i").pack  # Quicker than np.array on a list.

        ranges: dict[str, range] = {}
        self.action_count = 0
        for name, count in self._action_layout().items():
            ranges[name] = range(self.action_count, self.action_count + count)
            self.action_count += count
        self.action_ranges = MappingProxyType(ranges)

    def observe(self, view: V) -> NDArray[np.float32]:
        """A seat's view as a new vector."""
        self._check_view(view)
        return self._vector(view)

    def mask(self, view: V, actions: Iterable[A]) -> NDArray[np.int8]:
        """A new `int8` vector with 1 at the index of each of `actions`, and 0 elsewhere."""
        self._check_view(view)
        return self._mask_of([self._index_of(view, action) for action in actions])

    def index(self, view: V, action: A) -> int:
        """The index of `action`. Raises `ValueError` if it has none in this view."""
        self._check_view(view)
        return self._index_of(view, action)

    def action(self, view: V, index: SupportsIndex) -> A:
        """The action, legal or not, at `index`. Raises `ValueError` if there is none."""
        self._check_view(view)
        return self._action(view, self._checked_index(index))

    def _index_of(self, view: V, action: A) -> int:
        with suppress(LookupError, ValueError):
            if type(action) in self._game.action_types:
                [index] = self._indices(view, (action,))
                if 0 <= index < self.action_count and self._action(view, index) == action:
                    return index
        raise ValueError(f"{shown(action)} has no index in this view")

    @abstractmethod
    def _layout(self) -> Mapping[str, tuple[int, Sequence[Feature]]]:
        """Each block's number of rows, and the features of a row."""

    @abstractmethod
    def _action_layout(self) -> Mapping[str, int]:
        """How many indices each kind of action has."""

    @abstractmethod
    def _numbers(self, view: V) -> list[int]:
        """The observation before scaling."""

    @abstractmethod
    def _indices(self, view: V, actions: Iterable[A]) -> list[int]:
        """`actions` must be legal ones, in the order of `legal_actions`."""

    @abstractmethod
    def _action(self, view: V, index: int) -> A: ...

    @abstractmethod
    def _public_move(self, event: object) -> tuple[int, int] | None:
        """The seat and the number of the move that `event` announces, if it announces one.

        An action's index would not do, since it can say where a card lay in a hidden hand.
        """

    @abstractmethod
    def _tree_size(self) -> TreeSize: ...

    @abstractmethod
    def _sample_secrets(self, events: Sequence[object], rng: Rng) -> Sequence[object] | None:
        """The secret picks' answers in some game that shows a seat these events. A try may fail."""

    def _vector(self, view: V) -> NDArray[np.float32]:
        vector = np.frombuffer(self._pack(*self._numbers(view)), _INT32).astype(_FLOAT32)
        vector *= self.factors
        return vector

    def _mask_of(self, indices: Iterable[int]) -> NDArray[np.int8]:
        flags = bytearray(self.action_count)
        for index in indices:
            flags[index] = 1
        return np.frombuffer(flags, _INT8)

    def _checked_index(self, index: object) -> int:
        if type(index) is np.ndarray:  # As some learners send an action.
            if index.size != 1:
                raise TypeError(f"an action index must be an integer, not an array of {index.size}")
            index = index.item()
        number = int(index) if type(index) is np.int64 else integer("an action index", index)
        if not 0 <= number < self.action_count:
            last = self.action_count - 1
            raise ValueError(f"an action index must be from 0 to {last}, not {shown(number)}")
        return number

    def _check_view(self, view: object) -> None:
        if not isinstance(view, self._game.view_type):
            raise TypeError(f"view must be {self._game.name}'s View, not {shown(view)}")
        seen = cast("SeatView[R]", view)
        if seen.seat is None:
            raise ValueError("only a seat's view can be encoded, not a spectator's")
        if seen.rules is not self._equal_rules:
            if seen.rules is not self.rules and seen.rules != self.rules:
                raise ValueError(f"this encoding is for {self.rules!r}, not {seen.rules!r}")
            # Rules that were read from JSON are another object. Compare them only once.
            self._equal_rules = seen.rules

    def __reduce__(self) -> tuple[object, ...]:
        return encoding_for, (type(self), self.rules)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        sizes = f"{self.size} numbers, {self.action_count} actions"
        return f"<{self._game.name} encoding of {self.rules!r}: {sizes}>"


def masked_out(index: int, legal: list[int]) -> IllegalAction:
    sentence = f"Action {index} is not legal now; the legal ones are {shown(legal)}"
    return IllegalAction(index, "masked_out", sentence)


_shared: Callable[..., Encoding[Any, Any, Any]] = lru_cache(maxsize=16)(operator.call)


def encoding_for(kind: type[Encoding[R, V, A]], rules: R | None) -> Encoding[R, V, A]:
    """Equal rules share one encoding, since an agent needs it for every move."""
    return _shared(kind, rules_or_default(kind._game, rules))


@attrs.frozen
class PolicyAgent(Generic[R, V, A]):
    """Asks a policy, in the encoding of the rules that it is playing under."""

    _kind: type[Encoding[R, V, A]] = attrs.field(repr=False)
    _policy: Callable[..., SupportsIndex]

    def __call__(self, view: V, actions: Sequence[A], rng: random.Random) -> A:
        encoding = encoding_for(self._kind, cast("SeatView[R]", view).rules)
        index = self._policy(encoding.observe(view), encoding.mask(view, actions))
        return encoding.action(view, index)
