"""Where a game is shown: a board redrawn in place on a terminal, or text that scrolls."""

import contextlib
import os
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator

from cardrules._cli.frontend import Players, SomeFrontend, SomeRules, SomeScene
from cardrules._cli.story import Line, Story
from cardrules._cli.streams import ask, is_terminal, printable, write, write_lines
from cardrules._core.wording import undecided

_ENTER, _LEAVE = "\x1b[?1049h", "\x1b[?1049l"  # The alternate screen, which has no scrollback.
_HOME, _ERASE_LINE, _ERASE_BELOW = "\x1b[H", "\x1b[2K", "\x1b[J"
_ERASE_ALL = "\x1b[H\x1b[2J\x1b[3J"
_LEAST_NARRATION = 2
_FOOTER_ROWS = 3
_HANGING_INDENT = 5
_TERMINAL_DELAY = 0.6
_FORCED_PACE = 0.4
_LONGEST_SLEEP = 0.25  # Python hears a signal that comes just before a sleep only after it.


class _BarePainter:
    """Stands in for `Painter` when rich is not installed."""

    moves_cursor = False

    def __init__(self, frontend: SomeFrontend, players: Players) -> None:
        self._describe = frontend.describe
        self._names = [player.name for player in players]

    def board(self, scene: SomeScene) -> list[str]:
        view = scene.view if scene.result == scene.view.result else undecided(scene.view)
        lines = self._describe(view, names=self._names).splitlines()
        return [part for line in lines for part in self.wrapped(line)]

    def narration(self, line: Line, *, old: bool = False) -> list[str]:
        return self.wrapped(line.text)

    def wrapped(self, text: str, style: str = "", margin: int = 0) -> list[str]:
        return textwrap.wrap(text, max(shutil.get_terminal_size().columns - margin, 1))


class Screen:
    """Shows boards, and the `story` that its user adds to."""

    def __init__(
        self,
        frontend: SomeFrontend,
        rules: SomeRules,
        players: Players,
        plain: bool = True,
        delay: float | None = None,
    ) -> None:
        try:
            from cardrules._cli.painter import Painter

            self._painter: Painter | _BarePainter = Painter(frontend, players)
        except ImportError:
            self._painter = _BarePainter(frontend, players)
        on_terminal = is_terminal(sys.stdout)
        self._erases = on_terminal and self._painter.moves_cursor
        self._live = self._erases and not plain
        self._entered = False
        self._last_board: list[str] = []
        self.story = Story(frontend, rules, players)
        self.delay = _TERMINAL_DELAY * on_terminal if delay is None else delay
        self.is_interactive = on_terminal and is_terminal(sys.stdin)

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        """However the block ends, the terminal is left as it was found."""
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                self._leave()

    def tell(self, scene: SomeScene, *, forced: bool) -> None:
        """Show a move as it happens, and pause for it to be read."""
        if not (self._live and self._redraw(self._painter.board(scene), [])):
            self._scroll(finished=False)
        left = self.delay * (_FORCED_PACE if forced else 1)
        while left > 0:
            time.sleep(min(left, _LONGEST_SLEEP))
            left -= _LONGEST_SLEEP

    def ask(self, scene: SomeScene, guide: str, prompt: str, notice: str) -> str:
        """Show the board and read a line. `notice` answers the line before."""
        board, footer = self._painter.board(scene), self._lines(guide, "cyan")
        answer = self._lines(notice, "bold yellow")
        if self._entered and answer and len(board + answer + footer) >= _height():
            self.page(notice)
        else:
            footer[:0] = answer
        if not (self._live and self._redraw(board, footer)):
            self._scroll(finished=True)
            write_lines(footer if board == self._last_board else ["", *board, *footer])
            self._last_board = board
        return ask(prompt)

    def finish(self, scene: SomeScene) -> None:
        """Leave a position where it can still be read once the command has ended."""
        board = self._painter.board(scene)
        if self._entered:
            self._leave()
            rows = max(_height() - len(board) - _FOOTER_ROWS - 1, _LEAST_NARRATION)
            write_lines(board + self._recent(rows))
        else:
            self._scroll(finished=True)
            write_lines(["", *board])

    def page(self, text: str) -> None:
        """Show a long text, a screenful at a time."""
        lines = self._lines(text)
        if not self._entered:
            write_lines(lines)
            return
        rows = max(_height() - 2, 1)
        for start in range(0, len(lines), rows):
            _draw([*lines[start : start + rows], ""])
            more = start + rows < len(lines)
            if ask("Enter for more, q to go back: " if more else "Enter to go back: "):
                break

    def conceal(self) -> None:
        """Get a hand out of sight, and out of the scrollback where there is a way to."""
        self._last_board = []
        if self._live:  # It is about to be drawn again.
            return
        if self._erases:
            write(_ERASE_ALL)
        elif sys.platform == "win32" and is_terminal(sys.stdout):  # It takes no escape codes.
            os.system("cls")
        else:
            write("\n" * _height())
        if is_terminal(sys.stdout):  # The next person has yet to read of the last move.
            self.story.told = self.story.fresh

    def _lines(self, text: str, style: str = "") -> list[str]:
        """An indented line is an item of a list, so the rest of it is indented too."""
        lines = []
        for line in printable(text).splitlines():
            margin = _HANGING_INDENT * line.startswith(" ")
            first, *rest = self._painter.wrapped(line, style, margin) or [""]
            lines += [first, *(" " * margin + part for part in rest)]
        return lines

    def _redraw(self, board: list[str], footer: list[str]) -> bool:
        """Draw the board in place. If it is too tall, this screen scrolls from now on."""
        if len(board) + _LEAST_NARRATION + _FOOTER_ROWS > _height():
            self._live = False
            self.story.told = self.story.fresh
            self._leave()
            return False
        if not self._entered:
            self._entered = True
            write(_ENTER)
        rows = max(_height() - len(board) - max(len(footer) + 1, _FOOTER_ROWS), 0)
        recent = self._recent(rows)
        _draw(board + recent + [""] * (rows - len(recent)) + footer)
        return True

    def _recent(self, rows: int) -> list[str]:
        shown: list[str] = []
        for line in reversed(self.story.lines(most=rows)):
            painted = self._painter.narration(line, old=line.end <= self.story.fresh)
            if len(shown + painted) > rows:
                return shown or painted[-rows:]
            shown[:0] = painted
        return shown

    def _scroll(self, *, finished: bool) -> None:
        story = self.story
        lines = story.lines(since=story.told)
        # The next move may add to the last line, so that one waits.
        story.told = lines.pop().start if lines and not finished else story.end
        for line in lines:
            write_lines([""] * line.is_heading + self._painter.narration(line))

    def _leave(self) -> None:
        if self._entered:
            self._entered = False
            write(_LEAVE)


def _draw(lines: list[str]) -> None:
    write(_HOME + "".join(f"{_ERASE_LINE}{line}\n" for line in lines) + _ERASE_BELOW)


def _height() -> int:
    return shutil.get_terminal_size().lines
