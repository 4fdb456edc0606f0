"""Running numbered jobs on whatever joblib is set to use, with few results waiting at a time.

`joblib.Parallel` will not do for its two main backends. It runs ahead of a slow reader, it stops
by killing workers that the caller's other loops share, and on Dask it never hears that a task was
lost. So jobs go straight to a loky executor of our own, or to Dask's client.
"""

import concurrent.futures
import contextlib
import functools
import importlib
import itertools
import multiprocessing.resource_tracker
import os
import pickle
import re
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import Any, Generic, TypeAlias, TypeVar

from cardrules._core.extras import needs_extra
from cardrules._lab.interrupts import WorkerDied, blocked, uninterrupted

with needs_extra("lab", "Playing games in parallel"):
    import cloudpickle
    import joblib
    from joblib.externals import loky

T = TypeVar("T")

_Batch: TypeAlias = tuple[list[T], float]
"""The results of some jobs, and the seconds that they took."""

_SECONDS_PER_BATCH = 0.25
_BATCHES_PER_WORKER = 8


def in_parallel(job: Callable[[int], T], numbers: range, n_jobs: int) -> Generator[T, None, None]:
    """The result of `job` for each number, in order. Raises `WorkerDied`."""
    backend, _ = joblib.parallel.get_active_backend()
    if not backend.supports_return_generator:
        raise ValueError(
            f"joblib's {type(backend).__name__} cannot hand over results as they come; "
            'use its "loky" backend, which is the default, or "threading" or "dask"'
        )
    workers = joblib.effective_n_jobs(n_jobs)
    size = 1

    def batches() -> Iterator[range]:
        left = numbers
        while left:
            # Smaller toward the end, so that the workers finish together.
            count = max(1, min(size, len(left) // (2 * workers)))
            yield left[:count]
            left = left[count:]

    if type(backend).__name__ == "DaskDistributedBackend":
        finished = _on_dask(_PickledJob(job), batches(), workers, backend)
    elif workers == 1:
        yield from map(job, numbers)
        return
    elif isinstance(backend, joblib.parallel.LokyBackend):
        finished = _on_loky(_PickledJob(job), batches(), min(workers, len(numbers)), backend)
    else:
        finished = _in_waves(job if backend.uses_threads else _PickledJob(job), batches(), workers)
    with contextlib.closing(finished):
        for results, seconds in finished:
            size = min(4 * size, int(len(results) * _SECONDS_PER_BATCH / seconds) + 1)
            yield from results


class _PickledJob(Generic[T]):
    """A job that is pickled here, where a failure can be raised, and opened once by a worker."""

    def __init__(self, job: Callable[[int], T]) -> None:
        self._pickled: bytes = cloudpickle.dumps(job)

    @functools.cached_property
    def _job(self) -> Callable[[int], T]:
        job: Callable[[int], T] = pickle.loads(self._pickled)
        return job

    def __call__(self, number: int) -> T:
        return self._job(number)

    def __getstate__(self) -> dict[str, bytes]:
        return {"_pickled": self._pickled}


def _run_batch(job: Callable[[int], T], numbers: range) -> _Batch[T]:
    started = time.perf_counter()
    return [job(number) for number in numbers], time.perf_counter() - started + 1e-9


def _in_order(
    submit: Callable[[range], Any],
    wait: Callable[..., object],
    batches: Iterator[range],
    workers: int,
) -> Iterator[_Batch[Any]]:
    """Workers get ahead of a slow batch, or of a slow reader, only so far."""
    waiting: deque[Any] = deque()
    while True:
        while waiting and waiting[0].done():
            yield waiting.popleft().result()
        busy = [future for future in waiting if not future.done()]
        room = min(2 * workers - len(busy), _BATCHES_PER_WORKER * workers - len(waiting))
        sent = [submit(batch) for batch in itertools.islice(batches, room)]
        waiting += sent
        if not waiting:
            return
        if not waiting[0].done():
            wait([*busy, *sent], return_when="FIRST_COMPLETED")


def _on_dask(
    job: _PickledJob[T], batches: Iterator[range], workers: int, backend: Any
) -> Generator[_Batch[T], None, None]:
    distributed = importlib.import_module("distributed")
    [sent] = backend.client.scatter([job], hash=False, broadcast=True)

    def submit(batch: range) -> object:
        return backend.client.submit(_run_batch, sent, batch, pure=False, **backend.submit_kwargs)

    try:
        yield from _in_order(submit, distributed.wait, batches, workers)
    except (distributed.KilledWorker, concurrent.futures.CancelledError):
        raise WorkerDied("a Dask worker died") from None
    finally:
        sent.cancel()  # And with it every batch, and the processes that its bots keep.


def _on_loky(
    job: _PickledJob[T], batches: Iterator[range], workers: int, backend: Any
) -> Generator[_Batch[T], None, None]:
    threads = backend.inner_max_num_threads or max(1, joblib.cpu_count() // workers)
    env = {name: os.environ.get(name, str(threads)) for name in backend.MAX_NUM_THREADS_VARS}
    asked = getattr(backend, "backend_kwargs", {})
    with uninterrupted():
        if os.name == "posix":  # Starting it later would unblock Ctrl-C.
            multiprocessing.resource_tracker.ensure_running()
        executor = loky.ProcessPoolExecutor(
            workers,
            initializer=_start_worker,
            initargs=(job, os.getpid(), asked.get("initializer"), asked.get("initargs", ())),
            env={"PYTHONFAULTHANDLER": os.environ.get("PYTHONFAULTHANDLER", ""), **env},
        )

    latest: deque[Any] = deque(maxlen=1)

    def submit(batch: range) -> object:
        with uninterrupted(), blocked(signal.SIGINT):
            latest.append(executor.submit(_run_workers_batch, batch))
        return latest[0]

    try:
        yield from _in_order(submit, concurrent.futures.wait, batches, workers)
        executor.shutdown()
    except concurrent.futures.BrokenExecutor as error:
        codes = re.search(r"exit codes of the workers are \{(.+?)\}", str(error))
        how = f" ({', '.join(sorted({*codes[1].split(', ')}))})" if codes else ""
        raise WorkerDied(f"a worker process died{how}") from None
    finally:
        with uninterrupted():
            # loky's thread crashes if it is stopped with a batch that it has not yet queued.
            while any(not (future.running() or future.done()) for future in latest):
                time.sleep(0.001)
            executor.shutdown(kill_workers=True)


_workers_job: Callable[[int], Any]


def _start_worker(
    job: _PickledJob[Any], parent: int, initializer: Callable[..., object] | None, initargs: Any
) -> None:
    global _workers_job
    _workers_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    if os.name == "posix":
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    if initializer is not None:
        initializer(*initargs)


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)


def _run_workers_batch(numbers: range) -> _Batch[Any]:
    return _run_batch(_workers_job, numbers)


def _in_waves(
    job: Callable[[int], T], batches: Iterator[range], workers: int
) -> Generator[_Batch[T], None, None]:
    """For threads, and other people's backends."""
    while wave := list(itertools.islice(batches, _BATCHES_PER_WORKER * workers)):
        parallel = joblib.Parallel(n_jobs=workers, return_as="generator", batch_size=1)
        finished = parallel(joblib.delayed(_run_batch)(job, batch) for batch in wave)
        try:
            for batch in finished:  # noqa: UP028  `yield from` would close it, with a warning.
                yield batch
        finally:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # joblib warns of the batches that a stop cancels.
                finished.close()
