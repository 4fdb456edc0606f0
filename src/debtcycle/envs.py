"""The Debt Cycle for PettingZoo, Gymnasium and OpenSpiel."""

from cardrules._core.lazy import names_in_stub as _names_in_stub
from debtcycle._adapters import ADAPTERS as _ADAPTERS

__getattr__, __dir__, __all__ = _names_in_stub(__name__)

_ADAPTERS.register_with_gymnasium()
