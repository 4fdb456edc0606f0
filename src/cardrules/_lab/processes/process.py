"""One running bot: starting it, lines to and from it within its limits, and stopping it."""

import atexit
import codecs
import contextlib
import math
import os
import re
import selectors
import shutil
import socket
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Sequence
from time import monotonic
from typing import IO, Any

import attrs

from cardrules._core.checks import printable
from cardrules._core.errors import needs_extra
from cardrules._lab.processes import supervisor
from cardrules._play.seat import Forfeited

TICK = 0.02
_LONGEST_TICK = 0.05
_MOST_STRETCH = 20  # A thread that is starved for ever must not excuse a bot for ever.


class Stopwatch:
    """Its holder must call `tick` at least every `TICK`. A longer gap means that the run was
    paused, as by Ctrl-Z, and is not counted. Nor, on Linux, is time in the queue for a processor.
    """

    def __init__(self) -> None:
        self.waited = 0.0
        self._last = monotonic()
        self._before: dict[str, tuple[float, float]] | None = None

    def tick(self) -> None:
        now = monotonic()
        self.waited += min(now - self._last, _LONGEST_TICK)
        self._last = now

    def has_passed(self, seconds: float, pid: int) -> bool:
        """Whether the processes under `pid` have had so long."""
        if self._before is None:  # Only now, so that a quick answer costs nothing.
            self._before = _usage(pid)
        if self.waited < seconds:
            return False
        ran = queued = 0.0
        for thread, (running, queueing) in _usage(pid).items():
            before = self._before.get(thread, (0.0, 0.0))
            ran, queued = ran + running - before[0], max(queued, queueing - before[1])
        # Threads that queue behind each other are the bot's own doing, and `ran` shows them.
        return max(self.waited - queued, ran, self.waited / _MOST_STRETCH) >= seconds


def _usage(pid: int) -> dict[str, tuple[float, float]]:
    """For each thread under `pid`, its seconds on a processor and in the queue for one."""
    threads = [
        thread for each in supervisor.descendants(pid) for thread in supervisor.threads(each)
    ]
    rows = {thread: supervisor.read(f"{thread}/schedstat").split() for thread in threads}
    return {name: (int(row[0]) / 1e9, int(row[1]) / 1e9) for name, row in rows.items() if row}


def memory_check() -> Callable[[int, int], bool]:
    """Tells whether the processes under a pid use over so many megabytes. Raises `MissingExtra`."""
    if os.path.exists(f"/proc/self/task/{os.getpid()}/children"):
        return supervisor.is_too_heavy
    with needs_extra("lab", "A memory limit on this system"):
        import psutil

    def is_too_heavy(pid: int, megabytes: int) -> bool:
        own = shared = 0
        with contextlib.suppress(psutil.Error):  # One has just ended. The next look will tell.
            family = psutil.Process(pid).children(recursive=True)
            for process in family:
                private = whole = process.memory_info().rss
                with contextlib.suppress(psutil.AccessDenied):
                    private = process.memory_full_info().uss if len(family) > 1 else whole
                own, shared = own + private, max(shared, whole - private)
        return own + shared > megabytes * 2**20

    return is_too_heavy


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
_KILLED_FROM_OUTSIDE = {
    "was killed",
    supervisor.STOPPED,
    *map(supervisor.ending, (-1, -2, -9, -15)),
}
_ERROR_LINE = re.compile(r"^\S*(?:error|exception)\b.*", re.IGNORECASE | re.MULTILINE)

if sys.platform == "win32":
    _Selector = selectors.SelectSelector
    _DEAF_TO_CTRL_C: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    def _selectable(pipe: IO[bytes]) -> IO[bytes]:
        """Windows can wait only on a socket, so a thread joins one to the pipe."""
        near, far = socket.socketpair()

        def relay() -> None:
            with contextlib.suppress(OSError), pipe, far, far.makefile("rwb", 0) as other:
                read = other.read if pipe.writable() else pipe.read
                write = pipe.write if pipe.writable() else far.sendall
                while data := read(_CHUNK):
                    write(data)

        threading.Thread(target=relay, daemon=True).start()
        with near:  # The stream keeps it open.
            near.setblocking(False)
            return near.makefile("rwb", 0)

else:
    # epoll would cost a descriptor. Pyodide has no poll, and no processes either.
    _Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
    _DEAF_TO_CTRL_C: dict[str, Any] = {"process_group": 0}  # A new session would escape `nice`.

    def _selectable(pipe: IO[bytes]) -> IO[bytes]:
        os.set_blocking(pipe.fileno(), False)
        return pipe


@attrs.frozen
class Options:
    """How an agent's processes are run."""

    move_seconds: float | None
    start_seconds: float | None
    memory_mb: int | None
    log: str | None
    folder: str
    """Where they start, so that a path in a command keeps its meaning."""
    echoes: bool = False
    """Whether their standard error is passed on to ours."""


class BotProcess:
    """A bot's process. Its faults raise `Forfeited`. It is stopped when this is dropped."""

    is_open = False
    wants_rules = True
    """Whether the views that it is sent must hold the rules."""

    def __init__(self, name: str, command: Sequence[str], options: Options) -> None:
        self._name, self._options = printable(name), options
        self._is_too_heavy = memory_check() if options.memory_mb else None
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unsent, self._unread, self._last_errors = bytearray(), b"", b""
        self._silence = SECONDS_OF_SILENCE
        if options.log:
            open(options.log, "ab").close()  # A log that cannot be written is found out now.
        program, *arguments = command
        limits = [str(os.getpid()), str(options.memory_mb or 0)]
        supervised = [supervisor.__file__, *limits, shutil.which(program) or program, *arguments]
        self._supervisor = subprocess.Popen(
            [sys.executable, "-I", "-S", *supervised],
            bufsize=0,
            cwd=options.folder if os.path.isdir(options.folder) else None,  # On another machine.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **_DEAF_TO_CTRL_C,
        )
        pipes = self._supervisor.stdin, self._supervisor.stdout, self._supervisor.stderr
        self._streams = self._input, self._output, self._errors = [
            *map(_selectable, filter(None, pipes))
        ]
        self._selector = _Selector()
        for stream in (self._output, self._errors):
            self._selector.register(stream, selectors.EVENT_READ)
        self.is_open = True
        _OPEN.add(self)

    def tell(self, message: bytes) -> None:
        """Send what fits in the pipe. The rest goes out while we wait for an answer."""
        self._unsent += message
        try:
            del self._unsent[: self._input.write(self._unsent[:_CHUNK]) or 0]
        except OSError:  # It has closed its input, and will be found dead or silent.
            self._unsent.clear()

    def ask(self, message: bytes, seconds: float | None, loading_seconds: float = 0) -> bytes:
        """The line that answers `message`. Raises `TimeoutError` after `seconds` of its own.

        For the first `loading_seconds`, whatever it writes starts its time afresh.
        """
        self.tell(message)
        whole, own, weighed_at = Stopwatch(), Stopwatch(), 0.0
        pause = min(TICK, (seconds or math.inf) / 10)
        while (line := self._next_line()) is None:
            if self._listen(pause) and whole.waited < loading_seconds:
                own = Stopwatch()
            if b"\n" in self._unread:
                continue
            whole.tick()
            own.tick()
            if seconds is not None and own.has_passed(seconds, self._supervisor.pid):
                raise TimeoutError
            if whole.waited - weighed_at >= TICK:
                weighed_at = whole.waited
                self._weigh()
            if whole.waited >= self._silence:
                self._silence *= 4  # A bot that always thinks for long is mentioned only once.
                limit = "It has no time limit" if seconds is None else f"It has {seconds:g} s"
                _say(f"Waiting for {self._name} to answer. {limit}.\n")
        self._weigh()
        return line

    def unasked(self) -> bytes | None:
        """A line that it has written since its last answer."""
        self._listen(0)
        return self._next_line()

    def forget_errors(self) -> None:
        """What it logged in one game must not be given as its excuse in another."""
        self._last_errors = b""

    def kill(self) -> None:
        if self.is_open:
            self.is_open = False
            self._supervisor.terminate()
            _still_running([self], 5)
            self._let_go()

    def __del__(self) -> None:
        if self.is_open:
            close_all([self])

    def _weigh(self) -> None:
        megabytes = self._options.memory_mb or 0
        if self._is_too_heavy and self._is_too_heavy(self._supervisor.pid, megabytes):
            raise Forfeited(supervisor.too_heavy(megabytes))

    def _next_line(self) -> bytes | None:
        end = self._unread.find(b"\n", 0, LONGEST_LINE + 1)
        if end < 0:
            if len(self._unread) > LONGEST_LINE:
                raise Forfeited(f"flooded its output: a line of over {LONGEST_LINE:,} bytes")
            return None
        line, self._unread = self._unread[:end], self._unread[end + 1 :]
        return line

    def _listen(self, seconds: float) -> bool:
        """Returns whether it wrote on its output."""
        if writing := bool(self._unsent):
            self._selector.register(self._input, selectors.EVENT_WRITE)
        ready = [key.fileobj for key, _ in self._selector.select(seconds)]
        if writing:
            self._selector.unregister(self._input)
            self.tell(b"")
        if self._errors in ready and self._read_errors() == b"":
            self._selector.unregister(self._errors)
        if self._output not in ready:
            return False
        data = self._output.read(_CHUNK)
        if data == b"" and b"\n" not in self._unread:
            raise Forfeited(self._why_it_ended())
        self._unread += data or b""
        return True

    def _read_errors(self) -> bytes | None:
        """Keeps the end of its standard error, and passes all of it on where that is wanted."""
        if data := self._errors.read(_CHUNK):
            self._last_errors = (self._last_errors + data)[-4096:]
            own = data.partition(supervisor.LAST_WORDS)[0]
            if self._options.echoes:
                _say(self._decoder.decode(own))
            if self._options.log:  # A full disk is not the bot's fault.
                with contextlib.suppress(OSError), open(self._options.log, "ab") as log:
                    log.write(own if log.tell() < LARGEST_LOG else b"")
        return data

    def _why_it_ended(self) -> str:
        has_ended = not _still_running([self], _SECONDS_TO_EXIT)
        self.kill()
        logged, _, said = self._last_errors.partition(supervisor.LAST_WORDS)
        reason = (os.fsdecode(said) or "was killed") if has_ended else "closed its output"
        if reason in _KILLED_FROM_OUTSIDE:
            # If the whole run is being killed, that must reach us before a forfeit is stored.
            time.sleep(_SECONDS_TO_BE_KILLED_TOO)
        errors = _ERROR_LINE.findall(logged.decode(errors="replace"))
        return printable(": ".join([reason, *(e.strip()[:LONGEST_EXCUSE] for e in errors[-1:])]))

    def _has_ended(self) -> bool:
        """Reads what it has written, so that a full pipe cannot hold it up."""
        is_gone = self._supervisor.poll() is not None
        self._output.read(_CHUNK)
        errors = self._read_errors()
        return is_gone and not errors

    def _let_go(self) -> None:
        self.is_open = False
        for stream in self._streams:
            stream.close()


def close_all(bots: Iterable[BotProcess]) -> bool:
    """Close their inputs, and let them end side by side. Returns whether all did so in time."""
    closing = [bot for bot in bots if bot.is_open]
    try:
        for bot in closing:
            bot._input.close()
        if left := _still_running(closing, SECONDS_OF_SILENCE):
            _say(f"Waiting for {left[0]._name} to end. It has {SECONDS_TO_END:g} s.\n")
        return not _still_running(left, SECONDS_TO_END - SECONDS_OF_SILENCE)
    finally:
        for bot in closing:
            bot.kill()


def _still_running(bots: list[BotProcess], seconds: float) -> list[BotProcess]:
    watch = Stopwatch()
    while (bots := [bot for bot in bots if not bot._has_ended()]) and watch.waited < seconds:
        time.sleep(TICK / 10)
        watch.tick()
    return bots


def _say(text: str) -> None:
    with contextlib.suppress(OSError, ValueError):
        print(text, end="", file=sys.stderr, flush=True)


def _disown_all() -> None:
    """If the user's program forks, the bots are the parent's, and must not wait for the child."""
    for bot in _OPEN:
        bot._let_go()


_OPEN = weakref.WeakSet[BotProcess]()
atexit.register(close_all, _OPEN)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
