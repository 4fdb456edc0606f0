"""Lines to and from one running bot, within limits on time and size."""

import atexit
import codecs
import contextlib
import math
import os
import re
import selectors
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cardrules._core.checks import printable
from cardrules._lab.processes import keeper
from cardrules._lab.processes.clock import TICK, Stopwatch
from cardrules._lab.processes.launch import Program
from cardrules._play.agent import Forfeited

LONGEST_LINE = 2**16
LARGEST_LOG = 64 * 2**20
LONGEST_EXCUSE = 120
SECONDS_TO_END = 30.0
"""What a bot has for its last work, once its input has closed."""
SECONDS_OF_SILENCE = 15.0
"""After so long, we say whom we are waiting for."""

_CHUNK = 2**16
_SECONDS_TO_EXIT = 1.0
_SECONDS_TO_BE_KILLED_TOO = 0.25
_KILLED = re.compile(rf"{keeper.STOPPED}|was killed( by signal SIG(KILL|TERM|HUP|INT))?")
_ERROR_LINE = re.compile(r"^\S*(?:error|exception)\b.*", re.IGNORECASE | re.MULTILINE)
# epoll would cost a descriptor, and be shared with a forked child.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class _Log:
    """A bot's standard error: the end of it in memory, and all of it where that is wanted."""

    def __init__(self, path: str | None, echo: bool) -> None:
        self._file = None if path is None else open(path, "ab", buffering=0)  # noqa: SIM115
        self._echo = codecs.getincrementaldecoder("utf-8")("replace") if echo else None
        self.tail = b""

    def add(self, data: bytes) -> None:
        self.tail = (self.tail + data)[-4096:]
        if self._echo is not None and data:
            _say(self._echo.decode(data))
        with contextlib.suppress(OSError):  # A full disk is not the bot's fault.
            if self._file is not None and os.fstat(self._file.fileno()).st_size < LARGEST_LOG:
                self._file.write(data)

    def last_error(self) -> str:
        found = _ERROR_LINE.findall(self.tail.decode(errors="replace"))
        return f": {printable(found[-1].strip())[:LONGEST_EXCUSE]}" if found else ""

    def close(self) -> None:
        if self._file is not None:
            self._file.close()


def _say(text: str) -> None:
    with contextlib.suppress(OSError, ValueError):
        print(text, end="", file=sys.stderr, flush=True)


class _Running(NamedTuple):
    name: str
    program: Program
    log: _Log

    def drain(self) -> None:
        """A bot that prints as it ends must not be held up by a full pipe."""
        _, output, errors = self.program.streams
        with contextlib.suppress(OSError):
            output.read(_CHUNK)
            self.log.add(errors.read(_CHUNK) or b"")

    def kill(self) -> None:
        self.program.kill()
        for _ in range(16):  # Bounded, in case a stray child is still writing.
            self.drain()
        self.program.let_go()
        self.log.close()


class Conversation:
    """A bot's process. Its faults raise `Forfeited`. It is stopped when this is dropped."""

    def __init__(
        self,
        name: str,
        launch: Callable[[], Program],
        megabytes: int | None = None,
        log: str | None = None,
        echo: bool = False,
    ) -> None:
        self._name, self._megabytes, self._log = name, megabytes, _Log(log, echo)
        with _launching:  # A bot that is forked must know which pipes are those of other bots.
            try:
                self._program = launch()
            except BaseException:
                self._log.close()
                raise
            self._running = _Running(name, self._program, self._log)
            self._finalizer = weakref.finalize(self, _end, [self._running])
            self._finalizer.atexit = False
            _OPEN.add(self)
        self._input, self._output, self._errors = self._program.streams
        self._selector = _Selector()
        for stream in (self._output, self._errors):
            self._selector.register(stream, selectors.EVENT_READ)
        self._unsent = self._unread = b""
        self._silence = SECONDS_OF_SILENCE
        self.wants_rules = True
        """Whether the views that it is sent must hold the rules."""

    @property
    def is_open(self) -> bool:
        return self._finalizer.alive

    def tell(self, message: bytes) -> None:
        """Send what fits in the pipe. The rest goes out before the next question."""
        self._unsent += message
        try:
            self._unsent = self._unsent[self._input.write(self._unsent) or 0 :]
        except OSError:  # It has closed its input, and will be found dead or silent.
            self._unsent = b""

    def ask(self, message: bytes, seconds: float | None) -> bytes:
        """The line that answers `message`. Raises `TimeoutError` after `seconds` of its own."""
        self.tell(message)
        watch, weighed_at = Stopwatch(self._program.pid), 0.0
        pause = min(TICK, (seconds or math.inf) / 10)
        while (line := self._next_line()) is None:
            self._listen(pause)
            if b"\n" in self._unread:
                continue
            watch.tick()
            if seconds is not None and watch.has_passed(seconds):
                raise TimeoutError
            if watch.waited - weighed_at >= TICK:
                weighed_at = watch.waited
                self._weigh()
            if watch.waited >= self._silence:
                self._silence *= 4  # A bot that always thinks for long is mentioned only once.
                limit = "It has no time limit" if seconds is None else f"It has {seconds:g} s"
                _say(f"Waiting for {printable(self._name)} to answer. {limit}.\n")
        self._weigh()
        return line

    def unasked(self) -> bytes | None:
        """A line that it has written since its last answer."""
        self._listen(0)
        return self._next_line()

    def forget_errors(self) -> None:
        """What it logged in one game must not be given as its excuse in another."""
        self._log.tail = b""

    def kill(self) -> None:
        if self._finalizer.detach():
            self._running.kill()

    def _weigh(self) -> None:
        if self._megabytes and self._program.is_too_heavy(self._megabytes):
            raise Forfeited(keeper.too_heavy(self._megabytes))

    def _next_line(self) -> bytes | None:
        end = self._unread.find(b"\n", 0, LONGEST_LINE + 1)
        if end < 0:
            if len(self._unread) > LONGEST_LINE:
                raise Forfeited(f"flooded its output: a line of over {LONGEST_LINE:,} bytes")
            return None
        line, self._unread = self._unread[:end], self._unread[end + 1 :]
        return line

    def _listen(self, seconds: float) -> None:
        if writing := bool(self._unsent):
            self._selector.register(self._input, selectors.EVENT_WRITE)
        ready = [key.fileobj for key, _ in self._selector.select(seconds)]
        if writing:
            self._selector.unregister(self._input)
            self.tell(b"")
        if self._errors in ready:
            self._read_errors()
        if self._output in ready:
            data = self._output.read(_CHUNK)
            if data == b"" and b"\n" not in self._unread:
                raise Forfeited(self._why_it_ended())
            self._unread += data or b""

    def _why_it_ended(self) -> str:
        watch = Stopwatch()
        while not (ending := self._program.ending(TICK)) and watch.waited < _SECONDS_TO_EXIT:
            watch.tick()
        self.kill()
        if ending and _KILLED.fullmatch(ending):
            # If the whole run is being killed, that must reach us before a forfeit is stored.
            time.sleep(_SECONDS_TO_BE_KILLED_TOO)
        return (ending or "closed its output") + self._log.last_error()

    def _read_errors(self) -> None:
        data = self._errors.read(_CHUNK)
        if data == b"":
            self._selector.unregister(self._errors)
        self._log.add(data or b"")


def close_all(bots: Iterable[Conversation]) -> bool:
    """Close their inputs, and let them end side by side. Returns whether all did so in time."""
    return _end([bot._running for bot in list(bots) if bot._finalizer.detach()])


def _end(bots: Sequence[_Running]) -> bool:
    left, watch, silence = list(bots), Stopwatch(), SECONDS_OF_SILENCE
    try:
        for bot in bots:
            bot.program.streams[0].close()
        while left and watch.waited < SECONDS_TO_END:
            if left[-1].program.ending(TICK) is not None:
                left.pop()
                continue
            watch.tick()
            for bot in left:
                bot.drain()
            if watch.waited >= silence:
                name, silence = printable(left[-1].name), math.inf
                _say(f"Waiting for {name} to end. It has {SECONDS_TO_END:g} s.\n")
    finally:
        for bot in bots:
            bot.kill()
    return not left


_OPEN: weakref.WeakSet[Conversation] = weakref.WeakSet()
_launching = threading.Lock()


def _disown_all() -> None:
    """In a forked child: the processes are the parent's, and must not wait for this one."""
    global _launching
    _launching = threading.Lock()
    for bot in list(_OPEN):
        if bot._finalizer.detach():
            bot._program.let_go()


atexit.register(close_all, _OPEN)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
