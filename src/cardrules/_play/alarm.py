"""The time limit of `play`, whose agents stay in this process for their owner to look at."""

import signal
import threading
from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_RINGS = 0.02
_RINGS_TO_TIDY_UP = 25  # An agent that catches everything and goes on is then broken off again.
_LONGEST_TIMER = 1e8


class Overtime(BaseException):
    """Not an `Exception`, which the agent might catch."""


def within(seconds: float, function: Callable[..., T], *arguments: object) -> T:
    """Raises `Overtime` if the call takes longer. Where signals allow, it is broken off."""
    started, rings, is_armed = perf_counter(), 0, _can_ring()

    def on_continue(*_: object) -> None:
        nonlocal started
        started = perf_counter()  # The program was paused, for who knows how long.

    def on_alarm(*_: object) -> None:
        nonlocal rings
        rings = rings + 1 if perf_counter() - started > seconds else 0
        if is_armed and rings > 1:  # After a pause, the first ring is heard before `on_continue`.
            rings = -_RINGS_TO_TIDY_UP
            raise Overtime

    handlers = {signal.SIGALRM: on_alarm, signal.SIGCONT: on_continue} if is_armed else {}
    before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        try:
            if is_armed:
                first = min(seconds, _LONGEST_TIMER)
                signal.setitimer(signal.ITIMER_REAL, first, _SECONDS_BETWEEN_RINGS)
            answer = function(*arguments)
        finally:
            is_armed = False
    finally:
        if before:
            signal.setitimer(signal.ITIMER_REAL, 0)
        for number, handler in before.items():
            signal.signal(number, handler)
    if perf_counter() > started + seconds:
        raise Overtime
    return answer


def _can_ring() -> bool:
    """Not on Windows, nor in another thread, nor if the program has an alarm of its own."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        return False
    return signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
