"""Players for any `Rules`, weakest first. `Expert` needs the `fast` extra."""

from cardrules._core.lazy import names_in_stub as _names_in_stub

__getattr__, __dir__, __all__ = _names_in_stub(__name__, not_starred=("Expert",))
