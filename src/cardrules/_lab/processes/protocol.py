"""The messages of the bot protocol, and reading a bot's answers."""

import json
from collections.abc import Sequence
from typing import Any

from cardrules._core.checks import shown
from cardrules._core.result import Result
from cardrules._core.wording import printable
from cardrules._formats.game import AnyGame
from cardrules._lab.processes.conversation import LONGEST_EXCUSE
from cardrules._play.agent import Forfeited

VERSION = 1

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def start_message(game: AnyGame, rules: object, seat: int, seed: int) -> bytes:
    return _line(
        type="start",
        protocol=VERSION,
        game=game.name,
        seat=seat,
        rules=game.to_data(rules),
        seed=seed % 2**31,  # Every language can hold it.
        long_seed=str(seed),
    )


def move_message(
    game: AnyGame,
    view: object,
    actions: Sequence[object],
    events: Sequence[object],
    seconds: float | None,
) -> bytes:
    return _line(
        type="move",
        view=game.to_data(view),
        actions=game.to_data(actions),
        events=game.to_data(events),
        seconds=seconds,
    )


def end_message(game: AnyGame, result: Result, events: Sequence[object]) -> bytes:
    return _line(type="end", result=game.to_data(result), events=game.to_data(events))


def read_ready(line: bytes) -> None:
    if _answer(line).get("ready") is not True:
        raise Forfeited(f'answered {_quoted(line)}, not {{"ready": true}}')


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


def _line(**fields: object) -> bytes:
    return f"{_encode(fields)}\n".encode()


def _answer(line: bytes) -> dict[str, Any]:
    try:
        answer = json.loads(line)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise Forfeited(f"answered {_quoted(line)}, which is not a JSON object")
    if isinstance(error := answer.get("error"), str) and error:
        raise Forfeited(printable(error)[: 2 * LONGEST_EXCUSE])
    return answer


def _quoted(line: bytes) -> str:
    return shown(line[:100].decode(errors="replace").strip())
