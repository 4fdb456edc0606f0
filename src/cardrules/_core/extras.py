"""One line that says what to install, in place of a missing module's traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

_MODULES = {
    "testing": ("hypothesis",),
    "cli": ("rich",),
    "lab": ("joblib", "matplotlib", "psutil"),
    "fast": ("numba", "numpy", "platformdirs", "threadpoolctl"),
    "rl": ("pettingzoo", "gymnasium", "numpy"),
    "openspiel": ("pyspiel", "open_spiel", "numpy"),
}


class MissingExtra(ImportError):
    """A feature was used without the extra that it needs, or with one that cannot run."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports of an optional dependency."""
    try:
        yield
    except ImportError as error:
        if not isinstance(error, ModuleNotFoundError | MissingExtra):  # Such as too new a NumPy.
            cause = str(error).strip().partition("\n")[0]
            raise MissingExtra(f'{feature} cannot load the "{extra}" extra: {cause}') from error
        missing = (error.name or "").partition(".")[0]
        if missing not in _MODULES[extra]:
            raise
        raise MissingExtra(
            f'{feature} needs the "{extra}" extra: pip install "cardrules[{extra}]"', name=missing
        ) from None
