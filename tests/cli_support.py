"""Running a game's command in this process, as a person would from a shell."""

import contextlib
import importlib
import io
import json
import re
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest
from rich.console import Console

import debtcycle
from cardrules import Table
from cardrules._cli.frontend import Scene, seated


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def words(self):
        """The output with its wrapping undone."""
        return " ".join(self.out.split())


class Terminal(io.StringIO):
    def isatty(self):
        return True


def run(game, *argv, typed=(), terminal=False):
    """`typed` has lines, exceptions to raise, or functions of the output that give a line."""
    out, err = Terminal() if terminal else io.StringIO(), io.StringIO()
    lines = iter(typed)

    def answer(prompt):
        out.write(prompt)
        line = next(lines, EOFError)
        if isinstance(line, type):
            raise line
        line = line(out.getvalue()) if callable(line) else line
        out.write(f"{line}\n" if terminal else "")
        return line

    main = importlib.import_module(f"{game.__name__}.__main__").main
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch("builtins.input", answer),
        mock.patch("sys.stdin", Terminal() if terminal else io.StringIO()),
    ):
        status = main([str(word) for word in argv])
    return Ran(status, out.getvalue(), err.getvalue())


def standings(game, *argv):
    found = json.loads(run(game, "tournament", *argv, "--json", "-").out)["standings"]
    return {name: s | {"seconds_per_move": None} for name, s in found.items()}


def any_move(output):
    """A legal move, read off the last prompt as a newcomer would."""
    guide = "\n".join(output.splitlines()[-3:])
    if "when ready" in guide or "Enter to draw" in guide:
        return ""
    if example := re.search(r'as in "(.*)"', guide):
        return example[1]
    if "Attack:" in guide:
        return "a hero"
    if "already has extra plays" in "\n".join(output.splitlines()[-4:]):
        return "p"
    return "1"


TO_THE_END = [any_move] * 300
ONLY_DISCARDS = "starting_debt = 3\n[deck]\n" + "".join(
    f"{card.name} = {60 * (card is debtcycle.Card.DISCARD)}\n" for card in debtcycle.Card
)


def save_of(game):
    return Path(f"{game.__name__}-save.json")


def record_in(game, path):
    return Table.load(game.GAME, path).record()


def frames(output):
    """Each screenful that was drawn in place, as plain lines."""
    drawn = output.split("\x1b[?1049l")[0].split("\x1b[H")[1:]
    return [re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", frame).split("\n") for frame in drawn]


@pytest.fixture
def console(tmp_path, monkeypatch):
    """An empty folder and an ordinary 80x24 console, which takes escape codes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"COLUMNS": "80", "LINES": "24", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)


def board_of(game, state, viewer, names=("You", "Red", "Blue", "Yellow"), level=None):
    """The lines of the board as `viewer` sees it on an 80-column console with no colour."""
    frontend = importlib.import_module(f"{game.__name__}.__main__").FRONTEND
    seats = seated(state.rules.players, dict(enumerate(names)), dict.fromkeys(range(8), level))
    legal = game.legal_actions(state) if viewer == state.to_move else ()
    screen = Console(file=io.StringIO(), width=80, color_system=None, legacy_windows=False)
    screen.print(frontend.board(Scene(game.view(state, viewer), seats, legal, state.result), 80))
    return screen.file.getvalue().splitlines()
