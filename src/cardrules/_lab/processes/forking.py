"""Python bots that start by a fork, which takes a fiftieth of the time of a new interpreter.

A bot needs several processes, and a new one after each failure, so that is most of what it costs.
"""

import contextlib
import ctypes  # noqa: F401  Each keeper needs it, and so need not import it.
import gc
import json
import os
import signal
import socket
import subprocess
import warnings
import weakref
from collections.abc import Callable, Sequence
from functools import partial

from cardrules._lab.interrupts import TERMINATING, blocked
from cardrules._lab.processes import keeper
from cardrules._lab.processes.launch import Ends, Keeper, KeptProgram

_LONGEST_REQUEST = 2**16


def fork_here(play: Callable[[], None]) -> KeptProgram:
    """A copy of this process, which calls `play` and ends."""

    def start(ends: Ends, ours: KeptProgram) -> Keeper:
        with blocked(signal.SIGINT, *TERMINATING), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of threads, which `must_stay_here` has weighed.
            if not (pid := os.fork()):
                try:
                    gc.freeze()  # What we have dropped is ours to tidy away.
                    ours.let_go()
                    _become_bot(ends, 0)
                    play()
                finally:
                    os._exit(0)
        return Keeper(pid, partial(os.waitpid, pid, 0))

    return KeptProgram(start)


def _become_bot(ends: Ends, megabytes: int) -> None:
    os.setpgid(0, 0)
    for number, end in enumerate(ends[:3]):
        os.dup2(end, number)
        os.close(end)
    keeper.split(ends.lifeline, megabytes)
    os.close(ends.lifeline)


class Nursery:
    """A process that has loaded this library, and knows nothing of any bot or any deal.

    `command` must call `wait_to_be_forked`. The process ends when this is dropped. Only one
    thread may use it at a time, which `Conversation` sees to.
    """

    def __init__(self, command: Sequence[str]) -> None:
        self._line, far = socket.socketpair()
        with far:
            self._process = subprocess.Popen(
                command, stdin=far.fileno(), stdout=subprocess.DEVNULL, process_group=0
            )
        self._owner = os.getpid()
        weakref.finalize(self, _close, self._line, self._process).atexit = False

    @property
    def is_running(self) -> bool:
        return self._owner == os.getpid() and self._process.poll() is None

    def fork(self, arguments: Sequence[str], megabytes: int | None) -> KeptProgram:
        def start(ends: Ends, _: object) -> Keeper:
            try:
                request = json.dumps([megabytes or 0, *arguments]).encode()
                socket.send_fds(self._line, [request], ends)
                if not (pid := self._line.recv(64)):
                    raise ConnectionError
            except BaseException as error:  # Its answer would be taken for the next.
                self._process.kill()
                self._process.wait()
                if isinstance(error, OSError):
                    raise OSError("the process that starts Python bots has ended") from None
                raise
            return Keeper(int(pid), lambda: None)

        return KeptProgram(start)


def _close(line: socket.socket, process: subprocess.Popen[bytes]) -> None:
    line.close()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(1)


def wait_to_be_forked() -> list[str]:
    """The nursery's side. It returns only in a new bot, with that bot's arguments."""
    line = socket.socket(fileno=os.dup(0))
    gc.freeze()  # So that a bot's collections do not copy the pages that it shares with us.
    while True:
        try:
            request, ends, *_ = socket.recv_fds(line, _LONGEST_REQUEST, len(Ends._fields))
        except ConnectionError:
            request = b""
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG if request else 0)[0]:
                pass
        if not request:
            os._exit(0)
        if not (pid := os.fork()):
            line.close()
            megabytes, *arguments = json.loads(request)
            _become_bot(Ends(*ends), megabytes)
            return list(arguments)
        for end in ends:
            os.close(end)
        with contextlib.suppress(ConnectionError):
            line.sendall(b"%d" % pid)
