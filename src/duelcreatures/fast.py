"""The compiled simulator, which needs the `fast` extra.

`simulate` plays games in bulk, and a `VectorEnv` steps a batch of them for training. The other
functions play on a `Board`, both in Python and in your own `@njit` code.
"""

from cardrules._core.errors import needs_extra as _needs_extra
from cardrules._core.lazy import names_in_stub as _names_in_stub

with _needs_extra("fast", "duelcreatures.fast"):
    import cardrules._fast.board as _board  # noqa: F401

__getattr__, __dir__, __all__ = _names_in_stub(__name__)
