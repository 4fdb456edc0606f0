"""A trained policy as an ordinary agent."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Generic, SupportsIndex, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from cardrules._core.game import A, R, V
from cardrules._rl.coder import Coder
from cardrules._rl.encoding import Encoding
from cardrules._rl.facts import GameFacts

Policy: TypeAlias = Callable[[NDArray[np.float32], NDArray[np.int8]], SupportsIndex]


@lru_cache(maxsize=16)
def _encoding(coder: Callable[[R], Coder[R, V, A]], rules: R) -> Encoding[R, V, A]:
    return Encoding(coder(rules))


@attrs.frozen
class PolicyAgent(Generic[V, A]):
    """Asks a policy, in the encoding of the rules that it is playing under."""

    _facts: GameFacts[Any, V, A, Any] = attrs.field(repr=False)
    _policy: Policy

    def __call__(self, view: V, actions: Sequence[A], rng: random.Random) -> A:
        seen: Any = view
        encoding: Encoding[Any, V, A] = _encoding(self._facts.coder, seen.rules)
        index = self._policy(encoding.observe(view), encoding.mask(view, actions))
        return encoding.action(view, index)
