"""What a balance study found."""

from collections.abc import Iterator, Mapping
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

import attrs

from cardrules._core.checks import printable
from cardrules._formats.converter import unstructure
from cardrules._formats.game import AnyGame
from cardrules._formats.header import header
from cardrules._formats.sheets import Sheet, as_html, as_text
from cardrules._lab.exports import csv_text, json_text, with_interval
from cardrules._lab.running import Stopped, interruption
from cardrules._lab.sections import VERSUS, Section
from cardrules._lab.statistics import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LINE = 80


@attrs.frozen(repr=False)
class BalanceReport:
    """The result of a game's `balance`. Print it for its tables."""

    _game: AnyGame
    _sections: tuple[Section, ...]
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
    """For each rule set, sentences that say what is out of line and what is noise."""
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
        from cardrules._lab.plots import draw

        evens = {1 / rules.players for rules in self.rules.values()}
        return draw(self._heading(), self._sections, self.figures, self.games, evens)

    def __repr__(self) -> str:
        return as_text(self._parts())

    def _repr_html_(self) -> str:
        return as_html(self._parts())

    def _parts(self) -> list[str | Sheet]:
        lines = [self._heading()]
        for name, rules in self.rules.items():
            written = shorten(repr(rules), _LINE, placeholder=" ...)")  # A card list fills pages.
            lines.append(f"{printable(name)}: {self.games[name]:,} games of {written}")
        if self.stopped == "interrupted":
            lines.append(interruption(self.failure))
        tables = [table for section in self._sections for table in self._tables(section)]
        findings = [
            "\n".join(
                [
                    f"{printable(name)}:",
                    *(fill(s, _LINE, initial_indent="- ", subsequent_indent="  ") for s in found),
                ]
            )
            for name, found in self.findings.items()
            if found
        ]
        return ["\n".join(lines), *tables, *findings]

    def _heading(self) -> str:
        return (
            f"{self._game.name}: {printable(self.agent)} in every seat, {self.engine} engine, "
            f"seed {self.seed}, 95% intervals"
        )

    def _tables(self, section: Section) -> Iterator[Sheet]:
        def cell(name: str, label: str, digits: int) -> str:
            found = self.figures[name][section.key].get(label)
            if found is not None and section.grid_of:  # Short, so that more classes fit.
                reach = max(abs(end - found.mean) for end in found.interval)
                return f"{found.mean:.{digits}f} +-{reach:.{digits}f}"
            return "-" if found is None else with_interval(found, digits)

        if section.grid_of:
            for name in (name for name in self.figures if self.figures[name][section.key]):
                sides = [*self.figures[name][section.grid_of]]
                rows = [[a, *(cell(name, a + VERSUS + b, 2) for b in sides)] for a in sides]
                yield Sheet(["", *sides], rows, f"{section.title}: {name}")
        elif labels := section.labels(self.figures):
            digits = 3 if section.is_share or section.noun else 2
            rows = [[row, *(cell(name, row, digits) for name in self.figures)] for row in labels]
            yield Sheet([section.title, *self.figures], rows)
