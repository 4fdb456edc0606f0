"""Making a move and making it again, and the one rule for a seat that leaves a game."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, TypeVar, cast

import attrs

from cardrules._core.chance import ByIndex, Source, pick_index
from cardrules._core.checks import shown
from cardrules._core.errors import ChanceError, FormatError, IllegalAction
from cardrules._core.game import A, E, R, Result, S, StateLike, V
from cardrules._core.timeline import Move, Resignation, Stoppage
from cardrules._formats.game import AnyGame, Game

T = TypeVar("T")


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


def result_after(
    game: AnyGame, state: StateLike, players: int, resignations: Sequence[Resignation]
) -> Result | None:
    """The state's result, but the last seat left wins, and a seat that has resigned cannot."""
    result = state.result
    if not resignations:
        return result
    staying = sorted({*range(players)} - {resignation.seat for resignation in resignations})
    if len(staying) == 1:
        return Result.shared_by(staying, players, Stoppage.FORFEIT)
    if result is None:
        return None
    if winners := [seat for seat in result.winners if seat in staying]:
        shared = Result.shared_by(winners, players, result.reason)
        return attrs.evolve(result, winners=shared.winners, payoffs=shared.payoffs)
    merits = {seat: 0 if game.merit is None else game.merit(state, seat) for seat in staying}
    best = [seat for seat in staying if merits[seat] == max(merits.values())]
    return Result.shared_by(best, players, Stoppage.FORFEIT)


def with_true_result(
    game: AnyGame, told: list[T], state: StateLike, left: Sequence[Resignation]
) -> list[T]:
    """Events or views of `state`, where each that has the result knows that a leaver cannot win."""
    if not left or (by_the_rules := state.result) is None:
        return told
    result = result_after(game, state, len(by_the_rules.payoffs), left)

    return [
        attrs.evolve(cast(Any, each), result=result)
        if getattr(each, "result", None) == by_the_rules
        else each
        for each in told
    ]


def true_view(
    game: Game[R, S, V, A, E], state: S, seat: int | None, left: Sequence[Resignation]
) -> V:
    return with_true_result(game, [game.view(state, seat)], state, left)[0]


def passive_action(game: Game[R, S, V, A, E], state: S) -> A:
    """The move of a seat that has resigned. Games list passing last."""
    if game.passive_action is None:
        return game.legal_actions(state)[-1]
    return game.passive_action(state)


def check_resignation(seat: int, earlier: Sequence[Resignation], players: int, where: str) -> None:
    """Raise `FormatError` unless a stored resignation could have come after `earlier`."""
    if seat not in range(players):
        raise FormatError(f"{where}.seat: there is no seat {seat}")
    if any(each.seat == seat for each in earlier):
        raise FormatError(f"{where}.seat: seat {seat} has resigned already")
    if earlier and len(earlier) >= players - 1:
        raise FormatError(f"{where}: the game is over")
