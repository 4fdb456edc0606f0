"""The winning chances of a reviewed game as a picture."""

from collections.abc import Sequence

import attrs

from cardrules._core.checks import printable
from cardrules._core.errors import needs_extra

with needs_extra("lab", "Plotting"):
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.ticker import MaxNLocator, PercentFormatter


@attrs.frozen
class Course:
    """How the game went for one seat."""

    seat: int
    name: str
    chances: Sequence[tuple[int, float]]
    """A move, and the chance before it."""
    mistakes: Sequence[tuple[int, float, float]]
    """A move, the chance before it, and its loss."""


def draw(courses: Sequence[Course]) -> Figure:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.add_subplot()
    keys = []
    for course in courses:
        colour = f"C{course.seat}"
        keys += axes.plot(*zip(*course.chances, strict=True), ".-", color=colour)
        for move, chance, loss in course.mistakes:
            axes.plot([move, move], [chance, chance - loss], ":", color=colour)
            axes.plot(move, chance - loss, "v", color=colour, markeredgecolor="black")
    axes.set(title="Winning chances, as each seat saw them", xlabel="Move", ylim=(-0.03, 1.03))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    keys.append(Line2D([], [], marker="v", linestyle="", color="white", markeredgecolor="black"))
    names = [*(printable(course.name) for course in courses), "What a mistake left"]
    legend = figure.legend(keys, names, loc="outside lower center", ncols=5, frameon=False)
    for label in legend.get_texts():
        label.set_parse_math(False)  # A name may have dollar signs.
    return figure
