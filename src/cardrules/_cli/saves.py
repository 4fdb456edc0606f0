"""Where a game is saved, so that no other file is ever written over."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from cardrules._cli.frontend import CommandError
from cardrules._cli.outputs import check_writable, taken
from cardrules._formats.files import write_file

_KIND = "this game's save"
_SPARE_FOLDERS: tuple[Callable[[], str], ...] = (lambda: os.curdir, tempfile.gettempdir)


class _Saveable(Protocol):
    def to_json(self) -> str: ...


class SaveSlot:
    """A file is ours only while it holds what this game last read from it or wrote to it."""

    def __init__(self, stem: str, path: str | None = None, resumed: str | None = None) -> None:
        self._stem = stem
        self._ours: dict[Path, tuple[bytes, ...]] = {}
        if resumed is not None and os.path.isfile(resumed):
            self._ours[Path(resumed).resolve()] = (Path(resumed).read_bytes(),)
        if path is not None:
            check_writable(path)
            if os.path.lexists(path) and not self._is_ours(Path(path)):
                raise taken(path, _KIND)
        chosen = path or resumed
        self.path = None if chosen is None else Path(chosen)
        """Where the next save goes, once that is known."""
        self.obstacle: Exception | None = None
        """Why the game last had to be saved somewhere other than its usual place."""

    def save_as(self, game: _Saveable, path: Path) -> Path:
        """Save to `path`, which later saves then use too."""
        text, is_new = game.to_json(), not self._is_ours(path)
        if is_new:
            try:
                path.touch(mode=0o600, exist_ok=False)  # Claims the name, should two games want it.
            except FileExistsError:
                raise taken(path, _KIND) from None
        try:
            # An interrupted write leaves either text, and both are ours.
            self._ours[path.resolve()] = (path.read_bytes(), text.encode())
            write_file(path, text, secret=True)
        except BaseException:
            if is_new:
                path.unlink()
            raise
        self.path = path
        return path

    def save(self, game: _Saveable) -> Path:
        """Save to the usual file or, failing that, wherever a new one can be made."""
        try:
            return (
                self._save_in(game, Path()) if self.path is None else self.save_as(game, self.path)
            )
        except (CommandError, OSError) as error:
            for folder in _SPARE_FOLDERS:
                with contextlib.suppress(OSError):  # Even finding the folder can fail.
                    path = self._save_in(game, Path(folder()))
                    self.obstacle = error
                    return path
            raise

    def discard(self, path: Path) -> None:
        with contextlib.suppress(OSError):
            if self._is_ours(path):
                path.unlink()

    def _save_in(self, game: _Saveable, folder: Path) -> Path:
        numbered = (f"{self._stem}-{number}.json" for number in itertools.count(2))
        name = f"{self._stem}.json"
        while True:
            with contextlib.suppress(CommandError):
                return self.save_as(game, folder / name)
            name = next(numbered)

    def _is_ours(self, path: Path) -> bool:
        texts = self._ours.get(path.resolve()) if path.is_file() else None
        return texts is not None and path.read_bytes() in texts
