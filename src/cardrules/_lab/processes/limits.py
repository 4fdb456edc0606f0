"""Measuring a bot's own time, and none that it lost to the machine; and its memory."""

import contextlib
import os
from collections.abc import Callable
from time import monotonic

from cardrules._core.extras import needs_extra
from cardrules._lab.processes import supervisor

TICK = 0.02
_LONGEST_TICK = 0.05
_MOST_STRETCH = 20  # A thread that is starved for ever must not excuse a bot for ever.


class Stopwatch:
    """Its holder must call `tick` at least every `TICK`. A longer gap means that the run was
    paused, as by Ctrl-Z, and is not counted. Nor, on Linux, is time in the queue for a processor.
    """

    def __init__(self) -> None:
        self.waited = 0.0
        self._last = monotonic()
        self._before: dict[str, tuple[float, float]] | None = None

    def tick(self) -> None:
        now = monotonic()
        self.waited += min(now - self._last, _LONGEST_TICK)
        self._last = now

    def has_passed(self, seconds: float, pid: int) -> bool:
        """Whether the processes under `pid` have had so long."""
        if self._before is None:  # Only now, so that a quick answer costs nothing.
            self._before = _usage(pid)
        if self.waited < seconds:
            return False
        ran = queued = 0.0
        for thread, (running, queueing) in _usage(pid).items():
            before = self._before.get(thread, (0.0, 0.0))
            ran, queued = ran + running - before[0], max(queued, queueing - before[1])
        # Threads that queue behind each other are the bot's own doing, and `ran` shows them.
        return max(self.waited - queued, ran, self.waited / _MOST_STRETCH) >= seconds


def _usage(pid: int) -> dict[str, tuple[float, float]]:
    """For each thread under `pid`, its seconds on a processor and in the queue for one."""
    threads = [
        thread for each in supervisor.descendants(pid) for thread in supervisor.threads(each)
    ]
    rows = {thread: supervisor.read(f"{thread}/schedstat").split() for thread in threads}
    return {name: (int(row[0]) / 1e9, int(row[1]) / 1e9) for name, row in rows.items() if row}


def memory_check() -> Callable[[int, int], bool]:
    """Tells whether the processes under a pid use over so many megabytes. Raises `MissingExtra`."""
    if os.path.exists(f"/proc/self/task/{os.getpid()}/children"):
        return supervisor.is_too_heavy
    with needs_extra("lab", "A memory limit on this system"):
        import psutil

    def is_too_heavy(pid: int, megabytes: int) -> bool:
        own = shared = 0
        with contextlib.suppress(psutil.Error):  # One has just ended. The next look will tell.
            family = psutil.Process(pid).children(recursive=True)
            for process in family:
                private = whole = process.memory_info().rss
                with contextlib.suppress(psutil.AccessDenied):
                    private = process.memory_full_info().uss if len(family) > 1 else whole
                own, shared = own + private, max(shared, whole - private)
        return own + shared > megabytes * 2**20

    return is_too_heavy
