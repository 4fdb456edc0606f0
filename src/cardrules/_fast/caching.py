"""Numba's cache on disk, made so that an edit, a damaged file or a full disk costs a compile."""

import hashlib
import logging
import pickle
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching, config, serialize

from cardrules._core.started import STARTED

_caching: Any = caching
_config: Any = config
_serialize: Any = serialize
_log = logging.getLogger("cardrules.fast")


def source_digest(function: Callable[..., Any], game: Any, *settings: object) -> str:
    """Changes with any source of the library, of the game, or in the folder of `function`.

    Numba freezes all that a function reaches into its code, but checks only one file for edits.
    """
    packages = [sys.modules[name.partition(".")[0]] for name in (__name__, game.__name__)]
    parts = [_digest_of(Path(package.__path__[0]), "**/*.py") for package in packages]
    parts.append(_digest_of(Path(function.__code__.co_filename).parent, "*.py"))
    return hashlib.sha256(repr((parts, settings, _config.BOUNDSCHECK)).encode()).hexdigest()[:12]


@cache
def _digest_of(folder: Path, pattern: str) -> bytes:
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, folder.glob(pattern))):
        digest.update(file.read_bytes())
        status = file.stat()
        if any(STARTED < moment <= time.time() for moment in (status.st_mtime, status.st_ctime)):
            return secrets.token_bytes()  # What this process imported may be the older text.
    return digest.digest()


def keep_on_disk(dispatcher: Any) -> bool:
    """What `cache=True` does. It is false if there is nowhere to write."""
    try:
        dispatcher._cache = _ForgivingCache(dispatcher.py_func)  # Numba has no other way to set it.
    except (RuntimeError, OSError):
        return False
    return True


class _Sealed(_caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Keeps a digest with the machine code, which would crash the process if it were damaged."""

    def reduce(self, compiled: object) -> tuple[bytes, bytes]:
        data = _serialize.dumps(super().reduce(compiled))
        return hashlib.sha256(data).digest(), data

    def rebuild(self, context: object, payload: tuple[bytes, bytes]) -> Any:
        digest, data = payload
        if hashlib.sha256(data).digest() != digest:
            raise ValueError("the cached code is damaged")
        return super().rebuild(context, pickle.loads(data))


class _ForgivingCache(_caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Sealed

    def load_overload(self, types: tuple[object, ...], context: object) -> Any:
        try:
            compiled = super().load_overload(types, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None
        # Two processes that write at once can leave the index pointing at the other's code.
        return compiled if compiled and compiled.signature.args == tuple(types) else None

    def save_overload(self, types: tuple[object, ...], compiled: object) -> None:
        try:
            super().save_overload(types, compiled)
        except Exception as error:  # A save also reads the index, which may still be damaged.
            _log.warning("The compiled code could not be kept in %s: %s", self.cache_path, error)
