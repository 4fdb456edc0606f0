"""A game as a PettingZoo AEC environment."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from cardrules._core.checks import shown
from cardrules._core.game import A, R, V
from cardrules._core.seeds import checked_seed, derive, secret_seed
from cardrules._rl import RENDER_MODES
from cardrules._rl.encoding import Encoding
from cardrules._rl.episode import NOT_STARTED, Episode, EpisodicEnv

Observation = dict[str, NDArray[np.float32] | NDArray[np.int8]]


class _Indices(spaces.Discrete):
    """`Discrete`, whose own masked `sample` takes as long as a whole step of a game."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if probability is None and type(mask) is np.ndarray and mask.shape == (self.n,):
            legal = mask.nonzero()[0]
            if mask.dtype == np.int8 and 0 < len(legal) == mask.tobytes().count(1):
                return legal[int(self.np_random.random() * len(legal))]
        return super().sample(mask, probability)


class PettingZooEnv(EpisodicEnv[R, V, A], AECEnv):  # type: ignore[misc]  # PettingZoo ships no types.
    """Seat n is the agent `player_n`. Each is paid its payoff when the game ends."""

    def __init__(self, encoding: Encoding[R, V, A], render_mode: str | None) -> None:
        super().__init__(encoding, render_mode)
        self.metadata = {
            "name": f"{encoding._game.name}_v0",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(encoding.rules.players)]
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {a: _Indices(encoding.action_count) for a in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, encoding.high.copy(), dtype=np.float32),
                action_mask=spaces.Box(0, 1, (encoding.action_count,), np.int8),
            )
            for agent in self._seats
        }
        self.state_space = spaces.Box(0, np.tile(encoding.high, len(self._seats)), dtype=np.float32)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """Deal a game, or go on from `options["start"]`. Its seed may follow from the last one."""
        start = self._start_in(options, "start")
        if seed is None:
            seed = secret_seed() if self._episode is None else derive(self._episode.seed, "next")
        self._episode = Episode(self.encoding, checked_seed(seed), start, {})
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None  # PettingZoo's own, left over if a game was dropped.
        self._play(self._episode, None)

    def step(self, action: SupportsIndex | None) -> None:
        """Move for the selected agent. An illegal action raises, and changes nothing."""
        episode = self._episode
        if episode is None or not self.agents:
            raise RuntimeError(NOT_STARTED)
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            self._truncate_the_rest()
            return
        self._play(episode, episode.action_at(action))

    def _truncate_the_rest(self) -> None:
        """A wrapper may stop one agent, but the game cannot go on without its seat."""
        for agent in self.agents:
            self.truncations[agent] = self.truncations[agent] or not self.terminations[agent]
        if self.agents and self.agent_selection not in self.agents:
            self.agent_selection = self.agents[0]

    def _play(self, episode: Episode[R, V, A], action: A | None) -> None:
        episode.play(action)
        self.agent_selection = self.possible_agents[episode.state.to_move or 0]
        if episode.result is not None:
            self.rewards = dict(zip(self.agents, episode.result.payoffs, strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """What `agent` sees. Its mask is all 0 unless it is to move."""
        episode, seat = self._started(), self._seat(agent)
        return {"observation": episode.observation(seat), "action_mask": episode.mask(seat)}

    def state(self) -> NDArray[np.float32]:
        """Every seat's observation, one after another, for a critic that may see all hands."""
        return np.concatenate([*map(self._started().observation, self._seats.values())])

    def view(self, agent: str) -> V:
        """What `agent` sees, as the game's own `View`."""
        return self._started().view(self._seat(agent))

    def render(self) -> str | None:
        """The table as the selected agent sees it."""
        return self._render(self._seats[self.agent_selection])

    def _seat(self, agent: str) -> int:
        if agent not in self._seats:
            raise ValueError(f"there is no agent {shown(agent)}; they are {self.possible_agents}")
        return self._seats[agent]

    def close(self) -> None:
        """Nothing is held open."""
