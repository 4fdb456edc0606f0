"""Everything that has happened at a table, undone moves included."""

from typing import Any, Generic

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.game import A, E, R, S, V
from cardrules._core.rewind import Rewind
from cardrules._core.seeds import stream
from cardrules._formats.game import Game
from cardrules._play.moves import Move, make_move, move_from_data, move_to_data, repeat_move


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


class History(Generic[R, S, V, A, E]):
    def __init__(self, game: Game[R, S, V, A, E], rules: R, seed: int) -> None:
        self._game = game
        self._checkpoints: list[_Checkpoint[S]] = []
        self._log: list[tuple[Move[A], bool] | None] = []  # None is an undo
        self.tape = _Tape(seed)
        self.state = game.new_game(rules)
        self.moves: list[Move[A]] = []
        """The moves that stand."""
        self.feed: list[E | Rewind] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._checkpoints)

    def play(self, action: A, *, submitted: bool) -> None:
        events: list[E] = []
        start = self.tape.position
        try:
            state, move = make_move(self._game, self.state, action, self.tape, events.append)
        finally:
            self.tape.position = start
        self._commit(state, move, events, submitted)

    def undo(self) -> None:
        checkpoint = self._checkpoints.pop()
        self.state = checkpoint.state
        self.tape.position = checkpoint.rng_position
        del self.moves[checkpoint.moves :]
        self.feed.append(Rewind(checkpoint.cursor))
        self._log.append(None)

    def _commit(self, state: S, move: Move[A], events: list[E], submitted: bool) -> None:
        if submitted:
            self._checkpoints.append(
                _Checkpoint(self.state, len(self.moves), len(self.feed), self.tape.position)
            )
        self.state = state
        self.tape.position += len(move.chance)  # Each pick costs exactly one number.
        self.moves.append(move)
        self.feed += events
        self._log.append((move, submitted))

    def to_data(self) -> list[Any]:
        return [
            "undo"
            if entry is None
            else move_to_data(self._game, entry[0]) | {"submitted": entry[1]}
            for entry in self._log
        ]

    def restore(self, entries: tuple[Any, ...]) -> None:
        """Live through a stored history again. Raises `FormatError`."""
        for number, entry in enumerate(entries):
            where = f"history[{number}]"
            if entry == "undo":
                if not self.can_undo:
                    raise FormatError(f"{where}: there is no move to undo")
                self.undo()
                continue
            if not isinstance(entry, dict):
                raise FormatError(f'{where}: must be a move or "undo", not {shown(entry)}')
            submitted = entry.pop("submitted", None)
            if not isinstance(submitted, bool):
                raise FormatError(f"{where}.submitted: must be true or false")
            move = move_from_data(self._game, entry, where)
            events: list[E] = []
            state = repeat_move(self._game, self.state, move, where, events.append)
            self._commit(state, move, events, submitted)
