"""Running numbered jobs on joblib's workers, with few results waiting at a time.

`joblib.Parallel` runs ahead of a slow reader, so it is given the work in waves. A worker keeps its
job from wave to wave, and with it the processes of the job's bots.
"""

import contextlib
import multiprocessing.resource_tracker
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, wait
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

from cardrules._core.errors import needs_extra
from cardrules._lab.processes.python_bot import pickled

with needs_extra("lab", "Playing games in parallel"):
    import joblib
    import psutil
    from joblib.externals import loky

T = TypeVar("T")
_Job = Callable[[int], T]
_Finished = Generator[tuple[list[T], float], None, None]
"""For each batch in order, its results and the seconds that they took."""

_SECONDS_PER_BATCH = 0.25
_BATCHES_PER_WORKER = 32
_SECONDS_TO_STOP = 3.0
_ONE_RUN_ON_LOKY = threading.Lock()  # A program has only one set of its workers.


def in_parallel(job: _Job[T], numbers: range, n_jobs: int) -> Generator[T, None, None]:
    """The result of `job` for each number, in order. Raises if a worker dies."""
    workers = joblib.effective_n_jobs(n_jobs)
    size = 1
    with _runner(job, workers) as run:
        while wave := numbers[: size * workers * _BATCHES_PER_WORKER]:
            numbers = numbers[len(wave) :]
            busy = 1e-9
            with contextlib.closing(run([*_batches(wave, size, workers)])) as finished:
                for results, seconds in finished:
                    busy += seconds
                    yield from results
            size = int(len(wave) * _SECONDS_PER_BATCH / busy) + 1


def _batches(wave: range, size: int, workers: int) -> Iterator[range]:
    """They are smaller toward the end, so that the workers finish together."""
    while wave:
        count = max(1, min(size, len(wave) // (2 * workers)))
        yield wave[:count]
        wave = wave[count:]


@contextlib.contextmanager
def _runner(job: _Job[T], workers: int) -> Iterator[Callable[[list[range]], _Finished[T]]]:
    """Gives a function that runs batches. Where it can, it sends `job` to a worker only once."""
    backend, _ = joblib.parallel.get_active_backend()
    if not backend.supports_return_generator:
        raise ValueError(
            f"joblib's {type(backend).__name__} cannot hand over results as they come; "
            'use its "loky" backend, which is the default, or "threading" or "dask"'
        )
    if hasattr(backend, "client"):
        sent = backend.client.scatter(_SentJob(job), broadcast=True, hash=False)
        try:
            yield partial(_on_dask, backend, sent)
        finally:
            sent.cancel()
    elif workers > 1 and isinstance(backend, joblib.parallel.LokyBackend):
        start = partial(_start, _SentJob(job), os.getpid())
        with _ONE_RUN_ON_LOKY:
            try:
                yield partial(_on_joblib, workers, None, initializer=start)
            finally:
                loky.get_reusable_executor(reuse=True).shutdown()  # So no bot outlives the run.
    else:
        yield partial(_on_joblib, workers, job)


def _on_joblib(
    workers: int, job: _Job[T] | None, batches: list[range], **options: object
) -> _Finished[T]:
    """joblib answers Ctrl-C by killing its workers, whose bots could then do no last work.

    So it runs in another thread, and the batches that have begun get a moment to end.
    """
    parallel = joblib.Parallel(workers, return_as="generator", batch_size=1, **options)
    with ThreadPoolExecutor(1, initializer=_be_deaf) as thread:
        calls = (joblib.delayed(_run)(job, batch) for batch in batches)
        finished = thread.submit(parallel, calls)
        try:
            for _ in batches:
                result = thread.submit(next, finished.result())
                while wait([result], _SECONDS_PER_BATCH).not_done:
                    pass  # On Windows, Ctrl-C does not end a wait.
                yield result.result()
        finally:
            batches.clear()
            parallel.timeout = _SECONDS_TO_STOP
            thread.submit(list, finished.result()).exception()


def _on_dask(backend: Any, job: object, batches: list[range]) -> _Finished[T]:
    """Straight to its client, since joblib would wait for ever for a worker that has died."""
    from distributed import KilledWorker

    submit = partial(backend.client.submit, _run, job, pure=False, **backend.submit_kwargs)
    try:
        for future in [*map(submit, batches)]:
            yield future.result()
    except KilledWorker as error:
        raise BrokenExecutor from error


def _run(job: _Job[T] | None, numbers: range) -> tuple[list[T], float]:
    started = time.perf_counter()
    return [*map(job or _SentJob.of_this_worker, numbers)], time.perf_counter() - started


class _SentJob(Generic[T]):
    """A job that is pickled here, where a failure can be raised, and opened once by a worker."""

    of_this_worker: _Job[Any]

    def __init__(self, job: _Job[T]) -> None:
        self._pickled = pickled(job)

    @cached_property
    def _job(self) -> _Job[T]:
        job: _Job[T] = pickle.loads(self._pickled)
        return job

    def __call__(self, number: int) -> T:
        return self._job(number)


def _be_deaf() -> None:
    """Ctrl-C is ours to handle, so a worker that this thread starts is deaf from the first."""
    if sys.platform != "win32":
        multiprocessing.resource_tracker.ensure_running()  # Its start would unblock Ctrl-C.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _start(job: _SentJob[T], parent: int) -> None:
    _SentJob.of_this_worker = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("PYTHONFAULTHANDLER", "")  # Or loky prints the stack of a crash.
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(pid: int) -> None:
    """A parent that is killed can say nothing."""
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.1)
    os._exit(1)
