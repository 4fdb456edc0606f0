"""Fields that data leaves out while they have their default."""

from collections.abc import Callable
from typing import TypeVar

import attrs

T = TypeVar("T", bound=type)

SPARSE_FIELDS: dict[type, tuple[str, ...]] = {}


def sparse(*names: str) -> Callable[[T], T]:
    """Marks these fields of an attrs class, or with no names all that have a default."""

    def mark(cls: T) -> T:
        optional = [f.name for f in attrs.fields(cls) if f.default is not attrs.NOTHING]
        SPARSE_FIELDS[cls] = names or tuple(optional)
        return cls

    return mark
