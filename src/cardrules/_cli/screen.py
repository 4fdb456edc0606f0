"""Where a game is shown: a board redrawn in place on a terminal, or text that scrolls."""

import contextlib
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator, Sequence
from typing import Any

from cardrules._cli.frontend import AnyFrontend, Scene, Seat
from cardrules._cli.story import Line, Story
from cardrules._cli.streams import ask, hanging, is_terminal, printable
from cardrules._core.errors import MissingExtra, needs_extra
from cardrules._core.wording import undecided

_ENTER, _LEAVE = "\x1b[?1049h", "\x1b[?1049l"  # The alternate screen, which has no scrollback.
_HOME, _ERASE_LINE, _ERASE_BELOW = "\x1b[H", "\x1b[2K", "\x1b[J"
_ERASE_ALL = "\x1b[H\x1b[2J\x1b[3J"
_LEAST_NARRATION = 2
_FOOTER_ROWS = 3
_TERMINAL_DELAY = 0.6
_FORCED_PACE = 0.4
_LONGEST_SLEEP = 0.25  # Python hears a signal that comes just before a sleep only after it.


class _BarePainter:
    """Stands in for `Painter` when rich is not installed."""

    moves_cursor = False

    def __init__(self, frontend: AnyFrontend, seats: Sequence[Seat]) -> None:
        self._describe = frontend.game.describe
        self._names = [seat.name for seat in seats]

    def board(self, scene: Scene[Any, Any]) -> list[str]:
        view = scene.view if scene.result == scene.view.result else undecided(scene.view)
        return self.text(self._describe(view, names=self._names))

    def narration(self, line: Line, *, old: bool = False) -> list[str]:
        return self.text(line.text)

    def text(self, text: str, style: str = "") -> list[str]:
        width, parts = shutil.get_terminal_size().columns, []
        for line in printable(text).split("\n"):
            parts += textwrap.wrap(line, width, subsequent_indent=hanging(line)) or [""]
        return parts


class Screen:
    def __init__(
        self,
        frontend: AnyFrontend,
        seats: Sequence[Seat],
        *,
        plain: bool,
        delay: float | None,
        needs_rich: bool = False,
    ) -> None:
        try:
            with needs_extra("cli", "Playing in a terminal"):
                from cardrules._cli.painter import Painter

            self._painter: Painter | _BarePainter = Painter(frontend, seats)
        except MissingExtra:
            if needs_rich:
                raise
            self._painter = _BarePainter(frontend, seats)
        on_terminal = is_terminal(sys.stdout)
        self._erases = on_terminal and self._painter.moves_cursor
        self._live = self._erases and not plain
        self._delay = (_TERMINAL_DELAY if on_terminal else 0.0) if delay is None else delay
        self._entered = False
        self._told = 0  # The story before this position has scrolled by.
        self._last_board: list[str] = []
        self.interactive = on_terminal and is_terminal(sys.stdin)
        self.fresh = 0
        """Narration from before this position in the story is dimmed."""

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        """However the block ends, the terminal is left as it was found."""
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                self._leave()

    @property
    def pauses(self) -> bool:
        return self._delay > 0

    def tell(self, story: Story, scene: Scene[Any, Any], *, forced: bool = False) -> None:
        """Show a move as it happens, and pause for it to be read."""
        if not (self._live and self._redraw(story, self._painter.board(scene), [])):
            self._scroll(story, finished=False)
        left = self._delay * (_FORCED_PACE if forced else 1)
        while left > 0:
            time.sleep(min(left, _LONGEST_SLEEP))
            left -= _LONGEST_SLEEP

    def ask(
        self, story: Story, scene: Scene[Any, Any], guide: str, prompt: str, notice: str = ""
    ) -> str:
        """Show the board and read a line. `notice` answers the line before."""
        paint = self._painter
        board, footer = paint.board(scene), paint.text(guide, "cyan")
        answer = paint.text(notice, "bold yellow") if notice else []
        if self._entered and answer and len(board) + len(answer) + len(footer) >= _height():
            self.page(notice)
        else:
            footer[:0] = answer
        if not self._redraw(story, board, footer):
            self._scroll(story, finished=True)
            self._print([*([] if board == self._last_board else ["", *board]), *footer])
            self._last_board = board
        return ask(prompt)

    def finish(self, story: Story, scene: Scene[Any, Any]) -> None:
        """Leave the last position where it can still be read once the command has ended."""
        board = self._painter.board(scene)
        if self._entered:
            self._leave()
            rows = max(_height() - len(board) - _FOOTER_ROWS - 1, _LEAST_NARRATION)
            self._print([*board, *self._recent(story, rows)])
        else:
            self._scroll(story, finished=True)
            self._print(["", *board])

    def show(self, scene: Scene[Any, Any]) -> None:
        """Print a board, as part of a text that scrolls."""
        self._print(self._painter.board(scene))

    def page(self, text: str) -> None:
        """Show a long text, a screenful at a time."""
        lines = self._painter.text(text)
        if not self._entered:
            self._print(lines)
            return
        rows = max(_height() - 2, 1)
        for start in range(0, len(lines), rows):
            self._draw([*lines[start : start + rows], ""])
            more = start + rows < len(lines)
            if ask("Enter for more, q to go back: " if more else "Enter to go back: "):
                break

    def conceal(self) -> None:
        """Get a hand out of sight. A live board does that by being drawn again."""
        self._last_board = []
        if not self._live:
            self._write(_ERASE_ALL if self._erases else "\n" * _height())

    def _redraw(self, story: Story, board: list[str], footer: list[str]) -> bool:
        """Draw the board in place. False if this screen scrolls, as it does once one is too big."""
        if not self._live:
            return False
        if len(board) + _LEAST_NARRATION + _FOOTER_ROWS > _height():
            self._live, self._told = False, self.fresh
            self._leave()
            return False
        if not self._entered:
            self._entered = True
            self._write(_ENTER)
        rows = max(_height() - len(board) - max(len(footer) + 1, _FOOTER_ROWS), 0)
        recent = self._recent(story, rows)
        self._draw([*board, *recent, *[""] * (rows - len(recent)), *footer])
        return True

    def _recent(self, story: Story, rows: int) -> list[str]:
        shown: list[str] = []
        for line in reversed(story.lines(most=rows)):
            painted = self._painter.narration(line, old=line.end < self.fresh)
            if len(shown) + len(painted) > rows:
                return shown or painted[-rows:]
            shown[:0] = painted
        return shown

    def _scroll(self, story: Story, *, finished: bool) -> None:
        lines = story.lines(since=self._told)
        # The next move may add to the last line, so that one waits.
        self._told = lines.pop().start if lines and not finished else story.position
        for line in lines:
            self._print([*([""] if line.heading else []), *self._painter.narration(line)])

    def _draw(self, lines: list[str]) -> None:
        self._write(_HOME + "".join(f"{_ERASE_LINE}{line}\n" for line in lines) + _ERASE_BELOW)

    def _leave(self) -> None:
        if self._entered:
            self._entered = False
            self._write(_LEAVE)

    def _print(self, lines: list[str]) -> None:
        self._write("".join(f"{line}\n" for line in lines))

    def _write(self, text: str) -> None:
        print(text, end="", flush=True)


def _height() -> int:
    return shutil.get_terminal_size().lines
