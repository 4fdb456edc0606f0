"""What a client may send, and how it is refused. `page/protocol.d.ts` is the client's side."""

from typing import Any, TypeAlias

import attrs
import orjson
from attrs.validators import deep_mapping, instance_of

MAX_BYTES = 2048
MAX_GREETING_BYTES = 360_000
"""Enough for the longest rules file that the library reads, in base64."""
MAX_QUESTION_BYTES = 1_500_000
"""Far more, so that it is the library that says why a file is too long."""
MAX_NAME = 16
MAX_TURN_SECONDS = 3600


class Refusal(Exception):
    """A request that changed nothing. `reason` is for programs, and `message` for people."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason, self.message = reason, message


def _name(text: str) -> str:
    name = " ".join(str.split(text))
    # Some scripts and emoji need the two joiners, which Python does not call printable.
    visible = name.replace("\u200c", "").replace("\u200d", "")
    if not (visible.strip() and visible.isprintable() and len(name) <= MAX_NAME):
        raise Refusal("bad_name", f"A name is 1 to {MAX_NAME} printable characters")
    return name


def _whole(message: object, field: object, value: int) -> None:
    if type(value) is not int:  # isinstance would let true and false through
        raise TypeError("not a whole number")


_text = instance_of(str)
_switch = instance_of(bool)


@attrs.frozen
class Create:
    game: str = attrs.field(validator=_text)
    options: dict[str, str] = attrs.field(validator=deep_mapping(_text, _text, instance_of(dict)))
    name: str = attrs.field(converter=_name)
    turn_seconds: int = attrs.field(default=0, validator=_whole)
    token: str = attrs.field(default="", validator=_text)
    live: bool = attrs.field(default=False, validator=_switch)


@attrs.frozen
class Enter:
    room: str = attrs.field(validator=_text)
    token: str = attrs.field(default="", validator=_text)
    live: bool = attrs.field(default=False, validator=_switch)


@attrs.frozen
class Ping:
    pass


@attrs.frozen
class Pulse:
    pass


@attrs.frozen
class Request:
    match: int = attrs.field(validator=_whole)
    """Which of the room's games is meant, so that a late repeat cannot reach a rematch."""


@attrs.frozen
class Sit(Request):
    name: str = attrs.field(converter=_name)


@attrs.frozen
class Stand(Request):
    pass


@attrs.frozen
class Start(Request):
    pass


@attrs.frozen
class Move(Request):
    action: dict[str, Any] = attrs.field(validator=instance_of(dict))
    expect: int = attrs.field(validator=_whole)


@attrs.frozen
class Resign(Request):
    pass


@attrs.frozen
class Rematch(Request):
    pass


@attrs.frozen
class Withdraw(Request):
    pass


@attrs.frozen
class Replace(Request):
    seat: int = attrs.field(validator=_whole)


@attrs.frozen
class Claim(Request):
    seat: int = attrs.field(validator=_whole)


@attrs.frozen
class TakeBack(Request):
    pass


@attrs.frozen
class Ready(Request):
    expect: int = attrs.field(validator=_whole)


Message: TypeAlias = Create | Enter | Ping | Pulse | Request

_REQUESTS = (Sit, Stand, Start, Move, Ready, Resign, Replace, Claim, TakeBack, Rematch, Withdraw)
_KINDS: dict[str, type[Any]] = {
    kind.__name__: kind for kind in (Create, Enter, Ping, Pulse, *_REQUESTS)
}


def parse(text: str) -> Message:
    try:
        fields = orjson.loads(text)
        kind = _KINDS[fields.pop("type")]
    except (ValueError, LookupError, AttributeError, TypeError):
        kinds = ", ".join(_KINDS)
        raise Refusal("malformed", f"A message is a JSON object with a type: {kinds}") from None
    try:
        message: Message = kind(**fields)
    except TypeError:
        names = ", ".join(field.name for field in attrs.fields(kind)) or "no fields"
        raise Refusal("malformed", f"{kind.__name__} takes {names}, of the right types") from None
    return message
