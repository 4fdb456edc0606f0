"""Running numbered jobs, here or through joblib, and folding their results in order."""

import contextlib
import multiprocessing
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from typing import Literal, TypeVar

from cardrules._core.checks import integer
from cardrules._core.extras import needs_extra

T = TypeVar("T")

Stopped = Literal["complete", "decided", "interrupted"]

_SECONDS_PER_BATCH = 0.25


def check_counts(games: int, n_jobs: int) -> None:
    if integer("games", games) < 1:
        raise ValueError(f"games must be at least 1, not {games}")
    if integer("n_jobs", n_jobs) == 0:
        raise ValueError("n_jobs cannot be 0; use 1 for this process, or -1 for every core")


def results_of(job: Callable[[int], T], count: int, n_jobs: int) -> Generator[T, None, None]:
    """`job(0)`, `job(1)`, ... in order, with only a few batches in memory at a time."""
    if n_jobs == 1:
        yield from map(job, range(count))
        return
    with needs_extra("lab", "Playing games in parallel"):
        import joblib

    size = 1
    workers = joblib.effective_n_jobs(n_jobs)

    def batches() -> Iterator[range]:
        start = 0
        while start < count:
            # Smaller toward the end, so that the workers finish together.
            stop = start + max(1, min(size, (count - start) // (2 * max(1, workers))))
            yield range(start, stop)
            start = stop

    parallel = joblib.Parallel(n_jobs=n_jobs, return_as="generator", batch_size=1)
    finished = parallel(joblib.delayed(_run_batch)(job, batch) for batch in batches())
    try:
        for results, seconds in finished:
            size = min(4 * size, int(len(results) * _SECONDS_PER_BATCH / seconds) + 1)
            yield from results
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # joblib warns of the batches that a stop cancels.
            finished.close()


def _run_batch(job: Callable[[int], T], numbers: range) -> tuple[list[T], float]:
    if multiprocessing.current_process().name.startswith("Loky") and _in_main_thread():
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    started = time.perf_counter()
    return [job(number) for number in numbers], time.perf_counter() - started + 1e-9


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def fold(
    results: Generator[T, None, None],
    take: Callable[[T], bool | None],
    *,
    count: int,
    games_each: int,
    progress: bool | None,
) -> Stopped:
    """Hand each result to `take`, until it returns true. Ctrl-C stops between two results."""
    taking = interrupted = False

    def on_interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        if not taking:
            raise KeyboardInterrupt

    ours = _in_main_thread() and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if ours:
        signal.signal(signal.SIGINT, on_interrupt)
    try:
        with contextlib.closing(results), _progress_bar(count * games_each, progress) as advance:
            for result in results:
                taking = True
                decided = take(result)
                taking = False
                if decided:
                    return "decided"
                if interrupted:
                    return "interrupted"
                advance(games_each)
    except KeyboardInterrupt:
        return "interrupted"
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    return "complete"


@contextlib.contextmanager
def _progress_bar(games: int, wanted: bool | None) -> Iterator[Callable[[int], None]]:
    """By default there is a bar when standard error is a terminal and rich is installed."""
    from importlib.util import find_spec

    if wanted is None:
        wanted = bool(sys.stderr and sys.stderr.isatty() and find_spec("rich"))
    if not wanted:
        yield lambda _: None
        return
    with needs_extra("cli", "A progress bar"):
        from rich import progress
        from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    console = Console(stderr=True)
    with progress.Progress(
        "Games", *columns, console=console, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=games)
        yield lambda played: bar.advance(task, played)
