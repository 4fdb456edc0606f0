"""One game's values as plain dicts and lists."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any

from cardrules._core.checks import shown
from cardrules._core.game import BaseGame
from cardrules._core.result import Result
from cardrules._core.snapshot import Snapshot
from cardrules._formats.catalogue import CONTAINERS, Catalogue, field_types
from cardrules._formats.converter import unstructure, unstructurer_without


class Writer:
    def __init__(self, game: BaseGame[Any, Any, Any, Any, Any], catalogue: Catalogue) -> None:
        self._game = game
        self._bare_view = unstructurer_without(game.view_type, "rules")
        self._writers: dict[type, Callable[[Any], dict[str, Any]]] = {
            **dict.fromkeys((*catalogue.parts, Result), unstructure),
            **dict.fromkeys(catalogue.tagged, self._tagged),
            **dict.fromkeys(CONTAINERS, self._fields),
            Snapshot: self._snapshot,
        }

    def is_object(self, value: object) -> bool:
        return type(value) in self._writers

    def to_data(self, value: object) -> Any:
        if write := self._writers.get(type(value)):
            return write(value)
        if isinstance(value, Enum):
            return unstructure(value)
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
            return [self.to_data(item) for item in value]
        if isinstance(value, Mapping) and all(isinstance(key, str | Enum) for key in value):
            return {self.to_data(key): self.to_data(item) for key, item in value.items()}
        raise TypeError(f"{self._game.name} has no data form for {shown(value)}")

    def _tagged(self, value: Any) -> dict[str, Any]:
        name = type(value).__name__
        if type(value) is self._game.state_type and self._game.stored_state is not None:
            value = self._game.stored_state.of(value)
        return {"type": name, **unstructure(value)}

    def _fields(self, value: object) -> dict[str, Any]:
        return {name: self.to_data(getattr(value, name)) for name in field_types(type(value))}

    def _snapshot(self, snapshot: Snapshot[Any, Any, Any]) -> dict[str, Any]:
        """The rules are over half of a view, so only a client's first snapshot has them, once."""
        is_first = snapshot.cursor == len(snapshot.frames)
        has_rules = is_first and "rules" in field_types(self._game.view_type)
        return {
            "type": "Snapshot",
            **({"rules": unstructure(snapshot.view.rules)} if has_rules else {}),
            "version": snapshot.version,
            "cursor": snapshot.cursor,
            "view": self._bare_view(snapshot.view),
            "legal_actions": self.to_data(snapshot.legal_actions),
            "result": self.to_data(snapshot.result),
            "resignations": self.to_data(snapshot.resignations),
            "frames": [
                {"event": self._tagged(frame.event), "view": self._bare_view(frame.view)}
                for frame in snapshot.frames
            ],
        }
