"""Everything that has happened at a table, undone moves included, and each seat's feed of it."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Generic, NamedTuple

import attrs

from cardrules._core.chance import Source
from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.game import A, E, R, Result, S, V
from cardrules._core.seeds import stream
from cardrules._core.timeline import MOST_VIEWS, Forfeit, Frame, Move, Resignation, Rewind
from cardrules._formats.codec import codec_for
from cardrules._formats.converter import structure, unstructure
from cardrules._formats.documents import RngPositions, StoredSave
from cardrules._formats.game import Game, cannot_follow
from cardrules._play.moves import (
    check_resignation,
    make_move,
    repeat_move,
    result_after,
    true_view,
    with_true_result,
)
from cardrules._play.record import Record

_UNDO = "undo"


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
        if game.follow is cannot_follow:
            return [Frame(event, settled) for event in (*earlier, last)]
        view = game.view(change.before, seat)
        frames = []
        for number, event in enumerate(earlier):
            # A view grows with the events of a huge move, so a view for each would cost a square.
            if number < MOST_VIEWS and not isinstance(event, Rewind):
                view = game.follow(view, event)
            frames.append(Frame(event, view))
        return [*frames, Frame(last, settled)]

    def _redacted(self, entry: E | Rewind, seat: int | None) -> E | Rewind:
        return entry if isinstance(entry, Rewind) else self._game.redact(entry, seat)


class _Tape:
    """The game's rng with its past numbers kept, so that its position is a single integer."""

    def __init__(self, seed: int) -> None:
        self._rng = stream(seed, "chance")
        self._numbers: list[float] = []
        self.position = 0

    def random(self) -> float:
        while len(self._numbers) <= self.position:
            self._numbers.append(self._rng.random())
        self.position += 1
        return self._numbers[self.position - 1]


@attrs.frozen
class _Checkpoint(Generic[S]):
    """How things stood before a submitted move."""

    state: S
    moves: int
    cursor: int
    rng_position: int


class _LoggedMove(NamedTuple, Generic[A]):
    move: Move[A]
    submitted: bool


class History(Generic[R, S, V, A, E]):
    """It takes each change as given; the table decides which are allowed."""

    def __init__(self, game: Game[R, S, V, A, E], rules: R, start: S | None, seed: int) -> None:
        self._game = game
        self._rules = rules
        self._seed = seed
        self.start = start
        self._checkpoints: list[_Checkpoint[S]] = []
        self._log: list[_LoggedMove[A] | Forfeit | str] = []
        self._texts: list[str] = []
        self.tape = _Tape(seed)
        self.state = game.new_game(rules) if start is None else start
        self.moves: list[Move[A]] = []
        """The moves that stand."""
        self.resignations: tuple[Resignation, ...] = ()
        self.submitters: set[int] = set()
        """The seats that have ever submitted a move."""
        self.feed: Feed[S, V, E] = Feed(game)

    @property
    def version(self) -> int:
        return len(self._log)

    @property
    def result(self) -> Result | None:
        return result_after(self._game, self.state, self._rules.players, self.resignations)

    @property
    def is_abandoned(self) -> bool:
        """Whether resignations have left a single seat."""
        return 0 < len(self.resignations) == self._rules.players - 1

    @property
    def to_move(self) -> int | None:
        return None if self.is_abandoned else self.state.to_move

    @property
    def rng_positions(self) -> RngPositions:
        return RngPositions(self.tape.position, len(self.moves))

    def record(self) -> Record[R, S, V, A, E]:
        left = self.resignations
        # With two seats, a resignation is all that a forfeit is.
        forfeit = left[0]._as_forfeit() if left and self._rules.players == 2 else None
        moves = tuple(self.moves)
        return Record(
            self._game, self._rules, self._seed, moves, self.state, forfeit, self.start, left
        )

    def view(self, seat: int | None) -> V:
        return true_view(self._game, self.state, seat, self.resignations)

    def has_resigned(self, seat: int | None) -> bool:
        return any(resignation.seat == seat for resignation in self.resignations)

    def undoable(self) -> Sequence[Move[A]]:
        """What an undo would take back: the last submitted move, and all since."""
        return self.moves[self._checkpoints[-1].moves :] if self._checkpoints else ()

    def play(self, action: A, chance: Source | None, *, submitted: bool) -> None:
        events: list[E] = []
        start, source = self.tape.position, self.tape if chance is None else chance
        try:
            state, move = make_move(self._game, self.state, action, source, events.append)
        finally:
            self.tape.position = start
        self._commit(state, move, events, submitted)

    def _repeat(self, move: Move[A], where: str, *, submitted: bool) -> None:
        """Raises `FormatError` if `move` could not have happened."""
        if self.is_abandoned:
            raise FormatError(f"{where}: the game is over")
        events: list[E] = []
        state = repeat_move(self._game, self.state, move, where, events.append)
        self._commit(state, move, events, submitted)

    def retrace(self, moves: Sequence[Move[A]], resignations: Sequence[Resignation]) -> None:
        """Live through the start of a record."""
        for number in range(len(moves) + 1):
            for resignation in resignations:
                if resignation.move == number:
                    self.resign(resignation.seat, resignation.cause)
            if number < len(moves):
                self._repeat(moves[number], f"moves[{number}]", submitted=False)

    def undo(self) -> None:
        """Resignations stand, as if they had come just before the moves that go."""
        checkpoint = self._checkpoints.pop()
        self.state = checkpoint.state
        self.tape.position = checkpoint.rng_position
        del self.moves[checkpoint.moves :]
        self.resignations = tuple(
            attrs.evolve(each, move=min(each.move, checkpoint.moves)) for each in self.resignations
        )
        self.feed.add(self.state, [Rewind(checkpoint.cursor)], self.state)
        self._log.append(_UNDO)

    def resign(self, seat: int, cause: str) -> None:
        self.resignations += (Resignation(seat, cause, len(self.moves)),)
        self._log.append(Forfeit(seat, cause))

    def _commit(self, state: S, move: Move[A], events: list[E], submitted: bool) -> None:
        if submitted:
            self.submitters.add(move.seat)
            self._checkpoints.append(
                _Checkpoint(self.state, len(self.moves), len(self.feed), self.tape.position)
            )
        told = with_true_result(self._game, events, state, self.resignations)
        self.feed.add(self.state, told, state, self.resignations)
        self.state = state
        self.tape.position += len(move.chance)  # Each pick costs exactly one number.
        self.moves.append(move)
        self._log.append(_LoggedMove(move, submitted))

    def to_lines(self) -> Sequence[str]:
        """Each entry as JSON. The lines are kept, so that saving after every move stays cheap."""
        self._texts += [json.dumps(self._data(entry)) for entry in self._log[len(self._texts) :]]
        return self._texts

    def _data(self, entry: _LoggedMove[A] | Forfeit | str) -> object:
        if isinstance(entry, _LoggedMove):
            return self._game.to_data(entry.move) | {"submitted": entry.submitted}
        return entry if isinstance(entry, str) else {"resigned": unstructure(entry)}

    def restore(self, save: StoredSave) -> None:
        """Live through a stored history again. Raises `FormatError`."""
        reader = codec_for(self._game)
        for number, entry in enumerate(save.history):
            where = f"history[{number}]"
            if entry == _UNDO:
                if not self._checkpoints or self.is_abandoned:
                    raise FormatError(f"{where}: there is no move to undo")
                self.undo()
            elif not isinstance(entry, dict):
                raise FormatError(f'{where}: must be a move or "undo", not {shown(entry)}')
            elif entry.keys() == {"resigned"}:
                where += ".resigned"
                leaver = structure(entry["resigned"], Forfeit, where)
                check_resignation(leaver.seat, self.resignations, self._rules.players, where)
                self.resign(leaver.seat, leaver.cause)
            else:
                submitted = entry.pop("submitted", None)
                if not isinstance(submitted, bool):
                    raise FormatError(f"{where}.submitted: must be true or false")
                self._repeat(reader.read(entry, Move, where), where, submitted=submitted)
        if save.rng_positions != self.rng_positions:
            raise FormatError("rng_positions: do not agree with the history")
        save.check_position(self._game, self.state)
