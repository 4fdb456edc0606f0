"""The functions of `<game>.envs`, written once. Each imports its extra when it is called."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol

import attrs

from cardrules._core.chance import Rng
from cardrules._core.checks import shown
from cardrules._core.extras import needs_extra
from cardrules._core.game import A, E, R, V
from cardrules._formats.game import Game, rules_or_default
from cardrules._play.agent import Agent, random_move

if TYPE_CHECKING:
    import numpy as np

    from cardrules._rl.aec import PettingZooEnv
    from cardrules._rl.agents import Policy
    from cardrules._rl.encoding import Encoding
    from cardrules._rl.single_agent import GymnasiumEnv, OnIllegal
    from cardrules._rl.spiel import SpielGame


class TreeSize(NamedTuple):
    """Upper bounds on a game of one rule set, which OpenSpiel sizes its buffers by."""

    decisions: int
    picks: int
    widest_pick: int


class Bot(Protocol):
    """The part of `pyspiel.Bot` that is used."""

    def step(self, state: Any, /) -> Any: ...


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Adapters(Generic[R, V, A, E]):
    """What the adapters need to know of one game."""

    game: Game[R, Any, V, A, E]
    title: str
    gymnasium_id: str
    most_players: int
    tree_size: Callable[[R], TreeSize]
    imagine_chance: Callable[[R, Sequence[E], Rng], Sequence[object]]
    """Every answer of chance, in order, in some game that shows a seat these events."""

    def encoding(self, rules: R | None = None) -> Encoding[R, V, A]:
        """How views become vectors, and actions indices, in every environment for `rules`."""
        made: Encoding[R, V, A] = import_module(f"{self.game.name}._rl.encoding").encoding(rules)
        return made

    def pettingzoo_env(
        self, rules: R | None = None, *, render_mode: str | None = None
    ) -> PettingZooEnv:
        """A PettingZoo AEC environment with an agent for each seat."""
        with needs_extra("rl", "pettingzoo_env"):
            from cardrules._rl.aec import PettingZooEnv
        return PettingZooEnv(self.encoding(rules), render_mode)

    def gymnasium_env(
        self,
        rules: R | None = None,
        opponent: Agent[V, A] | Sequence[Agent[V, A]] = random_move,
        *,
        seat: int | None = None,
        on_illegal: OnIllegal = "penalty",
        render_mode: str | None = None,
    ) -> GymnasiumEnv[R, V, A]:
        """A Gymnasium environment for a learner in `seat`, or in a random seat each episode.

        `opponent` fills every other seat, or is a list with an agent for each. An illegal action
        ends the episode with a reward of -1, or with `on_illegal="raise"` is an `IllegalAction`.
        """
        with needs_extra("rl", "gymnasium_env"):
            import gymnasium

            from cardrules._rl.single_agent import GymnasiumEnv
        env = GymnasiumEnv(self.encoding(rules), opponent, seat, on_illegal, render_mode)
        self.register_with_gymnasium()
        options = {"seat": seat, "on_illegal": on_illegal, "render_mode": render_mode}
        env.spec = dataclasses.replace(
            gymnasium.spec(self.gymnasium_id),
            kwargs={"rules": rules, "opponent": opponent, **options},
        )
        return env

    def openspiel_game(self, rules: R | None = None) -> SpielGame:
        """An OpenSpiel game. The first call also registers it for `pyspiel.load_game`."""
        with needs_extra("openspiel", "openspiel_game"):
            from cardrules._rl.spiel import load_game
        chosen: Any = rules_or_default(self.game, rules)
        return load_game(self, chosen)

    def policy_agent(self, policy: Policy) -> Agent[V, A]:
        """An agent that plays the index returned by `policy(observation, mask)`."""
        with needs_extra("rl", "policy_agent"):
            from cardrules._rl.agents import PolicyAgent
        if not callable(policy):
            raise TypeError(f"policy must be a callable (observation, mask), not {shown(policy)}")
        return PolicyAgent(self, policy)

    def openspiel_agent(
        self, bot: Bot | Callable[[SpielGame, int, np.random.RandomState], Bot]
    ) -> Agent[V, A]:
        """An agent that asks an OpenSpiel bot about a state sampled from its view.

        `bot` may also be a function `(game, seat, random_state)` that makes one for each move.
        """
        with needs_extra("openspiel", "openspiel_agent"):
            import pyspiel  # noqa: F401  # Fail now, and not in the middle of a tournament.

            from cardrules._rl.agents import BotAgent
        if isinstance(bot, type) or not (hasattr(bot, "step") or callable(bot)):
            wanted = "an OpenSpiel bot, or a function (game, seat, random_state) that makes one"
            raise TypeError(f"bot must be {wanted}, not {shown(bot)}")
        return BotAgent(self, bot)

    def register_with_gymnasium(self) -> None:
        """Make the id known to `gymnasium.make`, if Gymnasium is installed."""
        try:
            import gymnasium
        except ModuleNotFoundError:
            return
        if self.gymnasium_id not in gymnasium.registry:
            # Without wrappers, `action_masks` is a method of what `make` returns.
            gymnasium.register(
                self.gymnasium_id,
                f"{self.game.name}.envs:gymnasium_env",
                order_enforce=False,
                disable_env_checker=True,
            )

    def __reduce__(self) -> tuple[object, ...]:
        return _adapters_of, (self.game.name,)


def _adapters_of(package: str) -> object:
    return import_module(f"{package}._rl.adapters").ADAPTERS
