"""A table's events, kept so that any seat's can be told with the view after each."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic

import attrs

from cardrules._core.game import E, S, V, cannot_follow
from cardrules._core.leaving import Resignation
from cardrules._core.rewind import Rewind
from cardrules._core.snapshot import MOST_VIEWS, Frame
from cardrules._formats.game import Game
from cardrules._play.resigning import true_view


@attrs.frozen
class _Change(Generic[S, E]):
    """One move or undo, whose first entry has the index `start` in the feed."""

    start: int
    before: S
    entries: Sequence[E | Rewind]
    after: S
    resignations: Sequence[Resignation]


class Feed(Generic[S, V, E]):
    """Reading from a cursor costs what is read, however long the game has been."""

    def __init__(self, game: Game[Any, S, V, Any, E]) -> None:
        self._game = game
        self._changes: list[_Change[S, E]] = []  # For each entry, the change that it is part of.

    def __len__(self) -> int:
        return len(self._changes)

    def add(
        self, before: S, events: Sequence[E | Rewind], after: S, left: Sequence[Resignation] = ()
    ) -> None:
        self._changes += [_Change(len(self), before, events, after, left)] * len(events)

    def rewind(self, cursor: int, state: S) -> None:
        self.add(state, [Rewind(cursor)], state)

    def entries(self, seat: int | None, since: int) -> Iterator[E | Rewind]:
        for index, change in enumerate(self._changes[since:], since):
            yield self._redacted(change.entries[index - change.start], seat)

    def frames(self, seat: int | None, since: int) -> Iterator[Frame[V, E]]:
        while since < len(self):
            change = self._changes[since]
            yield from self._frames_of(change, seat)[since - change.start :]
            since = change.start + len(change.entries)

    def _frames_of(self, change: _Change[S, E], seat: int | None) -> list[Frame[V, E]]:
        game = self._game
        *earlier, last = [self._redacted(entry, seat) for entry in change.entries]
        settled = true_view(game, change.after, seat, change.resignations)
        # A game that cannot follow events shows the whole move with each of them.
        view = settled if game.follow is cannot_follow else game.view(change.before, seat)
        frames = []
        for number, event in enumerate(earlier):
            # A view grows with the events of a huge move, so a view for each would cost a square.
            is_followed = number < MOST_VIEWS and game.follow is not cannot_follow
            if is_followed and not isinstance(event, Rewind):
                view = game.follow(view, event)
            frames.append(Frame(event, view))
        return [*frames, Frame(last, settled)]

    def _redacted(self, entry: E | Rewind, seat: int | None) -> E | Rewind:
        return entry if isinstance(entry, Rewind) else self._game.redact(entry, seat)
