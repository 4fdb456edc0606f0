"""The groups of figures in a balance report, as its tables and its plot both lay them out."""

from collections.abc import Mapping
from typing import TypeAlias

import attrs

from cardrules._lab.statistics import Estimate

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
    is_grid: bool = False

    def labels(self, figures: Figures) -> list[str]:
        """Those that any of the rule sets has a figure for."""
        return list(dict.fromkeys(label for found in figures.values() for label in found[self.key]))

    def sides(self, figures: Figures) -> list[str]:
        """The names of a grid's rows, which are also those of its columns."""
        return list(dict.fromkeys(label.partition(VERSUS)[0] for label in self.labels(figures)))
