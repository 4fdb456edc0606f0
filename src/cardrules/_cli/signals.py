"""Ctrl-C, `kill` and a closed window all stop a command, and none of them stops its save."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from types import FrameType

_TERMINATING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
# A closing terminal and `timeout` each send their signal twice, and people press Ctrl-C twice.
_ECHO_SECONDS = 1.0


class Terminated(KeyboardInterrupt):
    """An interrupt that did not come from the keyboard, so nobody is there to be asked."""


@contextlib.contextmanager
def terminating_as_ctrl_c() -> Iterator[None]:
    """SIGTERM and SIGHUP do whatever Ctrl-C does at that moment."""
    last = -math.inf

    def on_signal(number: int, frame: FrameType | None) -> None:
        nonlocal last
        if time.monotonic() - last < _ECHO_SECONDS:
            return
        last = time.monotonic()
        ctrl_c = signal.getsignal(signal.SIGINT)
        if not callable(ctrl_c):  # A shell starts its background jobs deaf to Ctrl-C.
            raise Terminated
        ctrl_c(number, frame)

    with _handling(_TERMINATING, on_signal):
        yield


class Interrupts:
    """Within `held()`, a signal raises `KeyboardInterrupt` only inside `allowed()`."""

    def __init__(self) -> None:
        self._allowed = False
        self._waiting: type[KeyboardInterrupt] | None = None

    def held(self) -> contextlib.AbstractContextManager[None]:
        return _handling([signal.SIGINT, *_TERMINATING], self._on_signal)

    @contextlib.contextmanager
    def allowed(self) -> Iterator[None]:
        """A signal ends the block, even one that came earlier or that a bot has swallowed."""
        try:
            self._allowed = True
            self._raise_waiting()
            yield
        except KeyboardInterrupt:
            self._waiting = None
            raise
        finally:
            self._allowed = False

    def _on_signal(self, number: int, _: FrameType | None) -> None:
        if self._waiting is not Terminated:
            self._waiting = KeyboardInterrupt if number == signal.SIGINT else Terminated
        self._raise_waiting()

    def _raise_waiting(self) -> None:
        if self._allowed and self._waiting is not None:
            self._allowed = False  # A second signal must not cut short the tidying up.
            raise self._waiting


@contextlib.contextmanager
def _handling(
    numbers: Iterable[int], handler: Callable[[int, FrameType | None], None]
) -> Iterator[None]:
    """A signal that the command was started deaf to, as by `nohup`, stays ignored."""
    ours = threading.current_thread() is threading.main_thread()
    heard = [n for n in numbers if ours and signal.getsignal(n) not in (signal.SIG_IGN, None)]
    before = {number: signal.signal(number, handler) for number in heard}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
