"""The agents in the other seats of a Gymnasium environment."""

import pkgutil
import warnings
from typing import Any, Generic

from cardrules._core.game import A, R, V
from cardrules._core.leaving import Resignation
from cardrules._core.result import Result
from cardrules._core.seeds import derive, stream
from cardrules._play.agent import Agent, check_agent
from cardrules._play.copies import fresh_copy
from cardrules._play.resigning import passive_action, result_after
from cardrules._play.seat import Forfeited, Seat
from cardrules._rl.coder import Coder
from cardrules._rl.episode import Episode


def one_for_each_seat(opponent: object, seats: int) -> tuple[Any, ...]:
    """An observer is copied, or it would learn other seats' secrets and other environments' games.

    Other agents stay shared, since self-play updates them.
    """
    given = opponent if isinstance(opponent, list | tuple) else [opponent] * seats
    if len(given) != seats:
        raise ValueError(f"these rules need {seats} opponents, but got {len(given)}")
    agents = [pkgutil.resolve_name(a) if isinstance(a, str) and ":" in a else a for a in given]
    for agent in agents:
        check_agent("opponent", agent)
    return tuple(fresh_copy(agent) if hasattr(agent, "observe") else agent for agent in agents)


class Opponents(Generic[R, V, A]):
    """The opponents of one episode, by seat."""

    def __init__(self, coder: Coder[R, V, A], agents: dict[int, Agent[V, A]], seed: int) -> None:
        self._game, self._players = coder.game, coder.rules.players
        self._seats = {
            seat: Seat(agent, coder.game, coder.rules, seat, derive(seed, "bot", seat))
            for seat, agent in agents.items()
        }
        self._rngs = {seat: stream(seed, "agent", seat) for seat in agents}
        self.forfeits: list[Resignation] = []
        self.observe = any(seat.observes for seat in self._seats.values())

    def play(self, episode: Episode[R, V, A]) -> Result | None:
        """Move until it is the learner's turn or the game is over, and give its result if so."""
        while True:
            self._tell(episode.take_events())
            result = result_after(self._game, episode.state, self._players, self.forfeits)
            seat = episode.state.to_move
            if result is not None or seat not in self._rngs:
                return result
            if seat not in self._seats:
                episode.play(passive_action(self._game, episode.state))
                continue
            try:
                action = self._seats[seat].choose(
                    episode.view(seat), episode.legal, self._rngs[seat]
                )
            except Forfeited as fault:
                self._fail(seat, fault)
            else:
                episode.play(action)

    def leave(self, result: Result | None) -> None:
        for seat in self._seats.values():
            seat.leave(result)
        self._seats = {}

    def _tell(self, events: list[object]) -> None:
        for number, seat in list(self._seats.items()) if events else ():
            try:
                for event in events if seat.observes else ():
                    seat.tell(self._game.redact(event, number))
            except Forfeited as fault:
                self._fail(number, fault)

    def _fail(self, seat: int, fault: Forfeited) -> None:
        if isinstance(error := fault.__cause__, Exception):
            raise error from error.__cause__  # As the opponent raised it, with no word of ours.
        if fault.is_error:
            raise RuntimeError(f"the opponent in seat {seat} {fault.cause}") from error
        self.forfeits.append(Resignation(seat, fault.cause, 0))
        self._seats.pop(seat).leave(None)
        # Or a broken bot would pass for a learner that always wins.
        warnings.warn(f"an opponent forfeited: it {fault.cause}", RuntimeWarning, stacklevel=1)
