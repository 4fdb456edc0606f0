"""One game's values to and from plain data and JSON documents.

The converter does the work. This adds what only a game knows: which classes can stand where, and
the `type` that tells them apart.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import lru_cache, partial
from types import NoneType, UnionType
from typing import Any, Protocol, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import attrs

from cardrules._core.card_lists import RulesWithCards
from cardrules._core.checks import shown
from cardrules._core.errors import FormatError, InvalidState
from cardrules._core.game import A, E, Result, S, StoredState, V
from cardrules._core.names import is_own, no_such
from cardrules._core.timeline import (
    MOST_VIEWS,
    AnySnapshot,
    Forfeit,
    Frame,
    Move,
    Resignation,
    Rewind,
    Snapshot,
    Step,
)
from cardrules._formats.converter import (
    ProblemAt,
    field_types,
    structure,
    tagged_class,
    unknown_field,
    unstructure,
    unstructurer_without,
)
from cardrules._formats.files import parse_object

T = TypeVar("T")

_SCALARS = (int, str, bool, float, NoneType)
FIRST_FORMAT, NEWEST_FORMAT = 1, 2
"""Of single values, each kind has the format in which it first came. Saves have their own."""


CONTAINERS = (Move, Step, Frame, Snapshot)
"""The shared classes that hold a game's own, which their type variables stand for."""


class GameTypes(Protocol):
    """What a codec needs of a `Game`."""

    @property
    def name(self) -> str: ...
    @property
    def rules_type(self) -> type: ...
    @property
    def state_type(self) -> type: ...
    @property
    def view_type(self) -> type: ...
    @property
    def action_types(self) -> tuple[type, ...]: ...
    @property
    def event_types(self) -> tuple[type, ...]: ...
    @property
    def stored_state(self) -> type[StoredState[Any]] | None: ...
    @property
    def check(self) -> Callable[[Any], None] | None: ...
    def __hash__(self) -> int: ...


class Codec:
    """Every error in reading is a `FormatError` that says where it is."""

    def __init__(self, game: GameTypes) -> None:
        self.game = game
        self.documents = (game.rules_type, game.state_type, game.view_type)
        self.union_members = (*game.action_types, *game.event_types, Rewind)
        self.tagged = (*self.documents, *self.union_members)
        """These carry their class's name, and are all that the first format has."""
        self.held: dict[type, None] = {}
        """Every attrs class and enum that occurs inside another value, or beside them."""
        fields = [hint for cls in self.tagged for hint in field_types(cls).values()]
        card_list = get_type_hints(game.rules_type).get("card_list")
        for hint in (*fields, card_list, Forfeit, Resignation):
            _collect(hint, self.held)
        self.parts = tuple(cls for cls in self.held if attrs.has(cls) and cls not in self.tagged)
        """Such as a creature or a result. They look the same alone as inside another value."""
        self.result_type = next((cls for cls in self.parts if issubclass(cls, Result)), Result)
        self._view_has_rules = "rules" in field_types(game.view_type)
        self._bare_view = unstructurer_without(game.view_type, "rules")
        self._writers: dict[type, Callable[[Any], dict[str, object]]] = {
            **dict.fromkeys((*self.parts, Result), unstructure),
            **dict.fromkeys(self.tagged, self.tagged_data),
            **dict.fromkeys((Step, Frame), self._container_data),
            Move: self._move_data,
            Snapshot: self._snapshot_data,
        }
        self._meanings: dict[object, Sequence[type]] = {
            **{cls: [cls] for cls in (*self._writers, *self.held, *_SCALARS)},
            A: game.action_types,
            E: game.event_types,
            S: [game.state_type],
            Result: [self.result_type],
        }
        """What can be read, and the classes that each stands for."""

    def format_of(self, cls: type) -> int:
        return FIRST_FORMAT if cls in self.tagged else NEWEST_FORMAT

    def dumps(self, value: object) -> str:
        cls = type(value)
        if cls not in self._writers:
            advice = "for a list or dict of values, use to_data"
            raise TypeError(f"{self.game.name} has no JSON form for {shown(value)}; {advice}")
        start = header(self.game.name, self.format_of(cls)) | {"type": cls.__name__}
        return json.dumps(start | self._writers[cls](value))

    def loads(self, text: str | bytes, cls: type[T], rules: object) -> T:
        if not isinstance(cls, type):
            raise TypeError(
                f"{self.game.name} cannot read {shown(cls)} from JSON; "
                "for an action or event, use action_from_json or event_from_json"
            )
        data = parse_object(text)
        if cls in self.documents:  # A client may send a bare {"type": "Pass"}.
            data = {"type": None} | without_header(self.game.name, data)
        value: T = self.read(data, cls, rules=rules)
        return value

    def write(self, value: object) -> object:
        if write := self._writers.get(type(value)):
            return write(value)
        if isinstance(value, Enum):
            return unstructure(value)
        if isinstance(value, _SCALARS):
            return value
        if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
            return [self.write(item) for item in value]
        if isinstance(value, Mapping) and all(isinstance(key, str | Enum) for key in value):
            return {self.write(key): self.write(item) for key, item in value.items()}
        raise TypeError(f"{self.game.name} has no data form for {shown(value)}")

    def read(self, data: object, hint: object, where: str = "", rules: object = None) -> Any:
        """`data` as a `hint`: a class, a union or tuple of classes, or a `list[...]` of those.

        `rules` go into the views of a snapshot that came without them.
        """
        origin, parts = get_origin(hint), get_args(hint)
        if origin in (list, tuple, Sequence) and parts and parts[1:] in ((), (...,)):
            items = enumerate(structure(data, list, where))
            values = [self.read(item, parts[0], f"{where}[{n}]", rules) for n, item in items]
            return values if origin is list else tuple(values)
        if not isinstance(hint, tuple):
            hint = parts if origin in (Union, UnionType) else (hint,)
        classes: list[type] = []
        for each in hint:
            cls = get_origin(each) or each
            if not (isinstance(cls, type | TypeVar) and cls in self._meanings):
                raise TypeError(f"{self.game.name} has no data form for {shown(cls)}")
            classes += self._meanings[cls]
        if type(data) in classes and type(data) in _SCALARS:
            return data
        classes = [cls for cls in classes if cls is not NoneType]
        if classes[0] not in self._writers:
            return structure(data, classes[0], where)
        cls, fields = self._class_and_fields(classes, data, where)
        if cls in CONTAINERS:
            read = self._snapshot if cls is Snapshot else partial(self._container, cls)
            return read(fields, where, rules)
        stored = cls is self.game.state_type and self.game.stored_state
        return self._checked(structure(fields, stored or cls, where), where, rules)

    def tagged_data(
        self, value: object, write: Callable[[object], dict[str, object]] = unstructure
    ) -> dict[str, object]:
        name = type(value).__name__
        if type(value) is self.game.state_type and self.game.stored_state is not None:
            value = self.game.stored_state.of(value)
        return {"type": name, **write(value)}

    def _move_data(self, move: Move[object]) -> dict[str, object]:
        return {
            "seat": move.seat,
            "action": self.tagged_data(move.action),
            "chance": [*move.chance],
        }

    def _container_data(self, value: object) -> dict[str, object]:
        return {name: self.write(getattr(value, name)) for name in field_types(type(value))}

    def _snapshot_data(self, snapshot: AnySnapshot) -> dict[str, object]:
        """The rules are over half of a view, so only a client's first snapshot has them, once."""
        data: dict[str, object] = {"type": "Snapshot"}
        if self._view_has_rules and snapshot.cursor == len(snapshot.frames):
            data["rules"] = unstructure(snapshot.view.rules)
        frames = [{"event": self.tagged_data(frame.event)} for frame in snapshot.frames]
        views = [frame.view for frame in snapshot.frames]
        for n, view in enumerate(views):
            # A view that a very long move repeats is left out, which keeps the size linear.
            if not (n >= MOST_VIEWS and view is views[n - 1] is views[n - MOST_VIEWS]):
                frames[n]["view"] = self._bare_view(view)
        return data | {
            "version": snapshot.version,
            "cursor": snapshot.cursor,
            "view": self._bare_view(snapshot.view),
            "legal_actions": [*map(self.tagged_data, snapshot.legal_actions)],
            "result": self.write(snapshot.result),
            "resignations": self.write(snapshot.resignations),
            "frames": frames,
        }

    def _container(self, cls: type[T], fields: dict[str, object], where: str, rules: object) -> T:
        hints = field_types(cls)
        if unknown := fields.keys() - hints:
            raise unknown_field(where, unknown)
        parts = {}
        for name, hint in hints.items():
            path = f"{where}.{name}"
            if name not in fields:
                raise ProblemAt(path, "is missing")
            if hint is V:
                parts[name] = self._view(fields[name], path, rules)
            elif name in ("seat", "chance"):  # Most of a record, and quicker this way.
                parts[name] = structure(fields[name], cast(type, hint), path)
            else:
                parts[name] = self.read(fields[name], hint, path, rules)
        return cls(**parts)

    def _snapshot(self, fields: dict[str, object], where: str, rules: object) -> AnySnapshot:
        if "rules" in fields:
            own: object = structure(fields.pop("rules"), self.game.rules_type, f"{where}.rules")
            if rules not in (None, own):
                raise ProblemAt(f"{where}.rules", "are not the rules that were passed")
            rules = own
        snapshot = self._container(Snapshot, fields | {"frames": []}, where, rules)
        self._checked(snapshot.view, f"{where}.view", None)
        frames: list[Frame[object, object]] = []
        for n, frame in enumerate(structure(fields.get("frames"), list, f"{where}.frames")):
            if frames and isinstance(frame, dict):
                frame = {"view": frames[-1].view} | frame
            frames.append(self.read(frame, Frame, f"{where}.frames[{n}]", rules))
        if snapshot.version < 0 or snapshot.cursor < len(frames):
            raise ProblemAt(where, "the version or the cursor is too low")
        return attrs.evolve(snapshot, frames=tuple(frames))

    def _view(self, data: object, where: str, rules: object) -> object:
        """It is not checked, since between two events of one move it need not be sound."""
        if type(data) is self.game.view_type:
            return data
        cls, fields = self._class_and_fields([self.game.view_type], data, where)
        if self._view_has_rules and fields.setdefault("rules", rules) is None:
            problem = "only a client's first snapshot has the rules: pass them as rules="
            raise ProblemAt(where, problem)
        return structure(fields, cls, where)

    def _class_and_fields(
        self, classes: Sequence[type], data: object, where: str
    ) -> tuple[type, dict[str, object]]:
        fields = dict(structure(data, dict, where))
        if "game" in fields or "format" in fields:
            name = self.game.name
            fields = without_header(name, header(name) | fields, self.format_of(classes[0]))
        # A value inside another has no "type", unless it is an action or an event.
        implied = len(classes) == 1 and classes[0] not in self.union_members
        tag = fields.pop("type", classes[0].__name__ if implied else None)
        return tagged_class(tag, classes, where), fields

    def _checked(self, value: Any, where: str, rules: object) -> object:
        game = self.game
        try:
            if type(value) is game.stored_state:
                value = value.restore()
            if type(value) in (game.state_type, game.view_type) and game.check is not None:
                game.check(value)
        except InvalidState as error:
            raise ProblemAt(f"{where}.{error.field}", error.problem) from None
        if isinstance(rules, RulesWithCards):
            _check_names(value, [each.name.lower() for each in rules._members], where)
        return value


@lru_cache(maxsize=16)
def codec_for(game: GameTypes) -> Codec:
    return Codec(game)


def _collect(hint: object, found: dict[type, None]) -> None:
    """Adds every attrs class and enum that `hint` leads to."""
    for part in get_args(hint):
        _collect(part, found)
    if isinstance(hint, type) and hint not in found and (attrs.has(hint) or issubclass(hint, Enum)):
        found[hint] = None
        for part in field_types(hint).values() if attrs.has(hint) else ():
            _collect(part, found)


def _check_names(value: object, known: list[str], where: str) -> None:
    """With rules at hand, an own card or class must be one of theirs."""
    for field in field_types(type(value)):
        part = getattr(value, field)
        if is_own(part) and part.value not in known:
            raise ProblemAt(f"{where}.{field}", no_such(field.split("_")[-1], part.value, known))


def header(game: str, version: int = FIRST_FORMAT) -> dict[str, object]:
    return {"game": game, "format": version}


def without_header(
    game: str, data: dict[str, object], newest: int = FIRST_FORMAT
) -> dict[str, object]:
    """The rest of a document, once its game and format are known to be ours.

    `newest` is the last format in which this kind of document changed.
    """
    for key in header(game):
        if key not in data:
            raise FormatError(f"{key}: is missing, so this is not {game} data")
    if data["game"] != game:
        raise FormatError(f"game: this is for {shown(data['game'])}, not {game!r}")
    version = structure(data["format"], int, "format")
    if version > newest:
        raise FormatError(
            f"format: version {shown(version)} is newer than this library reads ({newest}); "
            "upgrade cardrules"
        )
    if version < FIRST_FORMAT:
        raise FormatError(f"format: there is no version {shown(version)}")
    return {key: value for key, value in data.items() if key not in ("game", "format")}
