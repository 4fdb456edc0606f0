"""A small value network in plain Python, and its weights as a value and as a file.

A feature is a number from 0 to `TOP`. It has a row of weights at each whole number, or knot, and
takes a blend of the two nearest, so the network can learn a curve or a threshold for it.

A position is the features of its table, and of its pieces: a lane, a card, a rival. Each piece
goes through a layer that all pieces of its kind share, which is why one network serves any number
of them. The results are added to the table's layer, and a second layer then gives the payoff.

The file is a JSON document. Each matrix stands under the name of what it belongs to, as rows of
little-endian 16-bit integers that count 1/ONE, compressed by zlib and written in base64. Rows of
zeros at its end are left out. So a release that adds a feature at the end of a piece, or a whole
piece, opens an older file by giving it no weight.
"""

import base64
import json
import math
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping, MutableSequence, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import islice
from operator import mul
from typing import ClassVar, Protocol, Self, TypeAlias

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._formats.files import FilePath, read_file, write_file

KNOTS = 16
TOP = KNOTS - 1
ABSENT = -math.inf  # a feature that is left out, and costs no time
KINDS = 8  # of piece
TABLE_FEATURES, PIECE_FEATURES = 72, 64  # at most
PIECE_UNITS, FIRST_UNITS, SECOND_UNITS = 32, 96, 48

# A stored weight counts 1/ONE. The last row of `second` is its bias.
SHAPES = {
    "table": (TABLE_FEATURES * KNOTS, FIRST_UNITS),
    "pieces": (KINDS * PIECE_FEATURES * KNOTS, PIECE_UNITS),
    "joins": (KINDS * PIECE_UNITS, FIRST_UNITS),
    "second": (FIRST_UNITS + 1, SECOND_UNITS),
    "last": (1, SECOND_UNITS),
}
ONE = 4096
_FORMAT = 1
_BYTES = 2  # of a weight
_SIZE = _BYTES * sum(map(math.prod, SHAPES.values()))

Features: TypeAlias = tuple[float, ...]
Piece: TypeAlias = tuple[int, Features]  # its kind first


@attrs.frozen(repr=False)
class BaseNetwork:
    """Each game's `Network` names its `_GAME`, and its `_PIECES` by their kinds."""

    _GAME: ClassVar[str]
    _PIECES: ClassVar[tuple[str, ...]]

    _weights: bytes = attrs.field()
    """The matrices of `SHAPES`, in that order."""

    @_weights.validator
    def _check(self, _: object, weights: object) -> None:
        if not isinstance(weights, bytes) or len(weights) != _SIZE:
            raise TypeError("a Network comes from train() or Network.load(path)")

    def save(self, path: FilePath) -> None:
        """Write it as JSON, replacing the file in one step. Every later release opens it."""
        matrices = {}
        for name, place, row in self._layout():
            rows = -(-len(self._weights[place].rstrip(b"\0")) // row)
            packed = zlib.compress(self._weights[place][: rows * row])
            matrices[name] = base64.b64encode(packed).decode()
        document = {"game": self._GAME, "format": _FORMAT, "type": "Network", "weights": matrices}
        write_file(path, json.dumps(document, indent=1) + "\n")

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read the network that `save` wrote. It needs no extra, and runs nothing from the file.

        Raises:
            FormatError: The file is damaged, or is of another kind or game.
            OSError: It cannot be read.
        """
        return read_file(path, cls._parsed)

    @classmethod
    def _parsed(cls, text: bytes) -> Self:
        # These import cattrs, which the shipped network should not wait for.
        from cardrules._formats.codec import without_header
        from cardrules._formats.files import parse_object

        document = parse_object(text)
        if document.get("type") != "Network":
            raise FormatError(f"type: expected 'Network', not {shown(document.get('type'))}")
        matrices = without_header(cls._GAME, document, _FORMAT).get("weights")
        if not isinstance(matrices, dict):
            raise FormatError(f"weights: expected an object, not {shown(matrices)}")
        return cls._of(matrices)

    @classmethod
    def _shipped(cls) -> Self:
        text = (files(cls._GAME) / "_players" / "network.json").read_bytes()
        return cls._of(json.loads(text)["weights"])

    @classmethod
    def _of(cls, matrices: Mapping[str, str]) -> Self:
        weights, layout = bytearray(_SIZE), [*cls._layout()]
        for name in sorted(matrices.keys() ^ {name for name, _, _ in layout}):
            problem = "is no part of this network" if name in matrices else "is missing"
            raise FormatError(f"weights: {shown(name)} {problem}")
        for name, place, row in layout:
            stream = zlib.decompressobj()
            try:
                packed = base64.b64decode(matrices[name], validate=True)
                matrix = stream.decompress(packed, place.stop - place.start + 1)
            except (zlib.error, ValueError, TypeError) as error:
                raise FormatError(f"weights: {shown(name)} is damaged: {error}") from None
            if not stream.eof or len(matrix) % row or len(matrix) > place.stop - place.start:
                raise FormatError(f"weights: {shown(name)} is damaged: it has the wrong size")
            weights[place.start : place.start + len(matrix)] = matrix
        return cls(bytes(weights))

    @classmethod
    def _layout(cls) -> Iterator[tuple[str, slice, int]]:
        """Each matrix's name, its bytes among the weights, and the bytes of one row."""
        start = 0
        for layer, (rows, width) in SHAPES.items():
            size = rows * width * _BYTES
            if layer in ("pieces", "joins"):
                for kind, piece in enumerate(cls._PIECES):
                    first = start + kind * size // KINDS
                    yield f"{layer}: {piece}", slice(first, first + size // KINDS), width * _BYTES
            else:
                yield layer, slice(start, start + size), width * _BYTES
            start += size

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Network {zlib.crc32(self._weights):08x}>"


class Judge(Protocol):
    """What a game shows a position to, piece by piece. The kernels have one, and so has Python."""

    def begin(self) -> None: ...

    def mixed(self, key: int, number: int) -> int:
        """A hash of both, for a key that holds all that a piece's features depend on."""

    def recalls(self, key: int) -> bool:
        """Add the piece that `key` stands for, if it is remembered. Most moves change few."""

    def add_piece(self, kind: int, key: int, piece: Features) -> None: ...

    def add_long_piece(self, kind: int, key: int, piece: Features, more: Sequence[float]) -> None:
        """A piece whose features go on in a table that was worked out beforehand."""

    def spare_row(self, length: int) -> MutableSequence[float]:
        """Room to work out `more` in, until the next call."""

    def conclude(self, table: Features) -> float:
        """The expected payoff."""


def soft(amount: float, half: float) -> float:
    """An amount from 0 up as a feature. `half` lands in the middle, and nothing is cut off."""
    return TOP * amount / (amount + half)


def signed(amount: float, half: float) -> float:
    """An amount of either sign as a feature, with 0 in the middle."""
    return TOP / 2 * (1 + amount / (abs(amount) + half))


class _Matrix:
    """Each row is one long integer with 64 bits for each weight.

    Python then scales and adds a whole row in one step, about ten times quicker than a loop.
    """

    def __init__(self, weights: Iterator[int], height: int, width: int) -> None:
        self._row = struct.Struct(f"<{width}q")
        self._signs = sum(1 << 64 * column + 63 for column in range(width))
        rows = (self._row.pack(*islice(weights, width)) for _ in range(height))
        self._rows = [(int.from_bytes(row, "little") ^ self._signs) - self._signs for row in rows]

    def looked_up(self, first_feature: int, features: Features) -> int:
        rows, total = self._rows, 0
        for place, feature in enumerate(features, first_feature):
            if feature == ABSENT:
                continue
            knot, beyond = divmod(round(min(max(feature, 0), TOP) * ONE), ONE)
            total += rows[place * KNOTS + knot] * (ONE - beyond)
            if beyond:
                total += rows[place * KNOTS + knot + 1] * beyond
        return total

    def times(self, units: list[int], first_row: int = 0) -> int:
        return sum(map(mul, units, self._rows[first_row : first_row + len(units)]))

    def numbers(self, total: int) -> tuple[int, ...]:
        packed = (total + self._signs) ^ self._signs
        return self._row.unpack(packed.to_bytes(self._row.size, "little"))

    def rectified(self, total: int) -> list[int]:
        return [(number + ONE // 2) // ONE if number > 0 else 0 for number in self.numbers(total)]


class _Layers:
    """A network's weights, ready to judge with."""

    def __init__(self, network: BaseNetwork) -> None:
        weights = struct.unpack(f"<{_SIZE // _BYTES}h", network._weights)
        rest = iter(weights)
        self._table, self._pieces, self._joins, self._second, _ = (
            _Matrix(rest, *shape) for shape in SHAPES.values()
        )
        self._last = weights[-SECOND_UNITS:]
        self._share = lru_cache(maxsize=1024)(self._share_of)  # Most moves change few pieces.

    def payoff(self, table: Features, pieces: Iterable[Piece]) -> float:
        """The expected payoff of a position."""
        first = self._table.rectified(
            sum(map(self._share, pieces), self._table.looked_up(0, table))
        )
        second = self._second.rectified(self._second.times([*first, ONE]))
        log_odds: float = sum(map(mul, second, self._last)) / ONE**2
        return (1 + math.tanh(log_odds / 2)) / 2

    def _share_of(self, piece: Piece) -> int:
        """What a piece adds to the first layer."""
        kind, features = piece
        units = self._pieces.rectified(self._pieces.looked_up(kind * PIECE_FEATURES, features))
        return self._joins.times(units, kind * PIECE_UNITS)


_layers_of = lru_cache(maxsize=4)(_Layers)


class PlainJudge:
    """Python's `Judge`. It needs no keys, since `_Layers` remembers pieces by their features."""

    def __init__(self, network: BaseNetwork) -> None:
        self._layers = _layers_of(network)

    def begin(self) -> None:
        self._pieces: list[Piece] = []

    def mixed(self, key: int, number: int) -> int:
        return 0

    def recalls(self, key: int) -> bool:
        return False

    def add_piece(self, kind: int, key: int, piece: Features) -> None:
        self._pieces.append((kind, piece))

    def add_long_piece(self, kind: int, key: int, piece: Features, more: Sequence[float]) -> None:
        self._pieces.append((kind, (*piece, *more)))

    def spare_row(self, length: int) -> list[float]:
        return [0.0] * length

    def conclude(self, table: Features) -> float:
        return self._layers.payoff(table, self._pieces)
