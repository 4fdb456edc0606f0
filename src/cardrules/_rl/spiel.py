"""A game as OpenSpiel sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
import pyspiel

from cardrules._core.chance import Rng
from cardrules._core.checks import integer, seat_or_spectator
from cardrules._rl.encoding import Encoding
from cardrules._rl.facts import AnyFacts, TreeSize
from cardrules._rl.parameters import default_parameters, parameters_of, rules_of
from cardrules._rl.tree import CHANCE, TERMINAL, Node, recalled

Path: TypeAlias = Iterable[tuple[int, int]]

_LARGEST = 2**29  # OpenSpiel adds the bounds up in 32 bits.
_TRIES = 100  # to invent a history, after which a resampled state goes without one


@lru_cache(maxsize=16)
def load_game(facts: AnyFacts, rules: Any) -> "SpielGame":
    parameters = parameters_of(facts.game, rules)
    game: SpielGame = pyspiel.load_game(_register(facts).short_name, parameters)
    return game


@cache
def _register(facts: AnyFacts) -> Any:
    kinds = pyspiel.GameType
    game_type = pyspiel.GameType(
        short_name=f"python_{facts.game.name}",
        long_name=facts.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.CONSTANT_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        min_num_players=2,
        max_num_players=facts.most_players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=default_parameters(facts.game),
    )

    # A class and not a function: OpenSpiel lets go of it after Python has shut down, which
    # crashes if that frees it, and a class is kept alive by its own references.
    class Registered(SpielGame):
        def __init__(self, params: Mapping[str, Any] | None = None) -> None:
            super().__init__(facts, game_type, params or {})

    pyspiel.register_game(game_type, Registered)
    return game_type


class SpielGame(pyspiel.Game):  # type: ignore[misc]  # OpenSpiel ships no types.
    """Actions are the encoding's indices, and returns are payoffs."""

    def __init__(self, facts: AnyFacts, game_type: Any, params: Mapping[str, Any]) -> None:
        rules = rules_of(facts.game, params)
        coder = facts.coder(rules)
        size = TreeSize(*(min(bound, _LARGEST) for bound in facts.tree_size(rules)))
        info = pyspiel.GameInfo(
            num_distinct_actions=coder.action_count,
            max_chance_outcomes=size.widest_pick,
            num_players=rules.players,
            min_utility=0.0,
            max_utility=1.0,
            utility_sum=1.0,
            max_game_length=size.decisions,
        )
        super().__init__(game_type, info, parameters_of(facts.game, rules))
        self._coder, self.encoding = coder, Encoding(coder)
        self._facts, self._size = facts, size
        self._root = Node(coder, facts.game.new_game(rules))

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self._root)

    def state_from_view(self, view: Any, rng: Rng) -> "SpielState":
        """A state that gives a seat's `view`, with hidden cards sampled and no history."""
        self._coder.check_view(view)
        state = self._facts.game.sample_state(view, rng)
        return SpielState(self, Node(self._coder, state, (state, {})))

    def max_chance_nodes_in_history(self) -> int:
        return self._size.picks

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> "_Observer | _Recaller | None":
        """`None`, as OpenSpiel asks, for any but one seat's own view with the public facts."""
        if isinstance(iig_obs_type, Mapping):  # OpenSpiel leaves out a type that is the default.
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"this game's observers take no parameters; got {dict(params)}")
        if iig_obs_type is None:
            return _Observer(self)
        one_seat = iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if not (one_seat and iig_obs_type.public_info):
            return None
        return _Recaller() if iig_obs_type.perfect_recall else _Observer(self)

    def __reduce__(self) -> tuple[object, ...]:
        return load_game, (self._facts, self.encoding.rules)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A chance outcome is a place among the options of the pick that the rules are making."""

    def __init__(self, game: SpielGame, node: Node) -> None:
        super().__init__(game)
        self._node = node

    def current_player(self) -> int:
        return self._node.player

    def is_terminal(self) -> bool:
        return self._node.player == TERMINAL

    def returns(self) -> list[float]:
        state = self._node.state
        return [0.0] * state.rules.players if state.result is None else [*state.result.payoffs]

    def view(self, seat: int | None) -> Any:
        """The game's own `View`. At a chance node, it is from before the action that waits."""
        return self._node.view(seat)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self._node.question is None:
            raise ValueError("this is not a chance node")
        weights = self._node.question.weights
        total = sum(weights)
        return [(place, weight / total) for place, weight in enumerate(weights)]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """A state that `player` cannot tell from this one, made only from what it has seen."""
        node, game = self._node, self.get_game()
        player = integer("player", player)
        seat_or_spectator(player, game.num_players())
        if node.player == CHANCE:
            raise ValueError("a chance node cannot be resampled")
        rng: Any = SimpleNamespace(random=sampler)
        facts, events = game._facts, node.events(player)
        for _ in range(_TRIES if node.origin is None else 0):
            if (answers := facts.imagine_chance(node.state.rules, events, rng)) is not None:
                return _arrived(game, *node.retold(facts.public_picks, iter(answers)))
        state = facts.game.sample_state(node.view(player), rng)
        return SpielState(game, Node(node.coder, state, (state, {player: node.recall(player)})))

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._node.choices())

    def _apply_action(self, action: int) -> None:
        self._node = self._node.child(action)

    def _action_to_string(self, player: int, action: int) -> str:
        node = self._node
        if player != CHANCE:
            try:
                return repr(node.coder.action(node.view(player), node.coder.checked_index(action)))
            except ValueError:
                return f"action {action}"
        if node.question is None or not 0 <= action < len(node.question.options):
            return f"outcome {action}"
        return f"{node.question.what}: {node.question.options[action]}"

    def __str__(self) -> str:
        """The whole state, secrets included, as OpenSpiel expects."""
        node = self._node
        text = node.coder.game.to_json(node.state)
        return text if node.question is None else f"{text}\n{node.pending!r} {node.answers}"

    def __repr__(self) -> str:
        # OpenSpiel's own is `str`, but reprs end up in logs.
        return f"<OpenSpiel state after {len(self.history())} actions: {self._node.state!r}>"

    def __reduce__(self) -> tuple[object, ...]:
        path = [(step.player, step.action) for step in self.full_history()]
        return _arrived, (self.get_game(), self._node, path)


def state_as_told(game: SpielGame, view: Any, events: Sequence[object], rng: Rng) -> SpielState:
    """`state_from_view`, with the information state that the seat's `events` make."""
    coder = game._coder
    if not events and view != game._root.view(view.seat):  # Nobody has told it anything.
        return game.state_from_view(view, rng)
    state = coder.game.sample_state(view, rng)
    return SpielState(game, Node(coder, state, (state, {view.seat: recalled(view.seat, events)})))


def _arrived(game: SpielGame, node: Node, path: Path) -> SpielState:
    """A state at `node`, whose history is `path`."""
    # OpenSpiel adds to a history only in apply_action, so a stand-in for the rules takes the path.
    stand_in: Any = SimpleNamespace(player=CHANCE, child=lambda index: stand_in)
    state = SpielState(game, stand_in)
    for stand_in.player, index in path:
        state.apply_action(index)
    state._node = node
    return state


class _Observer:
    """The present view: the encoding's vector, whose blocks are in `dict`, or its repr."""

    def __init__(self, game: SpielGame) -> None:
        self._encoding = game.encoding
        self.tensor = np.zeros(game.encoding.size, np.float32)
        self.dict = {
            name: self.tensor[block.span].reshape(block.rows, -1)
            for name, block in game.encoding.blocks.items()
        }

    def set_from(self, state: SpielState, player: int) -> None:
        self.tensor[:] = self._encoding.observe(state.view(player))

    def string_from(self, state: SpielState, player: int) -> str:
        return repr(state.view(player))


class _Recaller:
    """The information state, which is text only."""

    def __init__(self) -> None:
        self.tensor = None
        self.dict: dict[str, object] = {}

    def set_from(self, state: SpielState, player: int) -> None:
        """There is no tensor to fill."""

    def string_from(self, state: SpielState, player: int) -> str:
        return state._node.recall(player)
