"""A quicker way to build the frozen objects that a game makes by the million."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import attrs

P = ParamSpec("P")
T = TypeVar("T")


def quick_constructor(cls: Callable[P, T]) -> Callable[P, T]:
    """Builds `cls`, a frozen attrs class without converters or checks, from all of its fields.

    A frozen `__init__` calls `object.__setattr__` for each field. Filling a twin with the same
    slots and then changing its class gives the same object in a third of the time.
    Python allows the change only without a weak reference slot: pass `weakref_slot=False`.
    """
    frozen: Any = cls
    fields = attrs.fields(frozen)
    source = (
        f"def build({', '.join(field.alias for field in fields)}):\n"
        "    self = twin()\n"
        + "".join(f"    self.{field.name} = {field.alias}\n" for field in fields)
        + "    self.__class__ = frozen\n    return self"
    )
    twin = type(frozen.__name__, (), {"__slots__": frozen.__slots__})
    names: dict[str, Any] = {"twin": twin, "frozen": frozen}
    exec(source, names)
    build: Callable[P, T] = names["build"]
    return build
