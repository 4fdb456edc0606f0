"""The base of every enum in a game."""

from enum import Enum
from typing import TYPE_CHECKING, Self


class Named(Enum):
    """Members count from 0, sort in that order, and print as words."""

    _value_: int

    if not TYPE_CHECKING:
        # Enum hashes the name in Python code, which would slow every cache keyed on a card.
        __hash__ = object.__hash__

    def __lt__(self, other: Self) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self._value_ < other._value_

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __str__(self) -> str:
        return self._name_.replace("_", " ").capitalize()
