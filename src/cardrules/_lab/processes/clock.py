"""Counting a bot's own time, and none that it lost to the machine."""

from time import monotonic

from cardrules._lab.processes import keeper

TICK = 0.02
_LONGEST_TICK = 0.05
_MOST_STRETCH = 20  # A thread that is starved for ever must not excuse a bot for ever.


class Stopwatch:
    """Its holder must call `tick` at least every `TICK`. A longer gap means that the run was
    paused, as by Ctrl-Z, and is not counted. Nor, on Linux, is time in the queue for a processor.
    """

    def __init__(self, family: int | None = None) -> None:
        """`family` is the process above the bot's."""
        self.waited = 0.0
        self._family, self._last = family, monotonic()
        self._before: dict[str, tuple[float, float]] | None = None

    def tick(self) -> None:
        now = monotonic()
        self.waited += min(now - self._last, _LONGEST_TICK)
        self._last = now

    def has_passed(self, seconds: float) -> bool:
        if self._before is None:  # Only now, so that a quick answer costs nothing.
            self._before = self._usage()
        if self.waited < seconds:
            return False
        ran = queued = 0.0
        for thread, (running, queueing) in self._usage().items():
            before = self._before.get(thread, (0.0, 0.0))
            ran, queued = ran + running - before[0], max(queued, queueing - before[1])
        # Threads that queue behind each other are the bot's own doing, and `ran` shows them.
        return max(self.waited - queued, ran, self.waited / _MOST_STRETCH) >= seconds

    def _usage(self) -> dict[str, tuple[float, float]]:
        """For each thread, its seconds on a processor and in the queue for one."""
        processes = [] if self._family is None else keeper.descendants(self._family)
        threads = [thread for pid in processes for thread in keeper.threads(pid)]
        rows = {thread: keeper.read(f"{thread}/schedstat").split() for thread in threads}
        return {name: (int(row[0]) / 1e9, int(row[1]) / 1e9) for name, row in rows.items() if row}
