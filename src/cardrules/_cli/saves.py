"""Where a game is saved, so that no other file is ever written over."""

import contextlib
import itertools
import os
import tempfile
from pathlib import Path
from typing import Protocol

from cardrules._cli.frontend import CommandError


class _Saveable(Protocol):
    def save(self, path: Path) -> None: ...


def _taken(path: object) -> CommandError:
    return CommandError(f"{path} already exists, and is not this game's save; choose another name")


class SaveSlot:
    """A file is ours only while it holds what this game last read from it or wrote to it."""

    def __init__(self, stem: str, path: str | None = None, resumed: str | None = None) -> None:
        self._stem = stem
        self._ours: dict[Path, bytes] = {}
        if resumed is not None and os.path.isfile(resumed):
            self._remember(Path(resumed))
        if path is not None and os.path.lexists(path) and not self._is_ours(Path(path)):
            raise _taken(path)
        chosen = path or resumed
        self._path = None if chosen is None else Path(chosen)

    def save_as(self, game: _Saveable, path: Path) -> Path:
        """Save to `path`, which later saves then use too."""
        if self._is_ours(path):
            game.save(path)
        else:
            _create(game, path)
        self._remember(path)
        self._path = path
        return path

    def save(self, game: _Saveable) -> Path:
        """Save to the usual file or, failing that, wherever a new one can be made."""
        if self._path is not None:
            with contextlib.suppress(CommandError, OSError):
                return self.save_as(game, self._path)
        try:
            return self._save_in(game, Path())
        except OSError:
            return self._save_in(game, Path(tempfile.gettempdir()))

    def _save_in(self, game: _Saveable, folder: Path) -> Path:
        numbered = (f"{self._stem}-{number}.json" for number in itertools.count(2))
        name = f"{self._stem}.json"
        while True:
            with contextlib.suppress(CommandError):
                return self.save_as(game, folder / name)
            name = next(numbered)

    def _remember(self, path: Path) -> None:
        self._ours[path.resolve()] = path.read_bytes()

    def _is_ours(self, path: Path) -> bool:
        if not path.is_file() or path.resolve() not in self._ours:
            return False
        return path.read_bytes() == self._ours[path.resolve()]


def _create(game: _Saveable, path: Path) -> None:
    try:
        path.touch(mode=0o600, exist_ok=False)  # Claims the name, should two games want it.
    except FileExistsError:
        raise _taken(path) from None
    try:
        game.save(path)
    except BaseException:
        path.unlink()
        raise
