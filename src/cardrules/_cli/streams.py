"""The command's standard streams, whatever they are connected to, and the signals that stop it."""

import contextlib
import functools
import io
import math
import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import Any

from cardrules._core.checks import printable as one_line
from cardrules._lab.running import ECHO_SECONDS, TERMINATING, Interrupts, handling


def prepare_streams() -> None:
    """A character that the console's encoding lacks must not end a game."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):  # It has been read from.
                stream.reconfigure(errors="replace")


@contextlib.contextmanager
def bots_print_to_stderr() -> Iterator[None]:
    """Keeps standard output for our own text, even from C code and from child processes."""
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError):  # One of the streams is closed.
            _flush_stdout()
            ours = os.dup(1)
            undo.callback(os.close, ours)
            undo.callback(os.dup2, ours, 1)
            undo.callback(_flush_stdout)
            os.dup2(2, 1)
        with contextlib.redirect_stdout(sys.stderr):
            yield


def _flush_stdout() -> None:
    if sys.__stdout__ is not None:
        with contextlib.suppress(OSError, ValueError):
            sys.__stdout__.flush()
    if os.name == "posix":
        with contextlib.suppress(ImportError, OSError):
            _c_library().fflush(None)  # printf has a buffer of its own.


@functools.cache
def _c_library() -> Any:
    import ctypes

    return ctypes.CDLL(None)


def is_terminal(stream: object) -> bool:
    return isinstance(stream, io.IOBase) and stream.isatty()


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that a terminal cannot obey them."""
    return "\n".join(map(one_line, text.split("\n")))


def hanging(line: str) -> str:
    """An indented line is an item of a list, so the rest of it is indented too."""
    return " " * 5 if line.startswith(" ") else ""


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    """One line, whatever a name or an error in it holds."""
    with contextlib.suppress(OSError):  # There is nowhere left to report that.
        print(one_line(text), file=sys.stderr, flush=True)


def ask(prompt: str) -> str:
    """A line of input. Raises `EOFError` at its end."""
    if sys.stdin is None:
        raise EOFError
    if is_terminal(sys.stdin):
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  Importing it gives input() its arrow keys.
    line = input(printable(prompt)).strip().removeprefix("\ufeff")
    if not (is_terminal(sys.stdin) and is_terminal(sys.stdout)):
        say(line)  # No terminal has echoed it here.
    return line


def forget_typing() -> None:
    """Drop what was typed ahead, and the lines that the up arrow would bring back."""
    if is_terminal(sys.stdin):
        if (readline := sys.modules.get("readline")) and hasattr(readline, "clear_history"):
            readline.clear_history()
        with contextlib.suppress(ImportError):
            import termios

            with contextlib.suppress(OSError, termios.error):
                termios.tcflush(sys.stdin, termios.TCIFLUSH)


def command_line(*words: str) -> str:
    """A command that can be pasted into this system's shell."""
    return one_line(subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words))


def file_argument(path: object) -> str:
    """A file's name that a command will not take for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


__all__ = ["Interrupts", "Terminated", "noting_ctrl_c", "terminating_as_ctrl_c"]


class Terminated(KeyboardInterrupt):
    """An interrupt that did not come from the keyboard, so nobody is there to be asked."""


def terminating_as_ctrl_c() -> contextlib.AbstractContextManager[None]:
    """SIGTERM and SIGHUP raise `Terminated`."""
    last = -math.inf

    def on_signal(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last >= ECHO_SECONDS:
            last = time.monotonic()
            raise Terminated

    return handling(dict.fromkeys(TERMINATING, on_signal))


@contextlib.contextmanager
def noting_ctrl_c() -> Iterator[list[int]]:
    """Lists the signals that stop a function which returns what it has, and does not raise."""
    received: list[int] = []

    def on_signal(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # Later ones must not stop its save.
            raise KeyboardInterrupt

    with handling(dict.fromkeys((signal.SIGINT, *TERMINATING), on_signal)):
        yield received
