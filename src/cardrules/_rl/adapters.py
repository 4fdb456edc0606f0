"""The functions of `<game>.envs`, written once. Each imports its extra when it is called."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, SupportsIndex

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import needs_extra
from cardrules._core.game import A, R, V
from cardrules._formats.game import Game
from cardrules._play.agent import Agent, random_move
from cardrules._rl import GYMNASIUM_METADATA

if TYPE_CHECKING:
    import numpy as np
    import pyspiel
    from numpy.typing import NDArray

    from cardrules._rl.aec import PettingZooEnv
    from cardrules._rl.encoding import Encoding
    from cardrules._rl.single_agent import GymnasiumEnv
    from cardrules._rl.spiel import SpielGame


@attrs.frozen(repr=False)
class Adapters(Generic[R, V, A]):
    """One game's. Its encoding needs NumPy, so `kind` imports that class when it is called."""

    _game: Game[R, Any, V, A, Any]
    _gymnasium_id: str
    _kind: Callable[[], type[Encoding[R, V, A]]]

    def encoding(self, rules: R | None = None) -> Encoding[R, V, A]:
        """The `Encoding` that every environment uses for `rules`, or for the default rules.

        It needs only NumPy.
        """
        from cardrules._rl.encoding import encoding_for

        return encoding_for(self._kind(), rules)

    def pettingzoo_env(
        self, rules: R | None = None, *, render_mode: str | None = None
    ) -> PettingZooEnv[R, V, A]:
        """A turn-based (AEC) PettingZoo environment, in which seat n is the agent `player_n`.

        It needs the `rl` extra. An observation is a dict of `"observation"` and `"action_mask"`,
        and the mask is all 0 for an agent that is not to move. An action outside the mask raises
        `cardrules.IllegalAction` and changes nothing. Each agent is paid its payoff when the game
        ends. If a wrapper truncates one agent, the others are truncated too.

        `reset(seed=n)` deals the same game as `cardrules.play` with that seed, and the seeds of
        later games follow from it. Its one option is `"start"`, an unfinished state under these
        rules to begin at. It warns of any other.

        Beside PettingZoo's own members, the environment has these:

        - `encoding` is its `Encoding`.
        - `view(agent)` returns that agent's `View`.
        - `record()` returns the `cardrules.Record` of the game since the last `reset`, with forced
          moves and every secret.
        - `state()` returns every seat's observation, one after another from seat 0, and
          `state_space` is its space.

        Args:
            rules: The rule set. By default, the published game.
            render_mode: With `"ansi"`, `render()` returns the selected agent's view as text.
                `"human"` prints it at each step.
        """
        with needs_extra("rl", "pettingzoo_env"):
            from cardrules._rl.aec import PettingZooEnv
        return PettingZooEnv(self.encoding(rules), render_mode)

    def gymnasium_env(
        self,
        rules: R | str | None = None,
        opponent: Agent[V, A] | str | Sequence[Agent[V, A] | str] = random_move,
        *,
        seat: int | None = None,
        on_illegal: Literal["penalty", "raise"] = "penalty",
        render_mode: str | None = None,
    ) -> GymnasiumEnv[R, V, A]:
        """A Gymnasium environment in which a learner has one seat, and agents fill the others.

        It needs the `rl` extra. Each `step` plays the learner's action, and then the opponents'
        moves up to its next choice. The reward is 0 until the game ends, and then the learner's
        payoff.

        `info` has the `"action_mask"`, the learner's `"seat"`, and `"illegal_action"`, which says
        whether the penalty was given. If a `cardrules.ProcessAgent` opponent fails, there is a
        `RuntimeWarning`, and `"forfeit"` has the cause. If any other opponent raises, `step` raises
        the same, and if it moves illegally, a `RuntimeError`. You must then `reset`.

        `reset` takes two options, and warns of any other. `"seat"` is the learner's seat for this
        episode. `"start"` is an unfinished state under these rules to begin at, and unless a seat
        is given, the learner then has the one that is to move.

        Beside Gymnasium's own members, the environment has these:

        - `encoding` is its `Encoding`.
        - `action_masks()` returns the mask, which is all 0 once the episode is over.
        - `view()` returns the learner's `View`.
        - `record()` returns the `cardrules.Record` of the game since the last `reset`, with forced
          moves and every secret. It has no result if the game is open, or if an illegal action cut
          it short.

        Args:
            rules: The rule set, or its JSON text. By default, the published game.
            opponent: One agent for all the other seats, or a list with one for each of them, lowest
                seat first. An agent may be given as its `"module:name"`. `env.spec.to_json()` works
                if each is a function in a module.
            seat: The learner's seat. By default one is drawn for each episode.
            on_illegal: With `"penalty"`, an action outside the mask ends the episode with a reward
                of -1. With `"raise"`, it raises `cardrules.IllegalAction` and changes nothing.
            render_mode: With `"ansi"`, `render()` returns the learner's view as text. `"human"`
                prints it at each step.
        """
        with needs_extra("rl", "gymnasium_env"):
            import gymnasium

            from cardrules._rl.single_agent import GymnasiumEnv
        game = self._game
        chosen = game.from_json(rules, game.rules_type) if isinstance(rules, str) else rules
        env = GymnasiumEnv(self.encoding(chosen), opponent, seat, on_illegal, render_mode)
        self.register_with_gymnasium()
        options = {"seat": seat, "on_illegal": on_illegal, "render_mode": render_mode}
        env.spec = dataclasses.replace(
            gymnasium.spec(self._gymnasium_id),
            kwargs={"rules": rules, "opponent": opponent, **options},
        )
        return env

    # `gymnasium.make` asks the entry point which modes it can wrap, as in "ansi_list".
    gymnasium_env.metadata = GYMNASIUM_METADATA  # type: ignore[attr-defined]

    def openspiel_game(self, rules: R | None = None) -> SpielGame:
        """The game under `rules`, or the default rules, as an OpenSpiel game.

        It needs the `openspiel` extra. Every roll and drawn card is a chance node, and forced moves
        are nodes too. Actions are the indices of `game.encoding`, and returns are the payoffs. A
        chance outcome is a place in the list of what can come up now, which `action_to_string`
        names.

        The observation is the encoding's vector, or as text the `repr` of the seat's view. There is
        no public-only or all-seeing observer. The information state's string is a key of 39
        characters with perfect recall. Its tensor is the encoding's vector, and then three blocks
        of flags: `seat`, `movers` and `moves`. The last two have a row for each of the last 16
        moves, newest first. `str(state)` shows the hidden cards, as OpenSpiel expects.

        Beside OpenSpiel's own members there are these:

        - `state.view(seat)` returns the game's own `View`. At a chance node, it is from before the
          action that waits.
        - `state.events(seat)` lists the events that the seat has been told, of which its key is a
          digest.
        - `state.resample_from_infostate(seat, sampler)` returns a state with a new history that
          tells the seat the same events. If cards have passed unseen between other hands, it may
          come without a history. At a chance node it raises `ValueError`.
        - `game.state_from_view(view, rng)` returns a state whose hidden cards are sampled, and
          whose history starts there.

        The first call also registers the game for `pyspiel.load_game`, as `python_debtcycle` or
        `python_duelcreatures`. Each option of `Rules` that is a number or a switch is a parameter,
        and `max_rounds=-1` means no limit. The other options go in the parameter `rules`, as
        percent-encoded JSON. If that holds a whole rule set, only a parameter that is not at its
        default overrides it.
        """
        with needs_extra("openspiel", "openspiel_game"):
            from cardrules._rl.spiel import load_game
        return load_game(self.encoding(rules))

    def policy_agent(
        self, policy: Callable[[NDArray[np.float32], NDArray[np.int8]], SupportsIndex]
    ) -> Agent[V, A]:
        """An ordinary agent that plays the index that `policy(observation, mask)` returns.

        It uses the encoding of whichever rules it is playing under, and needs only NumPy.
        """
        with needs_extra("rl", "policy_agent"):
            from cardrules._rl.encoding import PolicyAgent
        if not callable(policy):
            raise TypeError(f"policy must be a callable (observation, mask), not {shown(policy)}")
        return PolicyAgent(self._kind(), policy)

    def openspiel_agent(
        self, bot: pyspiel.Bot | Callable[[pyspiel.Game, int, np.random.RandomState], pyspiel.Bot]
    ) -> Agent[V, A]:
        """An ordinary agent that asks an OpenSpiel bot for its moves.

        It needs the `openspiel` extra. The bot is asked about a state whose hidden cards are
        sampled, and its `inform_action` is never called. But the seat's information state is the
        real one, so a policy that a solver trained finds its entries. In a game loop of your own,
        make an agent for each seat, and pass that seat's redacted events to its `observe`.

        Args:
            bot: A function `(game, seat, random_state)` that makes a bot for each move, where the
                NumPy `RandomState` follows from the game's seed. A ready-made bot will do too, for
                the seat that it was made for.
        """
        with needs_extra("openspiel", "openspiel_agent"):
            from cardrules._rl.spiel import BotAgent
        if isinstance(bot, type) or not (hasattr(bot, "step") or callable(bot)):
            wanted = "an OpenSpiel bot, or a function (game, seat, random_state) that makes one"
            raise TypeError(f"bot must be {wanted}, not {shown(bot)}")
        return BotAgent(self._kind(), bot)

    def load_name(self, name: str) -> object:
        """The `__getattr__` of `<game>.envs`, for the one name that cannot load without NumPy."""
        if name != "Encoding":
            raise AttributeError(f"module '{self._game.name}.envs' has no attribute {name!r}")
        from cardrules._rl.encoding import Encoding

        return Encoding

    def register_with_gymnasium(self) -> None:
        """Make the id known to `gymnasium.make`, if Gymnasium is installed."""
        try:
            import gymnasium
        except ModuleNotFoundError:
            return
        if self._gymnasium_id not in gymnasium.registry:
            # Without wrappers, `action_masks` is a method of what `make` returns.
            gymnasium.register(
                self._gymnasium_id,
                f"{self._game.name}.envs:gymnasium_env",
                order_enforce=False,
                disable_env_checker=True,
            )
