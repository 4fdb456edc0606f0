"""The messages of the bot protocol, and reading a bot's answers."""

import json
from collections.abc import Iterable
from functools import lru_cache

import attrs

from cardrules._core.checks import printable, shown
from cardrules._core.game import Result
from cardrules._formats.converter import unstructure, unstructurer_without
from cardrules._formats.game import AnyGame
from cardrules._lab.processes.process import LONGEST_EXCUSE
from cardrules._play.seat import Forfeited

VERSION = 1

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Messages:
    """The lines that a bot is sent under one rule set.

    Writing JSON is most of what a move costs, so the text of whatever recurs is kept.
    """

    def __init__(self, game: AnyGame, rules: object) -> None:
        self._name = _encode(game.name)
        self._rules = _encode(game.to_data(rules))
        self._text = lru_cache(maxsize=4096)(lambda value: _encode(game.to_data(value)))
        self._bare_view = unstructurer_without(game.view_type, "rules")
        self._bare_opening = self._full_opening = f'{{"type":"{game.view_type.__name__}"'
        if "rules" in attrs.fields_dict(game.view_type):
            self._full_opening += f',"rules":{_encode(unstructure(rules))}'

    def start(self, seat: int, seed: int) -> bytes:
        short_seed = seed % 2**31  # Every language can hold it.
        return (
            f'{{"type":"start","protocol":{VERSION},"game":{self._name},"seat":{seat},'
            f'"rules":{self._rules},"seed":{short_seed},"long_seed":"{seed}"}}\n'
        ).encode()

    def move(
        self,
        view: object,
        actions: Iterable[object],
        events: Iterable[object],
        seconds: float | None,
        with_rules: bool,
    ) -> bytes:
        opening = self._full_opening if with_rules else self._bare_opening
        fields = _encode(self._bare_view(view)).removeprefix("{")
        return (
            f'{{"type":"move","view":{opening},{fields},"actions":{self._list(actions)},'
            f'"events":{self._list(events)},"seconds":{seconds or "null"}}}\n'
        ).encode()

    def end(self, result: Result, events: Iterable[object]) -> bytes:
        fields = f'"result":{self._text(result)},"events":{self._list(events)}'
        return f'{{"type":"end",{fields}}}\n'.encode()

    def _list(self, values: Iterable[object]) -> str:
        return f"[{','.join(map(self._text, values))}]"


messages_for = lru_cache(maxsize=16)(Messages)


class GaveUp(Forfeited):
    """The bot answered with an error of its own."""


def read_ready(line: bytes) -> bool:
    """Whether the bot wants the rules in each view."""
    if (answer := _answer(line)).get("ready") is not True:
        raise Forfeited(f'answered {_quoted(line)}, not {{"ready": true}}')
    return answer.get("omit_rules") is not True


def read_action(line: bytes, count: int) -> int:
    """The index of the chosen one among `count` actions."""
    index = _answer(line).get("action")
    if type(index) is float and index.is_integer():  # Some languages have only one kind of number.
        index = int(index)
    if type(index) is not int or not 0 <= index < count:
        raise Forfeited(f"answered {_quoted(line)}, which gives no index into its actions")
    return index


def refuse_unasked(line: bytes) -> None:
    _answer(line)  # A stray print gets one cause, whether it is seen before a question or after.
    raise Forfeited("answered when it was not asked")


def _answer(line: bytes) -> dict[str, object]:
    try:
        answer = json.loads(line)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise Forfeited(f"answered {_quoted(line)}, which is not a JSON object")
    if isinstance(error := answer.get("error"), str) and error:
        raise GaveUp(printable(error)[: 2 * LONGEST_EXCUSE])
    return answer


def _quoted(line: bytes) -> str:
    return shown(line[:100].decode(errors="replace").strip())
