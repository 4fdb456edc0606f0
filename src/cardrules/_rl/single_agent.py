"""A game as a Gymnasium environment: one learner, with agents in the other seats."""

import dataclasses
import pkgutil
import sys
import warnings
from collections.abc import Mapping
from types import FunctionType
from typing import Any, Generic, Literal, SupportsIndex, cast

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from cardrules._core.checks import integer, seat_or_spectator, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, R, Result, V
from cardrules._core.seeds import derive, stream
from cardrules._formats.game import AnyGame
from cardrules._play.agent import Agent, AnyAgent, check_agent, random_move
from cardrules._play.copies import fresh_copy
from cardrules._play.moves import passive_action, result_after
from cardrules._play.record import Record
from cardrules._play.seat import Forfeited, Seat
from cardrules._rl.encoding import Encoding
from cardrules._rl.episode import NOT_STARTED, Episode, checked_options, checked_start
from cardrules._rl.facts import (
    GYMNASIUM_METADATA,
    checked_render_mode,
)

OnIllegal = Literal["penalty", "raise"]
Observation = NDArray[np.float32]
Info = dict[str, Any]

ILLEGAL_PENALTY = -1.0


class GymnasiumEnv(gymnasium.Env[Observation, SupportsIndex], Generic[R, V, A]):
    """The reward is 0 until the game ends, and then the learner's payoff."""

    metadata = GYMNASIUM_METADATA

    def __init__(
        self,
        encoding: Encoding[R, V, A],
        opponent: object,
        seat: int | None,
        on_illegal: OnIllegal,
        render_mode: str | None,
    ) -> None:
        if on_illegal not in ("penalty", "raise"):
            raise ValueError(f'on_illegal must be "penalty" or "raise", not {shown(on_illegal)}')
        self.encoding = encoding
        self.metadata = dict(self.metadata)  # Gymnasium's vector environments write to it.
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = gymnasium.spaces.Box(0, encoding.high.copy(), dtype=np.float32)
        self.action_space = gymnasium.spaces.Discrete(encoding.action_count)
        self._agents = _one_for_each_seat(opponent, encoding.rules.players - 1)
        self._chosen_seat = seat_or_spectator(seat, encoding.rules.players)
        self._on_illegal = on_illegal
        self._spec: EnvSpec | None = None
        self._episode: Episode[R, V, A] | None = None
        self._opponents = _Opponents(encoding, {}, 0)
        self._result: Result | None = None
        self._open = False

    @property
    def spec(self) -> EnvSpec | None:
        """How to make this environment again."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        if spec is not None:  # `gymnasium.make` sets one with the options as they were given.
            spec = dataclasses.replace(
                spec, kwargs=_plain_options(self.encoding._game, spec.kwargs)
            )
        self._spec = spec

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, object] | None = None
    ) -> tuple[Observation, Info]:
        """Deal a game, and play up to the learner's first move.

        `options` may give the learner's `"seat"`, and a state to `"start"` from. With a start and
        no seat, the learner has the seat that is to move.
        """
        encoding, players = self.encoding, self.encoding.rules.players
        options = checked_options(options, "seat", "start")
        start = checked_start(encoding, options.get("start"))
        seat = seat_or_spectator(options.get("seat", self._chosen_seat), players)
        if seat is None and start is not None:
            seat = start.to_move
        super().reset(seed=seed if isinstance(seed, int | None) else integer("seed", seed))
        self.close()
        game_seed = int(self.np_random.integers(2**63))
        self._seat = int(self.np_random.integers(players)) if seat is None else seat
        others = [other for other in range(players) if other != self._seat]
        agents = dict(zip(others, self._agents, strict=True))
        self._opponents = _Opponents(encoding, agents, game_seed)
        self._episode = Episode(
            encoding, game_seed, start, {self._seat}, keep_events=self._opponents.observe
        )
        self._play_opponents(self._episode)
        self._open = True
        return self._report(self._episode, illegal=False)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        episode = self._episode
        if episode is None or not self._open:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        if self._result is not None:  # It ended before the learner's first move.
            self.encoding._checked_index(action)
        elif not self._play(episode, action):
            observation, info = self._report(episode, illegal=True)
            return observation, ILLEGAL_PENALTY, True, False, info
        result = self._result
        self._open = result is None
        observation, info = self._report(episode, illegal=False)
        reward = 0.0 if result is None else result.payoffs[self._seat]
        return observation, reward, not self._open, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action. All 0 once the episode is over."""
        episode = self._started()
        if not self._open:
            return self.encoding._mask_of(())
        if self._result is not None:  # One step is left, to collect the payoff.
            return self.encoding._mask_of((self.encoding.action_count - 1,))
        return episode.mask(self._seat)

    def view(self) -> V:
        """What the learner sees, as the game's own `View`."""
        return self._started().view(self._seat)

    def record(self) -> Record[R, Any, V, A, Any]:
        """The game since the last `reset`, to save, replay or review. It holds every secret."""
        return self._started().record()

    def render(self) -> Any:
        """The table as the learner sees it."""
        return self._started().render(self._seat, self.render_mode)

    def close(self) -> None:
        """Drop the episode, and let go of any opponent's process. `reset` starts another."""
        self._open = False
        self._opponents.leave(None)

    def _started(self) -> Episode[R, V, A]:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        return self._episode

    def _play(self, episode: Episode[R, V, A], index: SupportsIndex) -> bool:
        """Play on to the learner's next choice. False if its action was illegal."""
        try:
            action = episode.action_at(index)
        except IllegalAction:
            if self._on_illegal == "raise":
                raise
            self.close()
            return False
        self._open = False  # It stays so if an opponent fails.
        episode.play(action)
        self._play_opponents(episode)
        return True

    def _play_opponents(self, episode: Episode[R, V, A]) -> None:
        self._result = self._opponents.play(episode)
        if self._result is not None:
            self._opponents.leave(self._result)

    def _report(self, episode: Episode[R, V, A], *, illegal: bool) -> tuple[Observation, Info]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks(), "seat": self._seat, "illegal_action": illegal}
        if episode.forfeits:
            info["forfeit"] = episode.forfeits[0]._as_forfeit()
        return episode.observation(self._seat), info


def _one_for_each_seat(opponent: object, seats: int) -> tuple[AnyAgent, ...]:
    """An observer is copied, or it would learn other seats' secrets and other environments' games.

    Other agents stay shared, since self-play updates them.
    """
    given = opponent if isinstance(opponent, list | tuple) else [opponent] * seats
    if len(given) != seats:
        raise ValueError(f"these rules need {seats} opponents, but got {len(given)}")
    named = [pkgutil.resolve_name(a) if isinstance(a, str) and ":" in a else a for a in given]
    agents = cast("list[AnyAgent]", named)
    for agent in agents:
        check_agent("opponent", agent)
    return tuple(fresh_copy(agent) if hasattr(agent, "observe") else agent for agent in agents)


class _Opponents(Generic[R, V, A]):
    """The opponents of one episode, by seat."""

    def __init__(
        self, encoding: Encoding[R, V, A], agents: dict[int, Agent[V, A]], seed: int
    ) -> None:
        self._game, self._players = encoding._game, encoding.rules.players
        self._seats = {
            seat: Seat(agent, encoding._game, encoding.rules, seat, derive(seed, "bot", seat))
            for seat, agent in agents.items()
        }
        self._rngs = {seat: stream(seed, "agent", seat) for seat in agents}
        self.observe = any(seat.observes for seat in self._seats.values())

    def play(self, episode: Episode[R, V, A]) -> Result | None:
        """Move until it is the learner's turn or the game is over, and give its result if so."""
        while True:
            self._tell(episode)
            result = result_after(self._game, episode.state, self._players, episode.forfeits)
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
                self._fail(episode, seat, fault)
            else:
                episode.play(action)

    def leave(self, result: Result | None) -> None:
        for seat in self._seats.values():
            seat.leave(result)
        self._seats = {}

    def _tell(self, episode: Episode[R, V, A]) -> None:
        events = episode.take_events()
        for number, seat in list(self._seats.items()) if events else ():
            try:
                for event in events if seat.observes else ():
                    seat.tell(self._game.redact(event, number))
            except Forfeited as fault:
                self._fail(episode, number, fault)

    def _fail(self, episode: Episode[R, V, A], seat: int, fault: Forfeited) -> None:
        if isinstance(error := fault.__cause__, Exception):
            raise error from error.__cause__  # As the opponent raised it, with no word of ours.
        if fault.is_error:
            raise RuntimeError(f"the opponent in seat {seat} {fault.cause}") from error
        episode.forfeit(seat, fault.cause)
        self._seats.pop(seat).leave(None)
        # Or a broken bot would pass for a learner that always wins.
        warnings.warn(f"an opponent forfeited: it {fault.cause}", RuntimeWarning, stacklevel=1)


def _plain_options(game: AnyGame, options: Mapping[str, object]) -> dict[str, object]:
    """Options that give the same environment. An opponent with no name to import stays as it is."""
    plain = dict(options)
    if isinstance(plain.get("rules"), game.rules_type):
        plain["rules"] = game.to_json(plain["rules"])
    if plain.get("seat") is not None:
        plain["seat"] = integer("seat", plain["seat"])
    opponent = plain.pop("opponent", random_move)
    if opponent is not random_move:
        plain["opponent"] = _named(opponent)
    return plain


def _named(agent: object) -> object:
    if isinstance(agent, list | tuple):
        return [*map(_named, agent)]
    # Another process has another `__main__`.
    if isinstance(agent, FunctionType) and agent.__module__ != "__main__":
        module, name = agent.__module__, agent.__qualname__
        if getattr(sys.modules.get(module), name, None) is agent:
            return f"{module}:{name}"
    return agent
