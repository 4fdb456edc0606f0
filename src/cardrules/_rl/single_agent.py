"""A game as a Gymnasium environment: one learner, with agents in the other seats."""

from collections.abc import Sequence
from typing import Any, Generic, Literal, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import seat_or_spectator, shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, R, V
from cardrules._core.seeds import stream
from cardrules._play.agent import Agent, check_agent, chose_illegally, is_among
from cardrules._rl.encoding import Encoding
from cardrules._rl.episode import NOT_STARTED, RENDER_MODES, Episode, checked_render_mode

OnIllegal = Literal["penalty", "raise"]
Observation = NDArray[np.float32]

ILLEGAL_PENALTY = -1.0


class GymnasiumEnv(gymnasium.Env[Observation, SupportsIndex], Generic[R, V, A]):
    """The reward is 0 until the game ends, and then the learner's payoff."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        encoding: Encoding[R, V, A],
        opponent: Agent[V, A] | Sequence[Agent[V, A]],
        seat: int | None,
        on_illegal: OnIllegal,
        render_mode: str | None,
    ) -> None:
        if on_illegal not in ("penalty", "raise"):
            raise ValueError(f'on_illegal must be "penalty" or "raise", not {shown(on_illegal)}')
        self.encoding = encoding
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = gymnasium.spaces.Box(0, encoding.high.copy(), dtype=np.float32)
        self.action_space = gymnasium.spaces.Discrete(encoding.action_count)
        self._opponents = _one_for_each_seat(opponent, encoding.rules.players - 1)
        self._chosen_seat = seat_or_spectator(seat, encoding.rules.players)
        self._on_illegal = on_illegal
        self._episode: Episode[R, V, A] | None = None
        self._open = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal a game, and play up to the learner's first move. `options` may give a `"seat"`."""
        players = self.encoding.rules.players
        seat = seat_or_spectator((options or {}).get("seat", self._chosen_seat), players)
        super().reset(seed=seed)
        self._open = False
        game_seed = int(self.np_random.integers(2**63))
        self._seat = int(self.np_random.integers(players)) if seat is None else seat
        others = [other for other in range(players) if other != self._seat]
        self._agents = dict(zip(others, self._opponents, strict=True))
        self._rngs = {other: stream(game_seed, "agent", other) for other in others}
        self._observers = {s: a for s, a in self._agents.items() if hasattr(a, "observe")}
        on_event = self._tell_observers if self._observers else None
        self._episode = Episode(self.encoding, stream(game_seed, "chance"), {self._seat}, on_event)
        self._play_opponents(self._episode)
        self._open = True
        return self._report(self._episode, illegal=False)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if episode is None or not self._open:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        if episode.state.result is not None:  # It ended before the learner's first move.
            self.encoding._checked_index(action)
        elif not self._play(episode, action):
            observation, info = self._report(episode, illegal=True)
            return observation, ILLEGAL_PENALTY, True, False, info
        result = episode.state.result
        self._open = result is None
        observation, info = self._report(episode, illegal=False)
        reward = 0.0 if result is None else result.payoffs[self._seat]
        return observation, reward, not self._open, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action. All 0 once the episode is over."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        if not self._open:
            return self.encoding._mask_of(())
        if self._episode.state.result is not None:  # One step is left, to collect the payoff.
            return self.encoding._mask_of((self.encoding.action_count - 1,))
        return self._episode.mask(self._seat)

    def render(self) -> Any:
        """The table as the learner sees it."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        return self._episode.render(self._seat, self.render_mode)

    def _play(self, episode: Episode[R, V, A], index: SupportsIndex) -> bool:
        """Play on to the learner's next choice. False if its action was illegal."""
        try:
            action = episode.action_at(index)
        except IllegalAction:
            if self._on_illegal == "raise":
                raise
            self._open = False
            return False
        self._open = False  # It stays so if an opponent fails.
        episode.play(action)
        self._play_opponents(episode)
        return True

    def _play_opponents(self, episode: Episode[R, V, A]) -> None:
        while (seat := episode.state.to_move) in self._agents:
            action = self._agents[seat](episode.view(seat), episode.legal, self._rngs[seat])
            if not is_among(action, episode.legal):
                raise RuntimeError(f"the opponent in seat {seat} {chose_illegally(action)}")
            episode.play(action)

    def _tell_observers(self, event: object) -> None:
        for seat, agent in self._observers.items():
            agent.observe(self.encoding._game.redact(event, seat))

    def _report(
        self, episode: Episode[R, V, A], *, illegal: bool
    ) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks(), "seat": self._seat, "illegal_action": illegal}
        return episode.observation(self._seat), info


def _one_for_each_seat(
    opponent: Agent[V, A] | Sequence[Agent[V, A]], seats: int
) -> tuple[Agent[V, A], ...]:
    agents: Any = opponent if isinstance(opponent, list | tuple) else [opponent] * seats
    if len(agents) != seats:
        raise ValueError(f"these rules need {seats} opponents, but got {len(agents)}")
    for agent in agents:
        check_agent("opponent", agent)
    return tuple(agents)
