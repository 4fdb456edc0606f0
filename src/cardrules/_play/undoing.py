"""When a table lets a move be taken back."""

from typing import Any

from cardrules._core.checks import game_over
from cardrules._core.errors import IllegalAction
from cardrules._play.resigning import has_resigned
from cardrules._play.saves import AnyHistory, Settings


def undo_refusal(
    settings: Settings[Any, Any], history: AnyHistory, seat: int | None
) -> IllegalAction | None:
    """Why `seat`, or with `None` anyone, may not undo now."""
    moves = history.undoable()
    if not settings.allow_undo:
        return IllegalAction(None, "undo_forbidden", "This table does not allow undo")
    if history.is_abandoned:
        return game_over(None)
    if not moves:
        return IllegalAction(None, "nothing_to_undo", "There is no move to take back")
    mover = moves[0].seat
    if seat not in (None, mover):
        return IllegalAction(None, "wrong_seat", f"The last move was seat {mover}'s", seat=mover)
    if seat is not None and history.has_resigned(seat):
        return has_resigned(None, seat)
    if settings.fair_undo and any(move.chance or move.seat != mover for move in moves):
        sentence = "A move stands once chance has spoken or another seat has moved"
        return IllegalAction(None, "undo_unfair", sentence)
    return None
