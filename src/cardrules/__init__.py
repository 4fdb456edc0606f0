"""What knows no game: chance, errors, tables, records, search and tournaments."""

from cardrules._core.lazy import names_in_stub as _names_in_stub

__getattr__, __dir__, __all__ = _names_in_stub(__name__, not_starred=("testing",))
