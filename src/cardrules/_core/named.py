"""The base of every enum in a game."""

from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Self, TypeVar
from weakref import WeakValueDictionary

from cardrules._core.checks import instance
from cardrules._core.errors import InvalidRules
from cardrules._core.spelling import folded, member_spellings, no_such, own_name

N = TypeVar("N", bound=Enum)


class Named(Enum):
    """Members count from 0, sort in that order, and print as words."""

    _value_: int

    if not TYPE_CHECKING:
        # Enum hashes the name in Python code, which would slow every cache keyed on a card.
        __hash__ = object.__hash__

    def __lt__(self, other: Self) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        mine, theirs = self._value_, other._value_
        return mine < theirs if type(mine) is type(theirs) else type(mine) is int

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __str__(self) -> str:
        return title_from(self._name_)


_OWN: WeakValueDictionary[tuple[type, str], Named] = WeakValueDictionary()
_MAKING = Lock()
_spellings_of: Callable[[type[Enum]], dict[str, str]] = lru_cache(maxsize=64)(member_spellings)


class Extensible(Named):
    """An enum that gains a designer's own members: `Card("audit")`.

    Such a member's value is its name, and it sorts after the listed ones. It lives only while
    it is used, so that names from a client cannot fill a server's memory.
    """

    @classmethod
    def _missing_(cls, value: object) -> Named | None:
        if not isinstance(value, str):
            return None
        name = own_name(value)
        if published := _spellings_of(cls).get(folded(name)):
            return cls[published.upper()]
        own = object.__new__(cls)
        vars(own).update(_name_=name.upper(), _value_=name)
        with _MAKING:
            return _OWN.setdefault((cls, name), own)

    def __reduce_ex__(self, protocol: object) -> tuple[type[Self], tuple[int]]:
        return type(self), (self._value_,)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._value_!r})" if is_own(self) else super().__repr__()


def member(field: str, value: object, kind: type[N]) -> N:
    """`value` as a member of `kind`. Its name will do, as it does in a rules file."""
    if not isinstance(value, str):
        return instance(field, value, kind)
    names = _spellings_of(kind)
    if folded(value) in names:
        return kind[names[folded(value)].upper()]
    if not issubclass(kind, Extensible):
        raise InvalidRules(field, no_such(kind.__name__.lower(), value, names.values()))
    try:
        return kind(value)
    except ValueError as error:
        raise InvalidRules(field, str(error)) from None


def is_own(value: object) -> bool:
    return isinstance(value, Extensible) and type(value._value_) is not int


def title_from(name: str) -> str:
    return name.replace("_", " ").strip().capitalize() or name
