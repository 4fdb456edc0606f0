"""One game between agents."""

import random
from collections.abc import Iterator, Sequence
from typing import Any, Generic, Literal

from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, Result, S, V
from cardrules._core.seeds import checked_seed, derive, stream
from cardrules._core.timeline import Forfeit, Resignation, Stoppage
from cardrules._formats.game import Game, rules_and_start
from cardrules._play.agent import Agent, AgentError, agent_name, check_agent, time_limit
from cardrules._play.copies import unshared
from cardrules._play.moves import make_move, passive_action, result_after, with_true_result
from cardrules._play.record import Record
from cardrules._play.seat import Forfeited, Seat

OnError = Literal["raise", "forfeit"]


def play(
    game: Game[R, S, V, A, E],
    agents: Sequence[Agent[V, A]],
    *,
    seed: int,
    rules: R | None = None,
    start: S | None = None,
    on_error: OnError = "raise",
    move_seconds: float | None = None,
) -> Record[R, S, V, A, E]:
    """Play one game, an agent in each seat. Forced moves are played without asking.

    The game begins at `start`, and under its rules, if that is given. An agent that raises or
    moves illegally is an `AgentError`, or with `on_error="forfeit"` forfeits. One that takes
    longer than `move_seconds` over a move always forfeits, and so does a `ProcessAgent` that
    fails. A seat that forfeits has resigned, as at a `Table`: it cannot win, and others play on.
    """
    rules, _ = rules_and_start(game, rules, start)
    check_on_error(on_error)
    move_seconds = time_limit("move_seconds", move_seconds)
    if not isinstance(agents, Sequence):
        raise TypeError(f"agents must be a list with an agent for each seat, not {shown(agents)}")
    if len(agents) != rules.players:
        raise ValueError(f"these rules seat {rules.players} players, but got {len(agents)} agents")
    for seat, agent in enumerate(agents):
        check_agent(seat, agent)
    seed = checked_seed(seed)
    match = Match(game, rules, seed, unshared(agents), move_seconds, start, on_error=on_error)
    match.run()
    if on_error == "raise" and match.is_error:
        raise match.error([agent_name(agent) for agent in agents])
    return match.record()


def check_on_error(on_error: str) -> None:
    if on_error not in ("raise", "forfeit"):
        raise ValueError(f'on_error must be "raise" or "forfeit", not {shown(on_error)}')


def agent_seed(seed: int, seat: int) -> int:
    """The seed of a seat's own rng in the game with `seed`."""
    return derive(seed, "agent", seat)


class Match(Generic[R, S, V, A, E]):
    """Plays a game, keeping only its actions: a record is rebuilt from the seed when wanted."""

    def __init__(
        self,
        game: Game[R, S, V, A, E],
        rules: R,
        seed: int,
        agents: Sequence[Agent[V, A]],
        move_seconds: float | None = None,
        start: S | None = None,
        *,
        on_error: OnError = "forfeit",
    ) -> None:
        self._game, self._rules, self._seed, self._start = game, rules, seed, start
        self.seats = [
            Seat(agent, game, rules, seat, agent_seed(seed, seat), move_seconds)
            for seat, agent in enumerate(agents)
        ]
        self._rngs = [random.Random(seat.seed) for seat in self.seats]
        self._observers = [seat for seat in self.seats if seat.observes]
        self._on_error = on_error
        self._left: set[int] = set()
        self._stopped = False
        self._error: Resignation | None = None
        self._raised: BaseException | None = None
        self._first = self.state = game.new_game(rules) if start is None else start
        self.actions: list[A] = []
        self.resignations: tuple[Resignation, ...] = ()
        """Every seat that forfeited, in order."""

    @property
    def forfeit(self) -> Forfeit | None:
        """The first forfeit."""
        return self.resignations[0]._as_forfeit() if self.resignations else None

    @property
    def is_error(self) -> bool:
        """Whether a forfeit is one that `on_error` decides: an exception or an illegal move."""
        return self._error is not None

    def run(self) -> Result:
        """With `on_error="raise"` it stops at the first error, and the result means nothing."""
        result = None
        try:
            self._get_ready()
            self._play()
            players = len(self.seats)
            result = result_after(self._game, self.state, players, self.resignations)
            if result is None:
                result = Result.shared_by({*range(players)} - self._left, players, Stoppage.FORFEIT)
        finally:
            for seat in self.seats:
                seat.leave(result)
        return result

    def _get_ready(self) -> None:
        for seat in self.seats:
            try:
                if not self._stopped:
                    seat.get_ready()
            except Forfeited as fault:
                self._fail(seat.number, fault)

    def _play(self) -> None:
        game, state, left = self._game, self.state, self._left
        chance = stream(self._seed, "chance")
        events: list[E] = []
        on_event = events.append if self._observers else None
        while not self._stopped and (seat := state.to_move) is not None:
            legal = game.legal_actions(state)
            action = legal[0]
            if seat in left:
                action = passive_action(game, state)
            elif len(legal) > 1:
                try:
                    action = self.seats[seat].choose(
                        game.view(state, seat), legal, self._rngs[seat]
                    )
                except Forfeited as fault:
                    self._fail(seat, fault)
                    continue
            state = game.apply(state, action, chance, on_event=on_event)
            self.actions.append(action)
            if events:
                self._tell(with_true_result(game, events, state, self.resignations))
                events.clear()
        self.state = state

    def _tell(self, events: list[E]) -> None:
        for seat in self._observers:
            try:
                if not self._stopped and seat.number not in self._left:
                    for event in events:
                        seat.tell(self._game.redact(event, seat.number))
            except Forfeited as fault:
                self._fail(seat.number, fault)

    def _fail(self, seat: int, fault: Forfeited) -> None:
        self.resignations += (Resignation(seat, fault.cause, len(self.actions)),)
        self._left.add(seat)
        if fault.is_error and self._error is None:
            self._error, self._raised = self.resignations[-1], fault.__cause__
        is_fatal = fault.is_error and self._on_error == "raise"
        self._stopped = is_fatal or len(self._left) >= len(self.seats) - 1
        if not self._stopped:
            self.seats[seat].leave(None)

    def error(self, names: Sequence[str]) -> AgentError:
        """The first error, or else the first forfeit, with the game up to there."""
        failure = self._error or self.resignations[0]
        # It is not a resignation there, so that a table can play on from the record.
        earlier = self.resignations[: self.resignations.index(failure)]
        record = self._record(self.actions[: failure.move], self.forfeit, earlier)
        error = AgentError(names[failure.seat], failure.seat, failure.cause, record)
        error.__cause__ = self._raised
        return error

    def steps(self) -> Iterator[tuple[S, A, S]]:
        """Each action with the states before and after it."""
        chance = stream(self._seed, "chance")
        state = self._first
        for action in self.actions:
            before, state = state, self._game.apply(state, action, chance)
            yield before, action, state

    def record(self) -> Record[R, S, V, A, E]:
        return self._record(self.actions, self.forfeit, self.resignations)

    def _record(
        self, actions: Sequence[A], forfeit: Forfeit | None, left: tuple[Resignation, ...]
    ) -> Record[R, S, V, A, E]:
        game, state, chance = self._game, self._first, stream(self._seed, "chance")
        moves = []
        for action in actions:
            state, move = make_move(game, state, action, chance)
            moves.append(move)
        return Record(
            game, self._rules, self._seed, tuple(moves), state, forfeit, self._start, left
        )


AnyMatch = Match[Any, Any, Any, Any, Any]
