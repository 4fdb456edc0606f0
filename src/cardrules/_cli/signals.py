"""Ctrl-C, `kill` and a closed window all stop a game, and none of them stops its save."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextlib.contextmanager
def held_signals() -> Iterator[Callable[[], contextlib.AbstractContextManager[None]]]:
    """Ignores signals, but for one `KeyboardInterrupt` within the block that it gives.

    A closing terminal sends its signal more than once, and people press Ctrl-C twice.
    """
    listening = False

    def on_signal(*_: object) -> None:
        nonlocal listening
        if listening:
            listening = False
            raise KeyboardInterrupt

    @contextlib.contextmanager
    def interruptible() -> Iterator[None]:
        nonlocal listening
        listening = True
        try:
            yield
        finally:
            listening = False

    numbers = _SIGNALS if threading.current_thread() is threading.main_thread() else []
    before = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield interruptible
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
