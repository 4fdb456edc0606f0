"""A game in progress, for a frontend."""

from collections.abc import Mapping
from typing import Any, Generic

import attrs

from cardrules._core.checks import integer, seat_or_spectator, shown
from cardrules._core.errors import FormatError, IllegalAction
from cardrules._core.game import A2, E2, R2, S2, V2, A, E, R, S, V
from cardrules._core.rewind import Rewind
from cardrules._core.seeds import checked_seed, secret_seed, stream
from cardrules._formats.converter import structure, unstructure
from cardrules._formats.documents import read_document, seed_from_text, write_document
from cardrules._formats.files import FilePath, read_file, write_file
from cardrules._formats.game import Game, rules_or_default
from cardrules._play.agent import (
    Agent,
    AgentError,
    agent_name,
    check_agent,
    chose_illegally,
    is_among,
    raised,
)
from cardrules._play.history import History
from cardrules._play.record import Record


@attrs.frozen
class _RngPositions:
    chance: int
    """Numbers drawn from the game's rng."""
    agents: int
    """Moves that stand. An agent's rng is seeded anew for each move, from its seat and this."""


@attrs.frozen
class _StoredSave:
    rules: Any
    seed: str
    rng_positions: _RngPositions
    allow_undo: bool
    notes: Any
    history: tuple[Any, ...]


def _is_text_mapping(notes: object) -> bool:
    return isinstance(notes, dict) and all(type(s) is str for pair in notes.items() for s in pair)


class Table(Generic[R, S, V, A, E]):
    """Holds a game, its rng and its history. It changes the game only through `apply`.

    With no `seed`, the deal cannot be guessed. `agents` maps seats to agents, which move when
    `advance` is called. A table is not safe to share between threads.
    """

    def __init__(
        self,
        game: Game[R, S, V, A, E],
        *,
        seed: int | None = None,
        rules: R | None = None,
        agents: Mapping[int, Agent[V, A]] | None = None,
        allow_undo: bool = True,
    ) -> None:
        self._game = game
        self._rules = rules_or_default(game, rules)
        self._seed = secret_seed() if seed is None else checked_seed(seed)
        self._allow_undo = bool(allow_undo)
        self._history = History(game, self._rules, self._seed)
        self._agents: dict[int, Agent[V, A]] = {}
        self._told: dict[int, int] = {}
        self.notes: dict[str, str] = {}
        """Text that a frontend wants kept in the save, such as names or a level."""
        self._assign_all(agents)

    @property
    def state(self) -> S:
        """The whole game, secrets included. Never send it to a client."""
        return self._history.state

    @property
    def can_undo(self) -> bool:
        return self._allow_undo and self._history.can_undo

    def view(self, seat: int | None) -> V:
        """What `seat` may know. `None` is a spectator."""
        return self._game.view(self.state, seat)

    def legal_actions(self, seat: int | None) -> tuple[A, ...]:
        """What `seat` may submit: nothing unless it is to move."""
        seat = seat_or_spectator(seat, self._rules.players)
        return self._game.legal_actions(self.state) if seat == self.state.to_move else ()

    def events(self, seat: int | None, since: int = 0) -> tuple[E | Rewind, ...]:
        """`seat`'s redacted feed from index `since`. The next cursor is `since + len(...)`."""
        seat = seat_or_spectator(seat, self._rules.players)
        feed = self._history.feed
        if not 0 <= integer("since", since) <= len(feed):
            raise ValueError(f"since must be from 0 to {len(feed)}, not {shown(since)}")
        redact = self._game.redact
        return tuple(e if isinstance(e, Rewind) else redact(e, seat) for e in feed[since:])

    def submit(self, seat: int, action: A) -> None:
        """Play `seat`'s move. Raises `IllegalAction` and changes nothing if it is refused."""
        to_move = self.state.to_move
        # Before the action is looked at: why it is illegal could give the mover's hand away.
        if to_move is not None and (seat is None or integer("seat", seat) != to_move):
            raise IllegalAction(action, "wrong_seat", f"It is seat {to_move}'s turn")
        self._history.play(action, submitted=True)
        self._tell_observers()

    def assign(self, seat: int, agent: Agent[V, A] | None) -> None:
        """Hand `seat` to an agent, or with `None` take it back. An observer is told the past."""
        seat = integer("seat", seat)
        seat_or_spectator(seat, self._rules.players)
        if agent is None:
            self._agents.pop(seat, None)
        elif agent is not self._agents.get(seat):
            check_agent(seat, agent)
            self._agents[seat], self._told[seat] = agent, 0
            self._tell_observers()

    def advance(self, limit: int | None = None, *, forced: bool = False) -> int:
        """Let agents move until another seat is to move, or `limit` moves. Returns how many.

        With `forced`, a seat that has one legal action plays it too; undo passes over those.
        """
        played = 0
        while (seat := self.state.to_move) is not None and (limit is None or played < limit):
            legal = self._game.legal_actions(self.state)
            if len(legal) == 1 and (forced or seat in self._agents):
                action = legal[0]
            elif seat in self._agents:
                action = self._ask(seat, legal)
            else:
                break
            self._history.play(action, submitted=False)
            played += 1
            self._tell_observers()
        return played

    def undo(self) -> None:
        """Go back to just before the last submitted move, rng included."""
        if not self._allow_undo:
            raise IllegalAction(None, "undo_forbidden", "This table does not allow undo")
        if not self._history.can_undo:
            raise IllegalAction(None, "nothing_to_undo", "There is no move to take back")
        self._history.undo()
        self._tell_observers()

    def record(self) -> Record[R, S, V, A, E]:
        """The game so far, without the moves that were taken back."""
        return Record(self._game, self._rules, self._seed, tuple(self._history.moves), self.state)

    def to_json(self) -> str:
        """The save as text. It holds every secret, the coming rolls included."""
        if not _is_text_mapping(self.notes):
            raise TypeError("notes must map text to text")
        fields = {
            "rules": unstructure(self._rules),
            "seed": str(self._seed),
            "rng_positions": unstructure(self._rng_positions()),
            "allow_undo": self._allow_undo,
            "notes": self.notes,
            "history": self._history.to_data(),
        }
        return write_document(self._game, "Save", fields)

    @staticmethod
    def from_json(
        game: Game[R2, S2, V2, A2, E2],
        text: str | bytes,
        *,
        agents: Mapping[int, Agent[V2, A2]] | None = None,
    ) -> "Table[R2, S2, V2, A2, E2]":
        """The saved table. A save holds no code, so pass `agents` again. Raises `FormatError`."""
        rules_or_default(game, None)
        stored = read_document(game, text, "Save", _StoredSave)
        if not _is_text_mapping(stored.notes):
            raise FormatError("notes: must map text to text")
        table = Table(
            game,
            seed=seed_from_text(stored.seed),
            rules=structure(stored.rules, game.rules_type, "rules"),
            allow_undo=stored.allow_undo,
        )
        table.notes = stored.notes
        table._history.restore(stored.history)
        if stored.rng_positions != table._rng_positions():
            raise FormatError("rng_positions: do not agree with the history")
        table._assign_all(agents)
        return table

    def save(self, path: FilePath) -> None:
        """Write the save, all or nothing."""
        write_file(path, self.to_json(), secret=True)

    @staticmethod
    def load(
        game: Game[R2, S2, V2, A2, E2],
        path: FilePath,
        *,
        agents: Mapping[int, Agent[V2, A2]] | None = None,
    ) -> "Table[R2, S2, V2, A2, E2]":
        return read_file(path, lambda raw: Table.from_json(game, raw, agents=agents))

    def _rng_positions(self) -> _RngPositions:
        return _RngPositions(self._history.tape.position, len(self._history.moves))

    def _assign_all(self, agents: Mapping[int, Agent[V, A]] | None) -> None:
        if not isinstance(agents, Mapping | None):
            raise TypeError(f"agents must map seats to agents, not {shown(agents)}")
        for seat, agent in (agents or {}).items():
            self.assign(seat, agent)

    def _ask(self, seat: int, legal: tuple[A, ...]) -> A:
        rng = stream(self._seed, "agent", seat, len(self._history.moves))
        try:
            action = self._agents[seat](self.view(seat), legal, rng)
        except Exception as error:
            raise self._failure(seat, raised(error)) from error
        if not is_among(action, legal):
            raise self._failure(seat, chose_illegally(action))
        return action

    def _tell_observers(self) -> None:
        for seat, agent in self._agents.items():
            if hasattr(agent, "observe"):
                for event in self.events(seat, self._told[seat]):
                    self._told[seat] += 1
                    try:
                        agent.observe(event)
                    except Exception as error:
                        raise self._failure(seat, f"{raised(error)} in observe") from error

    def _failure(self, seat: int, cause: str) -> AgentError:
        return AgentError(agent_name(self._agents[seat]), seat, cause, self.record())

    def __repr__(self) -> str:
        return f"<Table of {self._game.name} after {len(self._history.moves)} moves>"
