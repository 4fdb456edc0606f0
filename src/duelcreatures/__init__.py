"""The Duel of Creatures, designed by the author of The Code Note: defeat the enemy hero."""

from cardrules._core.lazy import names_in_stub as _names_in_stub

__getattr__, __dir__, __all__ = _names_in_stub(
    __name__, not_starred=("agents", "envs", "fast", "strategies")
)
