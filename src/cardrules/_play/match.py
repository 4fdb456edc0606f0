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
    """Play one game between agents, and return its `Record`.

    A seat's only legal move is played without asking. The objects that you pass are the ones that
    play, but an agent with `observe` is copied for any further seats, so that it learns one hand.

    Args:
        game: Such as `debtcycle.GAME`.
        agents: An `Agent` for each seat, in order.
        seed: Decides every roll and draw, and the agents' rngs.
        rules: The rule set, which fixes the number of seats.
        start: A state to begin at, under its own rules.
        on_error: What happens when an agent moves illegally, or raises. `"raise"` gives an
            `AgentError`. With `"forfeit"` its seat resigns, as at a `Table`: it cannot win, the
            others play on, and the record's `resignations` has the cause. A `ProcessAgent` that
            fails always forfeits.
        move_seconds: A slower move forfeits. On Unix, in the main thread, a Python agent that
            hangs is broken off. Elsewhere, or in compiled code, only a process can be stopped, so
            use a `ProcessAgent` or `tournament`.

    Raises:
        AgentError: An agent failed, and `on_error` is `"raise"`.
        ValueError: The number of agents is not the number of seats.

    Example:
        The heuristic against random moves::

            from duelcreatures import GAME, agents

            record = play(GAME, [agents.heuristic, agents.random_move], seed=1)
            print(record.result.winner)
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
        self._game = game
        self._rules = rules
        self._seed = seed
        self._start = start
        self.seats = [
            Seat(agent, game, rules, seat, agent_seed(seed, seat), move_seconds)
            for seat, agent in enumerate(agents)
        ]
        self._rngs = [random.Random(seat.seed) for seat in self.seats]
        self._observers = [seat for seat in self.seats if seat.observes]
        self._on_error = on_error
        self._left: set[int] = set()
        self._stopped = False
        self._faults: list[Forfeited] = []  # One for each resignation.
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
        return any(fault.is_error for fault in self._faults)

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
        # A traceback leads back here, and that cycle would keep dropped agents' processes running.
        self._faults.append(fault if fault.is_error else Forfeited(fault.cause))
        is_fatal = fault.is_error and self._on_error == "raise"
        self._stopped = is_fatal or len(self._left) >= len(self.seats) - 1
        if not self._stopped:
            self.seats[seat].leave(None)

    def error(self, names: Sequence[str]) -> AgentError:
        """The first error, or else the first forfeit, with the game up to there."""
        place = next((n for n, fault in enumerate(self._faults) if fault.is_error), 0)
        failure = self.resignations[place]
        # It is not a resignation there, so that a table can play on from the record.
        record = self._record(self.actions[: failure.move], self.resignations[:place])
        error = AgentError(names[failure.seat], failure.seat, failure.cause, record)
        error.__cause__ = self._faults[place].__cause__
        return error

    def steps(self) -> Iterator[tuple[S, A, S]]:
        """Each action with the states before and after it."""
        chance = stream(self._seed, "chance")
        state = self._first
        for action in self.actions:
            before, state = state, self._game.apply(state, action, chance)
            yield before, action, state

    def record(self) -> Record[R, S, V, A, E]:
        return self._record(self.actions, self.resignations)

    def _record(self, actions: Sequence[A], left: tuple[Resignation, ...]) -> Record[R, S, V, A, E]:
        game, state, chance = self._game, self._first, stream(self._seed, "chance")
        moves = []
        for action in actions:
            state, move = make_move(game, state, action, chance)
            moves.append(move)
        return Record(
            game, self._rules, self._seed, tuple(moves), state, self.forfeit, self._start, left
        )


AnyMatch = Match[Any, Any, Any, Any, Any]
