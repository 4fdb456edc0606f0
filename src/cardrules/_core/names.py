"""Names as a person spells them, and the base of every enum in a game."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from difflib import SequenceMatcher, get_close_matches
from enum import Enum, EnumType
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Self, TypeVar
from weakref import WeakValueDictionary

from cardrules._core.checks import instance, shown
from cardrules._core.errors import InvalidRules

N = TypeVar("N", bound=Enum)

LONGEST_NAME = 32
NOTHING = ("none", "any", "null")
"""What a file may write for an option that is `None`."""
_PUNCTUATION = r"[\s!-/:-@\[-^`{-~]+"


def folded(name: str) -> str:
    """`name` without what spellings differ in: case, spaces, punctuation and American forms."""
    letters = "".join(filter(str.isalnum, name.casefold()))
    return letters.replace("defense", "defence").replace("neighbor", "neighbour")


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Maps each name, folded, to itself."""
    return {folded(name): name for name in names}


def member_spellings(members: Iterable[Enum]) -> dict[str, str]:
    """Maps each member's name and its English, both folded, to the name that JSON uses."""
    return {folded(text): m.name.lower() for m in members for text in (m.name, str(m))}


def own_name(text: str) -> str:
    """The name by which a designer's key is known: `Tax audit` is `tax_audit`."""
    # Through upper case, so that an enum member's `name` leads back to it in any alphabet.
    plain = unicodedata.normalize("NFKC", text[: 10 * LONGEST_NAME]).upper().lower()
    name = "_".join(filter(None, re.split(_PUNCTUATION, re.sub("['\u2019]", "", plain))))
    if not re.fullmatch(rf"\w{{1,{LONGEST_NAME}}}", name):
        rule = f"1 to {LONGEST_NAME} letters, digits or underscores"
        raise ValueError(f"a name must have {rule}, not {shown(text)}")
    return name


def is_slip(typed: str, meant: str) -> bool:
    """Whether they differ only by the order of their letters, or by one, or two in a long word."""
    if typed == meant or abs(len(typed) - len(meant)) > 1:
        return False
    edits = SequenceMatcher(None, typed, meant).get_opcodes()
    wrong = sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")
    return wrong <= (2 if len(meant) > 5 else 1) or sorted(typed) == sorted(meant)


def suggestion(name: str, known: Mapping[str, str], quote: str = "'") -> str:
    """The nearest of the `known` spellings, and all of them unless `name` is just a slip."""
    typed, choices = folded(name)[:100], ", ".join(dict.fromkeys(known.values()))
    slipped = [word for word in known if is_slip(typed, word)]
    near = get_close_matches(typed, slipped or known, n=1, cutoff=0 if slipped else 0.7)
    if not near:
        return f"choose from {choices}"
    question = f"did you mean {quote}{known[near[0]]}{quote}?"
    return question if slipped else f"{question} Choose from {choices}"


def no_such(noun: str, name: object, known: Iterable[str]) -> str:
    """Such as `no keyword "gaurd"; did you mean "guard"?`."""
    text, given = (name, f'"{shown(name)[1:-1]}"') if isinstance(name, str) else ("", shown(name))
    return f"no {noun} {given}; " + suggestion(text, spellings(known), '"')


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


class _ExtensibleType(EnumType):
    def __contains__(cls, value: object) -> bool:
        """Only the listed members and their values. Pythons disagree on the others."""
        listed: Iterable[Enum] = cls.__members__.values()
        return any(value in (each, each.value) for each in listed)


class Extensible(Named, metaclass=_ExtensibleType):
    """An enum that gains a designer's own members: `Card("audit")`.

    Such a member's value is its name, and it sorts after the listed ones. It lives only while
    it is used, so that names from a client cannot fill a server's memory.
    """

    _value_: int | str  # type: ignore[assignment]

    if TYPE_CHECKING:

        @property
        def value(self) -> int | str: ...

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

    def __reduce_ex__(self, protocol: object) -> tuple[type[Self], tuple[int | str]]:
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
