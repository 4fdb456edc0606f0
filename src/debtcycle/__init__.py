"""The Debt Cycle, designed by pranavcl, jrrom and VJ3: get rid of your Debt cards."""

from cardrules._core.lazy import names_in_stub as _names_in_stub

__getattr__, __dir__, __all__ = _names_in_stub(
    __name__, not_starred=("agents", "envs", "fast", "strategies")
)
