"""Starting, weighing and stopping a program, in the way that each platform allows."""

import contextlib
import io
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from functools import partial
from types import ModuleType
from typing import IO, Any, NamedTuple, TypeAlias

from cardrules._core.extras import needs_extra
from cardrules._lab.processes import keeper
from cardrules._play.agent import Forfeited

CAN_FORK = hasattr(os, "fork")


class Ends(NamedTuple):
    """The far ends of what joins us to a bot and to its keeper."""

    stdin: int
    stdout: int
    stderr: int
    lifeline: int


class Keeper(NamedTuple):
    pid: int
    reap: Callable[[], object]


def _psutil(feature: str) -> ModuleType:
    with needs_extra("lab", feature):
        import psutil
    found: ModuleType = psutil
    return found


def check_can_weigh() -> None:
    if not keeper.can_list_processes():
        _psutil("A memory limit on this system")


def _family(pid: int) -> list[Any]:
    psutil = _psutil("Following a bot's processes on this system")
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _weight(processes: list[Any]) -> float:
    """In megabytes, where there is no /proc. What they share is not counted twice."""
    psutil, own, shared = _psutil("A memory limit on this system"), 0, 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            memory = process.memory_info()
            private = memory.rss
            with contextlib.suppress(psutil.AccessDenied):
                private = process.memory_full_info().uss if len(processes) > 1 else private
            own, shared = own + private, max(shared, memory.rss - private)
    return (own + shared) / 2**20


class KeptProgram:
    """A program under a keeper. Its three streams never block, and can be selected."""

    def __init__(self, start: Callable[[Ends, "KeptProgram"], Keeper]) -> None:
        self.streams: list[io.RawIOBase] = []
        with contextlib.ExitStack() as theirs:
            self._lifeline, far = socket.socketpair()
            theirs.enter_context(far)
            try:
                pipes = [self._pipe(mode, theirs) for mode in "wrr"]
                self._keeper = start(Ends._make([*pipes, far.fileno()]), self)
            except BaseException:
                self.let_go()
                raise
        self.pid = self._keeper.pid
        self._has_proc = keeper.can_list_processes()

    def _pipe(self, mode: str, theirs: contextlib.ExitStack) -> int:
        near, far = os.pipe()[:: 1 if mode == "r" else -1]
        theirs.callback(os.close, far)
        os.set_blocking(near, False)
        self.streams.append(io.FileIO(near, mode))
        return far

    def is_too_heavy(self, megabytes: int) -> bool:
        if self._has_proc:
            return keeper.is_too_heavy(self.pid, megabytes)
        return _weight(_family(self.pid)[1:]) > megabytes

    def ending(self, seconds: float) -> str | None:
        """How it ended, or `None` if it is still running after `seconds`."""
        self._lifeline.settimeout(seconds)
        try:
            said = self._lifeline.recv(4096, socket.MSG_PEEK)
        except TimeoutError:
            return None
        return said.decode(errors="replace").partition("\n")[0] or "was killed"

    def kill(self) -> None:
        with contextlib.suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_WR)
        if self.ending(5) is not None:  # It says so when all is dead.
            with contextlib.suppress(ChildProcessError):
                self._keeper.reap()

    def let_go(self) -> None:
        self._lifeline.close()
        for stream in self.streams:
            stream.close()


class RelayedProgram:
    """The same for Windows, which has no keeper, and can select only sockets."""

    def __init__(self, command: Sequence[str]) -> None:
        _psutil("A bot that is a process, on this system,")
        program = shutil.which(command[0]) or command[0]
        no_ctrl_c = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        piped: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        try:
            self._process = subprocess.Popen(
                [program, *command[1:]], bufsize=0, creationflags=no_ctrl_c, **piped
            )
        except OSError as error:
            raise Forfeited(f"cannot run {command[0]}: {error.strerror}") from None
        pipes: list[Any] = [self._process.stdin, self._process.stdout, self._process.stderr]
        self.streams = [_relayed(pipe) for pipe in pipes]
        self.pid = self._process.pid
        # A child cannot be found from a parent that has crashed, so they are noted as it runs.
        self._seen: set[Any] = set()
        self._killed = threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self) -> None:
        while self._process.poll() is None and not self._killed.wait(0.25):
            self._look()

    def _look(self) -> list[Any]:
        family = _family(self.pid) if self._process.poll() is None else []
        self._seen = {process for process in (*self._seen, *family) if process.is_running()}
        return list(self._seen)

    def is_too_heavy(self, megabytes: int) -> bool:
        return _weight(self._look()) > megabytes

    def ending(self, seconds: float) -> str | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return keeper.ending(self._process.wait(seconds))
        return None

    def kill(self) -> None:
        self._killed.set()
        for process in self._look():
            with contextlib.suppress(_psutil("Stopping a bot").Error):
                process.kill()
        self._process.wait()

    def let_go(self) -> None:
        for stream in self.streams:
            stream.close()


def _relayed(pipe: IO[bytes]) -> io.RawIOBase:
    """A socket that a thread joins to `pipe`."""
    near, far = socket.socketpair()

    def relay() -> None:
        with contextlib.suppress(OSError), pipe, far:
            if pipe.writable():
                while data := far.recv(65536):
                    pipe.write(data)
            else:
                while data := pipe.read(65536):
                    far.sendall(data)

    threading.Thread(target=relay, daemon=True).start()
    with near:  # The stream keeps it open.
        near.setblocking(False)
        return near.makefile("rwb", buffering=0)


Program: TypeAlias = KeptProgram | RelayedProgram


def launch(command: Sequence[str], megabytes: int | None) -> Program:
    if not CAN_FORK:
        return RelayedProgram(command)
    return KeptProgram(partial(_run_keeper, command, megabytes or 0))


def _run_keeper(command: Sequence[str], megabytes: int, ends: Ends, _: object) -> Keeper:
    process = subprocess.Popen(
        [sys.executable, "-I", "-S", keeper.__file__, str(ends.lifeline), str(megabytes), *command],
        stdin=ends.stdin,
        stdout=ends.stdout,
        stderr=ends.stderr,
        pass_fds=[ends.lifeline],
        process_group=0,  # Ctrl-C is for us to handle. A new session would escape `nice`.
    )
    return Keeper(process.pid, process.wait)
