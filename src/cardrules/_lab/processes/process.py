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
from typing import IO

from cardrules._core.checks import printable
from cardrules._core.errors import needs_extra
from cardrules._lab.processes import supervisor
from cardrules._play.seat import Forfeited

LONGEST_LINE = 2**16
LARGEST_LOG = 64 * 2**20
LONGEST_EXCUSE = 120
SECONDS_TO_END = 30.0
"""What a bot has for its last work, once its input has closed."""
SECONDS_OF_SILENCE = 15.0
"""After so long, we say whom we are waiting for."""

_TICK = 0.02
_LONGEST_TICK = 0.05
_MOST_STRETCH = 20  # A thread that is starved for ever must not excuse a bot for ever.
_CHUNK = 2**16
_SECONDS_TO_EXIT = 1.0
_SECONDS_TO_BE_KILLED_TOO = 0.25
_ERROR_LINE = re.compile(r"^\S*(?:error|exception)\b.*", re.IGNORECASE | re.MULTILINE)
_KILLED_FROM_OUTSIDE = re.compile("was stopped|was killed( by signal SIG(HUP|INT|KILL|TERM))?")

IS_FROZEN = getattr(sys, "frozen", False)
"""If so, `sys.executable` is the user's application, and not Python."""
_has_freeze_support = False
_SUPERVISE = "--cardrules-supervise"
SERVE = "--cardrules-serve"
# On Windows, a virtual environment's Python is a launcher, which would hold the bot's pipes open.
BARE_PYTHON = vars(sys)["_base_executable" if sys.platform == "win32" else "executable"]
_COMMANDS = {
    # It is imported, since in a zip file it has no path to be run by.
    _SUPERVISE: [
        BARE_PYTHON,
        "-ISc",
        "import sys; sys.path.append(sys.argv.pop(1)); import supervisor; supervisor.main()",
        os.path.dirname(__file__),
    ],
    # It finds its modules where we do, and never runs our main script.
    SERVE: [
        sys.executable,
        "-c",
        "import sys; sys.path[:] = sys.argv[1:]; "
        "from cardrules._lab.processes.serving import serve; serve()",
    ],
}


def own_program(name: str, *arguments: object) -> list[str]:
    """The command that starts one of our two small programs."""
    command = [sys.executable, name] if IS_FROZEN else _COMMANDS[name]
    return [*command, *map(str, arguments)]


def freeze_support() -> None:
    """Let a frozen program run bots as processes. In any other program it does nothing.

    A frozen program has no Python but itself, so `ProcessAgent` and a tournament's `move_seconds`
    start copies of it. In those, this call does the copy's work and never returns. Make it the
    first thing that your main script does. A PyInstaller build makes the call for you.
    """
    global _has_freeze_support
    _has_freeze_support = True
    if IS_FROZEN and sys.argv[1:2] == [_SUPERVISE]:
        del sys.argv[1]
        supervisor.main()
    if IS_FROZEN and sys.argv[1:2] == [SERVE]:
        from cardrules._lab.processes.serving import serve

        sys.path[:] = sys.argv[2:]
        serve()
        sys.exit()


def check_can_run(program: str, first_argument: str = "", *_: str) -> None:
    """Refuses what would start a frozen application again from its beginning."""
    if IS_FROZEN and not _has_freeze_support:
        raise RuntimeError(
            "a frozen program can run bots as processes only if its main script begins by "
            "calling cardrules.freeze_support()"
        )
    if IS_FROZEN and program == sys.executable and re.search(r"^-\w|\.py.?$", first_argument):
        raise RuntimeError(
            "in a frozen program, sys.executable is the program itself and not Python; name "
            "another Python, or give tournament() the bot as a function, with move_seconds"
        )


class BotProcess:
    """A bot's process. Its faults raise `Forfeited`. It is stopped when this is dropped."""

    is_open = False
    echoes = False
    """Whether its standard error is passed on to ours."""

    def __init__(
        self, name: str, command: Sequence[str], folder: str, memory_mb: int | None, log: str | None
    ) -> None:
        self._name = printable(name)
        self._megabytes = memory_mb or 0
        self._is_too_heavy = memory_check() if memory_mb else None
        self._log = log
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unsent = bytearray()
        self._unread = self._last_errors = b""
        self._silence = SECONDS_OF_SILENCE
        if log:
            open(log, "ab").close()  # A log that cannot be written is found out now.
        program = shutil.which(command[0]) or command[0]
        self._supervisor = child = subprocess.Popen(
            own_program(_SUPERVISE, os.getpid(), self._megabytes, program, *command[1:]),
            bufsize=0,
            cwd=folder if os.path.isdir(folder) else None,  # It may be on another machine.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Its own group makes it deaf to Ctrl-C. A new session would escape `nice`.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        pipes = filter(None, (child.stdin, child.stdout, child.stderr))
        self._input, self._output, self._errors = map(_selectable, pipes)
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
        whole = Stopwatch()
        own = Stopwatch()
        weighed_at = 0.0
        pause = min(_TICK, (seconds or math.inf) / 10)
        while (line := self._next_line()) is None:
            if self._listen(pause) and whole.waited < loading_seconds:
                own = Stopwatch()
            if b"\n" in self._unread:
                continue
            whole.tick()
            own.tick()
            if seconds is not None and own.has_passed(seconds, self._supervisor.pid):
                raise TimeoutError
            if whole.waited - weighed_at >= _TICK:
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
        if self._is_too_heavy and self._is_too_heavy(self._supervisor.pid, self._megabytes):
            raise Forfeited(supervisor.too_heavy(self._megabytes))

    def _next_line(self) -> bytes | None:
        line, is_whole, rest = self._unread.partition(b"\n")
        if len(line) > LONGEST_LINE:
            raise Forfeited(f"flooded its output: a line of over {LONGEST_LINE:,} bytes")
        if not is_whole:
            return None
        self._unread = rest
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
            if self.echoes:
                _say(self._decoder.decode(own))
            if self._log:  # A full disk is not the bot's fault.
                with contextlib.suppress(OSError), open(self._log, "ab") as log:
                    log.write(own if log.tell() < LARGEST_LOG else b"")
        return data

    def _why_it_ended(self) -> str:
        has_ended = not _still_running([self], _SECONDS_TO_EXIT)
        self.kill()
        logged, _, said = self._last_errors.partition(supervisor.LAST_WORDS)
        reason = (os.fsdecode(said) or "was killed") if has_ended else "closed its output"
        if _KILLED_FROM_OUTSIDE.fullmatch(reason):
            # If the whole run is being killed, that must reach us before a forfeit is stored.
            time.sleep(_SECONDS_TO_BE_KILLED_TOO)
        if errors := _ERROR_LINE.findall(logged.decode(errors="replace")):
            reason += f": {errors[-1].strip()[:LONGEST_EXCUSE]}"
        return printable(reason)

    def _has_ended(self) -> bool:
        """Reads what it has written, so that a full pipe cannot hold it up."""
        is_gone = self._supervisor.poll() is not None
        self._output.read(_CHUNK)
        errors = self._read_errors()
        # On Windows its last words may still be in the thread that relays them.
        return is_gone and (errors == b"" if sys.platform == "win32" else not errors)

    def _let_go(self) -> None:
        self.is_open = False
        for stream in (self._input, self._output, self._errors):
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
        time.sleep(_TICK / 10)
        watch.tick()
    return bots


def _say(text: str) -> None:
    with contextlib.suppress(OSError, ValueError):
        print(text, end="", file=sys.stderr, flush=True)


class Stopwatch:
    """Its holder must call `tick` at least every `_TICK`. A longer gap means that the run was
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
            ran += running - before[0]
            queued = max(queued, queueing - before[1])
        # Threads that queue behind each other are the bot's own doing, and `ran` shows them.
        return max(self.waited - queued, ran, self.waited / _MOST_STRETCH) >= seconds


def _usage(pid: int) -> dict[str, tuple[float, float]]:
    """For each thread under `pid`, its seconds on a processor and in the queue for one."""
    return {
        thread: (int(row[0]) / 1e9, int(row[1]) / 1e9)
        for each in supervisor.descendants(pid)
        for thread in supervisor.threads(each)
        if (row := supervisor.read(f"{thread}/schedstat").split())
    }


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
                with contextlib.suppress(psutil.AccessDenied, OSError):  # Not every system tells.
                    private = process.memory_full_info().uss if len(family) > 1 else whole
                own += private
                shared = max(shared, whole - private)
        return own + shared > megabytes * 2**20

    return is_too_heavy


# epoll would cost a descriptor. Windows and Pyodide have no poll.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)

if sys.platform == "win32":

    def _selectable(pipe: IO[bytes]) -> socket.SocketIO:
        """Windows can wait only on a socket, so a thread joins one to the pipe."""
        near, far = socket.socketpair()
        for end in (near, far):  # Or a short line would wait for the last to be acknowledged.
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)

        def relay() -> None:
            with contextlib.suppress(OSError), pipe, far:
                read = far.recv if pipe.writable() else pipe.read
                write = pipe.write if pipe.writable() else far.sendall
                while data := read(_CHUNK):
                    write(data)

        threading.Thread(target=relay, daemon=True).start()
        with near:  # The stream keeps it open.
            near.setblocking(False)
            return near.makefile("rwb", 0)

else:

    def _selectable(pipe: IO[bytes]) -> IO[bytes]:
        os.set_blocking(pipe.fileno(), False)
        return pipe


def _disown_all() -> None:
    """If the user's program forks, the bots are the parent's, and must not wait for the child."""
    for bot in _OPEN:
        bot._let_go()


_OPEN = weakref.WeakSet[BotProcess]()
atexit.register(close_all, _OPEN)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
