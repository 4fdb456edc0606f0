"""Starting and stopping a program, in the way that each platform allows."""

import contextlib
import io
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import IO, Any

from cardrules._lab.processes import keeper
from cardrules._play.agent import Forfeited

_PIPES: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


class KeptProgram:
    """A program under a keeper. Its three streams never block, and can be selected."""

    def __init__(self, command: Sequence[str], megabytes: int | None) -> None:
        self._megabytes = megabytes
        self._lifeline, theirs = socket.socketpair()
        with theirs:
            arguments = [keeper.__file__, str(theirs.fileno()), str(megabytes or 0), *command]
            self._keeper = subprocess.Popen(
                [sys.executable, "-I", "-S", *arguments],
                bufsize=0,
                pass_fds=[theirs.fileno()],
                process_group=0,  # Ctrl-C is for us to handle. A new session would escape `nice`.
                **_PIPES,
            )
        pipes: list[Any] = [self._keeper.stdin, self._keeper.stdout, self._keeper.stderr]
        for pipe in pipes:
            os.set_blocking(pipe.fileno(), False)
        self.streams: list[io.RawIOBase] = pipes

    def excess(self) -> str | None:
        """The limit that it has passed. The keeper may not have looked since."""
        if self._megabytes and keeper.peak_megabytes(self._keeper.pid) > self._megabytes:
            return keeper.too_heavy(self._megabytes)
        return None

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
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.ending(5)  # It returns at once when all is dead, whereas `wait` sleeps.
            self._keeper.wait(5)

    def let_go(self) -> None:
        self._lifeline.close()
        for stream in self.streams:
            stream.close()


class RelayedProgram:
    """The same for Windows, which has no keeper, and can select only sockets."""

    def __init__(self, command: Sequence[str], megabytes: None) -> None:
        program = shutil.which(command[0]) or command[0]
        no_ctrl_c = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        try:
            self._process = subprocess.Popen(
                [program, *command[1:]], bufsize=0, creationflags=no_ctrl_c, **_PIPES
            )
        except OSError as error:
            raise Forfeited(f"cannot run {command[0]}: {error.strerror}") from None
        pipes: list[Any] = [self._process.stdin, self._process.stdout, self._process.stderr]
        self.streams = [_relayed(pipe) for pipe in pipes]

    def excess(self) -> None:
        return None

    def ending(self, seconds: float) -> str | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return keeper.ending(self._process.wait(seconds))
        return None

    def kill(self) -> None:
        if os.name == "nt" and self._process.poll() is None:
            with_children = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
            subprocess.run(with_children, capture_output=True, check=False)
        self._process.kill()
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


def launch(command: Sequence[str], megabytes: int | None) -> KeptProgram | RelayedProgram:
    if os.name == "nt":
        return RelayedProgram(command, None)
    return KeptProgram(command, megabytes)
