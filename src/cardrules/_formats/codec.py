"""One game's values as JSON documents that name the game, the format version and the type."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError, InvalidState
from cardrules._core.game import BaseGame
from cardrules._core.rewind import Rewind
from cardrules._formats.converter import structure, unstructure
from cardrules._formats.json_text import parse_object

T = TypeVar("T")

FORMAT = 1


class Codec:
    def __init__(self, game: BaseGame[Any, Any, Any, Any, Any]) -> None:
        self._game = game
        self._stored = (game.rules_type, game.state_type, game.view_type)
        self._types = (*self._stored, *game.action_types, *game.event_types, Rewind)

    def header(self) -> dict[str, Any]:
        return {"game": self._game.name, "format": FORMAT}

    def dumps(self, value: object) -> str:
        if type(value) not in self._types:
            raise TypeError(f"{self._game.name} has no JSON form for {shown(value)}")
        return json.dumps(self.header() | self.tagged(value))

    def loads(self, text: str | bytes, types: Sequence[type[T]]) -> T:
        for cls in types:
            if cls not in self._types:
                raise TypeError(
                    f"{self._game.name} cannot read {shown(cls)} from JSON; "
                    "for an action or event, use action_from_json or event_from_json"
                )
        data = parse_object(text)
        if types[0] not in self._stored:  # A client may send a bare {"type": "Pass"}.
            data = self.header() | data
        return self.from_tagged(self.without_header(data), types)

    def without_header(self, data: dict[str, Any]) -> dict[str, Any]:
        """The rest of a document, once its game and format are known to be ours."""
        for key in self.header():
            if key not in data:
                raise FormatError(f"{key}: is missing, so this is not {self._game.name} data")
        if data["game"] != self._game.name:
            raise FormatError(f"game: this is for {shown(data['game'])}, not {self._game.name!r}")
        version = structure(data["format"], int, "format")
        if version > FORMAT:
            raise FormatError(
                f"format: version {version} is newer than this library reads ({FORMAT}); "
                "upgrade cardrules"
            )
        if version < 1:
            raise FormatError(f"format: there is no version {version}")
        return {key: value for key, value in data.items() if key not in ("game", "format")}

    def tagged(self, value: object) -> dict[str, Any]:
        name = type(value).__name__
        if type(value) is self._game.state_type and self._game.stored_state is not None:
            value = self._game.stored_state.of(value)
        return {"type": name, **unstructure(value)}

    def from_tagged(self, data: dict[str, Any], types: Sequence[type[T]], where: str = "") -> T:
        fields = dict(data)
        name = fields.pop("type", None)
        for cls in types:
            if name == cls.__name__:
                value: T = self._build(fields, cls, where)
                return value
        expected = " or ".join(cls.__name__ for cls in types)
        raise FormatError(f"{where}.type: must be {expected}, not {shown(name)}".lstrip("."))

    def _build(self, fields: dict[str, Any], cls: type, where: str) -> Any:
        game = self._game
        try:
            if cls is game.state_type and game.stored_state is not None:
                value = structure(fields, game.stored_state, where).restore()
            else:
                value = structure(fields, cls, where)
            if cls in (game.state_type, game.view_type) and game.check is not None:
                game.check(value)
        except InvalidState as error:
            raise FormatError(str(error)) from None
        return value


@lru_cache(maxsize=16)
def codec_for(game: BaseGame[Any, Any, Any, Any, Any]) -> Codec:
    return Codec(game)
