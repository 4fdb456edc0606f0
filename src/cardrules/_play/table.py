"""A game in progress, for a frontend."""

from collections.abc import Mapping, Sequence
from typing import Generic, NoReturn

from cardrules._core.chance import ByIndex, Chance
from cardrules._core.checks import (
    game_over,
    integer,
    printable,
    seat_or_spectator,
    shown,
    wrong_seat,
)
from cardrules._core.errors import ChanceError, FormatError, IllegalAction
from cardrules._core.game import A2, E2, R2, S2, V2, A, E, R, Result, S, V
from cardrules._core.seeds import checked_seed, derive, secret_seed
from cardrules._core.timeline import Resignation, Rewind, Snapshot, ended
from cardrules._core.wording import counted
from cardrules._formats.converter import unstructure
from cardrules._formats.documents import StoredSave, read_document, seed_from_text
from cardrules._formats.files import FilePath, SaveFiles, read_file
from cardrules._formats.game import Game, rules_and_start
from cardrules._play.agent import Agent, AgentError
from cardrules._play.bots import Answer, Bots, Lock, Moment, Question
from cardrules._play.history import History
from cardrules._play.moves import passive_action
from cardrules._play.record import Record
from cardrules._play.seat import Forfeited


class Table(Generic[R, S, V, A, E]):
    """A game in progress, with its rng, its history and its computer players.

    A frontend submits people's moves, calls `advance` for the computers', and draws a `snapshot`.
    Wherever a seat is only looking, `None` is a spectator. Threads may share a table: changes take
    turns, and it can be read while an agent thinks. A notebook draws it as a spectator sees it.
    Its type arguments are `Table[Rules, State, View, Action, Event]`.

    Args:
        game: Such as `debtcycle.GAME`.
        seed: Decides every roll and draw. Without one, the deal cannot be guessed.
        rules: The rule set, if not the default one.
        agents: An `Agent` for each seat that the computer plays.
        allow_undo: With `False`, no move can be taken back.
        fair_undo: With `True`, a move stands once there has been a roll or a draw, another seat
            has moved, or a game between people has ended. By default that holds if two or more
            people play. A person's seat is one that has no agent, or has submitted a move.
        start: A position to begin at, under its own rules.
        chance: Is asked for every roll and draw in place of the rng, for a game with real cards
            and dice. If it raises, or gives an answer that is not on offer, the move is not made.

    Attributes:
        notes: Text that a frontend wants kept in the save, such as names or a level.

    Example:
        Seat 0 makes its first legal move, and the computer replies::

            table = Table(duelcreatures.GAME, agents={1: duelcreatures.agents.heuristic})
            table.submit(0, table.legal_actions(0)[0])
            table.advance()
            print(duelcreatures.describe(table.snapshot(0)))
    """

    def __init__(
        self,
        game: Game[R, S, V, A, E],
        *,
        seed: int | None = None,
        rules: R | None = None,
        agents: Mapping[int, Agent[V, A]] | None = None,
        allow_undo: bool = True,
        fair_undo: bool | None = None,
        start: S | None = None,
        chance: Chance | None = None,
    ) -> None:
        self._rules, _ = rules_and_start(game, rules, start)
        if chance is not None and not hasattr(chance, "pick"):
            raise TypeError(f"chance needs a pick() method; got {shown(chance)}")
        self._game = game
        self._chance = chance
        self._seed = secret_seed() if seed is None else checked_seed(seed)
        self._seed_is_secret = seed is None
        self._allow_undo = bool(allow_undo)
        self._fair_undo = None if fair_undo is None else bool(fair_undo)
        self._changing = Lock()  # Held for the whole of a change, agents' thinking included.
        self._reading = Lock()  # Held only to use the history, so no reader waits for an agent.
        self._history = History(game, self._rules, start, self._seed)
        self._bots: Bots[V, A] = Bots(game, self._rules, self._seed)
        self._files = SaveFiles()
        self.notes: dict[str, str] = {}
        self._assign_all(agents)

    @property
    def state(self) -> S:
        """The whole game, secrets included. Never send it to a client."""
        with self._reading:
            return self._history.state

    @property
    def rules(self) -> R:
        """The rule set."""
        return self._rules

    @property
    def result(self) -> Result | None:
        """How the game came out, resignations included. `None` while it goes on."""
        with self._reading:
            return self._history.result

    @property
    def resignations(self) -> tuple[Resignation, ...]:
        """The seats that have left, in order."""
        with self._reading:
            return self._history.resignations

    @property
    def version(self) -> int:
        """How many changes there have been: moves, undos and resignations."""
        with self._reading:
            return self._history.version

    @property
    def can_undo(self) -> bool:
        """Whether `undo` is allowed now."""
        with self._reading:
            return self._undo_refusal(None) is None

    @property
    def agent_seats(self) -> tuple[int, ...]:
        """The seats that agents play. After a load with no `agents`, those that need one again."""
        with self._reading:
            return tuple(sorted({*self._bots, *self._bots.awaited}))

    def view(self, seat: int | None) -> V:
        """What `seat` may know. If the rules have ended the game, it has the table's result."""
        with self._reading:
            return self._history.view(self._viewer(seat))

    def legal_actions(self, seat: int | None) -> tuple[A, ...]:
        """What `seat` may submit, which is nothing unless it is to move."""
        with self._reading:
            seat = self._viewer(seat)
            if seat is None or seat != self._history.to_move or self._history.has_resigned(seat):
                return ()
            return self._game.legal_actions(self.state)

    def events(self, seat: int | None, since: int = 0) -> tuple[E | Rewind, ...]:
        """The events from index `since` of the table's feed, as `seat` may know them.

        All seats' feeds have the same indices. The next cursor is `since` plus the number returned.
        """
        with self._reading:
            return tuple(self._history.feed.entries(self._viewer(seat), self._cursor(since)))

    def snapshot(self, seat: int | None, since: int = 0) -> Snapshot[V, A, E]:
        """All that `seat`'s client may be sent. `since` is the `cursor` of its last snapshot.

        Raises:
            ValueError: There is no such seat, or `since` is past the end of the feed.
        """
        with self._reading:
            return Snapshot(
                version=self.version,
                cursor=len(self._history.feed),
                view=self.view(seat),
                legal_actions=self.legal_actions(seat),
                result=self.result,
                resignations=self.resignations,
                frames=tuple(self._history.feed.frames(self._viewer(seat), self._cursor(since))),
            )

    def submit(self, seat: int, action: A, *, expect: int | None = None) -> None:
        """Play a person's move. With `expect`, that must be the table's `version`.

        Raises:
            IllegalAction: The move is refused, and nothing has changed.
            AgentError: An agent's `observe` failed afterwards. The move stands.
        """
        with self._changing:
            if expect is not None and (expected := integer("expect", expect)) != self.version:
                raise self._stale(
                    action, expected, f"is at version {self.version}, not {shown(expected)}"
                )
            if (to_move := self._history.to_move) is None:
                raise game_over(action)
            if seat is not None and self._history.has_resigned(seat := integer("seat", seat)):
                raise _has_resigned(action, seat)
            # Before the action is looked at: why it is illegal could give the mover's hand away.
            if seat != to_move:
                raise wrong_seat(action, to_move)
            self._play(action, submitted=True)

    def resign(self, seat: int, cause: str = "resigned") -> None:
        """Let `seat` leave, at any time. It cannot win, and the last seat left wins.

        The state does not change. While others play on, `advance` passes for it whenever it may.

        Raises:
            IllegalAction: The game is over, or that seat has resigned already.
        """
        with self._changing:
            seat = self._seat(seat)
            if not isinstance(cause, str):
                raise TypeError(f"cause must be text, not {shown(cause)}")
            if self.result is not None:
                raise game_over(None)
            if self._history.has_resigned(seat):
                raise _has_resigned(None, seat)
            self._leave(seat, cause)

    def assign(self, seat: int, agent: Agent[V, A] | None) -> None:
        """Hand `seat` to an agent, or with `None` take it back.

        An agent with `observe` is told the past. If it has another seat already, it is copied, so
        that it never learns two hands.
        """
        with self._changing:
            if agent is None:
                self._bots.remove(self._seat(seat), None)
            else:
                self._assign_all({seat: agent})

    def advance(self, limit: int | None = None, *, forced: bool = False) -> int:
        """Move for agents and for seats that have resigned, until a person is to move.

        Nothing else makes them move, apart from `question`, so call it after every change. A
        `ProcessAgent` that fails or is too slow resigns.

        Args:
            limit: The most moves to make.
            forced: Also play a person's only legal move. `undo` passes over such a move.

        Returns:
            The number of moves made.

        Raises:
            AgentError: An agent raised, or moved illegally. Assign another, or resign its seat.
            RuntimeError: The table was loaded without the agent whose turn it is.
        """
        played = 0
        with self._changing:
            while (limit is None or played < limit) and (question := self.question(forced=forced)):
                played += self._take(question.answer())
        return played

    def question(
        self, agent: Agent[V, A] | None = None, *, forced: bool = False
    ) -> Question[V, A] | None:
        """The next move that `advance` would make, to be worked out away from the table.

        Call its `answer` in a thread, a process or a task, and hand the result to `accept`.

        Args:
            agent: Makes this one move, whoever has the seat. It is told no events, so it cannot be
                a `ProcessAgent` or have an `observe` method.
            forced: As for `advance`.

        Returns:
            The question, or `None` if a person is to move or the game is over.
        """
        with self._changing:
            if (seat := self._history.to_move) is None:
                return None
            legal = self._game.legal_actions(self.state)
            bot = self._bots.get(seat) if agent is None else self._bots.stand_in(seat, agent)
            if self._history.has_resigned(seat):
                legal = (passive_action(self._game, self.state),)
            elif bot is None and not (forced and len(legal) == 1):
                if seat in self._bots.awaited:
                    raise RuntimeError(
                        f"an agent played seat {seat} when this game was saved: load it with "
                        "agents=, or assign each of the table's agent_seats"
                    )
                return None
            moment = self._moment(seat)
            seed = derive(self._seed, "agent", seat, len(self._history.moves))
            return Question(seat, moment.view, legal, moment, bot, seed)

    def accept(self, answer: Answer[A]) -> None:
        """Play the move that a `Question` gave, just as `advance` would have.

        Raises:
            IllegalAction: The table has changed since the question, or the seat's agent has left.
                The reason is `stale`, and nothing has changed, so ask again.
            AgentError: The agent raised, or moved illegally.
        """
        if not isinstance(answer, Answer):
            raise TypeError(f"answer must come from Question.answer(), not {shown(answer)}")
        with self._changing:
            seat = self._history.to_move
            if seat is None or answer._moment != self._moment(seat):
                raise self._stale(None, answer._moment.version, "has changed since that question")
            self._take(answer)

    def undo(self, seat: int | None = None) -> None:
        """Take back the last submitted move, and the computers' moves after it.

        The rng goes back too, so the same move gives the same roll. Resignations stand.

        Raises:
            IllegalAction: `allow_undo` or `fair_undo` forbids it, there is no such move, or `seat`
                is given and the move was not its own.
        """
        with self._changing:
            if (refusal := self._undo_refusal(self._viewer(seat))) is not None:
                raise refusal
            if self.result is not None:
                self._bots.reopen()
            with self._reading:
                self._history.undo()
            self._announce("the undo")

    def record(self) -> Record[R, S, V, A, E]:
        """The game so far, without the moves that were taken back."""
        with self._reading:
            return self._history.record()

    @staticmethod
    def from_record(
        record: Record[R2, S2, V2, A2, E2],
        *,
        upto: int | None = None,
        seed: int | None = None,
        agents: Mapping[int, Agent[V2, A2]] | None = None,
        allow_undo: bool = True,
        fair_undo: bool | None = None,
        chance: Chance | None = None,
    ) -> "Table[R2, S2, V2, A2, E2]":
        """A table that plays on after `upto` of a record's moves, or after all of them.

        Those moves cannot be undone. The coming rolls are new, unless `seed` is the record's. The
        other options are as for `Table`.
        """
        if not isinstance(record, Record):
            raise TypeError(f"record must be a Record, not {shown(record)}")
        count = len(record.moves) if upto is None else _up_to("upto", upto, len(record.moves))
        table = Table(
            record.game,
            seed=seed,
            rules=record.rules,
            allow_undo=allow_undo,
            fair_undo=fair_undo,
            start=record.start,
            chance=chance,
        )
        left = [each for each in record.resignations if upto is None or each.move < count]
        table._history.retrace(record.moves[:count], left)
        table._assign_all(agents)
        return table

    def to_json(self) -> str:
        """The save as text. It holds every secret, the coming rolls included."""
        _check_notes(self.notes, TypeError)
        with self._reading:
            history = self._history
            save = StoredSave(
                rules=unstructure(self._rules),
                seed=str(self._seed),
                start=self._game.to_data(history.start),
                rng_positions=history.rng_positions,
                allow_undo=self._allow_undo,
                notes=self.notes,
                agent_seats=self.agent_seats,
                fair_undo=self._fair_undo,
                outside_chance=self._chance is not None,
                history=(),
            )
            return save.to_json(self._game, history.state, "history", history.to_lines())

    @staticmethod
    def from_json(
        game: Game[R2, S2, V2, A2, E2],
        text: str | bytes,
        *,
        agents: Mapping[int, Agent[V2, A2]] | None = None,
        chance: Chance | None = None,
        fair_undo: bool | None = None,
    ) -> "Table[R2, S2, V2, A2, E2]":
        """The table that `to_json` wrote. It is otherwise the same as `load`."""
        save = read_document(game, text, StoredSave)
        rules, start = save.beginning(game)
        table = Table(
            game,
            seed=seed_from_text(save.seed),
            rules=rules,
            allow_undo=save.allow_undo,
            fair_undo=save.fair_undo if fair_undo is None else fair_undo,
            start=start,
            chance=_MissingChance() if chance is None and save.outside_chance else chance,
        )
        table._seed_is_secret = True
        table.notes = _check_notes(save.notes, FormatError)
        if strangers := {*save.agent_seats} - {*range(rules.players)}:
            raise FormatError(f"agent_seats: there is no seat {shown(min(strangers))}")
        table._history.restore(save)
        if agents is None:
            table._bots.awaited.update(save.agent_seats)
        table._assign_all(agents)
        return table

    def save(self, path: FilePath) -> None:
        """Write the save, all or nothing. It holds every secret, so a new file is private.

        Raises:
            FileExistsError: The file has changed since this table read or wrote it.
            OSError: It cannot be written. An earlier file stays whole.
        """
        with self._changing:
            self._files.write(path, self.to_json())

    @staticmethod
    def load(
        game: Game[R2, S2, V2, A2, E2],
        path: FilePath,
        *,
        agents: Mapping[int, Agent[V2, A2]] | None = None,
        chance: Chance | None = None,
        fair_undo: bool | None = None,
    ) -> "Table[R2, S2, V2, A2, E2]":
        """The saved table, which goes on exactly as it would have, with its undo and its feed.

        Args:
            game: The game that was saved.
            path: The file that `save` wrote.
            agents: A save holds no code, so pass them again, or `assign` one to each of
                `agent_seats`. One with `observe` is told all the past events again.
            chance: Pass it again too, or a move that needs a roll raises `ChanceError`.
            fair_undo: Overrides the save's own.

        Raises:
            FormatError: It is no save of this game, or it is damaged.
            OSError: The file cannot be read.
        """

        def parse(raw: bytes) -> Table[R2, S2, V2, A2, E2]:
            table = Table.from_json(game, raw, agents=agents, chance=chance, fair_undo=fair_undo)
            table._files.note(path, raw)
            return table

        return read_file(path, parse)

    def __repr__(self) -> str:
        with self._reading:
            status = self.result or f"seat {self._history.to_move} to move"
            moves = counted(len(self._history.moves), "move")
        return f"<Table of {printable(self._game.name)}: {moves}, {status}>"

    def _repr_svg_(self) -> str | None:
        with self._reading:
            return self._game._picture(ended(self.view(None), self.result))

    def _viewer(self, seat: object) -> int | None:
        return seat_or_spectator(seat, self._rules.players)

    def _seat(self, seat: object) -> int:
        number = integer("seat", seat)
        self._viewer(number)
        return number

    def _cursor(self, since: object) -> int:
        return _up_to("since", since, len(self._history.feed))

    def _stale(self, action: object, expected: int, why: str) -> IllegalAction:
        sentence = f"The table {why}"
        return IllegalAction(action, "stale", sentence, version=self.version, expect=expected)

    def _assign_all(self, agents: Mapping[int, Agent[V, A]] | None) -> None:
        if not isinstance(agents, Mapping | None):
            raise TypeError(f"agents must map seats to agents, not {shown(agents)}")
        given = {self._seat(seat): agent for seat, agent in (agents or {}).items()}
        self._bots.seat({seat: agent for seat, agent in given.items() if agent is not None})
        self._announce("its seat")

    def _leave(self, seat: int, cause: str) -> None:
        with self._reading:
            self._history.resign(seat, cause)
        self._bots.remove(seat, self.result)
        self._bots.finish(self.result)

    def _moment(self, seat: int) -> Moment[V]:
        return Moment(self.version, seat, self._bots.gone[seat], self._history.view(seat))

    def _take(self, answer: Answer[A]) -> bool:
        """Returns whether a move was made."""
        seat, outcome = answer._moment.seat, answer._outcome
        if not isinstance(outcome, Forfeited):
            self._play(outcome, submitted=False)
            return True
        if outcome.is_error:
            raise self._failure(answer._agent, seat, outcome.cause) from outcome.__cause__
        self._leave(seat, outcome.cause)
        return False

    def _play(self, action: A, *, submitted: bool) -> None:
        with self._reading:
            self._history.play(action, self._chance, submitted=submitted)
            if submitted:
                self._bots.awaited.discard(self._history.moves[-1].seat)
        self._announce("the move")

    def _announce(self, change: str) -> None:
        """Tell every observer what is new, and only then report the first that failed."""
        failures = self._bots.tell(self._history.feed)
        self._bots.finish(self.result)
        for seat, fault in failures:
            cause = f"{fault.cause} ({change} stands)"
            raise self._failure(self._bots[seat].name, seat, cause) from fault.__cause__

    def _failure(self, name: str, seat: int, cause: str) -> AgentError:
        error = AgentError(name, seat, cause, self.record())
        error._names_seed = not self._seed_is_secret  # The text may be shown to a player.
        return error

    def _undo_refusal(self, seat: int | None) -> IllegalAction | None:
        """Why `seat`, or with `None` anyone, may not undo now."""
        history = self._history
        moves = history.undoable()
        has_rivals = len(self._people()) > 1
        is_fair = has_rivals if self._fair_undo is None else self._fair_undo
        if not self._allow_undo:
            return IllegalAction(None, "undo_forbidden", "This table does not allow undo")
        if history.is_abandoned or (is_fair and has_rivals and history.result is not None):
            return game_over(None)
        if not moves:
            return IllegalAction(None, "nothing_to_undo", "There is no move to take back")
        mover = moves[0].seat
        if seat not in (None, mover):
            sentence = f"The last move was seat {mover}'s"
            return IllegalAction(None, "wrong_seat", sentence, seat=mover)
        if history.has_resigned(seat):
            return _has_resigned(None, mover)
        if is_fair and any(move.chance or move.seat != mover for move in moves):
            why = "A move stands once there has been a roll or a draw, or another seat has moved"
            return IllegalAction(None, "undo_unfair", why)
        return None

    def _people(self) -> set[int]:
        """A person who has moved still counts while an agent keeps their seat: they may return."""
        taken = {*self.agent_seats, *(each.seat for each in self.resignations)}
        return {*range(self._rules.players)} - taken | self._history.submitters


class _MissingChance(ByIndex):
    def index(self, what: str, options: Sequence[object], weights: object) -> NoReturn:
        raise ChanceError("this game is played with real cards and dice: load it with chance=")


def _has_resigned(action: object, seat: int) -> IllegalAction:
    return IllegalAction(action, "resigned", f"Seat {seat} has resigned", seat=seat)


def _up_to(name: str, value: object, last: int) -> int:
    number = integer(name, value)
    if not 0 <= number <= last:
        raise ValueError(f"{name} must be from 0 to {last}, not {shown(number)}")
    return number


def _check_notes(notes: object, error: type[Exception]) -> dict[str, str]:
    if isinstance(notes, dict) and all(type(s) is str for pair in notes.items() for s in pair):
        return notes
    raise error("notes: must map text to text")
