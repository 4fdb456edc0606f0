"""The editable twin of a frozen state."""

from typing import TypeVar

T = TypeVar("T", bound=type)


def plain_names(draft: T) -> T:
    """Gives each of a state's private slots its plain name on `draft`: `hands` for `_hands`.

    The draft must have the state's very slots, so that freezing it only changes its class. A second
    name for a slot costs nothing to use.
    """
    for slot in vars(draft)["__slots__"]:
        setattr(draft, slot.removeprefix("_"), vars(draft)[slot])
    return draft
