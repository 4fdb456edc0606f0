"""What a review found, as values, text, a table in a notebook and a plot."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic

import attrs

from cardrules._core.game import A, V
from cardrules._core.result import Result
from cardrules._core.wording import Names, counted
from cardrules._formats.game import Game
from cardrules._formats.sheets import Sheet, as_html, as_text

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
        return as_text(self._tables())

    def _repr_html_(self) -> str:
        return as_html(self._tables())

    def __repr__(self) -> str:
        found = counted(len(self.decisions), "decision"), counted(len(self.mistakes), "mistake")
        return f"<Review of {self._game.name}: {', '.join(found)}>"

    def _by_seat(self) -> dict[int, list[Decision[V, A]]]:
        seats = sorted({decision.seat for decision in self.decisions})
        return {seat: [d for d in self.decisions if d.seat == seat] for seat in seats}

    def _tables(self) -> list[Sheet]:
        """The seats, and then the worst mistakes."""
        mistakes, averages, describe = self.mistakes, self.average_loss, self._game.describe
        counts = Counter(decision.seat for decision in mistakes)
        seats = [
            (str(seat), str(len(made)), str(counts[seat]), f"{averages[seat]:.1%}")
            for seat, made in self._by_seat().items()
        ]
        worst = [
            (str(d.move), str(d.seat), f"{d.loss:.0%}", describe(d.played), describe(d.best))
            for d in mistakes[:_MISTAKES_SHOWN]
        ]
        tables = [Sheet(("Seat", "Decisions", "Mistakes", "Average loss"), seats)]
        if worst:
            tables.append(Sheet(("Move", "Seat", "Loss", "Played", "Better"), worst))
        return tables
