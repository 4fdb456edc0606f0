"""One move with what chance decided in it: making it, and making it again."""

from collections.abc import Callable, Sequence
from enum import Enum

from cardrules._core.chance import ByIndex, Source, pick_index
from cardrules._core.checks import shown
from cardrules._core.errors import ChanceError, FormatError, IllegalAction
from cardrules._core.game import A, E, R, S, V
from cardrules._core.moves import Move
from cardrules._formats.game import Game


def _label(option: object) -> int | str:
    if isinstance(option, Enum):
        return option.name.lower()
    return option if type(option) is int else str(option)


class _Recorder(ByIndex):
    def __init__(self, source: Source) -> None:
        self._source = source
        self.labels: list[int | str] = []

    def index(self, what: str, options: Sequence[object], weights: Sequence[int] | None) -> int:
        place = pick_index(self._source, what, options, weights)
        self.labels.append(_label(options[place]))
        return place


class _Playback(ByIndex):
    def __init__(self, labels: Sequence[int | str]) -> None:
        self.left = list(reversed(labels))

    def index(self, what: str, options: Sequence[object], weights: Sequence[int] | None) -> int:
        if not self.left:
            raise ChanceError(f"chance has no answer for the {what}")
        label = self.left.pop()
        if isinstance(options, range):  # A die can have thousands of faces.
            places = [options.index(label)] if type(label) is int and label in options else []
        else:
            places = [place for place, option in enumerate(options) if _label(option) == label]
        for place in places:
            if weights is None or weights[place]:
                return place
        raise ChanceError(f"the {what} cannot be {shown(label)}")


def make_move(
    game: Game[R, S, V, A, E],
    state: S,
    action: A,
    rng: Source,
    on_event: Callable[[E], object] | None = None,
) -> tuple[S, Move[A]]:
    recorder = _Recorder(rng)
    after = game.apply(state, action, recorder, on_event=on_event)
    assert state.to_move is not None
    return after, Move(state.to_move, action, tuple(recorder.labels))


def repeat_move(
    game: Game[R, S, V, A, E],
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
