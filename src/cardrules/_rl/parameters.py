"""A rule set as OpenSpiel's parameters, which hold only numbers, switches and text.

Each number or switch of `Rules` is a parameter. The other options, if they are not the defaults,
are JSON in the parameter `rules`. Nothing is written twice, so no parameter can be overruled.
"""

import json
from collections.abc import Mapping
from typing import get_args
from urllib.parse import quote, unquote

import attrs

from cardrules._core.game import RulesLike
from cardrules._formats.game import AnyGame
from cardrules._formats.json_text import parse_object

Parameters = Mapping[str, int | str]

_NO_LIMIT = -1


def parameters_of(game: AnyGame, rules: object) -> dict[str, int | str]:
    plain = _plain_options(game)
    tables, usual = (
        {name: value for name, value in json.loads(game.to_json(each)).items() if name not in plain}
        for each in (rules, game.rules_type())
    )
    # Quoted, since a game string gives commas, brackets and equals signs a meaning.
    text = "" if tables == usual else quote(json.dumps(tables, separators=(",", ":")), safe="")
    values = {name: getattr(rules, name) for name in plain}
    return {n: _NO_LIMIT if value is None else value for n, value in values.items()} | {
        "rules": text
    }


def rules_of(game: AnyGame, parameters: Parameters) -> RulesLike:
    text = str(parameters.get("rules", ""))
    stored = parse_object(unquote(text)) if text else {}
    rules_type: type[RulesLike] = game.rules_type
    given = {}
    for field in attrs.fields(game.rules_type):
        if field.name in _plain_options(game):
            value = parameters.get(field.name, field.default)
            # A user's JSON may be a whole rule set. OpenSpiel fills in every default before we
            # are asked, so only a changed value is known to have been given beside it.
            if field.name not in stored or value != field.default:
                unlimited = value == _NO_LIMIT and type(None) in get_args(field.type)
                given[field.name] = None if unlimited else value
    if not text:
        return rules_type(**given)
    return game.from_json(json.dumps(stored | given), rules_type)


def _plain_options(game: AnyGame) -> list[str]:
    return [field.name for field in attrs.fields(game.rules_type) if isinstance(field.default, int)]
