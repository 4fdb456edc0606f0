"""Trained policies and OpenSpiel bots as ordinary agents."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from cardrules._core.game import A, R, V
from cardrules._rl.encoding import Encoding

if TYPE_CHECKING:
    from cardrules._rl.adapters import Adapters

Policy: TypeAlias = Callable[[NDArray[np.float32], NDArray[np.int8]], SupportsIndex]


@lru_cache(maxsize=16)
def _encoding(make: Callable[[R], Encoding[R, V, A]], rules: R) -> Encoding[R, V, A]:
    return make(rules)


@attrs.frozen
class PolicyAgent(Generic[V, A]):
    """Asks a policy, in the encoding of the rules that it is playing under."""

    _adapters: "Adapters[Any, V, A, Any]" = attrs.field(repr=False)
    _policy: Policy

    def __call__(self, view: V, actions: Sequence[A], rng: random.Random) -> A:
        seen: Any = view
        encoding: Encoding[Any, V, A] = _encoding(self._adapters.encoding, seen.rules)
        index = self._policy(encoding.observe(view), encoding.mask(view, actions))
        return encoding.action(view, index)


@attrs.frozen
class BotAgent(Generic[V, A]):
    """Asks an OpenSpiel bot, about a state that is sampled from the view."""

    _adapters: "Adapters[Any, V, A, Any]" = attrs.field(repr=False)
    _bot: Any

    def __call__(self, view: V, actions: Sequence[A], rng: random.Random) -> A:
        seen: Any = view
        game = self._adapters.openspiel_game(seen.rules)
        bot = self._bot
        if not hasattr(bot, "step"):
            bot = bot(game, seen.seat, np.random.RandomState(int(rng.random() * 2**32)))
        action: A = game.encoding.action(view, bot.step(game.state_from_view(view, rng)))
        return action

    def __deepcopy__(self, memo: object) -> "BotAgent[V, A]":
        return self  # Tournaments copy their agents, and an OpenSpiel bot cannot be copied.
