"""Handing a step's events to whoever listens."""

from collections.abc import Callable
from typing import TypeVar

E = TypeVar("E")


def tell(on_event: Callable[[E], object] | None, log: list[E] | None) -> None:
    if on_event is not None:
        for event in log or ():
            on_event(event)
