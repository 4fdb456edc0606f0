"""The errors of the rules, of stored data, and of a missing extra."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from types import MappingProxyType


class IllegalAction(ValueError):
    """A move that the rules refuse. `reason` is a stable code, and `str()` a plain sentence."""

    def __init__(self, action: object, reason: str, sentence: str, **details: int | Enum) -> None:
        super().__init__(action, reason, sentence)
        self.action = action
        self.reason = reason
        self._details = details

    @property
    def details(self) -> Mapping[str, int | Enum]:
        """The values in the sentence, by name, so that a frontend can word it itself."""
        return MappingProxyType(self._details)

    def __str__(self) -> str:
        return str(self.args[2])


class FieldError(ValueError):
    """A problem with one named field."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field = field
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}" if self.field else self.problem


class InvalidRules(FieldError):
    """A rule set that cannot be played. `field` names the option."""


class InvalidState(FieldError):
    """A position or view that breaks an invariant. `field` names the part."""


class FormatError(ValueError):
    """JSON, a save, a record or a rules file that cannot be read. The message says where."""


class InvalidRulesFile(FormatError, InvalidRules):
    """A rules file with a wrong option, which a caller may catch as either of the two."""

    def __init__(self, field: str, problem: str, file: str, line: int | None) -> None:
        super().__init__(field, problem)
        self.args = field, problem, file, line

    def __str__(self) -> str:
        _, _, file, line = self.args
        return f"{file}: {super().__str__()}" + (f" (line {line})" if line else "")


class ChanceError(ValueError):
    """A pick had no sound odds, or its source gave no answer, or one that was not on offer."""


class TooManyOutcomes(ValueError):
    """Chance can fall in more ways than `limit`."""

    def __init__(self, limit: int) -> None:
        super().__init__(limit)
        self.limit = limit

    def __str__(self) -> str:
        return (
            f"chance can fall in more than {self.limit:,} ways here; "
            "pass a higher limit, or sample with apply"
        )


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
