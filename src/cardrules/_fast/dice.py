"""The kernels' random numbers: SplitMix64, whose whole state is one word."""

from typing import Annotated

import numpy as np

from cardrules._core.seeds import derive
from cardrules._fast.compiling import kernel

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)
_UNIT = 2.0**-53
_SMALL, _NEARLY_NEXT = 2**9, 2**53 - 2**9


class Dice:
    word: Annotated[np.uint64, "u8"]


def key_for(seed: int, purpose: str) -> int:
    """A key for `set_stream`, from a caller's seed."""
    return derive(seed, "fast", purpose) % 2**63


@kernel
def next_word(dice: Dice) -> np.uint64:
    word = dice.word + _STRIDE
    dice.word = word
    word = (word ^ word >> np.uint64(30)) * _FIRST_MIX
    word = (word ^ word >> np.uint64(27)) * _SECOND_MIX
    return word ^ word >> np.uint64(31)


@kernel
def set_stream(dice: Dice, key: int, number: int) -> None:
    """Start stream `number` of `key`, which no other stream's use affects."""
    dice.word = np.uint64(key) + np.uint64(number) * _STRIDE
    dice.word = next_word(dice)


@kernel
def below(dice: Dice, total: int) -> int:
    """`int(random() * total)`, exactly as the rules pick."""
    ticket = np.int64(next_word(dice) >> np.uint64(11))
    # Whole numbers are quicker. They agree, unless the float would round up to the next one.
    if total <= _SMALL and ~(ticket * total) & _NEARLY_NEXT:
        return int(ticket * total >> 53)
    return int(ticket * _UNIT * total)
