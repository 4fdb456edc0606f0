"""A game as a PettingZoo AEC environment."""

import random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from cardrules._core.checks import shown
from cardrules._core.seeds import checked_seed, secret_seed, stream
from cardrules._rl.coder import Coder
from cardrules._rl.encoding import Encoding
from cardrules._rl.episode import NOT_STARTED, Episode
from cardrules._rl.facts import RENDER_MODES, checked_render_mode

Observation = dict[str, NDArray[Any]]


class _Indices(spaces.Discrete):
    """`Discrete`, whose own masked `sample` takes as long as a whole step of a game."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if probability is None and type(mask) is np.ndarray and mask.shape == (self.n,):
            legal = mask.nonzero()[0]
            if mask.dtype == np.int8 and 0 < len(legal) == mask.tobytes().count(1):
                return legal[int(self.np_random.random() * len(legal))]
        return super().sample(mask, probability)


class PettingZooEnv(AECEnv):  # type: ignore[misc]  # PettingZoo ships no types.
    """Seat n is the agent `player_n`. Each is paid its payoff when the game ends."""

    def __init__(self, coder: Coder[Any, Any, Any], render_mode: str | None) -> None:
        super().__init__()
        self._coder, self.encoding = coder, Encoding(coder)
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {
            "name": f"{coder.game.name}_v0",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(coder.rules.players)]
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {a: _Indices(coder.action_count) for a in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, coder.high.copy(), dtype=np.float32),
                action_mask=spaces.Box(0, 1, (coder.action_count,), np.int8),
            )
            for agent in self._seats
        }
        self._chance: random.Random | None = None
        self._current: Episode[Any, Any, Any] | None = None

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a game. Without a seed, chance goes on from the last game."""
        if seed is not None or self._chance is None:
            self._chance = stream(secret_seed() if seed is None else checked_seed(seed), "chance")
        self._current = Episode(self._coder, self._chance, set(self._seats.values()))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None  # PettingZoo's own, left over if a game was dropped.
        self._select_agent(self._current)

    def step(self, action: SupportsIndex | None) -> None:
        """Move for the selected agent. An illegal action raises, and changes nothing."""
        episode = self._current
        if episode is None or not self.agents:
            raise RuntimeError(NOT_STARTED)
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            self._truncate_the_rest()
            return
        episode.play(episode.action_at(action))
        self._select_agent(episode)

    def _truncate_the_rest(self) -> None:
        """A wrapper may stop one agent, but the game cannot go on without its seat."""
        for agent in self.agents:
            self.truncations[agent] = self.truncations[agent] or not self.terminations[agent]
        if self.agents and self.agent_selection not in self.agents:
            self.agent_selection = self.agents[0]

    def _select_agent(self, episode: Episode[Any, Any, Any]) -> None:
        result = episode.state.result
        self.agent_selection = self.possible_agents[episode.state.to_move or 0]
        if result is not None:
            self.rewards = dict(zip(self.agents, result.payoffs, strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """What `agent` sees. Its mask is all 0 unless it is to move."""
        if self._current is None:
            raise RuntimeError(NOT_STARTED)
        seat = self._seats.get(agent)
        if seat is None:
            raise ValueError(f"there is no agent {shown(agent)}; they are {self.possible_agents}")
        episode = self._current
        return {"observation": episode.observation(seat), "action_mask": episode.mask(seat)}

    def render(self) -> str | None:
        """The table as the selected agent sees it."""
        if self._current is None:
            raise RuntimeError(NOT_STARTED)
        return self._current.render(self._seats[self.agent_selection], self.render_mode)

    def close(self) -> None:
        """Nothing is held open."""
