"""A JSON Schema of all that `to_data` and `to_json` write, derived from the classes."""

import inspect
from collections.abc import Iterable
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import attrs

from cardrules._core.card_lists import SPARSE_FIELDS, BaseEffect, RuleTable
from cardrules._core.game import Result
from cardrules._core.names import LONGEST_NAME, Extensible
from cardrules._core.timeline import Frame, Snapshot, Stoppage
from cardrules._formats.codec import CONTAINERS, Codec
from cardrules._formats.converter import field_types, unstructure

Schema = dict[str, object]

_SCALARS = {int: "integer", float: "number", bool: "boolean", str: "string", NoneType: "null"}
_OWN_NAME = {"type": "string", "pattern": f"^[a-z0-9_\\u0080-\\uffff]{{1,{LONGEST_NAME}}}$"}


def schema_of(codec: Codec) -> Schema:
    game, builder = codec.game, _Builder(codec)
    classes = (*codec.tagged, *codec.parts, *CONTAINERS)
    values = [builder.of(cls) for cls in classes]
    definitions = builder.definitions | {
        "Action": {"anyOf": [builder.of(cls) for cls in game.action_types]},
        "Event": {"anyOf": [builder.of(cls) for cls in game.event_types]},
        "SnapshotView": builder.snapshot_view(),
        "Value": {"anyOf": values},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": game.name,
        "anyOf": [_ref("Value"), {"type": "array", "items": _ref("Value")}],
        "$defs": dict(sorted(definitions.items())),
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _object(properties: dict[str, Schema], optional: Iterable[str] = ()) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
        "additionalProperties": False,
    }


class _Builder:
    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._game = game = codec.game
        self._names: dict[type, str] = {
            game.rules_type: "Rules",
            game.state_type: "State",
            game.view_type: "View",
            codec.result_type: "Result",
        }
        self.definitions: dict[str, Schema] = {}

    def of(self, hint: object) -> Schema:
        origin, parts = get_origin(hint), get_args(hint)
        if isinstance(hint, TypeVar):
            variables = {"A": _ref("Action"), "E": _ref("Event"), "V": _ref("View")}
            return variables.get(hint.__name__) or self.of(self._game.state_type)
        if origin in (Union, UnionType):
            return {"anyOf": [self.of(part) for part in parts]}
        if origin is Literal:
            return {"enum": unstructure(parts)}
        if origin is RuleTable:
            return self._table(*parts)
        if origin is frozenset or (origin is tuple and parts[-1] is Ellipsis):
            return {"type": "array", "items": self.of(parts[0])}
        if origin is tuple:
            size = {"type": "array", "minItems": len(parts), "maxItems": len(parts)}
            if len(set(parts)) == 1:
                return size | {"items": self.of(parts[0])}
            return size | {"prefixItems": [self.of(part) for part in parts]}
        if hint is Any:
            return {}
        if isinstance(hint, type) and hint in _SCALARS:
            return {"type": _SCALARS[hint]}
        return self._named(origin or hint)

    def _table(self, keys: type[str | Enum], row: object) -> Schema:
        members = keys if issubclass(keys, Enum) else ()
        listed = _object({unstructure(key): self.of(row) for key in members})
        is_open = keys is str or issubclass(keys, Extensible)
        return listed | {"additionalProperties": self.of(row)} if is_open else listed

    def snapshot_view(self) -> Schema:
        properties = self._properties(self._game.view_type)
        properties.pop("rules", None)
        return {"description": "A view without its rules."} | _object(properties)

    def _named(self, cls: object) -> Schema:
        if not (isinstance(cls, type) and (attrs.has(cls) or issubclass(cls, Enum))):
            raise TypeError(f"{self._game.name} has a field of type {cls}, which has no schema")
        cls = self._codec.result_type if cls is Result else cls
        if cls not in self._names:
            name = cls.__name__.lstrip("_")
            while name in (*self._names.values(), "Action", "Event", "SnapshotView", "Value"):
                name += "_"
            self._names[cls] = name
        name = self._names[cls]
        if name not in self.definitions:
            self.definitions[name] = {}  # A class may hold itself.
            summary = inspect.cleandoc(cls.__doc__ or name).partition("\n")[0]
            self.definitions[name] = {"description": summary} | self._definition(cls)
        return _ref(name)

    def _definition(self, cls: type) -> Schema:
        game, codec = self._game, self._codec
        if issubclass(cls, Enum):
            listed: Schema = {"enum": [unstructure(member) for member in cls]}
            return {"anyOf": [listed, _OWN_NAME]} if issubclass(cls, Extensible) else listed
        properties = self._properties((cls is game.state_type and game.stored_state) or cls)
        optional = ["game", "format", "type", *SPARSE_FIELDS.get(cls, ())]
        # An action or an event has its "type", unless a field holds it and could hold no other.
        if cls is Snapshot or (cls in codec.union_members and cls not in codec.held):
            optional.remove("type")
        if cls is codec.result_type:
            properties["reason"] = {"anyOf": [properties["reason"], self.of(Stoppage)]}
        if cls is Snapshot:
            frame = _object(
                {"event": self.of(field_types(Frame)["event"]), "view": _ref("SnapshotView")},
                optional=["view"],
            )
            properties["rules"] = self.of(game.rules_type)
            properties["view"] = _ref("SnapshotView")
            properties["frames"] = {"type": "array", "items": frame}
            optional.append("rules")
        start: dict[str, Schema] = {
            "game": {"const": game.name},
            "format": {"const": codec.format_of(cls)},
            "type": {"const": cls.__name__},
        }
        has_verb = {"minProperties": 1} if issubclass(cls, BaseEffect) else {}
        return _object(start | properties, optional) | has_verb

    def _properties(self, cls: type) -> dict[str, Schema]:
        return {name: self.of(hint) for name, hint in field_types(cls).items()}
