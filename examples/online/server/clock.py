"""The turn clock, in the room's own time."""

LONGEST_HOLD_SECONDS = 30


class Clock:
    """A page shows the others' moves before a turn opens, so the clock can be held for it."""

    def __init__(self, turn_seconds: int) -> None:
        self._seconds = turn_seconds
        self._turn: object = None
        self._start: float | None = None

    def follow(self, turn: object, now: float, *, hold: bool) -> None:
        """Start again if `turn`, which may take several moves, is a new one. `None` stops it."""
        if turn != self._turn:
            self._turn, timed = turn, turn is not None and self._seconds
            self._start = now + LONGEST_HOLD_SECONDS * hold if timed else None

    def release(self, now: float) -> None:
        if self._start is not None:
            self._start = min(self._start, now)

    def left(self, now: float) -> float | None:
        """`None` while it is stopped or held."""
        if self._start is None or now < self._start:
            return None
        return max(0, self._start + self._seconds - now)

    def moments(self) -> list[float]:
        """When it starts, and when it runs out."""
        return [] if self._start is None else [self._start, self._start + self._seconds]
