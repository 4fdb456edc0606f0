"""One game between agents."""

import math
from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import Any, Generic, Literal

from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, S, V
from cardrules._core.result import Result
from cardrules._core.seeds import checked_seed, stream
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
from cardrules._play.moves import make_move
from cardrules._play.record import Forfeit, Record, forfeit_result

OnError = Literal["raise", "forfeit"]


def play(
    game: Game[R, S, V, A, E],
    agents: Sequence[Agent[V, A]],
    *,
    seed: int,
    rules: R | None = None,
    on_error: OnError = "raise",
    move_seconds: float | None = None,
) -> Record[R, S, V, A, E]:
    """Play one game, an agent in each seat. Forced moves are played without asking.

    An agent that raises or moves illegally is an `AgentError`, or with `on_error="forfeit"`
    loses. One that takes longer than `move_seconds` over a move always forfeits.
    """
    rules = rules_or_default(game, rules)
    check_policy(on_error, move_seconds)
    if not isinstance(agents, Sequence):
        raise TypeError(f"agents must be a list with an agent for each seat, not {shown(agents)}")
    if len(agents) != rules.players:
        raise ValueError(f"these rules seat {rules.players} players, but got {len(agents)} agents")
    for seat, agent in enumerate(agents):
        check_agent(seat, agent)
    match = Match(game, rules, checked_seed(seed), agents, move_seconds)
    match.run()
    if on_error == "raise" and (error := match.failure([agent_name(a) for a in agents])):
        raise error
    return match.record()


def check_policy(on_error: str, move_seconds: float | None) -> None:
    if on_error not in ("raise", "forfeit"):
        raise ValueError(f'on_error must be "raise" or "forfeit", not {shown(on_error)}')
    if move_seconds is not None and not move_seconds > 0:
        raise ValueError(f"move_seconds must be above 0, not {shown(move_seconds)}")


class Match(Generic[R, S, V, A, E]):
    """Plays a game, keeping only its actions: a record is rebuilt from the seed when wanted."""

    def __init__(
        self,
        game: Game[R, S, V, A, E],
        rules: R,
        seed: int,
        agents: Sequence[Agent[V, A]],
        move_seconds: float | None = None,
    ) -> None:
        self._game, self._rules, self._seed, self._agents = game, rules, seed, agents
        self._limit = math.inf if move_seconds is None else move_seconds
        self._failed = False
        self._error: Exception | None = None
        self.state = game.new_game(rules)
        self.actions: list[A] = []
        self.forfeit: Forfeit | None = None
        self.decisions = [0] * len(agents)
        self.seconds = [0.0] * len(agents)

    def run(self) -> Result:
        game, state = self._game, self.state
        chance = stream(self._seed, "chance")
        rngs = [stream(self._seed, "agent", seat) for seat in range(len(self._agents))]
        observers = [(s, a.observe) for s, a in enumerate(self._agents) if hasattr(a, "observe")]
        events: list[E] = []
        on_event = events.append if observers else None
        while self.forfeit is None and (seat := state.to_move) is not None:
            legal = game.legal_actions(state)
            action = legal[0]
            if len(legal) > 1:
                action = self._ask(seat, game.view(state, seat), legal, rngs[seat])
                if self.forfeit is not None:
                    break
            state = game.apply(state, action, chance, on_event=on_event)
            self.actions.append(action)
            if events:
                self._tell(observers, events)
                events.clear()
        self.state = state
        if self.forfeit is not None:
            return forfeit_result(self.forfeit, len(self._agents))
        assert state.result is not None
        return state.result

    def _ask(self, seat: int, view: V, legal: tuple[A, ...], rng: Any) -> A:
        started = perf_counter()
        try:
            action = self._agents[seat](view, legal, rng)
        except Exception as error:
            self._fail(seat, raised(error), error)
            return legal[0]
        took = perf_counter() - started
        self.seconds[seat] += took
        self.decisions[seat] += 1
        if not is_among(action, legal):
            self._fail(seat, chose_illegally(action))
        elif took > self._limit:
            self.forfeit = Forfeit(seat, f"took longer than {self._limit:g} s")
        return action

    def _tell(self, observers: list[tuple[int, Any]], events: list[E]) -> None:
        for seat, observe in observers:
            for event in events:
                seen = self._game.redact(event, seat)
                try:
                    observe(seen)
                except Exception as error:
                    self._fail(seat, f"{raised(error)} in observe", error)
                    return

    def _fail(self, seat: int, cause: str, error: Exception | None = None) -> None:
        self.forfeit, self._failed, self._error = Forfeit(seat, cause), True, error

    def failure(self, names: Sequence[str]) -> AgentError | None:
        """The error, if an agent raised or moved illegally."""
        if not self._failed or self.forfeit is None:
            return None
        seat = self.forfeit.seat
        error = AgentError(names[seat], seat, self.forfeit.cause, self.record())
        error.__cause__ = self._error
        return error

    def steps(self) -> Iterator[tuple[S, A, S]]:
        """Each action with the states before and after it."""
        chance = stream(self._seed, "chance")
        state = self._game.new_game(self._rules)
        for action in self.actions:
            before, state = state, self._game.apply(state, action, chance)
            yield before, action, state

    def record(self) -> Record[R, S, V, A, E]:
        chance = stream(self._seed, "chance")
        state = self._game.new_game(self._rules)
        moves = []
        for action in self.actions:
            state, move = make_move(self._game, state, action, chance)
            moves.append(move)
        return Record(self._game, self._rules, self._seed, tuple(moves), state, self.forfeit)
