"""The small process that stands between us and a bot, so that nothing of the bot outlives us.

It is run as `keeper.py LIFELINE MEGABYTES COMMAND...`, where the lifeline is a socket to us. When
the bot ends or passes its memory limit, or the lifeline closes because we are done or dead, it
kills the bot and all that the bot started. It then writes the reason on the lifeline.

A keeper starts with every bot, so it imports as little as it can, and nothing of this package.
"""

import contextlib
import os
import select
import signal
import sys

STOPPED = "was stopped"

# We weigh a bot more often while it is asked. This is for when it is not, or we are paused.
_MILLISECONDS_BETWEEN_WEIGHINGS = 250
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


def can_list_processes() -> bool:
    return os.path.exists(f"/proc/self/task/{os.getpid()}/children")


def threads(pid: int) -> list[str]:
    """The folders in which Linux describes them."""
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def descendants(pid: int) -> list[int]:
    """Only Linux lists them. Elsewhere, the bot's process group has to do."""
    found = [int(child) for thread in threads(pid) for child in read(f"{thread}/children").split()]
    return found + [deeper for child in found for deeper in descendants(child)]


def read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:  # The process has just ended.
        return b""


def is_too_heavy(keeper: int, megabytes: int) -> bool:
    """Whether one process under `keeper` has ever used more, or all of them together do now."""
    statuses = {pid: read(f"/proc/{pid}/status") for pid in descendants(keeper)}
    peaks = [_megabytes(status, b"VmHWM", b"VmSwap") for status in statuses.values()]
    if sum(peaks) <= megabytes:
        return False

    def share(pid: int) -> float:
        """A page that several processes have is split between them. It is slow to find out."""
        found = _megabytes(read(f"/proc/{pid}/smaps_rollup"), b"Pss", b"SwapPss")
        return found or _megabytes(read(f"/proc/{pid}/status"), b"VmRSS", b"VmSwap")

    # Shares shift while they are read, if a process starts or ends, so one reading is not enough.
    return max(peaks) > megabytes or all(sum(map(share, statuses)) > megabytes for _ in range(3))


def _megabytes(table: bytes, *rows: bytes) -> float:
    rests = (table.partition(b"\n%s:" % row)[2] for row in rows)
    return sum(int(rest.split(maxsplit=1)[0]) for rest in rests if rest) / 1024


def too_heavy(megabytes: int) -> str:
    return f"used more than {megabytes:,} MB of memory"


def ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    names = {known.value: known.name for known in signal.Signals}
    return f"was killed by signal {names.get(-status, -status)}"


def split(lifeline: int, megabytes: int) -> None:
    """Forks, and returns in the process that is to be the bot. This one stays as its keeper."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # What the bot starts and abandons becomes ours.
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    if not (bot := os.fork()):
        os.setpgid(0, 0)
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # Should the keeper itself be killed.
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        return
    try:
        with contextlib.suppress(OSError):  # It does this too, and may have been first.
            os.setpgid(bot, bot)
        try:
            reason = _watch(bot, lifeline, megabytes)
        finally:
            _kill_all(bot)
        os.write(lifeline, f"{reason}\n".encode())
    finally:
        os._exit(0)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)


def _watch(bot: int, lifeline: int, megabytes: int) -> str:
    """Waits for a reason to stop the bot."""
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    os.closerange(0, 3)  # The pipes must close when the bot closes them.
    events = select.poll()
    events.register(lifeline, select.POLLIN)
    events.register(signals, select.POLLIN)
    while True:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == bot:
                return ending(os.waitstatus_to_exitcode(ended[1]))
        ready = dict(events.poll(_MILLISECONDS_BETWEEN_WEIGHINGS if megabytes else None))
        heard = set(os.read(signals, 4096)) if signals in ready else set()
        if lifeline in ready or heard - {signal.SIGCHLD}:
            return STOPPED
        if megabytes and is_too_heavy(os.getpid(), megabytes):
            return too_heavy(megabytes)


def _kill_all(bot: int) -> None:
    while True:
        for pid in (-bot, *descendants(os.getpid())):
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        try:
            os.wait()
        except ChildProcessError:
            return


def _run(lifeline: int, megabytes: int, command: list[str]) -> None:
    os.set_inheritable(lifeline, False)
    split(lifeline, megabytes)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these.
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        os.write(lifeline, os.fsencode(f"cannot run {command[0]}: {error.strerror}\n"))


if __name__ == "__main__":
    try:
        _run(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
    finally:
        os._exit(127)
