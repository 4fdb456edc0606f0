"""Numbers, and small sets as their bits, for code that runs both as Python and compiled.

`cardrules._fast.primitives` makes one machine instruction of each function that a kernel may call.
"""

from collections import namedtuple
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Protocol, TypeAlias, cast

# Numbers that take less room in the kernels' records.
Int8: TypeAlias = Annotated[int, "i1"]
Int16: TypeAlias = Annotated[int, "i2"]
Int32: TypeAlias = Annotated[int, "i4"]
Single: TypeAlias = Annotated[float, "f4"]


class Codes(Protocol):
    def __getattr__(self, word: str) -> int: ...


def numbered(words: Sequence[str], numbers: Iterable[int]) -> Codes:
    """A named tuple, which compiled code reads as constants."""
    return cast(Callable[..., Codes], namedtuple("Codes", words))(*numbers)


def bit_count(bits: int) -> int:
    return bits.bit_count()


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def highest_bit(bits: int) -> int:
    return bits.bit_length() - 1


def quotient(number: int, divisor: int) -> int:
    """For numbers that are not negative, which spares compiled code a branch."""
    return number // divisor


def bits_of(members: Iterable[int]) -> int:
    return sum([1 << member for member in set(members)])


def members_of(bits: int) -> list[int]:
    return [member for member in range(bits.bit_length()) if bits >> member & 1]
