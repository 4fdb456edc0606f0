"""Running numbered jobs on joblib's workers, with few results waiting at a time.

`joblib.Parallel` runs ahead of a slow reader, so it is given the work in waves. A worker keeps its
job from wave to wave, and with it the processes of the job's bots.
"""

import contextlib
import functools
import multiprocessing.resource_tracker
import os
import pickle
import signal
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from typing import Any, Generic, TypeVar

from cardrules._core.errors import needs_extra
from cardrules._lab.processes.python_bot import pickled

with needs_extra("lab", "Playing games in parallel"):
    import joblib
    import psutil
    from joblib.externals import loky

T = TypeVar("T")
Job = Callable[[int], T]

_SECONDS_PER_BATCH = 0.25
_BATCHES_PER_WORKER = 32
_SECONDS_TO_STOP = 3.0
_ONE_RUN_ON_LOKY = threading.Lock()  # A program has only one set of its workers.


def in_parallel(job: Job[T], numbers: range, n_jobs: int) -> Generator[T, None, None]:
    """The result of `job` for each number, in order. Raises if a worker dies."""
    workers, size, is_wanted = joblib.effective_n_jobs(n_jobs), 1, True

    def batches(wave: range) -> Iterator[range]:
        while wave and is_wanted:
            # Smaller toward the end, so that the workers finish together.
            count = max(1, min(size, len(wave) // (2 * workers)))
            yield wave[:count]
            wave = wave[count:]

    def run(wave: range) -> Iterator[tuple[list[T], float]]:
        yield from parallel(joblib.delayed(_run)(sent, batch) for batch in batches(wave))

    # joblib answers Ctrl-C by killing its workers, whose bots could then do no last work. So it
    # runs in another thread, and the batches that have begun get a moment to end.
    thread = ThreadPoolExecutor(1, initializer=_be_deaf)
    with _handed_over(job, workers) as (sent, options), thread:
        parallel = joblib.Parallel(workers, return_as="generator", batch_size=1, **options)
        while wave := numbers[: size * workers * _BATCHES_PER_WORKER]:
            numbers, finished, busy = numbers[len(wave) :], run(wave), 1e-9
            try:
                while batch := thread.submit(next, finished, None).result():
                    results, seconds = batch
                    busy += seconds
                    yield from results
            except BaseException:
                is_wanted, parallel.timeout = False, _SECONDS_TO_STOP
                thread.submit(list, finished).exception()
                raise
            size = int(len(wave) * _SECONDS_PER_BATCH / busy) + 1


def _run(job: Job[T] | None, numbers: range) -> tuple[list[T], float]:
    started = time.perf_counter()
    return [*map(job or _SentJob.of_this_worker, numbers)], time.perf_counter() - started


class _SentJob(Generic[T]):
    """A job that is pickled here, where a failure can be raised, and opened once by a worker."""

    of_this_worker: Job[Any]

    def __init__(self, job: Job[T]) -> None:
        self._pickled = pickled(job)
        self._key = uuid.uuid4()  # Dask would take two runs' equal jobs for one.

    @functools.cached_property
    def _job(self) -> Job[T]:
        job: Job[T] = pickle.loads(self._pickled)
        return job

    def __call__(self, number: int) -> T:
        return self._job(number)


@contextlib.contextmanager
def _handed_over(job: Job[T], workers: int) -> Iterator[tuple[Job[T] | None, dict[str, object]]]:
    """What a batch carries in place of `job`, and the options that send that only once."""
    backend, _ = joblib.parallel.get_active_backend()
    if not backend.supports_return_generator:
        raise ValueError(
            f"joblib's {type(backend).__name__} cannot hand over results as they come; "
            'use its "loky" backend, which is the default, or "threading" or "dask"'
        )
    if hasattr(backend, "client"):
        backend = _dask_with(sent := _SentJob(job), backend)
        try:
            yield sent, {"backend": backend}
        finally:
            backend.client.cancel([*backend.data_futures.values()])
    elif workers == 1 or isinstance(backend, joblib.parallel.ThreadingBackend):
        yield job, {}
    elif isinstance(backend, joblib.parallel.LokyBackend):
        with _ONE_RUN_ON_LOKY:
            try:
                yield None, {"initializer": functools.partial(_start, _SentJob(job), os.getpid())}
            finally:
                loky.get_reusable_executor(reuse=True).shutdown()  # So no bot outlives the run.
    else:
        yield _SentJob(job), {}


def _dask_with(job: _SentJob[T], theirs: Any) -> Any:
    class Backend(type(theirs)):  # type: ignore[misc]  # joblib does not export the class.
        def submit(self, batch: object, callback: Callable[[object], object]) -> Future[object]:
            """joblib would wait for ever for a batch whose worker has died."""
            future: Future[object] = super().submit(batch, callback)
            future.add_done_callback(lambda _: future.exception() and callback(BrokenExecutor()))
            return future

    return Backend(client=theirs.client, scatter=[job], **theirs.submit_kwargs)


def _be_deaf() -> None:
    """Ctrl-C is ours to handle, so a worker that this thread starts is deaf from the first."""
    if hasattr(signal, "pthread_sigmask"):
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
