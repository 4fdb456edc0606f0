"""The groups of figures in a balance report, as its tables and its plot both lay them out."""

from collections.abc import Mapping, Sequence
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
    grid_of: str | None = None
    """For a grid, the section whose labels are its rows and its columns."""
    noun: str | None = None
    """What the verdicts call it, if they judge its scores."""
    column: str | None = None
    """Its heading in the table of cards, if its labels are cards."""
    is_trial: bool = False

    def labels(self, figures: Figures) -> list[str]:
        """Those that any of the rule sets has a figure for."""
        return list(dict.fromkeys(label for found in figures.values() for label in found[self.key]))


def by_worth(
    sections: Sequence[Section], figures: Mapping[str, Mapping[str, Estimate]]
) -> list[str]:
    """One rule set's cards, the best first: by their trials, or else by `card_worth`."""
    columns = [figures[section.key] for section in sections if section.column]
    trials = (figures[section.key] for section in sections if section.is_trial)
    worths = next(trials, None) or figures["card_worth"]
    ranked = sorted(worths, key=lambda label: -worths[label].mean)
    return [*dict.fromkeys([*ranked, *(label for found in columns for label in found)])]
