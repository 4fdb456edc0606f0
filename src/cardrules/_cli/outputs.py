"""Checking, before any work is done, that writing a command's files will destroy nothing."""

import io
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from cardrules._cli.frontend import CommandError
from cardrules._core.checks import shown
from cardrules._core.extras import needs_extra
from cardrules._formats.files import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STDOUT = "-"
PLOT_KINDS = (".png", ".svg", ".pdf")

_PLOT_MARK = "The --plot option of cardrules"
_LARGEST_EARLIER_OUTPUT = 32 * 2**20


@attrs.frozen
class Output:
    """A file to be written, or `None` if its option was not given."""

    path: str | None
    kind: str
    """What it will hold, such as "a report"."""
    is_earlier: Callable[[bytes], bool]
    """Whether a file's content is an earlier output of this kind, and so may be replaced."""


def check_outputs(outputs: Iterable[Output], inputs: Iterable[str | None] = ()) -> None:
    """Fail now, and not after the games have been played."""
    used = [os.path.realpath(path) for path in inputs if path]
    for output in outputs:
        if (path := output.path) is None:
            continue
        if os.path.realpath(path) in used:
            raise CommandError(f"{path} is named twice; give each output a file of its own")
        used.append(os.path.realpath(path))
        if path != STDOUT:
            check_writable(path)
            if not _may_replace(Path(path), output):
                raise taken(path, output.kind)


def check_writable(path: str) -> None:
    folder = os.path.dirname(path) or "."
    if not path or os.path.isdir(path):
        raise CommandError(f"cannot write {shown(path)}: give a file's name")
    if not os.path.isdir(folder):
        raise CommandError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise CommandError(f"cannot write {path}: permission denied")


def taken(path: object, kind: str) -> CommandError:
    return CommandError(f"{path} already exists, and is not {kind}; choose another name")


def plot_output(path: str | None) -> Output:
    if path is not None:
        if Path(path).suffix.lower() not in PLOT_KINDS:
            raise CommandError(f"a plot's name must end in {', '.join(PLOT_KINDS)}: {path}")
        with needs_extra("lab", "Plotting"):
            import matplotlib  # noqa: F401  Missed now, and not after the work has been done.
    return Output(path, "one of our plots", lambda content: _PLOT_MARK.encode() in content)


def save_plot(figure: "Figure", path: str) -> None:
    """It is signed, since a later command may replace it but not a figure of the user's own."""
    drawn = io.BytesIO()
    figure.savefig(drawn, format=Path(path).suffix[1:].lower(), metadata={"Creator": _PLOT_MARK})
    write_file(path, drawn.getvalue())


def _may_replace(path: Path, output: Output) -> bool:
    if not path.is_file():  # It is new, or a pipe or a device, which keeps nothing.
        return True
    size = path.stat().st_size
    return size == 0 or (size <= _LARGEST_EARLIER_OUTPUT and output.is_earlier(path.read_bytes()))
