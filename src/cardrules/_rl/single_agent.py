"""A game as a Gymnasium environment: one learner, with agents in the other seats."""

import dataclasses
import pkgutil
import sys
from collections.abc import Mapping
from types import FunctionType
from typing import Any, SupportsIndex, cast

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from cardrules._core.checks import integer, seat_or_spectator, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, R, V
from cardrules._formats.game import AnyGame
from cardrules._play.agent import AnyAgent, check_agent, random_move
from cardrules._play.copies import fresh_copy
from cardrules._rl import GYMNASIUM_METADATA
from cardrules._rl.encoding import Encoding
from cardrules._rl.episode import NOT_STARTED, Episode, EpisodicEnv

Observation = NDArray[np.float32]
Info = dict[str, Any]

ILLEGAL_PENALTY = -1.0


class GymnasiumEnv(EpisodicEnv[R, V, A], gymnasium.Env[Observation, SupportsIndex]):
    """The reward is 0 until the game ends, and then the learner's payoff."""

    metadata = GYMNASIUM_METADATA
    _reset_needed = gymnasium.error.ResetNeeded

    def __init__(
        self,
        encoding: Encoding[R, V, A],
        opponent: object,
        seat: int | None,
        on_illegal: str,
        render_mode: str | None,
    ) -> None:
        if on_illegal not in ("penalty", "raise"):
            raise ValueError(f'on_illegal must be "penalty" or "raise", not {shown(on_illegal)}')
        super().__init__(encoding, render_mode)
        self.metadata = dict(self.metadata)  # Gymnasium's vector environments write to it.
        self.observation_space = gymnasium.spaces.Box(0, encoding.high.copy(), dtype=np.float32)
        self.action_space = gymnasium.spaces.Discrete(encoding.action_count)
        self._agents = _one_for_each_seat(opponent, encoding.rules.players - 1)
        self._chosen_seat = seat_or_spectator(seat, encoding.rules.players)
        self._on_illegal = on_illegal
        self._spec: EnvSpec | None = None
        self._seat = 0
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
        players = self.encoding.rules.players
        start = self._start_in(options, "seat", "start")
        seat = seat_or_spectator((options or {}).get("seat", self._chosen_seat), players)
        if seat is None and start is not None:
            seat = start.to_move
        super().reset(seed=seed if isinstance(seed, int | None) else integer("seed", seed))
        self.close()
        game_seed = int(self.np_random.integers(2**63))
        self._seat = int(self.np_random.integers(players)) if seat is None else seat
        others = [other for other in range(players) if other != self._seat]
        opponents = dict(zip(others, self._agents, strict=True))
        self._episode = Episode(self.encoding, game_seed, start, opponents)
        self._episode.play(None)
        self._open = True
        return self._report(self._episode, illegal=False)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        """Play the learner's action, and then the opponents' moves up to its next choice."""
        episode = self._episode
        if episode is None or not self._open:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        try:
            move = episode.action_at(action)
        except IllegalAction:
            if self._on_illegal == "raise":
                raise
            self.close()
            observation, info = self._report(episode, illegal=True)
            return observation, ILLEGAL_PENALTY, True, False, info
        self._open = False  # It stays so if an opponent fails.
        episode.play(move)
        self._open = episode.result is None
        observation, info = self._report(episode, illegal=False)
        reward = 0.0 if episode.result is None else episode.result.payoffs[self._seat]
        return observation, reward, not self._open, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action. All 0 once the episode is over."""
        episode = self._started()
        if not self._open:
            return self.encoding._mask_of(())
        if episode.result is not None:  # One step is left, to collect the payoff.
            return self.encoding._mask_of((self.encoding.action_count - 1,))
        return episode.mask(self._seat)

    def view(self) -> V:
        """What the learner sees, as the game's own `View`."""
        return self._started().view(self._seat)

    def render(self) -> Any:
        """The table as the learner sees it."""
        return self._render(self._seat)

    def close(self) -> None:
        """Drop the episode, and let go of any opponent's process. `reset` starts another."""
        self._open = False
        if self._episode is not None:
            self._episode.leave()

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
