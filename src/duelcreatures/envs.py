"""The Duel of Creatures for PettingZoo, Gymnasium and OpenSpiel."""

from cardrules._extras import needs_extra as _needs_extra

with _needs_extra("rl", "duelcreatures.envs"):
    from cardrules._encoding import Encoding
    from duelcreatures._adapters import ADAPTERS as _ADAPTERS
    from duelcreatures._encoding import encoding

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
