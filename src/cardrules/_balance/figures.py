"""What either engine tells of a game, what that says of each card, and how figures are grouped.

Chance deals at known odds, so every deal is a small controlled trial. Sum, over the deals, how far
the payoff was above par times how much more often the card came than was due. Divided by the
copies that were due, that is how much better the card is than an average one from the same deck.
How the card is played does not enter, and neither does how long the game lasts.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple, TypeAlias

import attrs

from cardrules._lab.statistics import Estimate, Tally

# The kernels' notes have a row for each kind of card, and these columns for each seat in turn.
# They count DEALT and DUE in parts of WHOLE, and may keep what they like in SCRATCH.
DEALT, DUE, PLAYS, DRAWN, SWING, SCRATCH, COLUMNS = range(7)
WHOLE = 2**30

# As if two more copies had been dealt, each half a payoff from par. It keeps a rare card honest.
_DOUBT = 2 * 0.5**2


class Deals(NamedTuple):
    """What chance gave in one game, by seat and then by place in the card list."""

    dealt: list[list[float]]
    due: list[list[float]]

    @classmethod
    def none(cls, seats: int, kinds: int) -> "Deals":
        return cls(*([[0.0] * kinds for _ in range(seats)] for _ in cls._fields))

    def add(self, seat: int, before: Sequence[int], after: Sequence[int]) -> None:
        """`seat` drew from a deck, which had these counts."""
        share = 1 - sum(after) / sum(before)
        for kind, (had, left) in enumerate(zip(before, after, strict=True)):
            self.dealt[seat][kind] += had - left
            self.due[seat][kind] += had * share


class Facts(NamedTuple):
    """One finished game. What concerns cards is by place in the card list."""

    payoffs: Sequence[float]
    steps: int
    rounds: int
    ending: Enum
    deals: Deals
    plays: Sequence[Sequence[int]]
    """For each seat, the copies that it played."""
    drawn: Sequence[int]
    """The copies that reached a hand, by any means."""
    swings: Sequence[int] = ()
    """What the plays did at once to their players' leads, summed over the rivals."""


class CardTallies:
    """Each card's worth when dealt, and how often it is played, over many games."""

    def __init__(self) -> None:
        self._worths: defaultdict[int, Tally] = defaultdict(Tally)
        self._plays: defaultdict[int, Tally] = defaultdict(Tally)
        self._payoffs: dict[int, tuple[list[float], int]] = {}

    def add_plays(self, facts: Facts) -> None:
        for kind, (drawn, *plays) in enumerate(zip(facts.drawn, *facts.plays, strict=True)):
            if drawn:
                self._plays[kind].add(sum(plays), drawn)

    def add_deals(self, setting: int, facts: Facts) -> None:
        above_par = self._above_par(setting, facts.payoffs)
        by_kind = (zip(*by_seat, strict=True) for by_seat in facts.deals)
        for kind, (dealt, due) in enumerate(zip(*by_kind, strict=True)):
            if copies := sum(due):
                seats = zip(dealt, due, above_par, strict=True)
                gain = sum([(came - owed) * above for came, owed, above in seats])
                self._worths[kind].add(gain, copies)

    def worths(self) -> dict[int, Estimate]:
        return {kind: self._worths[kind].quantity(_DOUBT) for kind in sorted(self._worths)}

    def play_rates(self) -> dict[int, Estimate]:
        return {kind: self._plays[kind].share() for kind in sorted(self._plays)}

    def _above_par(self, setting: int, payoffs: Sequence[float]) -> list[float]:
        """Par is a seat's mean payoff so far. It takes noise away, and being past, adds no bias."""
        totals, games = self._payoffs.get(setting) or ([1 / len(payoffs)] * len(payoffs), 1)
        pairs = [*zip(payoffs, totals, strict=True)]
        self._payoffs[setting] = [paid + total for paid, total in pairs], games + 1
        return [paid - total / games for paid, total in pairs]


RuleSetFigures: TypeAlias = Mapping[str, Mapping[str, Estimate]]
"""By section, and then by label."""
Figures: TypeAlias = Mapping[str, RuleSetFigures]

VERSUS = " v "


@attrs.frozen
class Section:
    """One group of figures. The labels of a grid read "row v column"."""

    key: str
    title: str
    is_share: bool = True
    is_score: bool = False
    grid_of: str = ""
    """For a grid, the section whose labels are its rows and its columns."""
    noun: str = ""
    """What the verdicts call it, if they judge its scores."""
    column: str = ""
    """Its heading in the table of cards, if its labels are cards."""
    is_trial: bool = False

    def labels(self, figures: Figures) -> list[str]:
        """Those that any of the rule sets has a figure for."""
        return list(dict.fromkeys(label for found in figures.values() for label in found[self.key]))

    def grid(self, figures: RuleSetFigures) -> dict[str, list[Estimate | None]]:
        """Each row of a grid, under its label. The columns are in the same order."""
        found, sides = figures[self.key], figures[self.grid_of]
        return {row: [found.get(row + VERSUS + column) for column in sides] for row in sides}


def by_worth(sections: Sequence[Section], figures: RuleSetFigures) -> list[str]:
    """One rule set's cards, the best first: by their trials, or else by `card_worth`."""
    columns = [figures[section.key] for section in sections if section.column]
    trials = (figures[section.key] for section in sections if section.is_trial)
    worths = next(trials, None) or figures["card_worth"]
    ranked = sorted(worths, key=lambda label: -worths[label].mean)
    return [*dict.fromkeys([*ranked, *(label for found in columns for label in found)])]
