"""The agents in the other seats of a Gymnasium environment."""

import pkgutil
import warnings
from collections.abc import Callable
from typing import Any, Generic

from cardrules._core.game import A, R, V
from cardrules._core.leaving import Resignation
from cardrules._core.result import Result
from cardrules._core.seeds import derive, stream
from cardrules._play.agent import (
    Agent,
    Forfeited,
    check_agent,
    chose_illegally,
    is_among,
    raised,
    seated,
    unseat,
)
from cardrules._play.copies import fresh_copy
from cardrules._play.resigning import passive_action, result_after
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
        self._game = coder.game
        self._agents = {
            seat: seated(agent, coder.game, coder.rules, seat, derive(seed, "bot", seat))
            for seat, agent in agents.items()
        }
        self._players = coder.rules.players
        self.forfeits: list[Resignation] = []
        self._rngs = {seat: stream(seed, "agent", seat) for seat in agents}
        self.observers: dict[int, Any] = {
            seat: agent for seat, agent in self._agents.items() if hasattr(agent, "observe")
        }

    def play(self, episode: Episode[R, V, A]) -> Result | None:
        """Move until it is the learner's turn or the game is over, and give its result if so."""
        while True:
            for event in episode.take_events():
                for seat, agent in list(self.observers.items()):
                    self._call(seat, agent.observe, self._game.redact(event, seat))
            result = result_after(self._game, episode.state, self._players, self.forfeits)
            seat = episode.state.to_move
            if result is not None or seat not in self._rngs:
                return result
            if seat not in self._agents:
                episode.play(passive_action(self._game, episode.state))
                continue
            legal = episode.legal
            action = self._call(
                seat, self._agents[seat], episode.view(seat), legal, self._rngs[seat]
            )
            if is_among(action, legal):
                episode.play(action)
            elif seat in self._agents:
                raise RuntimeError(f"the opponent in seat {seat} {chose_illegally(action)}")

    def leave(self, result: Result | None) -> None:
        for agent in self._agents.values():
            unseat(agent, result)
        self._agents, self.observers = {}, {}

    def _call(self, seat: int, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*arguments)
        except Forfeited as lost:
            self.forfeits.append(Resignation(seat, lost.cause, 0))
            self.observers.pop(seat, None)
            unseat(self._agents.pop(seat), None)
            # Or a broken bot would pass for a learner that always wins.
            warnings.warn(f"an opponent forfeited: it {lost.cause}", RuntimeWarning, stacklevel=1)
            return None
        except (Exception, KeyboardInterrupt):
            raise
        except BaseException as error:  # `sys.exit()` would end the training as if all were well.
            raise RuntimeError(f"the opponent in seat {seat} {raised(error)}") from error
