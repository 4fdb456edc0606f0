"""The one rule for a seat that leaves a game: it moves passively, and cannot win."""

from collections.abc import Sequence
from typing import Any, TypeVar

import attrs

from cardrules._core.errors import FormatError, IllegalAction
from cardrules._core.game import A, E, R, S, StateLike, V
from cardrules._core.leaving import Forfeit, Resignation, Stoppage
from cardrules._core.result import Result
from cardrules._formats.game import AnyGame, Game

T = TypeVar("T")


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

    def corrected(value: Any) -> Any:
        is_ending = getattr(value, "result", None) == by_the_rules
        return attrs.evolve(value, result=result) if is_ending else value

    return [*map(corrected, told)]


def true_view(
    game: Game[R, S, V, A, E], state: S, seat: int | None, left: Sequence[Resignation]
) -> V:
    return with_true_result(game, [game.view(state, seat)], state, left)[0]


def as_forfeit(resignations: Sequence[Resignation], players: int) -> Forfeit | None:
    """With two seats, a resignation is all that a forfeit is."""
    if players == 2 and resignations:
        return resignations[0]._as_forfeit()
    return None


def has_resigned(action: object, seat: int) -> IllegalAction:
    return IllegalAction(action, "resigned", f"Seat {seat} has resigned", seat=seat)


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
