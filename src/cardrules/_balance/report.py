"""What a balance study found."""

from collections.abc import Iterator, Mapping
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

import attrs

from cardrules._balance.figures import Figures, Section, by_worth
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
    """What a game's `balance` found. Print it for its verdicts and tables.

    `figures` has these sections, each of which maps a label to an `Estimate`:

    - `seats`: each seat's mean payoff.
    - `length`: the rounds and the moves in a game.
    - `endings`: the share of each ending, and of shared wins.
    - `play_rate`: for each card, the share of the copies dealt that were played.
    - `card_worth`: how much a seat's payoff rises when chance deals it that card, and not an
      average one from the same deck. So it falls as a good card gets more copies. It covers the
      draw phase in The Debt Cycle. In the Duel it covers every draw, and the figures are small,
      because most of a deck is drawn in the end.

    The Debt Cycle adds these:

    - `trial_worth`, if there are own cards: a card's `card_worth` in the published deck, to which
      five copies of an own card are added.
    - `card_swings`: what one play does at once to its player's lead, which is the others' mean
      debt less their own.
    - `card_scores`: the mean payoff of players who played that card. It shows in which positions
      a card is played, and not how good it is.

    The Duel adds these:

    - `deck_worth`: the score of an army with two copies of a card, against the same army with two
      Silvers in their place. Even is 0.5.
    - `classes`: each class's score against the others. Every pair that the rules allow is played
      equally often, whatever the agent would choose.
    - `matchups`: each pair's score over both seats, with labels such as "Elf v Wizard".
    - `seats_free_choice`: as `seats`, from further games in which the agent chooses the classes.

    Attributes:
        rules: Each rule set, by its name.
        engine: "python" or "fast".
        agent: The name of the agent that played.
        seed: The seed that `balance` was given.
        games: The games played under each rule set, apart from trials and free choices of class.
        stopped: "complete", or "interrupted" if these are only the results so far.
        figures: By rule set, section and label, as in `figures["default"]["seats"]["Seat 0"]`.
            A card's label is its title.
        findings: For each rule set, the verdicts on its seats, on any classes, and last on its
            cards.
        failure: What cut the run short, if a worker process died.
    """

    _game: AnyGame
    _sections: tuple[Section, ...]
    _marks: Mapping[str, Mapping[str, str]]
    """For each rule set, the verdict on each card that has one."""
    rules: Mapping[str, Any]
    engine: str
    agent: str
    seed: int
    games: Mapping[str, int]
    stopped: Stopped
    figures: Figures
    findings: Mapping[str, tuple[str, ...]]
    failure: str | None = None

    def to_json(self) -> str:
        """The whole report as JSON, in which a figure that is unknown is `null`."""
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
        """CSV with a row for each figure, and its interval in the columns `low` and `high`."""
        rows = [
            [name, section, label, found.mean, *found.interval, found.count, self.engine]
            for name, sections in self.figures.items()
            for section, labels in sections.items()
            for label, found in labels.items()
        ]
        columns = ["rules", "section", "label", "mean", "low", "high", "count", "engine"]
        return csv_text(columns, rows)

    def plot(self) -> "Figure":
        """A Matplotlib figure with a panel for each section. It needs the `lab` extra."""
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
        return Sheet([f"Cards: {name}", *(section.column for section in columns)], rows)

    def _tables(self, section: Section) -> Iterator[Sheet]:
        if section.grid_of:
            for name, figures in self.figures.items():
                if figures[section.key]:
                    grid = section.grid(figures)
                    rows = [[side, *map(_short, row)] for side, row in grid.items()]
                    yield Sheet(["", *grid], rows, f"{section.title}: {name}")
        elif labels := section.labels(self.figures):
            digits = 3 if section.is_share else 2
            columns = [figures[section.key] for figures in self.figures.values()]
            rows = [
                [row, *(with_interval(c[row], digits) if row in c else "-" for c in columns)]
                for row in labels
            ]
            yield Sheet([section.title, *self.figures], rows)


def _short(found: Estimate | None) -> str:
    """A figure for a table with many columns."""
    if found is None:
        return "-"
    reach = max(abs(end - found.mean) for end in found.interval)
    return f"{found.mean:z.2f} +-{reach:.2f}"
