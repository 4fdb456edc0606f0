"""What a review found, as values, text, a table in a notebook and a plot."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic

import attrs

from cardrules._core.game import A, V
from cardrules._core.result import Result
from cardrules._core.wording import Names, counted, printable
from cardrules._formats.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# An exact analyst finds a tiny loss in most moves, and nobody learns from those.
_LEAST_MISTAKE = 0.02
_MISTAKES_SHOWN = 10


@attrs.frozen
class Decision(Generic[V, A]):
    """A move at which `seat` had a choice, and saw `view`. `move` indexes `record.moves`.

    `chance` is the estimated payoff of `best`, and `loss` is how much less `played` was worth.
    Unless another move is better beyond the analyst's noise, `best` is `played` and `loss` is 0.
    """

    move: int
    seat: int
    view: V = attrs.field(repr=False)
    played: A
    best: A
    chance: float
    loss: float


@attrs.frozen(repr=False)
class Review(Generic[V, A]):
    """The decisions of one game, in order. `print` shows a summary, and a notebook shows tables."""

    decisions: tuple[Decision[V, A], ...]
    _moves: int
    _result: Result | None
    _game: Game[Any, Any, V, A, Any]

    @property
    def mistakes(self) -> tuple[Decision[V, A], ...]:
        """The decisions that lost 0.02 or more, the worst first."""
        found = [decision for decision in self.decisions if decision.loss >= _LEAST_MISTAKE]
        return tuple(sorted(found, key=lambda decision: -decision.loss))

    @property
    def average_loss(self) -> dict[int, float]:
        """The mean loss of each seat that made a decision."""
        return {
            seat: sum(decision.loss for decision in made) / len(made)
            for seat, made in self._by_seat().items()
        }

    def plot(self, *, names: Sequence[str] | None = None) -> "Figure":
        """Each seat's winning chances over the game, with its mistakes. Needs the `lab` extra."""
        from cardrules._search.review_plot import Course, draw

        courses = []
        for seat, made in self._by_seat().items():
            chances = [(decision.move, decision.chance) for decision in made]
            if self._result is not None:
                chances.append((self._moves, self._result.payoffs[seat]))
            drops = [(d.move, d.chance, d.loss) for d in self.mistakes if d.seat == seat]
            courses.append(Course(seat, Names(names).subject(seat), chances, drops))
        return draw(courses)

    def __str__(self) -> str:
        return "\n\n".join(map(_text_table, self._tables()))

    def _repr_html_(self) -> str:
        return "\n".join(map(_html_table, self._tables()))

    def __repr__(self) -> str:
        found = counted(len(self.decisions), "decision"), counted(len(self.mistakes), "mistake")
        return f"<Review of {self._game.name}: {', '.join(found)}>"

    def _by_seat(self) -> dict[int, list[Decision[V, A]]]:
        seats = sorted({decision.seat for decision in self.decisions})
        return {seat: [d for d in self.decisions if d.seat == seat] for seat in seats}

    def _tables(self) -> list[list[tuple[object, ...]]]:
        """The seats and then the worst mistakes, each table with its header first."""
        mistakes, averages, describe = self.mistakes, self.average_loss, self._game.describe
        seats: list[tuple[object, ...]] = [("Seat", "Decisions", "Mistakes", "Average loss")]
        seats += [
            (seat, len(made), sum(d.seat == seat for d in mistakes), f"{averages[seat]:.1%}")
            for seat, made in self._by_seat().items()
        ]
        worst: list[tuple[object, ...]] = [("Move", "Seat", "Loss", "Played", "Better")]
        worst += [
            (d.move, d.seat, f"{d.loss:.0%}", describe(d.played), describe(d.best))
            for d in mistakes[:_MISTAKES_SHOWN]
        ]
        return [seats, worst] if mistakes else [seats]


def _text_table(rows: list[tuple[object, ...]]) -> str:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _html_table(rows: list[tuple[object, ...]]) -> str:
    def row_of(tag: str, row: tuple[object, ...]) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(str(cell))}</{tag}>' for cell in row)}</tr>"

    body = "".join(row_of("td", row) for row in rows[1:])
    return f"<table><thead>{row_of('th', rows[0])}</thead><tbody>{body}</tbody></table>"
