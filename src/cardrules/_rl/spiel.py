"""A game as OpenSpiel sees it, with its rule set as OpenSpiel's parameters.

Each number or switch of `Rules` is a parameter. The other options, if they are not the defaults,
are JSON in the parameter `rules`. Nothing is written twice, so no parameter can be overruled.
"""

import json
import random
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any, Generic, cast, get_args
from urllib.parse import quote, unquote

import attrs
import numpy as np
import pyspiel
from numpy.typing import NDArray

from cardrules._core.chance import Rng
from cardrules._core.checks import integer, seat_or_spectator
from cardrules._core.game import A, R, V
from cardrules._core.timeline import Rewind
from cardrules._formats.files import parse_object
from cardrules._formats.game import AnyGame
from cardrules._play.seat import SeatTaker
from cardrules._rl.encoding import Encoding, SeatView, TreeSize, encoding_for
from cardrules._rl.tree import (
    CHANCE,
    RECALLED_MOVES,
    TERMINAL,
    History,
    Memory,
    Node,
    Origin,
    SomeEncoding,
)

Parameters = Mapping[str, int | str]

_NO_LIMIT = -1
_LARGEST = 2**29  # OpenSpiel adds the bounds up in 32 bits.
_TRIES = 100  # to invent a history, after which a resampled state goes without one


def _parameters_of(game: AnyGame, rules: object) -> dict[str, int | str]:
    data, usual = (json.loads(game.to_json(each)) for each in (rules, game.rules_type()))
    plain = {field.name: data.pop(field.name) for field in _plain_options(game)}
    # Quoted, since a game string gives commas, brackets and equals signs a meaning.
    text = quote(json.dumps(data, separators=(",", ":")), safe="")
    plain["rules"] = "" if data.items() <= usual.items() else text
    return {name: _NO_LIMIT if value is None else value for name, value in plain.items()}


def _rules_of(game: AnyGame, parameters: Parameters) -> object:
    text = str(parameters.get("rules", ""))
    data = parse_object(unquote(text)) if text else {}
    for field in _plain_options(game):
        value = parameters.get(field.name, field.default)
        # A user's JSON may be a whole rule set. OpenSpiel fills in every default before we are
        # asked, so only a changed value is known to have been given beside it.
        if field.name not in data or value != field.default:
            unlimited = value == _NO_LIMIT and type(None) in get_args(field.type)
            data[field.name] = None if unlimited else value
    return game.from_json(json.dumps(data), game.rules_type) if text else game.rules_type(**data)


def _plain_options(game: AnyGame) -> "list[attrs.Attribute[int]]":
    return [field for field in attrs.fields(game.rules_type) if isinstance(field.default, int)]


@lru_cache(maxsize=16)
def load_game(encoding: SomeEncoding) -> "SpielGame":
    name = _register(cast(Hashable, type(encoding))).short_name
    game: SpielGame = pyspiel.load_game(name, _parameters_of(encoding._game, encoding.rules))
    return game


@cache
def _register(kind: type[SomeEncoding]) -> pyspiel.GameType:
    game, kinds = kind._game, pyspiel.GameType
    game_type = pyspiel.GameType(
        short_name=f"python_{game.name}",
        long_name=kind._title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.CONSTANT_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        min_num_players=2,
        max_num_players=kind._most_players,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_parameters_of(game, game.rules_type()),
    )

    # A class and not a function: OpenSpiel lets go of it after Python has shut down, which
    # crashes if that frees it, and a class is kept alive by its own references.
    class Registered(SpielGame):
        def __init__(self, params: Parameters | None = None) -> None:
            super().__init__(encoding_for(kind, _rules_of(game, params or {})), game_type)

    pyspiel.register_game(game_type, Registered)
    return game_type


class SpielGame(pyspiel.Game):  # type: ignore[misc]  # OpenSpiel ships no types.
    """Actions are the encoding's indices, and returns are payoffs."""

    def __init__(self, encoding: SomeEncoding, game_type: pyspiel.GameType) -> None:
        game, rules = encoding._game, encoding.rules
        size = TreeSize(*(min(bound, _LARGEST) for bound in encoding._tree_size()))
        info = pyspiel.GameInfo(
            num_distinct_actions=encoding.action_count,
            max_chance_outcomes=size.widest_pick,
            num_players=rules.players,
            min_utility=0.0,
            max_utility=1.0,
            utility_sum=1.0,
            max_game_length=size.decisions,
        )
        super().__init__(game_type, info, _parameters_of(game, rules))
        self.encoding = encoding
        self._most_picks = size.picks
        self._root = Node(encoding, game.new_game(rules))

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self._root)

    def state_from_view(self, view: object, rng: Rng) -> "SpielState":
        """A state that gives a seat's `view`, with hidden cards sampled and no history."""
        self.encoding._check_view(view)
        return self._sampled(view, rng, {})

    def _sampled(self, view: object, rng: Rng, memories: dict[int, Memory]) -> "SpielState":
        state = self.encoding._game.sample_state(view, rng)
        return SpielState(self, Node(self.encoding, state, Origin(state, memories)))

    def max_chance_nodes_in_history(self) -> int:
        return self._most_picks

    def make_py_observer(
        self,
        iig_obs_type: "pyspiel.IIGObservationType | None" = None,
        params: Parameters | None = None,
    ) -> "_Observer | None":
        """`None`, as OpenSpiel asks, for any but one seat's own view with the public facts."""
        if isinstance(iig_obs_type, Mapping):  # OpenSpiel leaves out a type that is the default.
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"this game's observers take no parameters; got {dict(params)}")
        if iig_obs_type is None:
            return _Observer(self.encoding)
        one_seat = iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if not (one_seat and iig_obs_type.public_info):
            return None
        return (_Recaller if iig_obs_type.perfect_recall else _Observer)(self.encoding)

    def __reduce__(self) -> tuple[object, ...]:
        return load_game, (self.encoding,)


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
        result = self._node.state.result
        return [0.0] * self._node.encoding.rules.players if result is None else [*result.payoffs]

    def view(self, seat: int | None) -> Any:
        """The game's own `View`. At a chance node, it is from before the action that waits."""
        return self._node.view(seat)

    def events(self, seat: int) -> list[object]:
        """The events that `seat` has been told in this state's history, oldest first."""
        return self._node.told(self._checked(seat), self._node.moves)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self._node.question is None:
            raise ValueError("this is not a chance node")
        _, options, weights = self._node.question
        if weights is None:
            return [*enumerate([1 / len(options)] * len(options))]
        total = sum(weights)
        return [*enumerate([weight / total for weight in weights])]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """A state that `player` cannot tell from this one, made only from what it has seen."""
        node, player = self._node, self._checked(player)
        game: SpielGame = self.get_game()
        if node.player == CHANCE:
            raise ValueError("a chance node cannot be resampled")
        rng = cast("Rng", SimpleNamespace(random=sampler))
        events = node.told(player, node.moves)
        for _ in range(_TRIES if node.origin is None else 0):
            if (secrets := node.encoding._sample_secrets(events, rng)) is not None:
                return _arrived(game, *node.retold(iter(secrets)))
        return game._sampled(node.view(player), rng, {player: node.memory(player)})

    def _checked(self, seat: int) -> int:
        seat = integer("seat", seat)
        seat_or_spectator(seat, self._node.encoding.rules.players)
        return seat

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._node.choices())

    def _apply_action(self, action: int) -> None:
        self._node = self._node.child(action)

    def _action_to_string(self, player: int, action: int) -> str:
        node = self._node
        if player != CHANCE:
            try:
                return repr(node.encoding.action(node.view(player), action))
            except ValueError:
                return f"action {action}"
        if node.question is None or not 0 <= action < len(node.question.options):
            return f"outcome {action}"
        return f"{node.question.what}: {node.question.options[action]}"

    def __str__(self) -> str:
        """The whole state, secrets included, as OpenSpiel expects."""
        node = self._node
        text, waits = node.encoding._game.to_json(node.state), node.unfinished
        return text if waits is None else f"{text}\n{waits.action!r} {waits.answers}"

    def __repr__(self) -> str:
        # OpenSpiel's own is `str`, but reprs end up in logs.
        return f"<OpenSpiel state after {len(self.history())} actions: {self._node.state!r}>"

    def __reduce__(self) -> tuple[object, ...]:
        history = [(step.player, step.action) for step in self.full_history()]
        return _arrived, (self.get_game(), self._node, history)


def _arrived(game: SpielGame, node: Node, history: History) -> SpielState:
    """A state at `node`, with this history."""
    # OpenSpiel adds to a history only in apply_action, so a stand-in for the rules goes through it.
    stand_in = SimpleNamespace(player=CHANCE)
    stand_in.child = lambda index: stand_in
    state = SpielState(game, cast("Node", stand_in))
    for stand_in.player, index in history:
        state.apply_action(index)
    state._node = node
    return state


class _Observer:
    """The present view: the encoding's vector, whose blocks are in `dict`, or its repr."""

    def __init__(self, encoding: SomeEncoding, **more: tuple[int, int]) -> None:
        """`more` has the rows and columns of blocks that follow the encoding's."""
        self._encoding = encoding
        shapes = {name: (b.rows, len(b.features)) for name, b in encoding.blocks.items()} | more
        ends = np.cumsum([rows * columns for rows, columns in shapes.values()])
        self.tensor = np.zeros(ends[-1], np.float32)
        self.dict: dict[str, NDArray[np.float32]] = {
            name: part.reshape(shapes[name])
            for name, part in zip(shapes, np.split(self.tensor, ends[:-1]), strict=True)
        }

    def set_from(self, state: SpielState, player: int) -> None:
        self.tensor[: self._encoding.size] = self._encoding.observe(state.view(player))

    def string_from(self, state: SpielState, player: int) -> str:
        return repr(state.view(player))


class _Recaller(_Observer):
    """The information state: the view with the latest moves, or a key to all that was told."""

    def __init__(self, encoding: SomeEncoding) -> None:
        players = encoding.rules.players
        super().__init__(
            encoding,
            seat=(1, players),
            movers=(RECALLED_MOVES, players),
            moves=(RECALLED_MOVES, encoding._public_moves),
        )

    def set_from(self, state: SpielState, player: int) -> None:
        self.tensor.fill(0)
        super().set_from(state, player)
        self.dict["seat"][0, player] = 1
        for row, (mover, move) in enumerate(state._node.memory(player).moves):
            self.dict["movers"][row, mover] = self.dict["moves"][row, move] = 1

    def string_from(self, state: SpielState, player: int) -> str:
        return f"seat {player} {state._node.memory(player).digest.hex()}"


@attrs.frozen
class BotAgent(SeatTaker, Generic[R, V, A]):
    """Asks a bot about a state that is sampled from the view, and remembers its seat's events.

    A trained policy is looked up by information state, and the events are that state.
    """

    _kind: type[Encoding[R, V, A]] = attrs.field(repr=False)
    _bot: "pyspiel.Bot"
    """Or a function that makes one."""
    _feed: list[object] = attrs.field(factory=list, repr=False, eq=False)
    """`None` stands for what was taken back, so that a `Rewind` finds its place."""

    def __call__(self, view: V, actions: Sequence[A], rng: random.Random) -> A:
        seen = cast("SeatView[R]", view)
        encoding = encoding_for(self._kind, seen.rules)
        game = load_game(encoding)
        bot = self._bot
        if not hasattr(bot, "step"):
            bot = bot(game, seen.seat, np.random.RandomState(int(rng.random() * 2**32)))
        if callable(made_for := getattr(bot, "player_id", None)) and made_for() != seen.seat:
            problem = f"a bot for seat {made_for()} is playing seat {seen.seat}"
            remedy = "give openspiel_agent a function (game, seat, random_state) that makes one"
            raise ValueError(f"{problem}; {remedy}")
        self._forget_a_finished_game()
        events = [event for event in self._feed if event is not None]
        # Without events, only a seat at the deal knows all that it would have been told.
        is_told = events or view == game._root.view(seen.seat)
        memories = {seen.seat: Memory.of().after(events, encoding)} if is_told else {}
        return encoding.action(view, bot.step(game._sampled(view, rng, memories)))

    def observe(self, event: object) -> None:
        if isinstance(event, Rewind):
            self._feed[event.to :] = [None] * (len(self._feed) - event.to + 1)
        else:
            self._forget_a_finished_game()
            self._feed.append(event)

    def _forget_a_finished_game(self) -> None:
        """For a loop of the user's own, which keeps one agent from game to game."""
        if self._feed and hasattr(self._feed[-1], "result"):
            self._feed.clear()

    def _take_seat(self, *details: object) -> "BotAgent[R, V, A]":
        return BotAgent(self._kind, self._bot)

    def __deepcopy__(self, memo: object) -> "BotAgent[R, V, A]":
        return BotAgent(self._kind, self._bot, [*self._feed])  # A bot cannot be copied.
