"""Reading within a size limit, and writing all or nothing."""

import contextlib
import os
import secrets
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias, TypeVar

from cardrules._core.errors import FormatError
from cardrules._formats.json_text import MAX_BYTES

T = TypeVar("T")

FilePath: TypeAlias = str | os.PathLike[str]

_UNFINISHED = "unfinished-write"
_LONGEST_STEM = 50  # In characters of up to four bytes; a file's name may have 255 bytes.


def read_file(path: FilePath, parse: Callable[[bytes], T]) -> T:
    """What `parse` makes of the file. Its `FormatError` gains the file's name."""
    with open(path, "rb") as file:
        raw = file.read(MAX_BYTES + 1)  # One byte more, so that `parse` sees it is too large.
    try:
        return parse(raw)
    except FormatError as error:
        raise FormatError(f"{os.fspath(path)}: {error}") from None


def write_file(path: FilePath, text: str, *, secret: bool = False) -> None:
    """Replace the file in one step, so that a failure or a kill leaves the old one whole."""
    data = text.encode(errors="backslashreplace")
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or device cannot be replaced.
        Path(path).write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    mode = 0o600 if secret else 0o666
    try:
        with _scratch_beside(target) as scratch:
            with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with contextlib.suppress(FileNotFoundError):
                scratch.chmod(stat.S_IMODE(target.stat().st_mode))
            os.replace(scratch, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


@contextlib.contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    """A free name in plain sight. If a kill leaves that file, the next write removes it.

    That takes the same name each time, which is safe only for the holder of the folder's lock.
    Where the lock is taken, or there are no locks, the name is a random one.
    """
    stem = target.name[:_LONGEST_STEM]
    with contextlib.ExitStack() as held:
        try:
            import fcntl

            folder = os.open(target.parent, os.O_RDONLY)
            held.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            scratch = target.with_name(f"{stem}.{_UNFINISHED}")
            scratch.unlink(missing_ok=True)
        except (ImportError, OSError):
            scratch = target.with_name(f"{stem}.{secrets.token_hex(8)}.{_UNFINISHED}")
        try:
            yield scratch
        finally:
            with contextlib.suppress(OSError):
                scratch.unlink()
