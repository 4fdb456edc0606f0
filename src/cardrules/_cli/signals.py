"""Ctrl-C, `kill` and a closed window all stop a command, and none of them stops its save."""

import contextlib
import math
import time

from cardrules._lab.interrupts import ECHO_SECONDS, TERMINATING, Interrupts, handling

__all__ = ["Interrupts", "Terminated", "terminating_as_ctrl_c"]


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
