"""A balance report as a picture."""

import math
from collections.abc import Iterable, Mapping, Sequence

from cardrules._balance.figures import Figures, Section, by_worth
from cardrules._core.checks import printable
from cardrules._core.errors import needs_extra
from cardrules._lab.statistics import Estimate

with needs_extra("lab", "Plotting"):
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

_MARKERS = "osD^vP"


def _literal(text: str) -> str:
    """Between two dollar signs, matplotlib would read a name as mathematics."""
    return printable(text).replace("$", r"\$")


def draw(
    heading: str,
    sections: Sequence[Section],
    figures: Figures,
    games: Mapping[str, int],
    evens: Iterable[float],
) -> Figure:
    """`evens` are the even shares of the rule sets, which a chart of scores marks."""
    rankings = sorted((by_worth(sections, found) for found in figures.values()), key=len)
    cards = [label for ranking in reversed(rankings) for label in ranking]
    sections = [section for section in sections if section.labels(figures)]
    charts = [section for section in sections if not section.grid_of]
    grids = [(s, name) for s in sections if s.grid_of for name in figures if figures[name][s.key]]
    panels = len(charts) + len(grids)
    columns = 2 if panels <= 4 else 3
    rows = max(1, math.ceil(panels / columns))
    height = max([3.5, *(0.2 * len(section.labels(figures)) for section in charts)])
    figure = Figure(figsize=(4.8 * columns, height * rows + 0.8), layout="constrained")
    figure.suptitle(_literal(heading))

    def panel(title: str) -> Axes:
        axes = figure.add_subplot(rows, columns, len(figure.axes) + 1)
        axes.set_title(_literal(title), fontsize=11)
        return axes

    for section in charts:
        labels = section.labels(figures)
        labels = sorted(labels, key=cards.index) if section.column else labels
        _chart(panel(section.title), figures, section, labels, evens)
    for section, name in grids:
        _grid(panel(f"{section.title}: {name}"), section.grid(figures[name]))
    keys = [
        Line2D([], [], color=f"C{n}", marker=_MARKERS[n % len(_MARKERS)], linestyle="")
        for n in range(len(figures))
    ]
    names = [f"{_literal(name)} ({games[name]:,} games)" for name in figures]
    figure.legend(keys, names, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _chart(
    axes: Axes, figures: Figures, section: Section, labels: list[str], evens: Iterable[float]
) -> None:
    for number, sections in enumerate(figures.values()):
        shift = 0.6 * ((number + 0.5) / len(figures) - 0.5)
        for label, found in sections[section.key].items():
            row = labels.index(label) + shift
            colour, marker = f"C{number}", _MARKERS[number % len(_MARKERS)]
            if math.isfinite(found.interval[0]):
                axes.plot(found.interval, [row, row], color=colour)
            axes.plot(found.mean, row, marker, color=colour, markersize=4)
    is_gain = section.column and not section.is_share
    for even in evens if section.is_score else [0] if is_gain else []:
        axes.axvline(even, color="0.5", linestyle=":")
    axes.set_yticks(range(len(labels)), map(_literal, labels))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.locator_params(axis="x", nbins=6)
    axes.grid(axis="x", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)


def _grid(axes: Axes, grid: Mapping[str, Sequence[Estimate | None]]) -> None:
    size = len(grid)
    means = [[found.mean if found else math.nan for found in row] for row in grid.values()]
    axes.imshow(means, cmap="RdBu", vmin=0, vmax=1, aspect="auto")
    for y, row in enumerate(grid.values()):
        for x, found in enumerate(row):
            if found:
                low, high = found.interval
                text = f"{found.mean:.2f}" + (f"\n{low:.2f}-{high:.2f}" if size <= 4 else "")
                colour = "white" if abs(found.mean - 0.5) > 0.3 else "black"
                axes.text(
                    x, y, text, ha="center", va="center", size=min(8, 64 / size), color=colour
                )
    axes.set_xticks(range(size), map(_literal, grid), rotation=30, ha="right")
    axes.set_yticks(range(size), map(_literal, grid))
