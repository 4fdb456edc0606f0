"""Leaving out the fields that have their default, in data and in a repr."""

from collections.abc import Callable
from typing import TypeVar

import attrs

from cardrules._core.rule_table import RuleTable

T = TypeVar("T", bound=type)

SPARSE_FIELDS: dict[type, tuple[str, ...]] = {}


def sparse(*names: str) -> Callable[[T], T]:
    """Marks these fields of an attrs class, or with no names all that have a default."""

    def mark(cls: T) -> T:
        optional = [f.name for f in attrs.fields(cls) if f.default is not attrs.NOTHING]
        SPARSE_FIELDS[cls] = names or tuple(optional)
        return cls

    return mark


def changed_fields_repr(value: attrs.AttrsInstance) -> str:
    """The call that builds `value`, naming only the fields that differ from their defaults."""
    name = type(value).__name__
    parts = []
    for field in attrs.fields(type(value)):
        current = getattr(value, field.name)
        if current == field.default:
            continue
        if isinstance(current, RuleTable) and [*current] == [*(field.default or ())]:
            changes = "".join(
                f".replace({key!r}, {entry!r})"
                for key, entry in current.items()
                if entry != field.default[key]
            )
            parts.append(f"{field.name}={name}().{field.name}{changes}")
        else:
            parts.append(f"{field.name}={current!r}")
    return f"{name}({', '.join(parts)})"
