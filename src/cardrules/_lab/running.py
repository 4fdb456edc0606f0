"""Running numbered jobs and folding their results in order, with Ctrl-C held back between steps."""

import contextlib
import functools
import math
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import BrokenExecutor, CancelledError
from importlib.util import find_spec
from types import FrameType
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from cardrules._core.checks import integer
from cardrules._core.errors import needs_extra
from cardrules._lab.processes.process import IS_FROZEN

Handler: TypeAlias = Callable[[int, FrameType | None], object]

TERMINATING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
# A closing terminal and `timeout` each send their signal twice, and people press Ctrl-C twice.
ECHO_SECONDS = 1.0


class Interrupts:
    """Within `held()`, what a signal's handler raises is raised only inside `allowed()`."""

    def __init__(self) -> None:
        self._allowed_from = math.inf
        self._waiting: BaseException | None = None

    def held(self) -> contextlib.AbstractContextManager[None]:
        return handling(
            {
                number: functools.partial(self._on_signal, handler)
                for number in (signal.SIGINT, *TERMINATING)
                if callable(handler := signal.getsignal(number))
            }
        )

    @contextlib.contextmanager
    def allowed(self) -> Iterator[None]:
        """A signal ends the block, even one that came earlier or that a bot has swallowed."""
        try:
            self._allowed_from = -math.inf
            if self._waiting is None:
                yield
            if self._waiting is not None:
                raise self._waiting
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) or error is self._waiting:
                self._waiting = None
            raise
        finally:
            self._allowed_from = math.inf

    def _on_signal(self, handler: Handler, number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except BaseException as stop:
            if self._waiting is None or number != signal.SIGINT:  # A kill outranks Ctrl-C.
                self._waiting = stop
            if time.monotonic() >= self._allowed_from:
                # Its echo must not cut short the tidying up.
                self._allowed_from = time.monotonic() + ECHO_SECONDS
                raise self._waiting from None


@contextlib.contextmanager
def handling(handlers: Mapping[int, Handler]) -> Iterator[None]:
    """A signal that the program was started deaf to, as by `nohup`, stays ignored."""
    ours = threading.current_thread() is threading.main_thread()
    heard = [n for n in handlers if ours and signal.getsignal(n) not in (signal.SIG_IGN, None)]
    before = {number: signal.signal(number, handlers[number]) for number in heard}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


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
    if (games := integer("games", games)) < 1:
        raise ValueError(f"games must be at least 1, not {games}")
    if (n_jobs := integer("n_jobs", n_jobs)) == 0:
        raise ValueError("n_jobs cannot be 0; use 1 for this process, or -1 for every core")
    return games, n_jobs


def results_of(job: Callable[[int], T], numbers: range, n_jobs: int) -> Generator[T, None, None]:
    """The result of `job` for each number, in order, with only a few in memory at a time."""
    numbers = numbers[: sys.maxsize]  # A longer range has no `len`.
    if n_jobs == 1 or not numbers or IS_FROZEN:  # joblib would start the application again.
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
