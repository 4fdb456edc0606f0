"""The command's standard streams, whatever they are connected to, and the signals that stop it."""

import contextlib
import errno
import io
import math
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator

from cardrules._core.checks import printable as one_line
from cardrules._lab.running import ECHO_SECONDS, TERMINATING, handling
from cardrules._lab.running import Interrupts as Interrupts

_LOOK_ALIKES = str.maketrans("─│┌┐└┘═║╔╗╚╝░█●■↓↑…▁▂▃▄▅▆▇", "-|++++=#####.#$#v^~___===#")


def prepare_streams() -> None:
    """A character that the console's encoding lacks must not end a game."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):  # It has been read from.
                stream.reconfigure(errors="replace")


def is_terminal(stream: object) -> bool:
    return isinstance(stream, io.IOBase) and stream.isatty()


def is_utf_8() -> bool:
    return (getattr(sys.stdout, "encoding", None) or "utf-8").lower() == "utf-8"


def drawable(picture: str) -> str:
    """`picture` with ASCII for its lines and blocks, unless the output is UTF-8."""
    return picture if is_utf_8() else picture.translate(_LOOK_ALIKES)


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that a terminal cannot obey them."""
    return "\n".join(map(one_line, text.split("\n")))


def write(text: str) -> None:
    """All standard output goes through here. Raises `BrokenPipeError` once nobody reads it."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # Its word for a closed pipe.
            raise BrokenPipeError from error
        raise


def write_lines(lines: Iterable[str]) -> None:
    write("".join(f"{line}\n" for line in lines))


def say(text: str = "") -> None:
    write(f"{printable(text)}\n")


def warn(text: str) -> None:
    """One line, whatever a name or an error in it holds."""
    with contextlib.suppress(OSError):  # There is nowhere left to report that.
        print(one_line(text), file=sys.stderr, flush=True)


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def command_line(*words: str) -> str:
    """A command that can be pasted into this system's shell."""
    return one_line(subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words))


def file_argument(path: object) -> str:
    """A file's name that a command will not take for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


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
    """Drop what was typed ahead, and the lines that readline's up arrow would bring back."""
    if not is_terminal(sys.stdin):
        return
    if (readline := sys.modules.get("readline")) and hasattr(readline, "clear_history"):
        readline.clear_history()
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        with contextlib.suppress(OSError, termios.error):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


@contextlib.contextmanager
def bots_print_to_stderr() -> Iterator[None]:
    """Keeps standard output for our own text, even from C code and from child processes."""
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError):  # One of the streams is closed.
            ours = os.dup(1)
            undo.callback(os.close, ours)
            undo.callback(os.dup2, ours, 1)
            undo.callback(_flush_stdout)
            os.dup2(2, 1)
        with contextlib.redirect_stdout(sys.stderr):
            yield


def _flush_stdout() -> None:
    with contextlib.suppress(ImportError, OSError, ValueError):
        if sys.__stdout__ is not None:
            sys.__stdout__.flush()
        if os.name == "posix":
            import ctypes

            ctypes.CDLL(None).fflush(None)  # printf has a buffer of its own.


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
