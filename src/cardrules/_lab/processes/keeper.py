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

_SECONDS_BETWEEN_WEIGHINGS = 0.02
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


def can_weigh() -> bool:
    return os.path.exists(f"/proc/self/task/{os.getpid()}/children")


def peak_megabytes(keeper: int) -> float:
    """The most memory that each process under `keeper` has had in use, added up."""
    statuses = (_read(f"/proc/{pid}/status") for pid in _descendants(keeper))
    return sum(int(s.split(b"VmHWM:")[1].split()[0]) for s in statuses if b"VmHWM:" in s) / 1024


def too_heavy(megabytes: int) -> str:
    return f"used more than {megabytes:,} MB of memory"


def _descendants(pid: int) -> list[int]:
    """Only Linux lists them. Elsewhere, the bot's process group has to do."""
    try:
        threads = os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []
    found = [int(c) for t in threads for c in _read(f"/proc/{pid}/task/{t}/children").split()]
    return found + [deeper for child in found for deeper in _descendants(child)]


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:  # The process has just ended.
        return b""


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)


def _start(command: list[str], lifeline: int) -> int:
    if bot := os.fork():
        with contextlib.suppress(OSError):  # It does this too, and may have been first.
            os.setpgid(bot, bot)
        return bot
    try:
        os.setpgid(0, 0)
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # Should the keeper itself be killed.
        for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ):  # We may ignore these.
            signal.signal(number, signal.SIG_DFL)
        os.execvp(command[0], command)
    except OSError as error:
        os.write(lifeline, os.fsencode(f"cannot run {command[0]}: {error.strerror}\n"))
    finally:
        os._exit(127)


def _watch(bot: int, lifeline: int, signals: int, megabytes: int) -> str:
    """Waits for a reason to stop the bot."""
    events = select.poll()
    events.register(lifeline, select.POLLIN)
    events.register(signals, select.POLLIN)
    while True:
        ready = dict(events.poll(1000 * _SECONDS_BETWEEN_WEIGHINGS if megabytes else None))
        heard = set(os.read(signals, 4096)) if signals in ready else set()
        if lifeline in ready or heard - {signal.SIGCHLD}:
            return "was stopped"
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == bot:
                return ending(os.waitstatus_to_exitcode(ended[1]))
        if megabytes and peak_megabytes(os.getpid()) > megabytes:
            return too_heavy(megabytes)


def ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    names = {known.value: known.name for known in signal.Signals}
    return f"was killed by signal {names.get(-status, -status)}"


def _kill_all(bot: int) -> None:
    while True:
        for pid in (-bot, *_descendants(os.getpid())):
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        try:
            os.wait()
        except ChildProcessError:
            return


def _keep(lifeline: int, megabytes: int, command: list[str]) -> None:
    os.set_inheritable(lifeline, False)
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # What the bot starts and abandons becomes ours.
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    bot = _start(command, lifeline)
    try:
        os.closerange(0, 3)  # The pipes must close when the bot closes them.
        reason = _watch(bot, lifeline, signals, megabytes)
    finally:
        _kill_all(bot)
    os.write(lifeline, f"{reason}\n".encode())


if __name__ == "__main__":
    try:
        _keep(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
    finally:
        os._exit(0)
