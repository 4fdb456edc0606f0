"""The one rule for a seat that leaves a game: it moves passively, and cannot win."""

from collections.abc import Sequence
from typing import Any

import attrs

from cardrules._core.errors import FormatError, IllegalAction
from cardrules._core.game import A, E, S
from cardrules._core.leaving import Forfeit, Resignation, Stoppage
from cardrules._core.result import Result
from cardrules._formats.game import Game


def result_after(
    game: Game[Any, S, Any, Any, Any], state: S, players: int, resignations: Sequence[Resignation]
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
    game: Game[Any, S, Any, Any, E], events: list[E], state: S, left: Sequence[Resignation]
) -> list[E]:
    """A move's events, where the one that tells the result knows that a leaver cannot win."""
    if not left or (by_the_rules := state.result) is None:
        return events
    result = result_after(game, state, len(by_the_rules.payoffs), left)

    def corrected(event: Any) -> Any:
        is_ending = getattr(event, "result", None) == by_the_rules
        return attrs.evolve(event, result=result) if is_ending else event

    return [*map(corrected, events)]


def as_forfeit(resignations: Sequence[Resignation], players: int) -> Forfeit | None:
    """With two seats, a resignation is all that a forfeit is."""
    if players == 2 and resignations:
        return resignations[0]._as_forfeit()
    return None


def has_resigned(action: object, seat: int) -> IllegalAction:
    return IllegalAction(action, "resigned", f"Seat {seat} has resigned", seat=seat)


def passive_action(game: Game[Any, S, Any, A, Any], state: S) -> A:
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
