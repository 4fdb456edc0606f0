"""Ctrl-C, `kill` and a closed window all stop a command, and none of them stops its save."""

import contextlib
import math
import signal
import time
from collections.abc import Iterator

from cardrules._lab.interrupts import ECHO_SECONDS, TERMINATING, Interrupts, handling

__all__ = ["Interrupts", "Terminated", "noting_ctrl_c", "terminating_as_ctrl_c"]


class Terminated(KeyboardInterrupt):
    """An interrupt that did not come from the keyboard, so nobody is there to be asked."""


def terminating_as_ctrl_c() -> contextlib.AbstractContextManager[None]:
    """SIGTERM and SIGHUP raise `Terminated`."""
    last = -math.inf

    def on_signal(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last >= ECHO_SECONDS:
            last = time.monotonic()
            raise Terminated

    return handling(dict.fromkeys(TERMINATING, on_signal))


@contextlib.contextmanager
def noting_ctrl_c() -> Iterator[list[int]]:
    """Lists the signals that stop a function which returns what it has, and does not raise."""
    received: list[int] = []

    def on_signal(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # Later ones must not stop its save.
            raise KeyboardInterrupt

    with handling(dict.fromkeys((signal.SIGINT, *TERMINATING), on_signal)):
        yield received
