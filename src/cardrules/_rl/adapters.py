"""The functions of `<game>.envs`, written once. Each imports its extra when it is called."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Generic, cast

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import needs_extra
from cardrules._core.game import A, E, R, V
from cardrules._formats.game import rules_or_default
from cardrules._play.agent import Agent, random_move
from cardrules._rl.facts import GYMNASIUM_METADATA, GameFacts

if TYPE_CHECKING:
    import numpy as np

    from cardrules._rl.aec import PettingZooEnv
    from cardrules._rl.encoding import Encoding, Policy
    from cardrules._rl.single_agent import GymnasiumEnv, OnIllegal
    from cardrules._rl.spiel import Bot, SpielGame


@attrs.frozen(repr=False)
class Adapters(Generic[R, V, A, E]):
    _facts: GameFacts[R, V, A, E]

    def encoding(self, rules: R | None = None) -> Encoding[R, V, A]:
        """How views become vectors, and actions indices, in every environment for `rules`."""
        return self._facts.encoding(rules)

    def pettingzoo_env(
        self, rules: R | None = None, *, render_mode: str | None = None
    ) -> PettingZooEnv[R, V, A]:
        """A PettingZoo AEC environment with an agent for each seat."""
        with needs_extra("rl", "pettingzoo_env"):
            from cardrules._rl.aec import PettingZooEnv
        return PettingZooEnv(self.encoding(rules), render_mode)

    def gymnasium_env(
        self,
        rules: R | str | None = None,
        opponent: Agent[V, A] | str | Sequence[Agent[V, A] | str] = random_move,
        *,
        seat: int | None = None,
        on_illegal: OnIllegal = "penalty",
        render_mode: str | None = None,
    ) -> GymnasiumEnv[R, V, A]:
        """A Gymnasium environment for a learner in `seat`, or in a random seat each episode.

        `opponent` fills every other seat, or is a list with an agent for each. An illegal action
        ends the episode with a reward of -1, or with `on_illegal="raise"` is an `IllegalAction`.
        As in `env.spec`, `rules` may be JSON text, and an opponent may be `"module:name"`.
        """
        with needs_extra("rl", "gymnasium_env"):
            import gymnasium

            from cardrules._rl.single_agent import GymnasiumEnv
        game = self._facts.game
        chosen = game.from_json(rules, game.rules_type) if isinstance(rules, str) else rules
        env = GymnasiumEnv(self.encoding(chosen), opponent, seat, on_illegal, render_mode)
        self.register_with_gymnasium()
        options = {"seat": seat, "on_illegal": on_illegal, "render_mode": render_mode}
        env.spec = dataclasses.replace(
            gymnasium.spec(self._facts.gymnasium_id),
            kwargs={"rules": rules, "opponent": opponent, **options},
        )
        return env

    # `gymnasium.make` asks the entry point which modes it can wrap, as in "ansi_list".
    gymnasium_env.metadata = GYMNASIUM_METADATA  # type: ignore[attr-defined]

    def openspiel_game(self, rules: R | None = None) -> SpielGame:
        """An OpenSpiel game. The first call also registers it for `pyspiel.load_game`."""
        with needs_extra("openspiel", "openspiel_game"):
            from cardrules._rl.spiel import load_game
        return load_game(self._facts, cast(Hashable, rules_or_default(self._facts.game, rules)))

    def policy_agent(self, policy: Policy) -> Agent[V, A]:
        """An agent that plays the index returned by `policy(observation, mask)`."""
        with needs_extra("rl", "policy_agent"):
            from cardrules._rl.encoding import PolicyAgent
        if not callable(policy):
            raise TypeError(f"policy must be a callable (observation, mask), not {shown(policy)}")
        return PolicyAgent(self._facts.encoding, policy)

    def openspiel_agent(
        self, bot: Bot | Callable[[SpielGame, int, np.random.RandomState], Bot]
    ) -> Agent[V, A]:
        """An agent that asks an OpenSpiel bot about a state sampled from its view.

        `bot` may also be a function `(game, seat, random_state)` that makes one for each move.
        """
        with needs_extra("openspiel", "openspiel_agent"):
            from cardrules._rl.spiel import BotAgent
        if isinstance(bot, type) or not (hasattr(bot, "step") or callable(bot)):
            wanted = "an OpenSpiel bot, or a function (game, seat, random_state) that makes one"
            raise TypeError(f"bot must be {wanted}, not {shown(bot)}")
        return BotAgent(self._facts, bot)

    def register_with_gymnasium(self) -> None:
        """Make the id known to `gymnasium.make`, if Gymnasium is installed."""
        try:
            import gymnasium
        except ModuleNotFoundError:
            return
        if self._facts.gymnasium_id not in gymnasium.registry:
            # Without wrappers, `action_masks` is a method of what `make` returns.
            gymnasium.register(
                self._facts.gymnasium_id,
                f"{self._facts.game.name}.envs:gymnasium_env",
                order_enforce=False,
                disable_env_checker=True,
            )
