"""A game in progress, for a frontend."""

from collections.abc import Mapping, Sequence
from typing import Generic, NoReturn

import attrs

from cardrules._core.chance import ByIndex, Chance, Source
from cardrules._core.checks import (
    game_over,
    integer,
    printable,
    seat_or_spectator,
    shown,
    wrong_seat,
)
from cardrules._core.errors import ChanceError, IllegalAction
from cardrules._core.game import A2, E2, R2, S2, V2, A, E, R, Result, S, V
from cardrules._core.seeds import checked_seed, derive, secret_seed
from cardrules._core.timeline import Resignation, Rewind, Snapshot
from cardrules._formats.files import FilePath, SaveFiles, read_file
from cardrules._formats.game import Game, rules_and_start, rules_or_default
from cardrules._play.agent import Agent, AgentError, with_seed_unsaid
from cardrules._play.bots import Answer, Bots, Lock, Moment, Question
from cardrules._play.history import History
from cardrules._play.moves import as_forfeit, has_resigned, passive_action
from cardrules._play.record import Record
from cardrules._play.saves import Save, Settings, read_save, write_save
from cardrules._play.seat import Forfeited


class _MissingChance(ByIndex):
    def index(self, what: str, options: Sequence[object], weights: object) -> NoReturn:
        raise ChanceError("this game is played with real cards and dice: load it with chance=")


class Table(Generic[R, S, V, A, E]):
    """Holds a game, its rng and its history. It changes the game only through `apply`.

    With no `seed`, the deal cannot be guessed. `agents` maps seats to agents, which move when
    `advance` is called. `start` is a position to begin at, under its own rules. `chance` answers
    in place of the rng. Unless `fair_undo` says otherwise, undo is fair once two people play.
    Threads may share a table: changes take turns, and it can be read while an agent thinks.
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
        rules, state = rules_and_start(game, rules, start)
        if chance is not None and not hasattr(chance, "pick"):
            raise TypeError(f"chance needs a pick() method; got {shown(chance)}")
        self._game = game
        self._changing = Lock()
        """Held for the whole of a change, agents' thinking included."""
        self._reading = Lock()
        """Held only to read or write the history, so that no reader waits for an agent."""
        self._settings = Settings(
            rules=rules,
            start=start,
            seed=secret_seed() if seed is None else checked_seed(seed),
            allow_undo=bool(allow_undo),
            fair_undo=None if fair_undo is None else bool(fair_undo),
            outside_chance=chance is not None,
        )
        self._seed_is_secret = seed is None
        self._chance: Source | None = chance
        self._history = History(game, rules.players, state, self._settings.seed)
        self._bots: Bots[V, A] = Bots(game, rules, self._settings.seed)
        self._awaited: set[int] = set()  # Seats that had agents when the game was saved.
        self._files = SaveFiles()
        self.notes: dict[str, str] = {}
        """Text that a frontend wants kept in the save, such as names or a level."""
        self._assign_all(agents)

    @property
    def state(self) -> S:
        """The whole game, secrets included. Never send it to a client."""
        with self._reading:
            return self._history.state

    @property
    def rules(self) -> R:
        return self._settings.rules

    @property
    def result(self) -> Result | None:
        """How the game came out, resignations included. `None` while it goes on."""
        with self._reading:
            return self._history.result

    @property
    def resignations(self) -> tuple[Resignation, ...]:
        with self._reading:
            return self._history.resignations

    @property
    def version(self) -> int:
        """How many changes there have been: moves, undos and resignations."""
        with self._reading:
            return self._history.version

    @property
    def can_undo(self) -> bool:
        with self._reading:
            return self._undo_refusal(None) is None

    @property
    def agent_seats(self) -> tuple[int, ...]:
        """The seats that agents play. After a load with no `agents`, those that need one again."""
        with self._reading:
            return tuple(sorted({*self._bots, *self._awaited}))

    def view(self, seat: int | None) -> V:
        """What `seat` may know. `None` is a spectator."""
        with self._reading:
            return self._history.view(seat_or_spectator(seat, self.rules.players))

    def legal_actions(self, seat: int | None) -> tuple[A, ...]:
        """What `seat` may submit: nothing unless it is to move."""
        with self._reading:
            seat = seat_or_spectator(seat, self.rules.players)
            if seat != self._to_move() or seat is None or self._history.has_resigned(seat):
                return ()
            return self._game.legal_actions(self.state)

    def events(self, seat: int | None, since: int = 0) -> tuple[E | Rewind, ...]:
        """`seat`'s redacted feed from index `since`. The next cursor is `since + len(...)`."""
        with self._reading:
            seat = seat_or_spectator(seat, self.rules.players)
            return tuple(self._history.feed.entries(seat, self._cursor(since)))

    def snapshot(self, seat: int | None, since: int = 0) -> Snapshot[V, A, E]:
        """All that `seat`'s client may be sent. `since` is the `cursor` of its last snapshot."""
        with self._reading:
            seat = seat_or_spectator(seat, self.rules.players)
            return Snapshot(
                version=self.version,
                cursor=len(self._history.feed),
                view=self.view(seat),
                legal_actions=self.legal_actions(seat),
                result=self.result,
                resignations=self.resignations,
                frames=tuple(self._history.feed.frames(seat, self._cursor(since))),
            )

    def submit(self, seat: int, action: A, *, expect: int | None = None) -> None:
        """Play `seat`'s move. Raises `IllegalAction` and changes nothing if it is refused.

        With `expect`, it is refused unless that is the table's `version`. An `AgentError` means
        that an observer failed after the move was made: the move stands.
        """
        with self._changing:
            if expect is not None and (expected := integer("expect", expect)) != self.version:
                sentence = f"The table is at version {self.version}, not {shown(expected)}"
                raise IllegalAction(
                    action, "stale", sentence, version=self.version, expect=expected
                )
            if (to_move := self._to_move()) is None:
                raise game_over(action)
            if seat is not None and self._history.has_resigned(seat := integer("seat", seat)):
                raise has_resigned(action, seat)
            # Before the action is looked at: why it is illegal could give the mover's hand away.
            if seat != to_move:
                raise wrong_seat(action, to_move)
            self._play(action, submitted=True)

    def resign(self, seat: int, cause: str = "resigned") -> None:
        """Let `seat` leave, at any time. It cannot win, and the last seat left wins.

        While others play on, `advance` makes its most passive moves. The state does not change.
        """
        with self._changing:
            seat = self._seat(seat)
            if not isinstance(cause, str):
                raise TypeError(f"cause must be text, not {shown(cause)}")
            if self.result is not None:
                raise game_over(None)
            if self._history.has_resigned(seat):
                raise has_resigned(None, seat)
            self._leave(seat, cause)

    def assign(self, seat: int, agent: Agent[V, A] | None) -> None:
        """Hand `seat` to an agent, or with `None` take it back. An observer is told the past."""
        with self._changing:
            if agent is None:
                self._bots.remove(self._seat(seat), None)
                self._awaited.discard(self._seat(seat))
            else:
                self._assign_all({seat: agent})

    def advance(self, limit: int | None = None, *, forced: bool = False) -> int:
        """Let agents move until another seat is to move, or `limit` moves. Returns how many.

        A seat that has resigned moves here too. With `forced`, so does a seat that has one legal
        action; undo passes over those.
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

        It is `None` if a person is to move, or the game is over. Call its `answer` in a thread, a
        process or a task, and hand the result to `accept`. The move is the one that `advance`
        would have made. `forced` is as for `advance`.

        With `agent`, that agent makes this one move, whoever has the seat. It is told no events,
        so it cannot be a `ProcessAgent` or have an `observe` method.
        """
        with self._changing:
            if (seat := self._to_move()) is None:
                return None
            legal = self._game.legal_actions(self.state)
            bot = self._bots.get(seat) if agent is None else self._bots.stand_in(seat, agent)
            if self._history.has_resigned(seat):
                legal = (passive_action(self._game, self.state),)
            elif bot is None and not (forced and len(legal) == 1):
                if seat in self._awaited:
                    raise RuntimeError(
                        f"an agent played seat {seat} when this game was saved: load it with "
                        "agents=, or assign each of the table's agent_seats"
                    )
                return None
            seed = derive(self._settings.seed, "agent", seat, len(self._history.moves))
            return Question(seat, self.view(seat), legal, self._moment(seat), bot, seed)

    def accept(self, answer: Answer[A]) -> None:
        """Play the move that a `Question` gave. It counts as an agent's, so undo passes over it.

        If the table or that seat's agent has changed since the question, this raises
        `IllegalAction` with the reason `stale`, and changes nothing. If the agent failed, it does
        what `advance` does: an error is an `AgentError`, and a dead or late process resigns.
        """
        if not isinstance(answer, Answer):
            raise TypeError(f"answer must come from Question.answer(), not {shown(answer)}")
        with self._changing:
            seat = self._to_move()
            if seat is None or answer._moment != self._moment(seat):
                sentence = "The table has changed since that question"
                expected = answer._moment.version
                raise IllegalAction(None, "stale", sentence, version=self.version, expect=expected)
            self._take(answer)

    def undo(self, seat: int | None = None) -> None:
        """Go back to just before the last submitted move, rng included. Resignations stand.

        With `seat`, that move must be its own. Raises `IllegalAction` if it is refused.
        """
        with self._changing:
            seat = seat_or_spectator(seat, self.rules.players)
            if (refusal := self._undo_refusal(seat)) is not None:
                raise refusal
            if self.result is not None:
                self._bots.reopen()
            with self._reading:
                self._history.undo()
            self._announce("the undo")

    def record(self) -> Record[R, S, V, A, E]:
        """The game so far, without the moves that were taken back."""
        with self._reading:
            return Record(
                self._game,
                self.rules,
                self._settings.seed,
                tuple(self._history.moves),
                self.state,
                as_forfeit(self.resignations, self.rules.players),
                start=self._settings.start,
                resignations=self.resignations,
            )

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
        """A table that plays on after `upto` of a record's moves, or after all of it.

        The coming rolls are new, unless `seed` is the record's. Undo stops at this point.
        """
        if not isinstance(record, Record):
            raise TypeError(f"record must be a Record, not {shown(record)}")
        count = len(record.moves) if upto is None else integer("upto", upto)
        if not 0 <= count <= len(record.moves):
            raise ValueError(f"upto must be from 0 to {len(record.moves)}, not {shown(count)}")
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
        with self._reading:
            save = Save(self._settings, self.notes, self.agent_seats, self._history)
            return write_save(self._game, save)

    @staticmethod
    def from_json(
        game: Game[R2, S2, V2, A2, E2],
        text: str | bytes,
        *,
        agents: Mapping[int, Agent[V2, A2]] | None = None,
        chance: Chance | None = None,
        fair_undo: bool | None = None,
    ) -> "Table[R2, S2, V2, A2, E2]":
        """The saved table. Raises `FormatError`.

        A save holds no code, so pass `agents` and `chance` again. `fair_undo` overrides its own.
        """
        rules_or_default(game, None)
        save = read_save(game, text)
        settings = save.settings
        if fair_undo is not None:
            settings = attrs.evolve(settings, fair_undo=bool(fair_undo))
        table = Table(game, seed=settings.seed, rules=settings.rules, chance=chance)
        if chance is None and settings.outside_chance:
            table._chance = _MissingChance()
        table._settings = attrs.evolve(settings, outside_chance=table._chance is not None)
        table._history, table.notes, table._seed_is_secret = save.history, save.notes, True
        if agents is None:
            table._awaited = set(save.agent_seats)
        table._assign_all(agents)
        return table

    def save(self, path: FilePath) -> None:
        """Write the save, all or nothing.

        Raises `FileExistsError` if the file has changed since this table read or wrote it.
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
        def parse(raw: bytes) -> Table[R2, S2, V2, A2, E2]:
            table = Table.from_json(game, raw, agents=agents, chance=chance, fair_undo=fair_undo)
            table._files.note(path, raw)
            return table

        return read_file(path, parse)

    def _to_move(self) -> int | None:
        return None if self._history.is_abandoned else self.state.to_move

    def _seat(self, seat: object) -> int:
        number = integer("seat", seat)
        seat_or_spectator(number, self.rules.players)
        return number

    def _cursor(self, since: object) -> int:
        cursor, last = integer("since", since), len(self._history.feed)
        if not 0 <= cursor <= last:
            raise ValueError(f"since must be from 0 to {last}, not {shown(cursor)}")
        return cursor

    def _assign_all(self, agents: Mapping[int, Agent[V, A]] | None) -> None:
        if not isinstance(agents, Mapping | None):
            raise TypeError(f"agents must map seats to agents, not {shown(agents)}")
        given = {self._seat(seat): agent for seat, agent in (agents or {}).items()}
        self._bots.seat({seat: agent for seat, agent in given.items() if agent is not None})
        self._announce("its seat")

    def _leave(self, seat: int, cause: str) -> None:
        with self._reading:
            self._history.resign(seat, cause)
            self._awaited.discard(seat)
        self._bots.remove(seat, self.result)
        if (result := self.result) is not None:
            self._bots.finish(result)

    def _moment(self, seat: int) -> Moment:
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
                self._awaited.discard(self._history.moves[-1].seat)
        self._announce("the move")

    def _announce(self, change: str) -> None:
        """Tell every observer what is new, and only then report the first that failed."""
        failures = self._bots.tell(self._history.feed)
        if self._bots and (result := self.result) is not None:
            self._bots.finish(result)
        for seat, fault in failures:
            cause = f"{fault.cause} ({change} stands)"
            raise self._failure(self._bots[seat].name, seat, cause) from fault.__cause__

    def _failure(self, name: str, seat: int, cause: str) -> AgentError:
        error = AgentError(name, seat, cause, self.record())
        return with_seed_unsaid(error) if self._seed_is_secret else error

    def _undo_refusal(self, seat: int | None) -> IllegalAction | None:
        """Why `seat`, or with `None` anyone, may not undo now."""
        settings, history = self._settings, self._history
        moves, has_rivals = history.undoable(), len(self._people()) > 1
        is_fair = has_rivals if settings.fair_undo is None else settings.fair_undo
        if not settings.allow_undo:
            return IllegalAction(None, "undo_forbidden", "This table does not allow undo")
        if history.is_abandoned or (is_fair and has_rivals and history.result is not None):
            return game_over(None)
        if not moves:
            return IllegalAction(None, "nothing_to_undo", "There is no move to take back")
        mover = moves[0].seat
        if seat not in (None, mover):
            return IllegalAction(
                None, "wrong_seat", f"The last move was seat {mover}'s", seat=mover
            )
        if seat is not None and history.has_resigned(seat):
            return has_resigned(None, seat)
        if is_fair and any(move.chance or move.seat != mover for move in moves):
            sentence = (
                "A move stands once there has been a roll or a draw, or another seat has moved"
            )
            return IllegalAction(None, "undo_unfair", sentence)
        return None

    def _people(self) -> set[int]:
        """A person who has moved still counts while an agent keeps their seat: they may return."""
        taken = {*self.agent_seats, *(each.seat for each in self.resignations)}
        return {*range(self.rules.players)} - taken | self._history.submitters

    def __repr__(self) -> str:
        return f"<Table of {printable(self._game.name)} after {len(self._history.moves)} moves>"
