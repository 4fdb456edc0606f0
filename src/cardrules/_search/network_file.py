"""A network's weights as a value, and as a file.

The file is a JSON document. Each matrix stands under the name of what it belongs to, as rows of
little-endian 16-bit integers that count 1/ONE, compressed by zlib and written in base64. Rows of
zeros at its end are left out. So a release that adds a feature at the end of a piece, or a whole
piece, opens an older file by giving it no weight.
"""

import base64
import json
import math
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib.resources import files
from typing import ClassVar, Self

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._formats.files import FilePath, read_file, write_file
from cardrules._search.network import KINDS, SHAPES, Layers

_FORMAT = 1
_BYTES = 2  # of a weight
_SIZE = _BYTES * sum(map(math.prod, SHAPES.values()))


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
        """Write it to a file, which is replaced in one step. Every later release opens it."""
        matrices = {}
        for name, place, row in self._layout():
            rows = -(-len(self._weights[place].rstrip(b"\0")) // row)
            packed = zlib.compress(self._weights[place][: rows * row])
            matrices[name] = base64.b64encode(packed).decode()
        document = {"game": self._GAME, "format": _FORMAT, "type": "Network", "weights": matrices}
        write_file(path, json.dumps(document, indent=1) + "\n")

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """The network that `save` wrote. A damaged or foreign file raises `FormatError`.

        It needs no extra, and runs nothing from the file.
        """
        return read_file(path, cls._parsed)

    @classmethod
    def _parsed(cls, text: bytes) -> Self:
        # These import cattrs, which the shipped network should not wait for.
        from cardrules._formats.codec import without_header
        from cardrules._formats.json_text import parse_object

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


@lru_cache(maxsize=4)
def layers_of(network: BaseNetwork) -> Layers:
    return Layers(network._weights)
