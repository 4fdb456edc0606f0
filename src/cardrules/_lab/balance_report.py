"""What a balance study found."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from cardrules._core.wording import printable
from cardrules._formats.codec import codec_for
from cardrules._formats.converter import unstructure
from cardrules._formats.game import AnyGame
from cardrules._lab.running import Stopped
from cardrules._lab.sheets import csv_text, json_text, text_table, with_interval
from cardrules._lab.statistics import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VERSUS = " v "


@attrs.frozen
class Section:
    """One group of figures. The labels of a grid read "row v column"."""

    key: str
    title: str
    is_share: bool = True
    is_score: bool = False
    is_grid: bool = False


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

    def to_json(self) -> str:
        return json_text(
            {
                **codec_for(self._game).header(),
                "type": "BalanceReport",
                "engine": self.engine,
                "agent": self.agent,
                "seed": str(self.seed),
                "stopped": self.stopped,
                "rules": {name: unstructure(rules) for name, rules in self.rules.items()},
                "games": self.games,
                "figures": self.figures,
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
        header = ["rules", "section", "label", "mean", "low", "high", "count", "engine"]
        return csv_text(header, rows)

    def plot(self) -> "Figure":
        """A matplotlib figure with a panel for each table (extra `lab`). `.savefig(path)` it."""
        from cardrules._lab.plots import draw

        return draw(self)

    def __repr__(self) -> str:
        lines = [self._heading()]
        lines += [
            f"{printable(n)}: {self.games[n]:,} games of {r!r}" for n, r in self.rules.items()
        ]
        if self.stopped == "interrupted":
            lines.append("Interrupted: these are the results so far.")
        tables = [table for section in self._sections for table in self._tables(section)]
        return "\n\n".join(["\n".join(lines), *tables])

    def _heading(self) -> str:
        return (
            f"{self._game.name}: {printable(self.agent)} in every seat, {self.engine} engine, "
            f"seed {self.seed}, 95% intervals"
        )

    def _labels(self, section: Section) -> list[str]:
        found = (label for sections in self.figures.values() for label in sections[section.key])
        return list(dict.fromkeys(found))

    def _grid_names(self, section: Section) -> list[str]:
        return list(dict.fromkeys(label.partition(VERSUS)[0] for label in self._labels(section)))

    def _tables(self, section: Section) -> Iterator[str]:
        def cell(name: str, label: str, digits: int) -> str:
            found = self.figures[name][section.key].get(label)
            return "-" if found is None else with_interval(found, digits)

        if section.is_grid:
            sides = self._grid_names(section)
            for name in (name for name in self.figures if self.figures[name][section.key]):
                rows = [[a, *(cell(name, a + VERSUS + b, 2) for b in sides)] for a in sides]
                yield f"{section.title}: {printable(name)}\n{text_table(['', *sides], rows)}"
        elif labels := self._labels(section):
            digits = 3 if section.is_share else 2
            rows = [[row, *(cell(name, row, digits) for name in self.figures)] for row in labels]
            yield text_table([section.title, *self.figures], rows)
