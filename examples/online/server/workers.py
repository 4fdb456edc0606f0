"""Other processes, for work that may be slow: a thinking computer, or anything under own rules."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from typing import TypeVar

from .messages import Refusal

T = TypeVar("T")

# More than there are cores, so that a few slow rooms leave some for the rest.
MAX_WORKERS = 8
NICENESS = 10
_PATIENCE_SECONDS = 0.25
_SECONDS_BETWEEN_STARTS = 2

_allowed = float("inf")
"""In a worker, the processor time at which it gives up."""


def _work(job: Callable[[], T], seconds: float) -> T:
    global _allowed
    _allowed = time.process_time() + seconds
    try:
        return job()
    finally:
        _allowed = float("inf")


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server.
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    """End this process when its job is out of time, or when the server has been killed."""
    if server := multiprocessing.parent_process():
        while server.is_alive() and time.process_time() < _allowed:
            server.join(0.5)
        os._exit(0)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process started meanwhile is deaf from birth, so Ctrl-C cannot interrupt its imports."""
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


class Worker:
    """One process, which starts with its first job."""

    def __init__(self) -> None:
        self.busy = asyncio.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._process: BaseProcess | None = None

    @property
    def has_started(self) -> bool:
        return self._pool is not None

    async def run(self, job: Callable[[], T], seconds: float) -> T:
        """Raises `Refusal` if the job dies, or takes more processor time than `seconds`."""
        result = asyncio.wrap_future(self._submit(job, seconds))
        try:
            return await asyncio.shield(result)
        except asyncio.CancelledError:
            await asyncio.wait([result])  # The process is busy, whether or not anybody waits.
            raise
        except BrokenProcessPool:
            logging.warning("A worker died, or ran out of time.")
            self._pool = None
            raise Refusal("too_heavy", "These rules take this server too long") from None

    def close(self) -> None:
        """A job stores nothing, so none is waited for."""
        if self._pool and self._process:
            self._process.kill()
            self._pool.shutdown(wait=False)

    def _submit(self, job: Callable[[], T], seconds: float) -> Future[T]:
        if self._pool:
            with suppress(BrokenProcessPool):  # It died while it had no job.
                return self._pool.submit(_work, job, seconds)
        # A forked worker would hold the server's sockets and database open.
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin)
        others = set(multiprocessing.active_children())
        with _deaf_to_ctrl_c():
            future = self._pool.submit(_work, job, seconds)
        for process in set(multiprocessing.active_children()) - others:
            self._process = process
            # Done from here, since the process imports for a second before it could give way.
            with suppress(OSError, AttributeError):  # It has just died, or this is Windows.
                os.setpriority(os.PRIO_PROCESS, process.pid or 0, NICENESS)
        return future


class Workers:
    def __init__(self) -> None:
        self._all = [Worker() for _ in range(MAX_WORKERS)]
        self._last_start = float("-inf")

    async def run(
        self, job: Callable[[], T], seconds: float, usual: Worker | None = None
    ) -> tuple[T, Worker]:
        """The result, and who did the job. `usual` knows the game, and so is worth a short wait."""
        worker = usual or self._idle() or self._all[0]
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await worker.busy.acquire()
                break
            worker = self._idle() or self._another() or worker
        try:
            return await worker.run(job, seconds), worker
        finally:
            worker.busy.release()

    def close(self) -> None:
        for worker in self._all:
            worker.close()

    def _idle(self) -> Worker | None:
        return next((w for w in self._all if w.has_started and not w.busy.locked()), None)

    def _another(self) -> Worker | None:
        """One at a time: a start is costly, and several at once would make more rooms wait."""
        if time.monotonic() < self._last_start + _SECONDS_BETWEEN_STARTS:
            return None
        self._last_start = time.monotonic()
        return next((worker for worker in self._all if not worker.has_started), None)
