"""Lines to and from one running bot, within limits on time and size."""

import contextlib
import math
import os
import re
import selectors
import weakref
from collections.abc import Sequence
from time import monotonic

from cardrules._core.wording import printable
from cardrules._lab.processes.launch import KeptProgram, RelayedProgram, launch
from cardrules._play.agent import Forfeited

LONGEST_LINE = 2**16
LARGEST_LOG = 64 * 2**20
LONGEST_EXCUSE = 120

_CHUNK = 2**16
_SECONDS_TO_EXIT = 1.0
_LONGEST_SLEEP = 0.5  # Windows hears Ctrl-C only between waits.
_ERROR_LINE = re.compile(r"^\S*(?:error|exception)\b.*", re.IGNORECASE | re.MULTILINE)
# epoll would cost a descriptor, and be shared with a forked child.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class _Log:
    """A bot's standard error: the end of it in memory, and all of it in a file if asked."""

    def __init__(self, path: str | None) -> None:
        self._file = None if path is None else open(path, "ab", buffering=0)  # noqa: SIM115
        self.tail = b""

    def add(self, data: bytes) -> None:
        self.tail = (self.tail + data)[-4096:]
        with contextlib.suppress(OSError):  # A full disk is not the bot's fault.
            if self._file is not None and os.fstat(self._file.fileno()).st_size < LARGEST_LOG:
                self._file.write(data)

    def last_error(self) -> str:
        found = _ERROR_LINE.findall(self.tail.decode(errors="replace"))
        return f": {printable(found[-1].strip())[:LONGEST_EXCUSE]}" if found else ""

    def close(self) -> None:
        if self._file is not None:
            self._file.close()


class Conversation:
    """A bot's process. Its faults raise `Forfeited`. It is stopped when this is dropped."""

    def __init__(self, command: Sequence[str], megabytes: int | None, log: str | None) -> None:
        self._log = _Log(log)
        try:
            self._program = launch(command, megabytes)
        except BaseException:
            self._log.close()
            raise
        self._input, self._output, self._errors = self._program.streams
        self._selector = _Selector()
        for stream in (self._output, self._errors):
            self._selector.register(stream, selectors.EVENT_READ)
        self._unsent = self._unread = b""
        self._finalizer = weakref.finalize(self, _stop, self._program, self._log)
        _RUNNING.add(self)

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
        """The line that answers `message`. Raises `TimeoutError` after `seconds`."""
        deadline = math.inf if seconds is None else monotonic() + seconds
        self.tell(message)
        while (line := self._next_line()) is None:
            # Read before judging: if we were the one held up, the answer is waiting.
            left = deadline - monotonic()
            self._listen(max(0.0, min(left, _LONGEST_SLEEP)))
            if left <= 0 and b"\n" not in self._unread:
                raise TimeoutError
        if excess := self._program.excess():
            raise Forfeited(excess)
        return line

    def unasked(self) -> bytes | None:
        """A line that it has written since its last answer."""
        self._listen(0)
        return self._next_line()

    def forget_errors(self) -> None:
        """What it logged in one game must not be given as its excuse in another."""
        self._log.tail = b""

    def close(self) -> None:
        """Close its input, and give it a moment to end by itself."""
        self._finalizer()

    def kill(self) -> None:
        if self.is_open:
            self._program.kill()
            self.close()

    def disown(self) -> None:
        """In a forked child: the process is the parent's, and must not wait for this one."""
        if self._finalizer.detach():
            self._program.let_go()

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
                ending = self._program.ending(_SECONDS_TO_EXIT) or "closed its output"
                self.kill()
                raise Forfeited(ending + self._log.last_error())
            self._unread += data or b""

    def _read_errors(self) -> None:
        data = self._errors.read(_CHUNK)
        if data == b"":
            self._selector.unregister(self._errors)
        self._log.add(data or b"")


def _stop(program: KeptProgram | RelayedProgram, log: _Log) -> None:
    requests, _, errors = program.streams
    try:
        requests.close()
        program.ending(_SECONDS_TO_EXIT)
    finally:
        program.kill()
        for _turn in range(16):  # Bounded, in case a stray child is still writing.
            log.add(errors.read(_CHUNK) or b"")
        program.let_go()
        log.close()


_RUNNING: weakref.WeakSet[Conversation] = weakref.WeakSet()


def _disown_all() -> None:
    for conversation in list(_RUNNING):
        conversation.disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
