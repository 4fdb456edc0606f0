"""The errors of the rules and of stored data. Each keeps its parts in `args`, so it pickles."""

from collections.abc import Mapping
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
