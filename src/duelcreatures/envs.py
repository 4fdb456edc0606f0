"""The Duel of Creatures for PettingZoo, Gymnasium and OpenSpiel."""

from typing import TYPE_CHECKING

from cardrules._core.lazy import lazy_names as _lazy_names
from duelcreatures._rl.adapters import ADAPTERS as _ADAPTERS

if TYPE_CHECKING:
    from cardrules._rl.encoding import Encoding
else:
    __getattr__, _ = _lazy_names(__name__, {"cardrules._rl.encoding": ("Encoding",)})

encoding = _ADAPTERS.encoding
pettingzoo_env = _ADAPTERS.pettingzoo_env
gymnasium_env = _ADAPTERS.gymnasium_env
openspiel_game = _ADAPTERS.openspiel_game
policy_agent = _ADAPTERS.policy_agent
openspiel_agent = _ADAPTERS.openspiel_agent

_ADAPTERS.register_with_gymnasium()

__all__ = [
    "Encoding",
    "encoding",
    "gymnasium_env",
    "openspiel_agent",
    "openspiel_game",
    "pettingzoo_env",
    "policy_agent",
]
