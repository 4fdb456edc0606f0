"""What cuts a run short, and making Ctrl-C wait for a step that must not be left half done."""

import contextlib
import functools
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import TypeAlias

_Handler: TypeAlias = Callable[[int, FrameType | None], object]

_STOPPING = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class WorkerDied(Exception):
    """A worker process ended in the middle of its games."""


class Interrupts:
    """Stands before the program's own signal handlers, and delays them while `holding`."""

    def __init__(self) -> None:
        self.holding = False
        self._handlers: dict[int, _Handler] = {}
        self._waiting: tuple[_Handler, int] | None = None
        self._swallowed = False

    def __enter__(self) -> "Interrupts":
        if threading.current_thread() is threading.main_thread():
            for number in _STOPPING:
                if callable(handler := signal.getsignal(number)):
                    self._handlers[number] = handler
                    # Not looked up by number: one signal's handler may call another's.
                    signal.signal(number, functools.partial(self._on_signal, handler))
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def release(self) -> None:
        """Stop holding, and act on a signal that came meanwhile, or that a bot swallowed."""
        self.holding = False
        if self._swallowed:
            raise KeyboardInterrupt
        if self._waiting is not None:
            (handler, number), self._waiting = self._waiting, None
            self._on_signal(handler, number, None)

    def _on_signal(self, handler: _Handler, number: int, frame: FrameType | None) -> None:
        if self.holding:
            self._waiting = handler, number
            return
        try:
            handler(number, frame)
        except KeyboardInterrupt:
            self._swallowed = True  # If it gets through, nobody will ask.
            raise


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    with Interrupts() as interrupts:
        interrupts.holding = True
        yield
        interrupts.release()


@contextlib.contextmanager
def children_deaf_to_ctrl_c() -> Iterator[None]:
    """A process that is started in the block inherits the mask, before it runs any code."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
