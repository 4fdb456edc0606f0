"""One line that says what to install, in place of a missing module's traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

_MODULES = {
    "testing": ("hypothesis",),
    "cli": ("rich",),
    "lab": ("joblib", "matplotlib", "psutil"),
    "fast": ("numba", "numpy"),
    "rl": ("pettingzoo", "gymnasium", "numpy"),
    "openspiel": ("pyspiel", "open_spiel", "numpy"),
}


class MissingExtra(ImportError):
    """A feature was used without the extra that it needs."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports of an optional dependency."""
    try:
        yield
    except (ModuleNotFoundError, MissingExtra) as error:
        missing = (error.name or "").partition(".")[0]
        if missing not in _MODULES[extra]:
            raise
        raise MissingExtra(
            f'{feature} needs the "{extra}" extra: pip install "cardrules[{extra}]"', name=missing
        ) from None
