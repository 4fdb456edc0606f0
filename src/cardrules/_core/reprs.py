"""Reprs that leave out what a reader already knows."""

from typing import Any

import attrs

from cardrules._core.rule_table import RuleTable


def changed_fields_repr(value: Any) -> str:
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
