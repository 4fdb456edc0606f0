"""What a review found, as values, text, a table in a notebook and a plot."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any, Generic

import attrs

from cardrules._core.game import A, Result, V
from cardrules._core.wording import Names, counted
from cardrules._formats.game import Game
from cardrules._formats.sheets import Sheet, as_html, as_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# An exact analyst finds a tiny loss in most moves, and nobody learns from those.
LEAST_MISTAKE = 0.02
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
    played_turn: tuple[A, ...] = attrs.Factory(lambda self: (self.played,), takes_self=True)
    best_turn: tuple[A, ...] = attrs.Factory(lambda self: (self.best,), takes_self=True)
    """With a loss, these two go on to the end of the turn, or to a roll or a draw."""
    in_order: bool = False
    """Whether a missed move had to come before one that was played."""

    @property
    def instead_of(self) -> tuple[A, ...]:
        """The moves that should have been left out. All of them, if the order matters."""
        return self._difference(self.played_turn, self.best_turn)

    @property
    def better(self) -> tuple[A, ...]:
        """The moves that were missed. All of them, if the order matters."""
        return self._difference(self.best_turn, self.played_turn)

    def _difference(self, one: tuple[A, ...], other: tuple[A, ...]) -> tuple[A, ...]:
        if self.in_order or (one != other and Counter(one) == Counter(other)):
            return one
        return tuple((Counter(one) - Counter(other)).elements())


@attrs.frozen(repr=False)
class Review(Generic[V, A]):
    """The decisions of one game, in order. `print` shows a summary, and a notebook shows tables."""

    decisions: tuple[Decision[V, A], ...]
    _moves: int
    _result: Result | None
    _game: Game[Any, Any, V, A, Any]

    @property
    def mistakes(self) -> tuple[Decision[V, A], ...]:
        """Where each turn that lost 0.02 or more went wrong, the worst first."""
        found = [d for d in self.decisions if d.loss >= LEAST_MISTAKE and not self._is_opening(d)]
        return tuple(sorted(found, key=lambda decision: -decision.loss))

    @property
    def opening(self) -> tuple[Decision[V, A], ...]:
        """The choices that come before play, such as a class. They are never among `mistakes`."""
        return tuple(filter(self._is_opening, self.decisions))

    @property
    def average_loss(self) -> dict[int, float]:
        """The mean loss in play of each seat that made a decision."""
        return {
            seat: fmean([d.loss for d in made if not self._is_opening(d)] or [0.0])
            for seat, made in self._by_seat().items()
        }

    def advice(self, decision: Decision[V, A]) -> str:
        """What should have been different, in English."""
        describe = self._game._describer(getattr(decision.view, "rules", None))
        better, wrong = (
            ", then ".join(f'"{describe(action)}"' for action in actions)
            for actions in (decision.better, decision.instead_of)
        )
        if not better:
            return f"Leave out {wrong}." if wrong else "Nothing was clearly better."
        if Counter(decision.better) == Counter(decision.instead_of):
            return f"Change the order to {better}."
        return f"{better} instead of {wrong}." if wrong else f"Add {better}."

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

    def _is_opening(self, decision: Decision[V, A]) -> bool:
        return isinstance(decision.played, self._game.opening_types)

    def _by_seat(self) -> dict[int, list[Decision[V, A]]]:
        seats = sorted({decision.seat for decision in self.decisions})
        return {seat: [d for d in self.decisions if d.seat == seat] for seat in seats}

    def _tables(self) -> list[Sheet]:
        """The seats, the worst mistakes, and then the opening."""
        mistakes, averages = self.mistakes, self.average_loss
        counts = Counter(decision.seat for decision in mistakes)
        seats = [
            (str(seat), str(len(made)), str(counts[seat]), f"{averages[seat]:.1%}")
            for seat, made in self._by_seat().items()
        ]
        tables = [Sheet(("Seat", "Decisions", "Mistakes", "Average loss"), seats)]
        opening = [decision for decision in self.opening if decision.loss >= LEAST_MISTAKE]
        for caption, found in (("", mistakes[:_MISTAKES_SHOWN]), ("Before play", opening)):
            rows = [(str(d.move), str(d.seat), f"{d.loss:.0%}", self.advice(d)) for d in found]
            if rows:
                tables.append(Sheet(("Move", "Seat", "Loss", "Advice"), rows, caption))
        return tables
