"""Reading files and JSON within limits on size and nesting, and writing all or nothing."""

import contextlib
import errno
import hashlib
import json
import os
import re
import secrets
import stat
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NoReturn, TypeAlias, TypeVar

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError

T = TypeVar("T")
FilePath: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 32
MAX_DIGITS = 100
_LONGEST_STEM = 50  # In characters of up to four bytes; a file's name may have 255 bytes.

# Possessive, and the closing quote optional, so that a cut-off string is scanned only once.
_NOT_A_BRACKET = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^\[\]{}"]++)++', re.DOTALL)
_DEPTH_CHANGES = {"[": 1, "{": 1, "]": -1, "}": -1}


def parse_object(text: str | bytes) -> dict[str, Any]:
    """The JSON object in `text`. Raises `FormatError`."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"JSON text must be str or bytes, not {shown(text)}")
    if len(text) > MAX_BYTES:
        raise FormatError(f"the text is larger than the limit of {MAX_BYTES // 2**20} MiB")
    text = (decoded(text) if isinstance(text, bytes) else text).removeprefix("\ufeff")
    if not text.strip():
        raise FormatError("the text is empty")
    brackets = _NOT_A_BRACKET.sub("", text)
    if max(accumulate(map(_DEPTH_CHANGES.__getitem__, brackets)), default=0) > MAX_DEPTH:
        raise FormatError(f"the JSON is nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        data = json.loads(
            text, object_pairs_hook=_without_repeats, parse_constant=_refuse, parse_int=_short_int
        )
    except json.JSONDecodeError as error:
        unclosed = brackets.count("{") > brackets.count("}")
        cause = "the JSON is cut off or malformed" if unclosed else "the text is not valid JSON"
        raise FormatError(f"{cause}: {error}") from None
    if not isinstance(data, dict):
        raise FormatError(f"expected a JSON object, not {shown(data)}")
    return data


def decoded(raw: bytes) -> str:
    """Text from UTF-8 or UTF-16. Other bytes could be any code page, so they are refused."""
    try:
        return raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        line = len(re.split(r"\r{0,2}\n|\r", before))
        problem = f"line {line} is not {error.encoding} text"
        raise FormatError(f"{problem}; save the file as UTF-8") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    data = dict(pairs)
    if len(data) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise FormatError(f"the field {shown(key)} is given twice")
    return data


def _refuse(constant: str) -> NoReturn:
    raise FormatError(f"{constant} is not a JSON number")


@lru_cache(maxsize=512)  # A few small numbers are most of a document.
def _short_int(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise FormatError(f"a number has more than the limit of {MAX_DIGITS} digits")
    return int(digits)


def read_file(path: FilePath, parse: Callable[[bytes], T]) -> T:
    """What `parse` makes of the file. Its `FormatError` gains the file's name."""
    with open(path, "rb") as file:
        raw = file.read(MAX_BYTES + 1)  # One byte more, so that `parse` sees it is too large.
    try:
        return parse(raw)
    except FormatError as error:
        raise FormatError(f"{os.fspath(path)}: {error}") from None


def write_file(path: FilePath, content: str | bytes, *, secret: bool = False) -> None:
    """Replace the file in one step, so that a failure or a kill leaves the old one whole."""
    data = _encoded(content) if isinstance(content, str) else content
    _write(path, data, 0o600 if secret else 0o666, _replace)


class SaveFiles:
    """What one game last read from or wrote to each file, so that it destroys no later work."""

    def __init__(self) -> None:
        self._digests: dict[str, set[bytes]] = {}

    def note(self, path: FilePath, content: bytes) -> None:
        self._digests[os.path.realpath(path)] = {_digest(content)}

    def is_ours(self, path: FilePath) -> bool:
        """Whether the file holds what this game last read from it or wrote to it."""
        digests = self._digests.get(os.path.realpath(path))
        return digests is not None and os.path.isfile(path) and read_file(path, _digest) in digests

    def write(self, path: FilePath, text: str) -> None:
        """Raises `FileExistsError` if the file has changed since this game read or wrote it."""
        data = _encoded(text)

        def replace_unless_changed(scratch: Path, target: Path) -> None:
            known = self._digests.get(str(target))
            with _locked(target):
                if known is not None:
                    known.add(_digest(data))  # An interrupt leaves either text, and both are ours.
                    if target.exists() and not self.is_ours(target):
                        problem = "it has changed since this game read or wrote it"
                        raise FileExistsError(errno.EEXIST, problem)
                _replace(scratch, target)
            self.note(target, data)

        _write(path, data, 0o600, replace_unless_changed)


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def _write(path: FilePath, data: bytes, mode: int, replace: Callable[[Path, Path], None]) -> None:
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or device cannot be replaced.
        Path(path).write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    name = f"{target.name[:_LONGEST_STEM]}.{secrets.token_hex(8)}.unfinished-write"
    scratch = target.with_name(name)
    try:
        with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        replace(scratch, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()


def _replace(scratch: Path, target: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        mode = stat.S_IMODE(target.stat().st_mode)
        if not (mode & 0o222 and os.access(target, os.W_OK)):  # Renaming asks only the folder.
            raise PermissionError(errno.EACCES, "it is read-only")
        scratch.chmod(mode)
    try:
        os.replace(scratch, target)
    except PermissionError:  # Windows refuses while the file is open.
        problem = "it cannot be replaced; close any other program that has it open"
        raise PermissionError(errno.EACCES, problem) from None


@contextlib.contextmanager
def _locked(target: Path) -> Iterator[None]:
    """Of two games that save at the same moment, the second must see what the first wrote."""
    with contextlib.ExitStack() as held:
        if sys.platform not in ("win32", "emscripten"):
            import fcntl

            with contextlib.suppress(OSError):  # The file is new, or its disk has no locks.
                fcntl.flock(held.enter_context(open(target, "rb")), fcntl.LOCK_EX)
        yield
