"""What a balance study found."""

from collections.abc import Iterator, Mapping
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

import attrs

from cardrules._balance.figures import VERSUS, Section, by_worth
from cardrules._core.checks import printable
from cardrules._formats.codec import header
from cardrules._formats.converter import unstructure
from cardrules._formats.game import AnyGame
from cardrules._formats.sheets import Sheet, as_html, as_text
from cardrules._lab.running import Stopped, interruption
from cardrules._lab.statistics import Estimate, csv_text, json_text, with_interval

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LINE = 80


@attrs.frozen(repr=False)
class BalanceReport:
    """The result of a game's `balance`. Print it for its verdicts and tables."""

    _game: AnyGame
    _sections: tuple[Section, ...]
    _marks: Mapping[str, Mapping[str, str]]
    """For each rule set, the verdict on each card that has one."""
    rules: Mapping[str, Any]
    engine: str
    agent: str
    seed: int
    games: Mapping[str, int]
    """Games played under each rule set."""
    stopped: Stopped
    figures: Mapping[str, Mapping[str, Mapping[str, Estimate]]]
    """`figures[rule set][section][label]`, such as `figures["default"]["seats"]["Seat 0"]`."""
    findings: Mapping[str, tuple[str, ...]]
    """For each rule set, the verdicts on its seats, on any classes, and last on its cards."""
    failure: str | None = None
    """What cut the run short, if a worker process died."""

    def to_json(self) -> str:
        return json_text(
            {
                **header(self._game.name),
                "type": "BalanceReport",
                "engine": self.engine,
                "agent": self.agent,
                "seed": str(self.seed),
                "stopped": self.stopped,
                "failure": self.failure,
                "rules": {name: unstructure(rules) for name, rules in self.rules.items()},
                "games": self.games,
                "figures": self.figures,
                "findings": self.findings,
            }
        )

    def to_csv(self) -> str:
        """A row for each figure."""
        rows = [
            [name, section, label, found.mean, *found.interval, found.count, self.engine]
            for name, sections in self.figures.items()
            for section, labels in sections.items()
            for label, found in labels.items()
        ]
        columns = ["rules", "section", "label", "mean", "low", "high", "count", "engine"]
        return csv_text(columns, rows)

    def plot(self) -> "Figure":
        """A matplotlib figure with a panel for each table (extra `lab`). `.savefig(path)` it."""
        from cardrules._balance.plots import draw

        evens = {1 / rules.players for rules in self.rules.values()}
        return draw(self._heading(), self._sections, self.figures, self.games, evens)

    def __repr__(self) -> str:
        return as_text(self._parts())

    def _repr_html_(self) -> str:
        return as_html(self._parts())

    def _parts(self) -> list[str | Sheet]:
        warning = [interruption(self.failure)] if self.stopped == "interrupted" else []
        # A rule set with a marked card comes first, so that another's clean verdict cannot hide it.
        played = sorted(self._marks, key=lambda name: not self._marks[name])
        verdicts = [self._verdicts(name) for name in played]
        lines = [self._heading()]
        for name, rules in self.rules.items():
            written = shorten(repr(rules), _LINE, placeholder=" ...)")  # A card list fills pages.
            lines.append(f"{printable(name)}: {self.games[name]:,} games of {written}")
        cards = [self._card_table(name) for name in played]
        tables = [table for s in self._sections if not s.column for table in self._tables(s)]
        return [*warning, *verdicts, "\n".join(lines), *cards, *tables]

    def _verdicts(self, name: str) -> str:
        *others, cards = self.findings[name]
        items = (
            fill(text, _LINE, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
            for text in (cards, *others)
        )
        return "\n".join([f"{printable(name)}:", *items])

    def _heading(self) -> str:
        return (
            f"{self._game.name}: {printable(self.agent)} in every seat, {self.engine} engine, "
            f"seed {self.seed}, 95% intervals"
        )

    def _card_table(self, name: str) -> Sheet:
        figures, marks = self.figures[name], self._marks[name]
        columns = [section for section in self._sections if section.column and figures[section.key]]
        rows = [
            [
                f"{label} ({marks[label]})" if label in marks else label,
                *(_short(figures[section.key].get(label)) for section in columns),
            ]
            for label in by_worth(self._sections, figures)
        ]
        return Sheet([f"Cards: {name}", *(section.column or "" for section in columns)], rows)

    def _tables(self, section: Section) -> Iterator[Sheet]:
        found = {name: figures[section.key] for name, figures in self.figures.items()}
        if section.grid_of:
            for name in filter(found.__getitem__, found):
                sides = [*self.figures[name][section.grid_of]]
                rows = [
                    [a, *(_short(found[name].get(a + VERSUS + b)) for b in sides)] for a in sides
                ]
                yield Sheet(["", *sides], rows, f"{section.title}: {name}")
        elif labels := section.labels(self.figures):
            digits = 3 if section.is_share else 2
            rows = [
                [
                    row,
                    *(
                        with_interval(each[row], digits) if row in each else "-"
                        for each in found.values()
                    ),
                ]
                for row in labels
            ]
            yield Sheet([section.title, *found], rows)


def _short(found: Estimate | None) -> str:
    """A figure for a table with many columns."""
    if found is None:
        return "-"
    reach = max(abs(end - found.mean) for end in found.interval)
    return f"{found.mean:z.2f} +-{reach:.2f}"
