"""Computer players. One that thinks does so in another process, so that no room waits for it."""

import asyncio
import logging
import multiprocessing
import os
import random
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress

from bridge import FRONTENDS

THINKING_LEVEL = "hard"
# More than there are cores: a search stops by the clock, so it is better to share than to queue.
MAX_THINKERS = 8
_LOWEST_PRIORITY = 19


def _choose(game: str, level: str, view: object, actions: tuple[object, ...]) -> object:
    return FRONTENDS[game].levels[level](view, actions, random.Random())


def _start_thinker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server.
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    """A server that is killed cannot stop its pool."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process started meanwhile is deaf from birth, so Ctrl-C cannot interrupt its imports."""
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _put_the_rooms_first() -> None:
    """The server does it for them, since a new process imports for a second before it could."""
    if hasattr(os, "setpriority"):
        for thinker in multiprocessing.active_children():
            with suppress(OSError):  # It has just died.
                os.setpriority(os.PRIO_PROCESS, thinker.pid or 0, _LOWEST_PRIORITY)


def _new_pool() -> ProcessPoolExecutor:
    # A forked worker would hold the server's sockets and database open.
    return ProcessPoolExecutor(MAX_THINKERS, multiprocessing.get_context("spawn"), _start_thinker)


class Computers:
    def __init__(self) -> None:
        self._pool = _new_pool()

    async def choose(
        self, game: str, level: str, view: object, actions: tuple[object, ...]
    ) -> object:
        if level != THINKING_LEVEL or len(actions) == 1:
            return _choose(game, level, view, actions)
        pool = self._pool
        try:
            with _deaf_to_ctrl_c():
                thought = pool.submit(_choose, game, level, view, actions)
            _put_the_rooms_first()
            return await asyncio.wrap_future(thought)
        except BrokenProcessPool:
            logging.warning("A thinking process died, so Normal makes this move.")
            if pool is self._pool:
                self._pool = _new_pool()
            return _choose(game, "normal", view, actions)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
