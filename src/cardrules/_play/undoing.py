"""When a table lets a move be taken back."""

from collections.abc import Collection
from typing import Any

from cardrules._core.checks import game_over
from cardrules._core.errors import IllegalAction
from cardrules._play.resigning import has_resigned
from cardrules._play.saves import AnyHistory, Settings


def undo_refusal(
    settings: Settings[Any, Any],
    history: AnyHistory,
    agent_seats: Collection[int],
    seat: int | None,
) -> IllegalAction | None:
    """Why `seat`, or with `None` anyone, may not undo now."""
    moves = history.undoable()
    has_rivals = len(_people(history, settings.rules.players, agent_seats)) > 1
    is_fair = has_rivals if settings.fair_undo is None else settings.fair_undo
    if not settings.allow_undo:
        return IllegalAction(None, "undo_forbidden", "This table does not allow undo")
    if history.is_abandoned or (is_fair and has_rivals and history.result is not None):
        return game_over(None)
    if not moves:
        return IllegalAction(None, "nothing_to_undo", "There is no move to take back")
    mover = moves[0].seat
    if seat not in (None, mover):
        return IllegalAction(None, "wrong_seat", f"The last move was seat {mover}'s", seat=mover)
    if seat is not None and history.has_resigned(seat):
        return has_resigned(None, seat)
    if is_fair and any(move.chance or move.seat != mover for move in moves):
        sentence = "A move stands once there has been a roll or a draw, or another seat has moved"
        return IllegalAction(None, "undo_unfair", sentence)
    return None


def _people(history: AnyHistory, players: int, agent_seats: Collection[int]) -> set[int]:
    """A person who has moved still counts while an agent keeps their seat: they may return."""
    free = {s for s in range(players) if s not in agent_seats and not history.has_resigned(s)}
    return free | history.submitters
