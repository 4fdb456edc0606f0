"""How long a searching agent may think."""

import math
from time import perf_counter

from cardrules._core.checks import integer, shown


def check_budget(iterations: int | None, seconds: float | None) -> None:
    if iterations is not None and integer("iterations", iterations) < 1:
        raise ValueError(f"iterations must be at least 1, not {iterations}")
    if seconds is not None and not 0 < seconds < math.inf:
        raise ValueError(f"seconds must be above 0 and finite, not {shown(seconds)}")


class OutOfBudget(Exception):
    """Breaks off a search in the middle of a playout or a plan."""


class Budget:
    """What is left for one decision. Whichever limit runs out first ends it."""

    def __init__(self, iterations: int | None, seconds: float | None) -> None:
        self._iterations = iterations or math.inf
        self._seconds = seconds or math.inf
        self._started = perf_counter()
        self.playouts = 0

    def spent(self) -> float:
        """The share that is gone, from 0 to 1 or more."""
        return max(self.playouts / self._iterations, self._time_spent())

    def out_of_time(self) -> bool:
        """Whether one more playout of average length would overrun. The first always fits."""
        return self.playouts > 0 and self._time_spent() * (1 + 1 / self.playouts) > 1

    def exhausted(self) -> bool:
        return self.playouts >= self._iterations or self.out_of_time()

    def check_clock(self) -> None:
        """One playout can outlast the whole budget, so each of its moves calls this."""
        if self._time_spent() > 1:
            raise OutOfBudget

    def _time_spent(self) -> float:
        return (perf_counter() - self._started) / self._seconds
