"""Running numbered jobs on whatever joblib is set to use, with few results waiting at a time.

`joblib.Parallel` will not do for its two main backends. It runs ahead of a slow reader, it stops
by killing workers that the caller's other loops share, and on Dask it never hears that a task was
lost. So jobs go straight to a loky executor of our own, or to Dask's client.
"""

import _thread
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
    import psutil
    from joblib.externals import loky

T = TypeVar("T")

_Batch: TypeAlias = tuple[list[T], float]
"""The results of some jobs, and the seconds that they took."""

_SECONDS_PER_BATCH = 0.25
_BATCHES_PER_WORKER = 8
_SECONDS_TO_STOP = 3.0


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
        stop = loky.backend.get_context().Semaphore(0)
        executor = loky.ProcessPoolExecutor(
            workers,
            initializer=_start_worker,
            initargs=(job, os.getpid(), stop, asked.get("initializer"), asked.get("initargs", ())),
            env={"PYTHONFAULTHANDLER": os.environ.get("PYTHONFAULTHANDLER", ""), **env},
        )

    sent: deque[Any] = deque(maxlen=_BATCHES_PER_WORKER * workers)

    def submit(batch: range) -> object:
        with uninterrupted(), blocked(signal.SIGINT):
            sent.append(executor.submit(_run_workers_batch, batch))
        return sent[-1]

    try:
        yield from _in_order(submit, concurrent.futures.wait, batches, workers)
    except concurrent.futures.BrokenExecutor as error:
        codes = re.search(r"exit codes of the workers are \{(.+?)\}", str(error))
        how = f" ({', '.join(sorted({*codes[1].split(', ')}))})" if codes else ""
        raise WorkerDied(f"a worker process died{how}") from None
    finally:
        try:
            # A worker that ends by itself lets its bots do their last work.
            for _ in range(workers):
                stop.release()
            if not concurrent.futures.wait(sent, _SECONDS_TO_STOP).not_done:
                _shut_down(executor)
        finally:
            with uninterrupted():
                # loky's thread crashes if it is stopped with a batch that it has not yet queued.
                while sent and not (sent[-1].running() or sent[-1].done()):
                    time.sleep(0.001)
                executor.shutdown(kill_workers=True)


def _shut_down(executor: Any) -> None:
    """loky's own wait cannot be broken off, so Ctrl-C has to kill what it waits for."""
    pids = list(executor._processes or ())
    try:
        executor.shutdown()
    except KeyboardInterrupt:
        for pid in pids:
            with contextlib.suppress(psutil.Error):
                psutil.Process(pid).kill()


class _Worker:
    """The one in this process."""

    job: Callable[[int], Any]
    is_busy = is_stopping = False


def _start_worker(
    job: _PickledJob[Any],
    parent: int,
    stop: Any,
    initializer: Callable[..., object] | None,
    initargs: Any,
) -> None:
    _Worker.job = job
    signal.signal(signal.SIGINT, _on_interrupt)
    threading.Thread(target=_heed, args=[parent, stop], daemon=True).start()
    if initializer is not None:
        initializer(*initargs)


def _on_interrupt(*_: object) -> None:
    if _Worker.is_stopping and _Worker.is_busy:  # Ctrl-C itself is for the parent to handle.
        raise KeyboardInterrupt


def _heed(pid: int, stop: Any) -> None:
    """Stop when the parent says so, and end with it: if it is killed, it can say nothing."""
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            if _Worker.is_stopping:
                time.sleep(0.1)
            elif stop.acquire(timeout=0.1):
                _Worker.is_stopping = True
                _thread.interrupt_main()
    os._exit(1)


def _run_workers_batch(numbers: range) -> _Batch[Any]:
    try:
        _Worker.is_busy = True
        return ([], 0) if _Worker.is_stopping else _run_batch(_Worker.job, numbers)
    finally:
        _Worker.is_busy = False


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
