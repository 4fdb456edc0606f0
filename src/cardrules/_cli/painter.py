"""Boards and narration as lines of styled text. This module needs rich."""

import re
from collections.abc import Sequence
from typing import Any

import attrs
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from cardrules._cli.frontend import LONGEST_NAME, AnyFrontend, Scene, Seat
from cardrules._cli.story import Line
from cardrules._cli.streams import hanging, printable

_WIDEST = 100


class Painter:
    def __init__(self, frontend: AnyFrontend, seats: Sequence[Seat]) -> None:
        self._frontend = frontend
        self._seats = seats
        self._console = Console(markup=False, emoji=False, highlight=False)
        if self._console.legacy_windows:  # It would print escape codes as they are.
            self._console = Console(markup=False, emoji=False, color_system=None)

    @property
    def moves_cursor(self) -> bool:
        console = self._console
        return console.is_terminal and not (console.is_dumb_terminal or console.legacy_windows)

    def board(self, scene: Scene[Any, Any]) -> list[str]:
        ascii_only = self._console.options.ascii_only
        return self._render(self._frontend.board(scene, self._width, ascii_only))

    def narration(self, line: Line, *, old: bool = False) -> list[str]:
        text = Text(line.text, style="dim" if old else "")
        if line.heading:
            text.highlight_regex(r"^[^.]*\.", "bold")
        for seat in self._seats:
            text.highlight_regex(rf"(?<!\w){re.escape(seat.name)}(?!\w)", seat.colour)
        return self._render(text)

    def text(self, text: str, style: str = "") -> list[str]:
        lines = []
        for line in printable(text).split("\n"):
            indent = hanging(line)
            first, *rest = self._render(Text(line, style), margin=len(indent)) or [""]
            lines += [first, *(indent + part for part in rest)]
        return lines

    @property
    def _width(self) -> int:
        return min(self._console.width, _WIDEST)

    def _render(self, content: RenderableType, margin: int = 0) -> list[str]:
        with self._console.capture() as capture:
            self._console.print(content, width=max(self._width - margin, 1))
        cut = "~" if self._console.options.ascii_only else "\u2026"
        return [line.rstrip().replace("\u2026", cut) for line in capture.get().splitlines()]


@attrs.frozen
class Listing:
    """Rows of cells, the last of which is a text. That wraps if all will fit in `most` lines."""

    rows: Sequence[Sequence[Text]]
    most: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        wrapped = self._grid(cut=False)
        is_short = len(console.render_lines(wrapped, options.reset_height())) <= self.most
        yield wrapped if is_short else self._grid(cut=True)

    def _grid(self, *, cut: bool) -> Table:
        grid = Table.grid(padding=(0, 2), expand=True)
        for _ in self.rows[0][:-1]:
            grid.add_column(no_wrap=True)
        grid.add_column(ratio=1, no_wrap=cut)
        for row in self.rows:
            grid.add_row(*row)
        return grid


def clipped(words: str, width: int, style: str = "") -> Text:
    """`words` in at most `width` columns."""
    text = Text(words, style)
    text.truncate(width, overflow="ellipsis")
    return text


def banner(title: str, status: str) -> Table:
    """The top line of a board."""
    line = Table.grid(expand=True)
    line.add_column()
    line.add_column(justify="right")
    line.add_row(Text(f" {title} ", "bold reverse"), Text(status))
    return line


def standing_tag(scene: Scene[Any, Any], seat: int) -> Text:
    return Text(scene.standing(seat), "dim" if seat in scene.resigned else "bold green")


def name_tag(seat: Seat) -> Text:
    """A seat's name, and a computer's level without its path or budget."""
    tag = Text(seat.name, f"bold {seat.colour}")
    if seat.level is None:
        return tag
    source, _, last = seat.level.rpartition(":")
    level = last if last[:1].isalpha() or not source else source
    return Text.assemble(tag, (f" ({level[:LONGEST_NAME]})", "dim"))
