"""Making Ctrl-C wait for a step that must not be left half done."""

import contextlib
import functools
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from types import FrameType
from typing import TypeAlias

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
        own = {number: signal.getsignal(number) for number in (signal.SIGINT, *TERMINATING)}
        return handling(
            {n: functools.partial(self._on_signal, one) for n, one in own.items() if callable(one)}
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
