"""The groups of figures in a balance report, as its tables and its plot both lay them out."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypeVar

import attrs

from cardrules._lab.statistics import Estimate

K = TypeVar("K")

Figures: TypeAlias = Mapping[str, Mapping[str, Mapping[str, Estimate]]]
"""By rule set, then section, then label."""

VERSUS = " v "


@attrs.frozen
class Section:
    """One group of figures. The labels of a grid read "row v column"."""

    key: str
    title: str
    is_share: bool = True
    is_score: bool = False
    grid_of: str | None = None
    """For a grid, the section whose labels are its rows and its columns."""
    noun: str | None = None
    """What the report's closing sentences call it, if they judge it."""

    def labels(self, figures: Figures) -> list[str]:
        """Those that any of the rule sets has a figure for."""
        return list(dict.fromkeys(label for found in figures.values() for label in found[self.key]))


def labels_for(titles: Mapping[K, str], names: Iterable[str]) -> dict[K, str]:
    """The titles, with the name added where two are the same."""
    counts = Counter(titles.values())
    pairs = zip(titles.items(), names, strict=True)
    return {
        key: title if counts[title] == 1 else f"{title} ({name})" for (key, title), name in pairs
    }
