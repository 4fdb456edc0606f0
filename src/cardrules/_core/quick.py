"""A quicker way to build the frozen objects that a game makes by the million."""

from collections.abc import Callable, Iterable
from typing import Any, ParamSpec, TypeVar, cast

import attrs

P = ParamSpec("P")
T = TypeVar("T")


def quick_constructor(cls: Callable[P, T]) -> Callable[P, T]:
    """Builds `cls`, a frozen attrs class without converters or checks, from all of its fields.

    A frozen `__init__` calls `object.__setattr__` for each field. Filling a subclass that is not
    frozen, and then changing its class, gives the same object in a third of the time.
    """
    frozen: Any = cls
    values = {field.name: field.alias for field in attrs.fields(frozen)}
    build: Callable[P, T] = _builder(_thawed(frozen), frozen, values.values(), values)
    return build


def quick_copier(cls: type[T], *changed: str) -> Callable[..., T]:
    """`attrs.evolve` by the same means. It takes an object, and then the `changed` fields."""
    names = [field.name for field in attrs.fields(cast(Any, cls))]
    values = {name: name if name in changed else f"old.{name}" for name in names}
    copy: Callable[..., T] = _builder(_thawed(cls), cls, ["old", *changed], values)
    return copy


def quick_drafter(draft: type[T]) -> Callable[[object], T]:
    """Copies a state into a `draft`, which has its slots, with no constructor in between."""
    values = {slot: f"old.{slot}" for slot in vars(draft)["__slots__"]}
    blank = type(draft.__name__, (draft,), {"__slots__": (), "__init__": object.__init__})
    copy: Callable[[object], T] = _builder(blank, None, ["old"], values)
    return copy


def _thawed(frozen: type) -> type:
    plain = {name: vars(object)[name] for name in ("__init__", "__setattr__", "__delattr__")}
    return type(frozen.__name__, (frozen,), {"__slots__": (), **plain})


def _builder(
    blank: type, frozen: type | None, parameters: Iterable[str], values: dict[str, str]
) -> Any:
    lines = ["self = blank()", *[f"self.{name} = {value}" for name, value in values.items()]]
    lines += ["self.__class__ = frozen"] if frozen else []
    names: dict[str, Any] = {"blank": blank, "frozen": frozen}
    exec(f"def build({', '.join(parameters)}): {'; '.join(lines)}; return self", names)
    return names["build"]
