"""A game that has been played."""

from collections.abc import Iterator
from enum import Enum
from typing import Any, Generic

import attrs

from cardrules._core.errors import FormatError
from cardrules._core.game import A2, E2, R2, S2, V2, A, E, R, S, V
from cardrules._core.result import Result
from cardrules._formats.converter import structure, unstructure
from cardrules._formats.documents import read_document, seed_from_text, write_document
from cardrules._formats.files import FilePath, read_file, write_file
from cardrules._formats.game import Game, rules_or_default
from cardrules._play.moves import Move, move_from_data, move_to_data, repeat_move


class Stoppage(Enum):
    """The `reason` of a result that the rules did not reach."""

    FORFEIT = 0


@attrs.frozen
class Forfeit:
    """`seat`'s agent raised, moved illegally or was too slow, as `cause` says."""

    seat: int
    cause: str


def forfeit_result(forfeit: Forfeit, players: int) -> Result:
    others = [seat for seat in range(players) if seat != forfeit.seat]
    return Result.shared_by(others, players, Stoppage.FORFEIT)


@attrs.frozen
class Step(Generic[S, A, E]):
    """One move of a replay, with its events (secrets included) and the state after it."""

    seat: int
    action: A
    events: tuple[E, ...]
    state: S


@attrs.frozen
class _StoredRecord:
    rules: Any
    seed: str
    rng_position: int
    forfeit: Forfeit | None
    moves: tuple[Any, ...]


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

    @property
    def result(self) -> Result | None:
        """How the game came out, a forfeit included. `None` if it was left unfinished."""
        if self.forfeit is not None:
            return forfeit_result(self.forfeit, self.rules.players)
        return self.state.result

    def replay(self) -> Iterator[Step[S, A, E]]:
        """Step through the game from its start."""
        state = self.game.new_game(self.rules)
        for number, move in enumerate(self.moves):
            events: list[E] = []
            state = repeat_move(self.game, state, move, f"moves[{number}]", events.append)
            yield Step(move.seat, move.action, tuple(events), state)

    def to_json(self) -> str:
        fields = {
            "rules": unstructure(self.rules),
            "seed": str(self.seed),
            "rng_position": sum(len(move.chance) for move in self.moves),
            "forfeit": unstructure(self.forfeit),
            "moves": [move_to_data(self.game, move) for move in self.moves],
        }
        return write_document(self.game, "Record", fields)

    @staticmethod
    def from_json(
        game: Game[R2, S2, V2, A2, E2], text: str | bytes
    ) -> "Record[R2, S2, V2, A2, E2]":
        """The record in `text`, every move checked. Raises `FormatError`."""
        rules_or_default(game, None)
        stored = read_document(game, text, "Record", _StoredRecord)
        rules = structure(stored.rules, game.rules_type, "rules")
        state = game.new_game(rules)
        moves = []
        for number, data in enumerate(stored.moves):
            moves.append(move_from_data(game, data, f"moves[{number}]"))
            state = repeat_move(game, state, moves[-1], f"moves[{number}]")
        if stored.rng_position != sum(len(move.chance) for move in moves):
            raise FormatError("rng_position: does not agree with the moves")
        if stored.forfeit is not None and not 0 <= stored.forfeit.seat < rules.players:
            raise FormatError(f"forfeit.seat: there is no seat {stored.forfeit.seat}")
        return Record(game, rules, seed_from_text(stored.seed), tuple(moves), state, stored.forfeit)

    def save(self, path: FilePath) -> None:
        """Write the record, all or nothing."""
        write_file(path, self.to_json(), secret=True)

    @staticmethod
    def load(game: Game[R2, S2, V2, A2, E2], path: FilePath) -> "Record[R2, S2, V2, A2, E2]":
        return read_file(path, lambda raw: Record.from_json(game, raw))

    def __repr__(self) -> str:
        return f"<Record of {self.game.name}: {len(self.moves)} moves, {self.result}>"
