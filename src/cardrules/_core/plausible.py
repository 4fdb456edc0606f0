"""What each game's checks of states and views have in common."""

import attrs

from cardrules._core.errors import InvalidState


def require(holds: object, field: str, problem: str) -> None:
    if not holds:
        raise InvalidState(field, problem)


class FirstOption:
    """An rng for when any deal will do: a view is sound if some state gives it."""

    def random(self) -> float:
        return 0.0


class LastOption:
    """The opposite deal to `FirstOption`'s."""

    def random(self) -> float:
        return 1 - 2**-53


def require_same_view(given: attrs.AttrsInstance, derived: object) -> None:
    for field in attrs.fields(type(given)):
        same = getattr(given, field.name) == getattr(derived, field.name)
        require(same, field.name, "does not agree with the rest of the view")
