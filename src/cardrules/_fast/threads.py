"""Sharing numbered games among threads."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import TypeAlias

Worker: TypeAlias = Callable[[int, int, threading.Event], object]
"""Plays the games from one number up to another, and gives up soon after the event is set."""

_SLICE_SECONDS = 0.01
_MOST_THREADS = 512


def share_out(games: int, threads: int, new_worker: Callable[[], Worker]) -> None:
    """Hand out the games in short slices, which keeps every thread busy and lets Ctrl-C in."""
    lock, taken, stopped = threading.Lock(), 0, threading.Event()

    def work(play: Worker) -> None:
        nonlocal taken
        size = 1
        while not stopped.is_set():
            with lock:
                first, taken = taken, taken + size
            if first >= games:
                return
            started = perf_counter()
            play(first, min(games, first + size), stopped)
            if perf_counter() - started < _SLICE_SECONDS:
                size *= 2

    own = new_worker()
    own(0, 0, stopped)  # Compiles in this thread, where Ctrl-C can stop it.
    helper_count = min(threads, games, _MOST_THREADS) - 1
    with ThreadPoolExecutor(max(1, helper_count)) as pool:
        try:
            helpers = [pool.submit(work, new_worker()) for _ in range(helper_count)]
            work(own)
            for helper in helpers:
                helper.result()
        finally:
            stopped.set()
