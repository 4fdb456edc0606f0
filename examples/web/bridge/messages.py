"""What the page is sent. Its types are in page/js/types.d.ts."""

from collections.abc import Sequence
from typing import Any

import attrs

import cardrules

from .frontend import A, Data, E, Frontend, R, V

_MOST_FIRST_FRAMES = 40
_MOST_FRAMES = 200
_MOST_LINES = 1_000  # Each needs a view, and odd rules can make a game of any length.

_DEEDS = {"timeout": "ran out of time", "absent": "left the game"}
_REFUSALS = {
    "wrong_seat": "It is not your turn",
    "stale": "The game has moved on, so that move was not made",
}


def update(
    frontend: Frontend[R, V, A, E],
    table: cardrules.Table[R, Any, V, A, E],
    seat: int | None,
    since: int,
    names: Sequence[str],
) -> Data:
    """All that the page draws for `seat` (`None` is a spectator), from the cursor `since`.

    It is made from that seat's snapshot and events alone, so it can hold no secret.
    """
    events = table.events(seat, since)
    untold = max(0, len(events) - _MOST_LINES)
    snapshot = table.snapshot(seat, since + untold)
    game, view, legal = frontend.game, snapshot.view, snapshot.legal_actions
    names = ["You" if other == seat else name for other, name in enumerate(names)]
    # A client that is far behind replays nothing, so it is spared a view for every event.
    late = len(events) > (_MOST_FRAMES if since else _MOST_FIRST_FRAMES)
    lines = [
        None
        if isinstance(frame.event, cardrules.Rewind)
        else frontend.line(frame.event, frame.view, names)
        for frame in snapshot.frames
    ]
    message: Data = {
        "since": since,
        "snapshot": game.to_data(attrs.evolve(snapshot, frames=()) if late else snapshot),
        "past": game.to_data(events if late else []),
        "names": names,
        "lines": [None] * untold + lines,
        "resignations": [f"{names[each.seat]} {_deed(each)}." for each in snapshot.resignations],
        "refusals": [
            {"action": game.to_data(action), "text": refusal(frontend, error, view)}
            for action in (frontend.greyed_out(view, legal) if legal else ())
            if (error := game.why_not(view, action)) is not None
        ],
        "details": frontend.details(view, legal, names),
        "ending": _ending(frontend, snapshot, names),
    }
    if since == 0:
        message |= {"rules": game.to_data(view.rules), "guide": frontend.guide(view.rules)}
    return message


def refusal(
    frontend: Frontend[R, V, A, E], error: cardrules.IllegalAction, view: V | None = None
) -> str:
    """Why a move was refused, in the page's words. With the seat's `view` it can name a card."""
    return f"{_REFUSALS.get(error.reason) or frontend.refusal(error, view) or error}."


def _deed(resignation: cardrules.Resignation) -> str:
    return _DEEDS.get(resignation.cause, "resigned")


def _ending(
    frontend: Frontend[R, V, A, E], snapshot: cardrules.Snapshot[V, A, E], names: Sequence[str]
) -> Data | None:
    if snapshot.result is None:
        return None
    left = {each.seat: _deed(each) for each in snapshot.resignations}
    ranks, texts = {}, {}
    for seat in range(len(names)):
        score, text = frontend.standing(snapshot.view, seat)
        won = seat in snapshot.result.winners
        ranks[seat] = (not won, seat in left, 0 if won else -score)
        texts[seat] = left.get(seat, text)
    order = sorted(ranks.values())
    return {
        "text": frontend.game.describe(snapshot.result, names=names),
        "standings": [
            {"seat": seat, "place": order.index(ranks[seat]) + 1, "text": texts[seat]}
            for seat in sorted(ranks, key=lambda seat: ranks[seat])
        ],
    }
