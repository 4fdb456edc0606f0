"""A game that has been played."""

import json
from collections.abc import Iterator
from typing import Any, Generic

import attrs

from cardrules._core.checks import printable
from cardrules._core.errors import FormatError
from cardrules._core.game import A2, E2, R2, S2, V2, A, E, R, Result, S, V
from cardrules._core.timeline import Forfeit, Move, Resignation, Step, Stoppage
from cardrules._formats.codec import codec_for
from cardrules._formats.converter import unstructure
from cardrules._formats.documents import StoredRecord, read_document, seed_from_text
from cardrules._formats.files import FilePath, read_file, write_file
from cardrules._formats.game import Game
from cardrules._play.moves import (
    check_resignation,
    repeat_move,
    result_after,
    true_view,
    with_true_result,
)
from cardrules._play.notebook import replay_html


@attrs.frozen(repr=False)
class Record(Generic[R, S, V, A, E]):
    """The moves of one game and what chance decided, from `play` or `Table.record`.

    It holds every secret, so never send it to a player while the game goes on. In a notebook you
    can step through it as a spectator. Its type arguments are
    `Record[Rules, State, View, Action, Event]`.

    Attributes:
        game: The game that was played.
        rules: Its rule set.
        seed: The seed with which `play` or a `Table` deals it again.
        moves: Every move, forced ones included.
        state: The state after the last move.
        forfeit: The first agent that failed, or the seat that resigned from a game of two.
        start: The position at which it began, or `None` for a new game.
        resignations: Every seat that resigned or forfeited, in order.

    Example:
        To tell a game, secrets included::

            for step in record.replay():
                for event in step.events:
                    print(record.game.describe(event, record.rules))
    """

    game: Game[R, S, V, A, E]
    rules: R
    seed: int
    moves: tuple[Move[A], ...]
    state: S
    forfeit: Forfeit | None = None
    start: S | None = None
    resignations: tuple[Resignation, ...] = ()

    @property
    def first_state(self) -> S:
        """The state before the first move."""
        return self.game.new_game(self.rules) if self.start is None else self.start

    @property
    def result(self) -> Result | None:
        """How the game came out, with any forfeit or resignation. `None` if it is unfinished."""
        players = self.rules.players
        if self.forfeit is not None and not self.resignations:  # The game stopped there.
            others = {*range(players)} - {self.forfeit.seat}
            return Result.shared_by(others, players, Stoppage.FORFEIT)
        return result_after(self.game, self.state, players, self.resignations)

    def replay(self) -> Iterator[Step[S, A, E]]:
        """Each move from the start, with its events and the state after it."""
        state = self.first_state
        for number, move in enumerate(self.moves):
            events: list[E] = []
            state = repeat_move(self.game, state, move, f"moves[{number}]", events.append)
            left = [each for each in self.resignations if each.move <= number]
            told = with_true_result(self.game, events, state, left)
            yield Step(move.seat, move.action, tuple(told), state)

    def to_json(self) -> str:
        """The record as text, which every later release can open."""
        stored = StoredRecord(
            rules=unstructure(self.rules),
            seed=str(self.seed),
            start=self.game.to_data(self.start),
            rng_position=sum(len(move.chance) for move in self.moves),
            forfeit=self.forfeit,
            resignations=self.resignations,
            moves=(),
        )
        moves = [json.dumps(self.game.to_data(move)) for move in self.moves]
        return stored.to_json(self.game, self.state, "moves", moves)

    @staticmethod
    def from_json(
        game: Game[R2, S2, V2, A2, E2], text: str | bytes
    ) -> "Record[R2, S2, V2, A2, E2]":
        """The record that `to_json` wrote. It is otherwise the same as `load`."""
        stored = read_document(game, text, StoredRecord)
        rules, start = stored.beginning(game)
        state = game.new_game(rules) if start is None else start
        moves = codec_for(game).read([*stored.moves], tuple[Move[A2], ...], "moves")
        for number, move in enumerate(moves):
            state = repeat_move(game, state, move, f"moves[{number}]")
        if stored.rng_position != sum(len(move.chance) for move in moves):
            raise FormatError("rng_position: does not agree with the moves")
        _check_leavers(stored, rules.players)
        stored.check_position(game, state)
        seed = seed_from_text(stored.seed)
        return Record(game, rules, seed, moves, state, stored.forfeit, start, stored.resignations)

    def save(self, path: FilePath) -> None:
        """Write the record, all or nothing. It holds every secret, so a new file is private."""
        write_file(path, self.to_json(), secret=True)

    @staticmethod
    def load(game: Game[R2, S2, V2, A2, E2], path: FilePath) -> "Record[R2, S2, V2, A2, E2]":
        """The record that `save` wrote, with every move checked.

        Raises:
            FormatError: It is no record of this game, or it is damaged.
            OSError: The file cannot be read.
        """
        return read_file(path, lambda raw: Record.from_json(game, raw))

    def __repr__(self) -> str:
        return f"<Record of {printable(self.game.name)}: {len(self.moves)} moves, {self.result}>"

    def _repr_html_(self) -> str:
        game = self.game
        views = [game.view(self.first_state, None)]
        told: list[list[object]] = [[]]
        for step in self.replay():
            views.append(game.view(step.state, None))
            told.append([game.redact(event, None) for event in step.events])
        views[-1] = true_view(game, self.state, None, self.resignations)
        for resignation in self.resignations:
            told[resignation.move].append(resignation)
        if self.forfeit is not None and not self.resignations:
            told[-1].append(self.forfeit)
        is_told = any(getattr(event, "result", None) == self.result for event in told[-1])
        if self.result != self.state.result and not is_told:
            told[-1].append(self.result)
        return replay_html(game, self.rules, views, told)


AnyRecord = Record[Any, Any, Any, Any, Any]


def _check_leavers(stored: StoredRecord, players: int) -> None:
    left, forfeit = stored.resignations, stored.forfeit
    if forfeit is not None:
        check_resignation(forfeit.seat, (), players, "forfeit")
    earliest, last = 0, len(stored.moves)
    for number, resignation in enumerate(left):
        where = f"resignations[{number}]"
        check_resignation(resignation.seat, left[:number], players, where)
        if number == players - 2:  # It leaves one seat, so no move comes after it.
            earliest = last
        if not earliest <= resignation.move <= last:
            raise FormatError(f"{where}.move: must be from {earliest} to {last}")
        earliest = resignation.move
    # With more than two seats, a table's record has no forfeit.
    if left and forfeit != left[0]._as_forfeit() and (forfeit or players == 2):
        raise FormatError("forfeit: does not agree with the resignations")
