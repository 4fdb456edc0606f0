"""One game's values from plain dicts and lists. Every error says where it is."""

from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from cardrules._core.card_lists import RulesWithCards
from cardrules._core.checks import shown
from cardrules._core.errors import FormatError, InvalidState
from cardrules._core.game import A, BaseGame, E, S, V
from cardrules._core.moves import Move
from cardrules._core.named import is_own
from cardrules._core.result import Result
from cardrules._core.snapshot import Frame, Snapshot
from cardrules._core.spelling import no_such
from cardrules._formats.catalogue import CONTAINERS, Catalogue, field_types
from cardrules._formats.converter import ProblemAt, structure
from cardrules._formats.header import FIRST_FORMAT, NEWEST_FORMAT, header, without_header

_SCALARS = (int, str, bool, float)


def _is_labels(data: object) -> bool:
    return type(data) is list and all(type(label) in (int, float, str) for label in data)


class Reader:
    """`rules` goes into the views of a snapshot that came without its rules."""

    def __init__(
        self, game: BaseGame[Any, Any, Any, Any, Any], catalogue: Catalogue, rules: object = None
    ) -> None:
        self._game, self._catalogue, self._rules = game, catalogue, rules

    def read(self, data: Any, hint: Any, where: str = "") -> Any:
        """`data` as a `hint`: a class, a union, or a list or tuple of those."""
        origin, parts = get_origin(hint), get_args(hint)
        if origin in (list, tuple, Sequence) and parts[1:] in ((), (...,)) and parts:
            items = enumerate(structure(data, list, where))
            values = [self.read(item, parts[0], f"{where}[{n}]") for n, item in items]
            return values if origin is list else tuple(values)
        return self.read_one_of(data, self._classes(hint), where)

    def read_one_of(self, data: Any, classes: Sequence[type], where: str = "") -> Any:
        catalogue = self._catalogue
        objects = (*catalogue.tagged, *catalogue.parts, *CONTAINERS, Result)
        for cls in classes:
            if cls not in (*objects, *catalogue.enums, *_SCALARS, NoneType):
                raise TypeError(f"{self._game.name} has no data form for {shown(cls)}")
        if type(data) in classes and type(data) in (*_SCALARS, NoneType):
            return data
        classes = [cls for cls in classes if cls is not NoneType]
        if classes[0] not in objects:
            return structure(data, classes[0], where)
        fields = dict(structure(data, dict, where))
        if "game" in fields or "format" in fields:
            newest = FIRST_FORMAT if classes[0] in catalogue.tagged else NEWEST_FORMAT
            fields = without_header(self._game.name, header(self._game.name) | fields, newest)
        # A value inside another has no "type", unless it is an action or an event.
        implied = len(classes) == 1 and classes[0] not in catalogue.union_members
        name = fields.pop("type", classes[0].__name__ if implied else None)
        for cls in classes:
            if name == cls.__name__:
                return self._build(fields, cls, where)
        expected = " or ".join(cls.__name__ for cls in classes)
        raise ProblemAt(f"{where}.type", f"must be {expected}, not {shown(name)}")

    def _classes(self, hint: Any) -> tuple[type, ...]:
        game = self._game
        if isinstance(hint, TypeVar):
            ours: dict[object, tuple[type, ...]] = {
                A: game.action_types,
                E: game.event_types,
                S: (game.state_type,),
                V: (game.view_type,),
            }
            return ours[hint]
        if get_origin(hint) in (Union, UnionType):
            return tuple(cls for part in get_args(hint) for cls in self._classes(part))
        return (get_origin(hint) or hint,)

    def _build(self, fields: dict[str, Any], cls: type, where: str) -> Any:
        game = self._game
        if cls is Snapshot:
            return self._snapshot(fields, where)
        if cls in CONTAINERS:
            return self._container(fields, cls, where)
        if issubclass(cls, Result):
            return structure(fields, self._catalogue.result_type, where)
        try:
            if cls is game.state_type and game.stored_state is not None:
                value = structure(fields, game.stored_state, where).restore()
            else:
                value = structure(fields, cls, where)
            if cls in (game.state_type, game.view_type) and game.check is not None:
                game.check(value)
        except InvalidState as error:
            raise ProblemAt(f"{where}.{error.field}", error.problem) from None
        if isinstance(self._rules, RulesWithCards):
            self._check_names(value, [each.name.lower() for each in self._rules._members], where)
        return value

    def _check_names(self, value: object, known: list[str], where: str) -> None:
        """With rules at hand, an own card or class must be one of theirs."""
        for field in field_types(type(value)):
            if is_own(part := getattr(value, field)) and part.value not in known:
                raise ProblemAt(
                    f"{where}.{field}", no_such(field.split("_")[-1], part.value, known)
                )

    def _container(self, fields: dict[str, Any], cls: type, where: str) -> Any:
        hints = field_types(cls)
        for name in [*fields, *hints]:
            if name not in hints:
                raise ProblemAt(where, f"unknown field {shown(name)}")
            if name not in fields:
                raise ProblemAt(f"{where}.{name}", "is missing")
        if cls is Move and not _is_labels(fields["chance"]):
            raise ProblemAt(f"{where}.chance", "must list integers and names")
        values = {}
        for name, hint in hints.items():
            if name == "view":
                values[name] = self._view(fields[name], f"{where}.{name}", settled=cls is not Frame)
            else:
                values[name] = self.read(fields[name], hint, f"{where}.{name}")
        return cls(**values)

    def _snapshot(self, fields: dict[str, Any], where: str) -> Any:
        rules = self._rules
        if "rules" in fields:
            rules = structure(fields.pop("rules"), self._game.rules_type, f"{where}.rules")
            if self._rules not in (None, rules):
                raise ProblemAt(f"{where}.rules", "are not the rules that were passed")
        snapshot = Reader(self._game, self._catalogue, rules)._container(fields, Snapshot, where)
        if snapshot.version < 0 or snapshot.cursor < len(snapshot.frames):
            raise ProblemAt(where, "the version or the cursor is too low")
        return snapshot

    def _view(self, data: Any, where: str, *, settled: bool) -> Any:
        """A view between two events of one move need not keep the invariants."""
        fields, cls = structure(data, dict, where), self._game.view_type
        if "rules" in field_types(cls) and "rules" not in fields:
            if self._rules is None:
                raise FormatError(
                    "only a client's first snapshot has the rules: pass them as rules="
                )
            fields = fields | {"rules": self._rules}
        if settled:
            return self.read_one_of(fields, (cls,), where)
        untagged = {k: v for k, v in fields.items() if (k, v) != ("type", cls.__name__)}
        return structure(untagged, cls, where)
