"""A game as a Gymnasium environment: one learner, with agents in the other seats."""

import dataclasses
import sys
from collections.abc import Mapping
from types import FunctionType
from typing import Any, Generic, Literal, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from cardrules._core.checks import integer, seat_or_spectator, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, R, V
from cardrules._core.result import Result
from cardrules._core.seeds import stream
from cardrules._formats.game import AnyGame
from cardrules._play.agent import random_move
from cardrules._rl.coder import Coder
from cardrules._rl.encoding import Encoding
from cardrules._rl.episode import NOT_STARTED, Episode
from cardrules._rl.facts import GYMNASIUM_METADATA, checked_render_mode
from cardrules._rl.opponents import Opponents, one_for_each_seat

OnIllegal = Literal["penalty", "raise"]
Observation = NDArray[np.float32]

ILLEGAL_PENALTY = -1.0


class GymnasiumEnv(gymnasium.Env[Observation, SupportsIndex], Generic[R, V, A]):
    """The reward is 0 until the game ends, and then the learner's payoff."""

    metadata = GYMNASIUM_METADATA

    def __init__(
        self,
        coder: Coder[R, V, A],
        opponent: object,
        seat: int | None,
        on_illegal: OnIllegal,
        render_mode: str | None,
    ) -> None:
        if on_illegal not in ("penalty", "raise"):
            raise ValueError(f'on_illegal must be "penalty" or "raise", not {shown(on_illegal)}')
        self._coder, self.encoding = coder, Encoding(coder)
        self.metadata = dict(self.metadata)  # Gymnasium's vector environments write to it.
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = gymnasium.spaces.Box(0, coder.high.copy(), dtype=np.float32)
        self.action_space = gymnasium.spaces.Discrete(coder.action_count)
        self._agents = one_for_each_seat(opponent, coder.rules.players - 1)
        self._chosen_seat = seat_or_spectator(seat, coder.rules.players)
        self._on_illegal = on_illegal
        self._spec: EnvSpec | None = None
        self._episode: Episode[R, V, A] | None = None
        self._opponents = Opponents(coder, {}, 0)
        self._result: Result | None = None
        self._open = False

    @property
    def spec(self) -> EnvSpec | None:
        """How to make this environment again."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        if spec is not None:  # `gymnasium.make` sets one with the options as they were given.
            spec = dataclasses.replace(spec, kwargs=plain_options(self._coder.game, spec.kwargs))
        self._spec = spec

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal a game, and play up to the learner's first move. `options` may give a `"seat"`."""
        coder, players = self._coder, self._coder.rules.players
        seat = seat_or_spectator((options or {}).get("seat", self._chosen_seat), players)
        super().reset(seed=seed if isinstance(seed, int | None) else integer("seed", seed))
        self.close()
        game_seed = int(self.np_random.integers(2**63))
        self._seat = int(self.np_random.integers(players)) if seat is None else seat
        others = [other for other in range(players) if other != self._seat]
        self._opponents = Opponents(coder, dict(zip(others, self._agents, strict=True)), game_seed)
        chance = stream(game_seed, "chance")
        self._episode = Episode(coder, chance, {self._seat}, keep_events=self._opponents.observe)
        self._play_opponents(self._episode)
        self._open = True
        return self._report(self._episode, illegal=False)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if episode is None or not self._open:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        if self._result is not None:  # It ended before the learner's first move.
            self._coder.checked_index(action)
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
        if self._episode is None:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        if not self._open:
            return self._coder.mask_of(())
        if self._result is not None:  # One step is left, to collect the payoff.
            return self._coder.mask_of((self._coder.action_count - 1,))
        return self._episode.mask(self._seat)

    def render(self) -> Any:
        """The table as the learner sees it."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        return self._episode.render(self._seat, self.render_mode, self._opponents.forfeits)

    def close(self) -> None:
        """Drop the episode, and let go of any opponent's process. `reset` starts another."""
        self._open = False
        self._opponents.leave(None)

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

    def _report(
        self, episode: Episode[R, V, A], *, illegal: bool
    ) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks(), "seat": self._seat, "illegal_action": illegal}
        if self._opponents.forfeits:
            info["forfeit"] = self._opponents.forfeits[0]._as_forfeit()
        return episode.observation(self._seat), info


def plain_options(game: AnyGame, options: Mapping[str, Any]) -> dict[str, Any]:
    """Options that give the same environment. An opponent with no name to import stays as it is."""
    plain = dict(options)
    if isinstance(plain.get("rules"), game.rules_type):
        plain["rules"] = game.to_json(plain["rules"])
    if plain.get("seat") is not None:
        plain["seat"] = integer("seat", plain["seat"])
    opponent = plain.pop("opponent", random_move)
    if opponent is not random_move:
        several = isinstance(opponent, list | tuple)
        plain["opponent"] = [*map(_named, opponent)] if several else _named(opponent)
    return plain


def _named(agent: object) -> object:
    # Another process has another `__main__`.
    if isinstance(agent, FunctionType) and agent.__module__ != "__main__":
        module, name = agent.__module__, agent.__qualname__
        if getattr(sys.modules.get(module), name, None) is agent:
            return f"{module}:{name}"
    return agent
