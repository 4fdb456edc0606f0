"""Boards and narration as lines of styled text, and the parts of a board. This needs rich."""

import re
from collections.abc import Sequence

import attrs
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Column, Table
from rich.text import Text

from cardrules._cli.frontend import (
    LONGEST_NAME,
    A,
    Player,
    Players,
    Scene,
    SomeFrontend,
    SomeScene,
    V,
)
from cardrules._cli.story import Line
from cardrules._cli.streams import drawable

_WIDEST = 100


class Painter:
    def __init__(self, frontend: SomeFrontend, players: Players) -> None:
        self._frontend, self._players = frontend, players
        console = Console(markup=False, emoji=False, highlight=False)
        if console.legacy_windows:  # It would print escape codes as they are.
            console = Console(markup=False, emoji=False, force_terminal=False, color_system=None)
        self._console = console
        self.moves_cursor = console.is_terminal and not console.is_dumb_terminal

    def board(self, scene: SomeScene) -> list[str]:
        return self._render(self._frontend.board(scene, self._width))

    def narration(self, line: Line, *, old: bool = False) -> list[str]:
        text = Text(line.text, style="dim" if old else "")
        if line.is_heading:
            text.highlight_regex(r"^[^.]*\.", "bold")
        for player in self._players:
            text.highlight_regex(rf"(?<!\w){re.escape(player.name)}(?!\w)", player.colour)
        return self._render(text)

    def wrapped(self, text: str, style: str = "", margin: int = 0) -> list[str]:
        return self._render(Text(text, style), margin)

    @property
    def _width(self) -> int:
        return min(self._console.width, _WIDEST)

    def _render(self, content: RenderableType, margin: int = 0) -> list[str]:
        with self._console.capture() as capture:
            self._console.print(content, width=max(self._width - margin, 1))
        return [line.rstrip() for line in drawable(capture.get()).splitlines()]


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
        columns = [Column(no_wrap=True) for _ in self.rows[0][:-1]]
        grid = Table.grid(*columns, Column(ratio=1, no_wrap=cut), padding=(0, 2), expand=True)
        for row in self.rows:
            grid.add_row(*row)
        return grid


def clipped(words: str, width: int, style: str = "") -> Text:
    """`words` in at most `width` columns."""
    text = Text(words, style)
    text.truncate(width, overflow="ellipsis")
    return text


def spread(left: Text, right: Text) -> Table:
    """One text at each end of a line."""
    line = Table.grid("", Column(justify="right", no_wrap=True), expand=True, padding=(0, 1))
    line.add_row(left, right)
    return line


def banner(title: str, status: str) -> Table:
    """The top line of a board."""
    return spread(Text(f" {title} ", "bold reverse"), Text(status))


def standing_tag(scene: Scene[V, A], seat: int) -> Text:
    """A word for a seat that has won or left."""
    if scene.result and seat in scene.result.winners:
        return Text("TIED" if scene.result.winner is None else "WINNER", "bold green")
    return Text("RESIGNED" if seat in scene.resigned else "", "dim")


def name_tag(player: Player) -> Text:
    """A player's name, and a computer's level without its path or budget."""
    tag = Text(player.name, f"bold {player.colour}")
    if player.level is None:
        return tag
    source, _, last = player.level.rpartition(":")
    level = last if last[:1].isalpha() or not source else source
    return Text.assemble(tag, (f" ({level[:LONGEST_NAME]})", "dim"))
