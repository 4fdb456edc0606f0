"""What a review found, as values, text, a table in a notebook and a plot."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Any, Generic

import attrs

from cardrules._core.checks import printable
from cardrules._core.errors import needs_extra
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
    """A move at which a seat had a choice, and what a review made of it.

    Attributes:
        move: Its index in `record.moves`.
        seat: Who chose.
        view: What that seat could see.
        played: The action that was taken.
        best: The best action. It is `played`, unless another was better beyond the analyst's noise.
        chance: The estimated payoff of `best`, from 0 to 1.
        loss: What the turn lost from here on. It is 0 when `played` is `best`, and for a turn's
            later decisions once an earlier one bears the loss.
        played_turn: With a loss, the moves that were made from here to the end of the turn, or as
            far as `best_turn` goes. Otherwise only `played`.
        best_turn: With a loss, the best moves from here to the end of the turn, or as far as they
            can be known before a roll or a draw. Otherwise only `best`.
        in_order: Whether a missed move had to come before one that was played, as Double Turns
            must.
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
    in_order: bool = False

    @property
    def instead_of(self) -> tuple[A, ...]:
        """The moves that should have been left out, if any. All of them, if the order matters."""
        return self._difference(self.played_turn, self.best_turn)

    @property
    def better(self) -> tuple[A, ...]:
        """The moves that were missed, if any. All of them, if the order matters."""
        return self._difference(self.best_turn, self.played_turn)

    def _difference(self, one: tuple[A, ...], other: tuple[A, ...]) -> tuple[A, ...]:
        if self.in_order or (one != other and Counter(one) == Counter(other)):
            return one
        return tuple((Counter(one) - Counter(other)).elements())


@attrs.frozen(repr=False)
class Review(Generic[V, A]):
    """What `review` found. `print` shows a summary, and a notebook shows it as tables.

    Attributes:
        decisions: A `Decision` for each move at which a player had a choice, in order.
    """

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
        """The mean loss in play of each seat that made a decision.

        It is a lower bound, so compare it only between reviews by the same analyst.
        """
        return {
            seat: fmean([d.loss for d in made if not self._is_opening(d)] or [0.0])
            for seat, made in self._by_seat().items()
        }

    def advice(self, decision: Decision[V, A]) -> str:
        """What should have been different, in English."""
        describe = partial(self._game.describe, rules=getattr(decision.view, "rules", None))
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
        """A Matplotlib figure of each seat's winning chances, with its mistakes marked.

        Args:
            names: What to call the seats.

        Raises:
            ImportError: The `lab` extra is missing.
        """
        with needs_extra("lab", "Plotting"):
            from matplotlib.figure import Figure

        figure = Figure(figsize=(8, 4.2), layout="constrained")
        axes = figure.add_subplot(
            title="Winning chances, as each seat saw them", xlabel="Move", ylim=(-0.03, 1.03)
        )
        keys, labels = [], []
        for seat, made in self._by_seat().items():
            chances = [(decision.move, decision.chance) for decision in made]
            if self._result is not None:
                chances.append((self._moves, self._result.payoffs[seat]))
            keys += axes.plot(*zip(*chances, strict=True), f"C{seat}.-")
            labels.append(printable(Names(names).subject(seat)))
        for mistake in self.mistakes:
            move, left = mistake.move, mistake.chance - mistake.loss
            axes.plot([move, move], [mistake.chance, left], f"C{mistake.seat}:")
            axes.plot(move, left, f"C{mistake.seat}v", markeredgecolor="black")
        axes.locator_params("x", integer=True)
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.grid(axis="y", color="0.9")
        axes.spines[["top", "right"]].set_visible(False)
        keys += axes.plot([], "wv", markeredgecolor="black")
        labels.append("What a mistake left")
        legend = figure.legend(keys, labels, loc="outside lower center", ncols=5, frameon=False)
        for label in legend.get_texts():
            label.set_parse_math(False)  # A name may have dollar signs.
        return figure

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
