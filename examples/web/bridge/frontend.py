"""What the shared code must be told about a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import attrs

import cardrules

from . import rules_files


class _Rules(Protocol):
    @property
    def players(self) -> int: ...


class _View(Protocol):
    @property
    def rules(self) -> Any: ...
    @property
    def round(self) -> int: ...


R = TypeVar("R", bound=_Rules)
V = TypeVar("V", bound=_View)
A = TypeVar("A")
E = TypeVar("E")
T = TypeVar("T")

Data: TypeAlias = dict[str, Any]
Options: TypeAlias = Mapping[str, object]
"""The fields of a form in the menu."""

YOU = "You"
WEAKER = {"hard": "normal", "normal": "easy"}
"""The level that moves in the place of one that could not."""

_LONGEST_TITLE = 40


@attrs.frozen
class RuleSet(Generic[R]):
    """Rules that the menu offers by name. An expansion is a file, which is read when needed."""

    title: str
    _load: Callable[[], R]

    @cached_property
    def rules(self) -> R:
        return self._load()


class Frontend(ABC, Generic[R, V, A, E]):
    """One game's options, computer players and words. R, V, A, E: rules, view, action, event."""

    game: cardrules.Game[R, Any, V, A, E]
    levels: Mapping[str, cardrules.Agent[V, A]]
    adviser: cardrules.Agent[V, A]
    """Gives hints."""
    analyst: cardrules.Search[R, Any, V, A, E]
    """Reviews a finished game. It is asked dozens of times, so it must be quick."""
    presets: Mapping[str, RuleSet[R]]
    """The first has the game's defaults."""
    expansions: Mapping[str, RuleSet[R]]

    def rules(self, options: Options, base: R | None = None) -> R:
        """The rule set that the menu's options stand for. Raises `ValueError`.

        What a rules file leaves out comes from `base`, or the defaults.
        """
        if options.get("rules") == "file":
            return rules_files.read(self.game, options.get("file"), base)
        return chosen(options, "rules", {**self.presets, **self.expansions}).rules

    def options(self, rules: R, title: str = "") -> dict[str, str]:
        """The menu's options that stand for `rules`. `title` names a person's own rules."""
        for name, offered in {**self.presets, **self.expansions}.items():
            if offered.rules == rules:
                return {"rules": name, "title": offered.title}
        title = "".join(filter(str.isprintable, title[:_LONGEST_TITLE])).strip() or "Own rules"
        return {"rules": "file", "title": title, "file": rules_files.write(self.game, rules)}

    @abstractmethod
    def guide(self, rules: R) -> Data:
        """What never changes in a game: its cards' words, and the topics of the Rules dialog."""

    @abstractmethod
    def line(self, event: E, view: V, names: Sequence[str]) -> str | None:
        """The log's sentence for an event, given the view after it. `None` leaves it out."""

    @abstractmethod
    def move(self, action: A, view: V) -> str:
        """A move as a hint or a review names it."""

    @abstractmethod
    def refusal(self, error: cardrules.IllegalAction, view: V | None) -> str | None:
        """The page's own sentence for a refusal, or `None` for the library's."""

    @abstractmethod
    def greyed_out(self, view: V, legal: Sequence[A]) -> Iterable[A]:
        """A move for each control that has no legal one, so that the page can say why."""

    @abstractmethod
    def standing(self, view: V, seat: int) -> tuple[int, str]:
        """A seat's score at the end, where more is better, and the same in words."""

    @abstractmethod
    def details(self, snapshot: cardrules.Snapshot[V, A, E], names: Sequence[str]) -> Data:
        """Whatever else the board shows, such as what each move will do."""


def chosen(options: Options, name: str, choices: Mapping[str, T]) -> T:
    value = options.get(name)
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices[value]


def topics(**entries: tuple[str, str]) -> Data:
    """Headings and paragraphs, under keys by which the page shows them as tips."""
    return {key: {"title": title, "text": text} for key, (title, text) in entries.items()}


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
