"""Running numbered jobs, and folding their results in order."""

import contextlib
import sys
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from importlib.util import find_spec
from typing import Literal, NamedTuple, TypeVar

from cardrules._core.checks import integer
from cardrules._core.extras import needs_extra
from cardrules._lab.interrupts import Interrupts

T = TypeVar("T")

Stopped = Literal["complete", "decided", "interrupted"]


class Ending(NamedTuple):
    stopped: Stopped
    failure: str | None = None
    """What interrupted the run, unless that was Ctrl-C."""


def interruption(failure: str | None) -> str:
    """The line that a report of an interrupted run begins with."""
    cause = "" if failure is None else f", because {failure}"
    return f"Interrupted{cause}: these are the results so far."


def checked_counts(games: int, n_jobs: int) -> tuple[int, int]:
    games, n_jobs = integer("games", games), integer("n_jobs", n_jobs)
    if games < 1:
        raise ValueError(f"games must be at least 1, not {games}")
    if n_jobs == 0:
        raise ValueError("n_jobs cannot be 0; use 1 for this process, or -1 for every core")
    return games, n_jobs


def results_of(job: Callable[[int], T], numbers: range, n_jobs: int) -> Generator[T, None, None]:
    """The result of `job` for each number, in order, with only a few in memory at a time."""
    numbers = numbers[: sys.maxsize]  # A longer range has no `len`.
    if n_jobs == 1 or not numbers:
        yield from map(job, numbers)
    else:
        from cardrules._lab.workers import in_parallel

        yield from in_parallel(job, numbers, n_jobs)


def fold(
    results: Generator[T, None, None],
    take: Callable[[T], bool | None],
    *,
    count: int,
    games_each: int,
    progress: bool | None,
) -> Ending:
    """Hand each result to `take`, until it returns true. Ctrl-C stops between two results."""
    interrupts = Interrupts()
    try:
        with (
            contextlib.closing(results),
            progress_bar(count * games_each, progress) as advance,
            interrupts.held(),
        ):
            while True:
                with interrupts.allowed():
                    result = next(results, None)
                if result is None:
                    return Ending("complete")
                if take(result):
                    return Ending("decided")
                advance(games_each)
    except KeyboardInterrupt:
        return Ending("interrupted")
    except (BrokenExecutor, CancelledError):  # Dask cancels what needed a lost worker's data.
        failure = "a worker process died"
        warnings.warn(f"{failure}; the report has the results so far", RuntimeWarning, stacklevel=4)
        return Ending("interrupted", failure)


@contextlib.contextmanager
def progress_bar(games: int | None, wanted: bool | None) -> Iterator[Callable[[int], None]]:
    """Gives a function that counts games played, of `games` or of no known number.

    By default there is a bar when standard error is a terminal and rich is installed.
    """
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
