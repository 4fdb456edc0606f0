"""How long a searching agent may think."""

import math
from threading import Event
from time import perf_counter


class OutOfBudget(Exception):
    """Breaks off a search in the middle of a playout or a plan."""


class Budget:
    """What is left for one decision. Whichever limit runs out first ends it."""

    def __init__(self, iterations: int, seconds: float, stop: Event | None = None) -> None:
        """Another thread may set `stop`, and the time is then up."""
        self._stop = stop
        self.iterations, self.seconds = iterations, seconds
        self._started = perf_counter()
        self.playouts = 0
        self.moves = 0
        """The work so far, as the moves that could have been made in its time."""

    def spent(self) -> float:
        """The share that is gone, from 0 to 1 or more."""
        return max(self.playouts / self.iterations, self.time_spent())

    def out_of_time(self) -> bool:
        """Whether one more playout of average length would overrun. The first always fits."""
        return self.playouts > 0 and self.time_spent() * (1 + 1 / self.playouts) > 1

    def exhausted(self) -> bool:
        return self.playouts >= self.iterations or self.out_of_time()

    def check_clock(self) -> None:
        """One playout can outlast the whole budget, so each of its moves calls this."""
        if self.time_spent() > 1:
            raise OutOfBudget

    def time_spent(self) -> float:
        return math.inf if self.is_stopped() else self.elapsed() / self.seconds

    def elapsed(self) -> float:
        return perf_counter() - self._started

    def is_stopped(self) -> bool:
        return self._stop is not None and self._stop.is_set()
