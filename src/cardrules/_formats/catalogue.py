"""Which of a game's classes have a data form, found from their annotations."""

from collections.abc import Iterator
from enum import Enum
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import attrs

from cardrules._core.game import BaseGame
from cardrules._core.leaving import Forfeit, Resignation
from cardrules._core.moves import Move, Step
from cardrules._core.result import Result
from cardrules._core.rewind import Rewind
from cardrules._core.snapshot import Frame, Snapshot

CONTAINERS = (Move, Step, Frame, Snapshot)
"""The shared classes whose fields hold a game's own types."""


def field_types(cls: type) -> dict[str, Any]:
    return _field_types(cls)  # A cache's own signature does not take a class.


@cache
def _field_types(cls: type) -> dict[str, Any]:
    hints = get_type_hints(cls)
    return {field.name: hints.get(field.name, Any) for field in attrs.fields(cls) if field.init}


class Catalogue:
    def __init__(self, game: BaseGame[Any, Any, Any, Any, Any]) -> None:
        self.documents = (game.rules_type, game.state_type, game.view_type)
        self.union_members = (*game.action_types, *game.event_types, Rewind)
        self.tagged = (*self.documents, *self.union_members)
        """These carry their class's name, and are all that the first format has."""
        found: dict[type, None] = {}
        listed = _classes_in(get_type_hints(game.rules_type).get("card_list"))
        for root in (*self.tagged, *listed, Forfeit, Resignation):
            _collect(root, found)
        self.enums = tuple(cls for cls in found if issubclass(cls, Enum))
        self.parts = tuple(c for c in found if attrs.has(c) and c not in self.tagged)
        """Such as a creature or a result. They look the same alone as inside another value."""
        self.result_type = next((c for c in self.parts if issubclass(c, Result)), Result)


def _collect(cls: type, found: dict[type, None]) -> None:
    if cls not in found:
        found[cls] = None
        for hint in field_types(cls).values() if attrs.has(cls) else ():
            for part in _classes_in(hint):
                _collect(part, found)


def _classes_in(hint: Any) -> Iterator[type]:
    if get_origin(hint) is not None:
        for part in get_args(hint):
            yield from _classes_in(part)
    elif isinstance(hint, type) and (attrs.has(hint) or issubclass(hint, Enum)):
        yield hint
