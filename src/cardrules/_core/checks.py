"""Checks of values that come from callers."""

import operator
from collections.abc import Iterable
from typing import TypeVar

import attrs

from cardrules._core.errors import FieldError, IllegalAction, InvalidRules, InvalidState

T = TypeVar("T")

_LONGEST_SHOWN = 60
_HARMLESS = "\u00a0\u200c\u200d\u3000"  # Spaces, and the joiners of emoji and of some scripts.


def printable(text: str) -> str:
    """A user's text, with what could steer a terminal or reorder a line spelled out."""
    return "".join(c if c.isprintable() or c in _HARMLESS else ascii(c)[1:-1] for c in text)


def shown(value: object) -> str:
    """A caller's value for a message: short, and with no control characters."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print integers of thousands of digits.
        return "a huge number"
    except RecursionError:
        return "a deeply nested value"
    text = text if text.isprintable() else ascii(text)[1:-1]
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + "..."


def integer(name: str, value: object) -> int:
    """`value` as a plain int. NumPy's integers pass; booleans and floats are a `TypeError`."""
    if type(value) is int:
        return value
    if hasattr(value, "__index__") and not is_boolean(value):  # NumPy 1's booleans have one.
        return int(operator.index(value))
    raise TypeError(f"{name} must be an integer, not {shown(value)}")


def is_boolean(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # By name, so that NumPy is not imported.


def boolean(name: str, value: object) -> bool:
    """`value` as a plain bool. NumPy's booleans pass; anything else is a `TypeError`."""
    if is_boolean(value):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {shown(value)}")


def within(
    field: str, value: object, low: int, high: int, error: type[FieldError] = InvalidRules
) -> int:
    """`value` as a plain int from `low` to `high`."""
    try:
        number = integer(field, value)
    except TypeError:
        raise error(field, f"must be an integer, not {shown(value)}") from None
    if not low <= number <= high:
        allowed = f"{low}" if low == high else f"from {low} to {high}"
        raise error(field, f"must be {allowed}, not {shown(number)}")
    return number


def switch(field: str, value: object, error: type[FieldError] = InvalidRules) -> bool:
    """`value` as a plain bool."""
    if not is_boolean(value):
        raise error(field, f"must be a bool, not {shown(value)}")
    return bool(value)


def instance(field: str, value: object, kind: type[T], error: type[FieldError] = InvalidRules) -> T:
    if not isinstance(value, kind):
        name = kind.__name__
        if type(value).__name__ == name:  # Both games have an `Effect`, for one.
            name = f"{kind.__module__.partition('.')[0]}.{name}"
        raise error(
            field, f"must be {'an' if name[0] in 'AEIOU' else 'a'} {name}, not {shown(value)}"
        )
    return value


def sized(
    field: str, values: Iterable[T], length: int, error: type[FieldError] = InvalidRules
) -> tuple[T, ...]:
    """`values` as a tuple of exactly `length` items."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise error(field, f"must be a sequence of {length}, not {shown(values)}")
    items = tuple(values)
    if len(items) != length:
        raise error(field, f"must have {length} entries, not {len(items)}")
    return items


def settle(frozen: object, **limits: tuple[int, int]) -> None:
    """Check integer options of a frozen object that is being built, and store plain ints."""
    for field, (low, high) in limits.items():
        object.__setattr__(frozen, field, within(field, getattr(frozen, field), low, high))


def require(holds: object, field: str, problem: str) -> None:
    if not holds:
        raise InvalidState(field, problem)


def require_same_view(given: attrs.AttrsInstance, derived: object) -> None:
    for field in attrs.fields(type(given)):
        same = getattr(given, field.name) == getattr(derived, field.name)
        require(same, field.name, "does not agree with the rest of the view")


def seat_or_spectator(seat: object, players: int) -> int | None:
    if seat is None or (type(seat) is int and 0 <= seat < players):
        return seat
    number = integer("seat", seat)
    if not 0 <= number < players:
        raise ValueError(f"there is no seat {shown(number)}; seats are 0 to {players - 1}")
    return number


def game_over(action: object) -> IllegalAction:
    return IllegalAction(action, "game_over", "The game is over")


def wrong_seat(action: object, to_move: int) -> IllegalAction:
    return IllegalAction(action, "wrong_seat", f"It is seat {to_move}'s turn", seat=to_move)


def not_an_action(action: object, title: str) -> IllegalAction:
    return IllegalAction(action, "not_an_action", f"{shown(action)} is not an action of {title}")
