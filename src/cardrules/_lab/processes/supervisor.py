"""The small program that stands between us and a bot, so that nothing of the bot outlives us.

Its arguments are `OUR_PID MEGABYTES COMMAND...`, and it hands its streams on to the bot. When
the bot ends or passes its memory limit, or we terminate the supervisor or die, it kills the bot and
all that the bot started. It then writes `LAST_WORDS` and the reason on standard error.

One starts with every bot, so it imports as little as it can, and nothing of this package.
"""

import contextlib
import ctypes
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

LAST_WORDS = b"\0supervisor: "

_STOPPED = "was stopped"
_SECONDS_BETWEEN_LOOKS = 0.2
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_SYNCHRONIZE = 0x100000
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000


def threads(pid: int) -> list[str]:
    """The folders in which Linux describes them. Other systems have none."""
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def descendants(pid: int) -> list[int]:
    found = [int(child) for thread in threads(pid) for child in read(f"{thread}/children").split()]
    return found + [deeper for child in found for deeper in descendants(child)]


def read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:  # The process has just ended.
        return b""


def is_too_heavy(supervisor: int, megabytes: int) -> bool:
    """Whether one process under it has ever used more, or all of them together do now."""
    family = descendants(supervisor)
    peaks = [_megabytes(f"/proc/{pid}/status", b"VmHWM", b"VmSwap") for pid in family]
    if sum(peaks) <= megabytes:
        return False
    # A page that several processes have is split between them, which is slow to find out. Shares
    # shift while they are read, if a process starts or ends, so one reading is not enough.
    return max(peaks) > megabytes or all(
        sum(_megabytes(f"/proc/{pid}/smaps_rollup", b"Pss", b"SwapPss") for pid in family)
        > megabytes
        for _ in range(3)
    )


def _megabytes(path: str, *rows: bytes) -> float:
    table = read(path)
    rests = (table.partition(b"\n%s:" % row)[2] for row in rows)
    return sum(int(rest.split(maxsplit=1)[0]) for rest in rests if rest) / 1024


def too_heavy(megabytes: int) -> str:
    return f"used more than {megabytes:,} MB of memory"


def _ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    names = {known.value: known.name for known in signal.Signals}
    return f"was killed by signal {names.get(-status, -status)}"


class _Family:
    """The bot and all that it starts. How they are held together is each system's own affair."""

    if sys.platform == "win32":

        def __init__(self, parent: int, command: list[str]) -> None:
            kernel = ctypes.windll.kernel32
            job = kernel.CreateJobObjectW(None, None)
            limits = (ctypes.c_uint32 * 36)()  # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION.
            limits[4] = _KILL_ON_JOB_CLOSE  # So all of them end when this process does.
            kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, 4 * 36)
            kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
            handle = kernel.OpenProcess(_SYNCHRONIZE, False, parent)
            self.is_wanted: Callable[[], bool] = lambda: kernel.WaitForSingleObject(handle, 0) > 0
            self._bot = subprocess.Popen(command, stdin=0, stdout=1, stderr=2)
            self.kill = self._bot.kill

        def wait(self, on_end: Callable[[int], None]) -> None:
            on_end(self._bot.wait())

    else:

        def __init__(self, parent: int, command: list[str]) -> None:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            signal.signal(signal.SIGHUP, lambda *_: None)  # It must not leave the bot behind.
            _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # What the bot starts and abandons becomes ours.
            self.is_wanted: Callable[[], bool] = lambda: os.getppid() == parent
            self._bot = subprocess.Popen(
                command,
                process_group=0,
                # So the bot ends even if the supervisor is killed.
                preexec_fn=lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),
            )

        def wait(self, on_end: Callable[[int], None]) -> None:
            """Returns when all of them have ended."""
            with contextlib.suppress(ChildProcessError):
                while True:
                    pid, status = os.wait()
                    if pid == self._bot.pid:
                        on_end(os.waitstatus_to_exitcode(status))

        def kill(self) -> None:
            for pid in (-self._bot.pid, *descendants(os.getpid())):
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)


def _supervise(parent: int, megabytes: int, command: list[str]) -> str:
    """Returns why the bot ended."""
    reasons = queue.SimpleQueue[str]()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: reasons.put(_STOPPED))
    try:
        family = _Family(parent, command)
    except OSError as error:
        return f"cannot run {command[0]}: {error.strerror}"
    os.closerange(0, 2)  # The pipes must close when the bot closes them.
    waiter = threading.Thread(target=family.wait, args=[lambda code: reasons.put(_ending(code))])
    waiter.start()
    try:
        while family.is_wanted():
            with contextlib.suppress(queue.Empty):
                return reasons.get(timeout=_SECONDS_BETWEEN_LOOKS)
            # A bot is weighed more often while it is asked. This is for when it is not.
            if megabytes and is_too_heavy(os.getpid(), megabytes):
                return too_heavy(megabytes)
        return _STOPPED
    finally:
        family.kill()
        while waiter.is_alive():
            waiter.join(0.01)
            family.kill()


def main() -> None:
    """Never returns."""
    try:
        reason = _supervise(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
        os.write(2, LAST_WORDS + os.fsencode(reason))
    finally:
        os._exit(0)
