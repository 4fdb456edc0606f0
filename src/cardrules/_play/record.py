"""A game that has been played."""

import json
from collections.abc import Iterator
from typing import Any, Generic

import attrs

from cardrules._core.checks import printable
from cardrules._core.errors import FormatError
from cardrules._core.game import A2, E2, R2, S2, V2, A, E, R, Result, S, V
from cardrules._core.timeline import Forfeit, Move, Resignation, Step, forfeit_result
from cardrules._formats.codec import codec_for
from cardrules._formats.converter import unstructure
from cardrules._formats.documents import (
    check_position,
    read_beginning,
    read_document,
    seed_from_text,
    write_document,
)
from cardrules._formats.files import FilePath, read_file, write_file
from cardrules._formats.game import Game, rules_or_default
from cardrules._play.moves import (
    as_forfeit,
    check_resignation,
    repeat_move,
    result_after,
    with_true_result,
)
from cardrules._play.notebook import record_html


@attrs.frozen
class _StoredRecord:
    rules: Any
    seed: str
    rng_position: int
    forfeit: Forfeit | None
    moves: tuple[Any, ...]
    check: str | None = None
    start: Any = None
    resignations: tuple[Resignation, ...] = ()


@attrs.frozen(repr=False)
class Record(Generic[R, S, V, A, E]):
    """The moves of one game and what chance decided, so it replays with no rng. Holds secrets."""

    game: Game[R, S, V, A, E]
    rules: R
    seed: int
    moves: tuple[Move[A], ...]
    state: S
    """The state after the last move."""
    forfeit: Forfeit | None = None
    """The first agent that failed, or the seat that resigned from a game of two."""
    start: S | None = None
    """The position at which it began, unless that was a new game."""
    resignations: tuple[Resignation, ...] = ()
    """Every seat that resigned or forfeited, in order."""

    @property
    def first_state(self) -> S:
        """The state before the first move."""
        return self.game.new_game(self.rules) if self.start is None else self.start

    @property
    def result(self) -> Result | None:
        """How the game came out, with any forfeit or resignation. `None` if it is unfinished."""
        if self.forfeit is not None and not self.resignations:
            return forfeit_result(self.forfeit, self.rules.players)
        return result_after(self.game, self.state, self.rules.players, self.resignations)

    def replay(self) -> Iterator[Step[S, A, E]]:
        """Step through the game from its start."""
        state = self.first_state
        for number, move in enumerate(self.moves):
            events: list[E] = []
            state = repeat_move(self.game, state, move, f"moves[{number}]", events.append)
            left = [each for each in self.resignations if each.move <= number]
            told = with_true_result(self.game, events, state, left)
            yield Step(move.seat, move.action, tuple(told), state)

    def to_json(self) -> str:
        to_data = self.game.to_data
        fields = {
            "rules": unstructure(self.rules),
            "seed": str(self.seed),
            "rng_position": sum(len(move.chance) for move in self.moves),
            "forfeit": to_data(self.forfeit),
        }
        optional = {"start": to_data(self.start), "resignations": to_data(self.resignations)}
        fields |= {key: value for key, value in optional.items() if value}
        moves = [json.dumps(to_data(move)) for move in self.moves]
        return write_document(self.game, "Record", self.state, fields, ("moves", moves))

    @staticmethod
    def from_json(
        game: Game[R2, S2, V2, A2, E2], text: str | bytes
    ) -> "Record[R2, S2, V2, A2, E2]":
        """The record in `text`, every move checked. Raises `FormatError`."""
        rules_or_default(game, None)
        stored = read_document(game, text, "Record", _StoredRecord)
        rules, start = read_beginning(game, stored.rules, stored.start)
        state = game.new_game(rules) if start is None else start
        reader, moves = codec_for(game), []
        for number, data in enumerate(stored.moves):
            moves.append(reader.read(data, Move, f"moves[{number}]"))
            state = repeat_move(game, state, moves[-1], f"moves[{number}]")
        if stored.rng_position != sum(len(move.chance) for move in moves):
            raise FormatError("rng_position: does not agree with the moves")
        _check_leavers(stored, rules.players)
        check_position(game, state, stored.check)
        seed, left = seed_from_text(stored.seed), stored.resignations
        return Record(game, rules, seed, tuple(moves), state, stored.forfeit, start, left)

    def save(self, path: FilePath) -> None:
        """Write the record, all or nothing."""
        write_file(path, self.to_json(), secret=True)

    @staticmethod
    def load(game: Game[R2, S2, V2, A2, E2], path: FilePath) -> "Record[R2, S2, V2, A2, E2]":
        return read_file(path, lambda raw: Record.from_json(game, raw))

    def __repr__(self) -> str:
        return f"<Record of {printable(self.game.name)}: {len(self.moves)} moves, {self.result}>"

    def _repr_html_(self) -> str:
        return record_html(self)


AnyRecord = Record[Any, Any, Any, Any, Any]


def _check_leavers(stored: _StoredRecord, players: int) -> None:
    if stored.forfeit is not None and not 0 <= stored.forfeit.seat < players:
        raise FormatError(f"forfeit.seat: there is no seat {stored.forfeit.seat}")
    earliest, last = 0, len(stored.moves)
    for number, resignation in enumerate(stored.resignations):
        where = f"resignations[{number}]"
        check_resignation(resignation.seat, stored.resignations[:number], players, where)
        if number == players - 2:  # It leaves one seat, so no move comes after it.
            earliest = last
        if not earliest <= resignation.move <= last:
            raise FormatError(f"{where}.move: must be from {earliest} to {last}")
        earliest = resignation.move
    left = stored.resignations
    if left and stored.forfeit not in (left[0]._as_forfeit(), as_forfeit(left, players)):
        raise FormatError("forfeit: does not agree with the resignations")
