"""One move with what chance decided in it: making it, making it again, and storing it."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, Generic, TypeVar

import attrs

from cardrules._core.chance import Rng, pick
from cardrules._core.checks import shown
from cardrules._core.errors import ChanceError, FormatError, IllegalAction
from cardrules._core.game import A, E, S
from cardrules._formats.codec import codec_for
from cardrules._formats.converter import structure
from cardrules._formats.game import AnyGame, Game

T = TypeVar("T")


@attrs.frozen
class Move(Generic[A]):
    """What `seat` did, and each answer that chance gave: a number, or a card's name."""

    seat: int
    action: A
    chance: tuple[int | str, ...] = ()


def _label(option: object) -> int | str:
    if isinstance(option, Enum):
        return option.name.lower()
    return option if type(option) is int else str(option)


class _Recorder:
    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self.labels: list[int | str] = []

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        answer = pick(self._rng, what, options, weights)
        self.labels.append(_label(answer))
        return answer


class _Playback:
    def __init__(self, labels: Sequence[int | str]) -> None:
        self.left = list(reversed(labels))

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        if not self.left:
            raise ChanceError(f"chance has no answer for the {what}")
        label = self.left.pop()
        for option in options:
            if _label(option) == label:
                return option
        raise ChanceError(f"the {what} cannot be {shown(label)}")


def make_move(
    game: Game[Any, S, Any, A, E],
    state: S,
    action: A,
    rng: Rng,
    on_event: Callable[[E], object] | None = None,
) -> tuple[S, Move[A]]:
    recorder = _Recorder(rng)
    after = game.apply(state, action, recorder, on_event=on_event)
    assert state.to_move is not None
    return after, Move(state.to_move, action, tuple(recorder.labels))


def repeat_move(
    game: Game[Any, S, Any, A, E],
    state: S,
    move: Move[A],
    where: str,
    on_event: Callable[[E], object] | None = None,
) -> S:
    """The state after a stored move. Raises `FormatError` if it could not have happened."""
    if state.to_move not in (None, move.seat):
        raise FormatError(f"{where}: it is seat {state.to_move}'s turn, not seat {move.seat}'s")
    playback = _Playback(move.chance)
    try:
        after = game.apply(state, move.action, playback, on_event=on_event)
    except IllegalAction as error:
        raise FormatError(f"{where}: {move.action!r} is illegal: {error}") from None
    except ChanceError as error:
        raise FormatError(f"{where}.chance: {error}") from None
    if playback.left:
        raise FormatError(f"{where}.chance: has more answers than the move needs")
    return after


def move_to_data(game: AnyGame, move: Move[Any]) -> dict[str, Any]:
    action = codec_for(game).tagged(move.action)
    return {"seat": move.seat, "action": action, "chance": list(move.chance)}


@attrs.frozen
class _StoredMove:
    seat: int
    action: Any
    chance: tuple[Any, ...]


def move_from_data(game: Game[Any, Any, Any, A, Any], data: object, where: str) -> Move[A]:
    stored = structure(data, _StoredMove, where)
    if not isinstance(stored.action, dict):
        raise FormatError(f"{where}.action: must be an object, not {shown(stored.action)}")
    if not all(type(label) in (int, str) for label in stored.chance):
        raise FormatError(f"{where}.chance: must list integers and names")
    action = codec_for(game).from_tagged(stored.action, game.action_types, f"{where}.action")
    return Move(stored.seat, action, stored.chance)
