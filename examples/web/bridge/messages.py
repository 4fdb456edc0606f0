"""What the page is sent. Its types are in page/js/types.d.ts."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

import cardrules

from .frontend import YOU, A, Data, E, Frontend, R, V

_MOST_FIRST_FRAMES = 40
_MOST_FRAMES = 200
_MOST_LINES = 1_000  # Each needs a view, and odd rules can make a game of any length.

_DEEDS = {"timeout": "ran out of time", "absent": "left the game"}
_REFUSALS = {
    "wrong_seat": "It is not your turn",
    "stale": "The game has moved on, so that move was not made",
}


@attrs.frozen
class Handover:
    """A seat changed hands, at that `version` and `cursor` of the table."""

    version: int
    cursor: int
    seat: int
    before: str
    after: str | None
    """`None` if the seat left the game."""


def update(
    frontend: Frontend[R, V, A, E],
    table: cardrules.Table[R, Any, V, A, E],
    seat: int | None,
    since: int,
    names: Sequence[str],
    handovers: Sequence[Handover] = (),
) -> Data:
    """All that the page draws for `seat` (`None` is a spectator), from the cursor `since`.

    It is made from that seat's snapshot and events alone, so it can hold no secret.
    """
    events = table.events(seat, since)
    untold = max(0, len(events) - _MOST_LINES)
    snapshot = table.snapshot(seat, since + untold)
    game, view, legal = frontend.game, snapshot.view, snapshot.legal_actions
    players = _Players(names, seat, handovers)
    ending = _ending(frontend, snapshot, players.now)
    # A client that is far behind replays nothing, so it is spared a view for every event.
    late = len(events) > (_MOST_FRAMES if since else _MOST_FIRST_FRAMES)

    def line(cursor: int, frame: cardrules.Frame[V, E]) -> str | None:
        if isinstance(frame.event, cardrules.Rewind):
            return None
        if ending and hasattr(frame.event, "result"):
            return str(ending["text"])
        return frontend.line(frame.event, frame.view, players.at(cursor))

    lines = [line(cursor, frame) for cursor, frame in enumerate(snapshot.frames, since + untold)]
    message: Data = {
        "since": since,
        "snapshot": game.to_data(attrs.evolve(snapshot, frames=()) if late else snapshot),
        "past": game.to_data(events if late else []),
        "names": players.now,
        "lines": [None] * untold + lines,
        "remarks": players.remarks(snapshot.resignations, snapshot.cursor),
        "refusals": [
            {"action": game.to_data(action), "text": refusal(frontend, error, view)}
            for action in (frontend.greyed_out(view, legal) if legal else ())
            if (error := game.why_not(view, action)) is not None
        ],
        "details": frontend.details(snapshot, players.now),
        "ending": ending,
    }
    if since == 0:
        message |= {"rules": game.to_data(view.rules), "guide": frontend.guide(view.rules)}
    return message


def refusal(
    frontend: Frontend[R, V, A, E], error: cardrules.IllegalAction, view: V | None = None
) -> str:
    """Why a move was refused, in the page's words. With the seat's `view` it can name a card."""
    return f"{_REFUSALS.get(error.reason) or frontend.refusal(error, view) or error}."


class _Players:
    """Who has played each seat, as one viewer is told of them."""

    def __init__(
        self, names: Sequence[str], viewer: int | None, handovers: Sequence[Handover]
    ) -> None:
        self._own_name = None if viewer is None else names[viewer]
        self._handovers = handovers
        self.now = [YOU if seat == viewer else name for seat, name in enumerate(names)]

    def at(self, cursor: int) -> list[str]:
        """The seats' names for the event at that place in the feed."""
        names = [*self.now]
        for each in reversed(self._handovers):
            names[each.seat] = self._called(each.before)
        for each in self._handovers:
            if each.after and each.cursor <= cursor:
                names[each.seat] = self._called(each.after)
        return names

    def remarks(self, resignations: Sequence[cardrules.Resignation], cursor: int) -> list[Data]:
        """The log's lines that have no event. A leaving with no handover is put at `cursor`."""
        leavings = {each.seat: f"{self.now[each.seat]} {_deed(each)}." for each in resignations}
        placed = []
        for each in self._handovers:
            before = "you" if each.before == self._own_name else each.before
            takeover = each.after and f"{self._called(each.after)} took over from {before}."
            placed.append({"at": each.cursor, "text": takeover or leavings.pop(each.seat)})
        return [{"at": cursor, "text": text} for text in leavings.values()] + placed

    def _called(self, name: str) -> str:
        return YOU if name == self._own_name else name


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
        "text": _by_forfeit(snapshot.result, left, names)
        if snapshot.result.reason.name == "FORFEIT"
        else frontend.game.describe(snapshot.result, names=names),
        "standings": [
            {"seat": seat, "place": order.index(ranks[seat]) + 1, "text": texts[seat]}
            for seat in sorted(ranks, key=lambda seat: ranks[seat])
        ],
    }


def _by_forfeit(result: cardrules.Result, left: Mapping[int, str], names: Sequence[str]) -> str:
    """`left` is what each seat did that has left the game, in order."""
    first, *others = (names[seat] for seat in result.winners)
    winners = " and ".join([first, *("you" if name == YOU else name for name in others)])
    if len(left) < len(names) - 1:
        won = "shared the win" if others else "won"
        return f"{winners} {won}, as the best of those who stayed to the end."
    last = [*left][-1]
    return f"{winners} won. {names[last]} {left[last]}."
