"""The errors of the rules, of stored data, and of a missing extra."""

import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from importlib.util import find_spec
from types import MappingProxyType


class IllegalAction(ValueError):
    """A move, or another change to a table, that is refused.

    Nothing has changed, not even the rng, and the message gives away no hidden card. `str()` is a
    plain sentence, whose English may improve between releases. `reason` and `details` never
    change, so a frontend can translate it. Like every error of this library, it survives pickling.

    These are the reasons, each with the keys of its `details` in brackets:

    - Both games: `game_over`, `not_an_action`, `wrong_phase` (`phase`).
    - The Debt Cycle: `not_in_hand` (`card`), `unplayable_card` (`card`), `already_doubled`
      (`card`), `must_play`.
    - The Duel: `not_in_hand` (`card_id`), `class_not_allowed` (`hero_class`, the one that is
      allowed), `class_not_offered` (`hero_class`, the one chosen), `no_such_lane` (`lane`,
      `lanes`), `lane_occupied` (`lane`), `lane_empty` (`lane`), `not_enough_mana` (`tier`,
      `card_id`, `cost`, `mana`), `not_enough_hero_mana` (`cost`, `hero_mana`).
    - A `Table`, `why_not` and `preview`: `wrong_seat` (`seat`, the one whose turn or move it is).
    - A `Table`: `stale` (`version`, `expect`), `resigned` (`seat`), `nothing_to_undo`,
      `undo_forbidden`, `undo_unfair`.
    - `VectorEnv` and the RL environments: `masked_out`.

    Attributes:
        action: What was tried, or `None` if it was no move, such as an undo.
        reason: One of the codes above. A game of your own chooses its own.

    Example:
        To refuse a move in a game of your own::

            raise IllegalAction(action, "too_dear", f"That costs {cost}", cost=cost)
    """

    def __init__(self, action: object, reason: str, sentence: str, **details: int | Enum) -> None:
        super().__init__(action, reason, sentence)
        self.action = action
        self.reason = reason
        self._details = details

    @property
    def details(self) -> Mapping[str, int | Enum]:
        """The numbers and enum members that the sentence uses, by name."""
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
    """A rule set that cannot be played. It is a `ValueError`.

    Attributes:
        field: The option at fault, such as `players`.
        problem: What is wrong with it, such as `must be from 2 to 8, not 9`.
    """


class InvalidState(FieldError):
    """A position or view that the rules do not allow, or an event that cannot follow a view.

    It is a `ValueError`.

    Attributes:
        field: The part at fault, such as `debts`.
        problem: What is wrong with it.
    """


class FormatError(ValueError):
    """JSON, a save, a record or a rules file that cannot be read.

    The message names the file, if there is one, and the path or line at fault.
    """


class InvalidRulesFile(FormatError, InvalidRules):
    """A rules file with a wrong option, which a caller may catch as either of the two."""

    def __init__(self, field: str, problem: str, file: str, line: int | None) -> None:
        super().__init__(field, problem)
        self.args = field, problem, file, line

    def __str__(self) -> str:
        _, _, file, line = self.args
        return f"{file}: {super().__str__()}" + (f" (line {line})" if line else "")


class ChanceError(ValueError):
    """A roll or a draw could not be decided, so the move did not happen.

    A `Scripted` ran out of answers, a `Chance` gave one that was not on offer, an `Rng` gave a
    number outside its range, or the weights of a `pick` give no odds.
    """


class TooManyOutcomes(ValueError):
    """A move can go more ways than `Game.outcomes` may list.

    Attributes:
        limit: The limit that was passed.
    """

    def __init__(self, limit: int) -> None:
        super().__init__(limit)
        self.limit = limit

    def __str__(self) -> str:
        return (
            f"chance can fall in more than {self.limit:,} ways here; "
            "pass a higher limit, or sample with apply"
        )


# As in pyproject.toml. A bundled or vendored copy has no metadata to read them from.
EXTRAS = {
    "testing": ("hypothesis>=6.100", "jsonschema>=4.18"),
    "cli": ("rich>=14.3",),
    "lab": ("joblib>=1.5", "matplotlib>=3.8", "psutil>=6"),
    "fast": ("numba>=0.62", "numpy>=1.26", "platformdirs>=4", "threadpoolctl>=3.5"),
    "rl": ("pettingzoo>=1.28", "gymnasium>=1.4"),
    "openspiel": ("open-spiel>=2.0",),
}
_BROUGHT_ALONG = ("numpy", "pyspiel", "open_spiel")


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
        if missing not in (*_BROUGHT_ALONG, *(each.partition(">")[0] for each in EXTRAS[extra])):
            raise
        remedy = _how_to_install(" ".join(f'"{each}"' for each in EXTRAS[extra]))
        raise MissingExtra(f'{feature} needs the "{extra}" extra: {remedy}', name=missing) from None


def _how_to_install(packages: str) -> str:
    """A command for this very Python. It never names cardrules, which is in no index."""
    if hasattr(sys, "frozen"):
        return "this program was built without it"
    # PowerShell takes a leading quote for a string, so only the odd characters are quoted.
    python = re.sub(r"[^\w/:.-]+", r'"\g<0>"', sys.executable.replace("\\", "/"))
    if find_spec("pip"):  # On an Intel Mac, only an older Numba has a wheel.
        return f"{python} -m pip install --prefer-binary {packages}"
    if shutil.which("uv"):
        return f"uv pip install --python {python} {packages}"
    return f"pip --python {python} install --prefer-binary {packages}"
