"""Where a game is saved, so that no other file is ever written over."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from cardrules._cli.frontend import CommandError
from cardrules._cli.outputs import check_writable, taken
from cardrules._formats.files import SaveFiles

_KIND = "this game's save"
_SPARE_FOLDERS: tuple[Callable[[], str], ...] = (lambda: os.curdir, tempfile.gettempdir)


class SaveSlot:
    """A file is ours only while it holds what this game last read from it or wrote to it."""

    def __init__(self, stem: str, path: str | None = None, resumed: str | None = None) -> None:
        self._stem = stem
        self._files = SaveFiles()
        if resumed is not None and os.path.isfile(resumed):
            self._files.note(resumed, Path(resumed).read_bytes())
        if path is not None:
            check_writable(path)
            self._check_free(Path(path))
        chosen = path or resumed
        self.path = None if chosen is None else Path(chosen)
        """Where the next save goes, once that is known."""
        self.obstacle: Exception | None = None
        """Why the game last had to be saved somewhere other than its usual place."""

    def save_as(self, text: str, path: Path) -> Path:
        """Save to `path`, which later saves then use too."""
        self._check_free(path)
        self._files.write(path, text)
        self.path = path
        return path

    def save(self, text: str) -> Path:
        """Save to the usual file or, failing that, wherever a new one can be made."""
        try:
            return (
                self._save_in(text, Path()) if self.path is None else self.save_as(text, self.path)
            )
        except (CommandError, OSError) as error:
            for folder in _SPARE_FOLDERS:
                with contextlib.suppress(OSError):  # Even finding the folder can fail.
                    path = self._save_in(text, Path(folder()))
                    self.obstacle = error
                    return path
            raise

    def discard(self, path: Path) -> None:
        with contextlib.suppress(OSError):
            if self._files.is_ours(path):
                path.unlink()

    def _save_in(self, text: str, folder: Path) -> Path:
        numbered = (f"{self._stem}-{number}.json" for number in itertools.count(2))
        name = f"{self._stem}.json"
        while True:
            with contextlib.suppress(CommandError):
                return self.save_as(text, folder / name)
            name = next(numbered)

    def _check_free(self, path: Path) -> None:
        if os.path.lexists(path) and not self._files.is_ours(path):
            raise taken(path, _KIND)
