"""One game's values to and from data, and JSON documents that name the game and the format."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from cardrules._core.checks import shown
from cardrules._core.game import BaseGame
from cardrules._formats.catalogue import Catalogue
from cardrules._formats.header import FIRST_FORMAT, NEWEST_FORMAT, header, without_header
from cardrules._formats.json_text import parse_object
from cardrules._formats.reader import Reader
from cardrules._formats.writer import Writer


class Codec:
    def __init__(self, game: BaseGame[Any, Any, Any, Any, Any]) -> None:
        self._game = game
        self.catalogue = Catalogue(game)
        self._writer = Writer(game, self.catalogue)
        self.to_data = self._writer.to_data

    def reader(self, rules: object = None) -> Reader:
        return Reader(self._game, self.catalogue, rules)

    def dumps(self, value: object) -> str:
        if not self._writer.is_object(value):
            raise TypeError(
                f"{self._game.name} has no JSON form for {shown(value)}; "
                "for a list or dict of values, use to_data"
            )
        version = FIRST_FORMAT if type(value) in self.catalogue.tagged else NEWEST_FORMAT
        start = header(self._game.name, version) | {"type": type(value).__name__}
        return json.dumps(start | self.to_data(value))

    def loads(self, text: str | bytes, classes: Sequence[type], rules: object = None) -> Any:
        if not all(isinstance(cls, type) for cls in classes):
            raise TypeError(
                f"{self._game.name} cannot read {shown(classes[0])} from JSON; "
                "for an action or event, use action_from_json or event_from_json"
            )
        data = parse_object(text)
        if classes[0] in self.catalogue.documents:  # A client may send a bare {"type": "Pass"}.
            data = {"type": None} | without_header(self._game.name, data)
        return self.reader(rules).read_one_of(data, classes)


@lru_cache(maxsize=16)
def codec_for(game: BaseGame[Any, Any, Any, Any, Any]) -> Codec:
    return Codec(game)
