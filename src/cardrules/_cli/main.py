"""Parsing the command line, and turning every expected failure into one line."""

import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import NoReturn, cast

from cardrules import AgentError, ChanceError, FormatError, InvalidRules
from cardrules._cli.commands.play import PLAY, WATCH
from cardrules._cli.commands.reports import BALANCE, TOURNAMENT
from cardrules._cli.commands.rules import RULES, SCHEMA
from cardrules._cli.commands.stored import REPLAY, REVIEW
from cardrules._cli.frontend import A, CommandError, E, Frontend, R, SomeFrontend, V
from cardrules._cli.streams import (
    explain,
    prepare_streams,
    printable,
    terminating_as_ctrl_c,
    warn,
    write,
)
from cardrules._core.errors import MissingExtra
from cardrules._play.agent import fault_line

_SUBCOMMANDS = (PLAY, WATCH, REPLAY, REVIEW, RULES, SCHEMA, TOURNAMENT, BALANCE)


def run_command(frontend: Frontend[R, V, A, E], argv: Sequence[str] | None) -> int:
    """Run one command line, and return its exit status."""
    prepare_streams()
    name = frontend.game.name
    try:
        with terminating_as_ctrl_c():
            # From here on, a game's values are only ever handed back to that game.
            return _dispatch(cast(SomeFrontend, frontend), sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        warn("")
        return 130
    except BrokenPipeError:
        return 0
    except AgentError as error:
        warn(f"{name}: {error}{_place(error)}")
    except (CommandError, ChanceError, FormatError, InvalidRules, MissingExtra, OSError) as error:
        warn(f"{name}: {explain(error)}")
    finally:
        _settle_output()
    return 1


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, printable(f"{self.prog}: {message}\nSee {self.prog} --help\n"))


def _dispatch(frontend: SomeFrontend, words: Sequence[str]) -> int:
    parser = _Parser(prog=frontend.game.name, description=f"{frontend.title}, in a terminal.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary, configure, run in _SUBCOMMANDS + frontend.subcommands:
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        command.set_defaults(run=run)
        configure(command, frontend)
    first, *rest = words or ["--help"]
    try:
        if first in commands.choices:  # Only its own parser lets an option stand between two bots.
            args = commands.choices[first].parse_intermixed_args(rest)
        else:
            args = parser.parse_args([first, *rest])
    except SystemExit as stop:
        write("")  # argparse says nothing if its help cannot be written.
        return int(stop.code or 0)
    return int(args.run(frontend, args))


def _place(error: AgentError) -> str:
    """The line at which a bot raised. From a worker, it arrives only as a note."""
    if error.__cause__ is not None:
        place = fault_line(error.__cause__)
    else:
        found = re.search(r'File "(.*)"(, line \d+)', "".join(getattr(error, "__notes__", ())))
        place = "".join(found.groups()) if found else ""
    return f" ({place})" if place else ""


def _settle_output() -> None:
    """If the output has failed, Python would say so once more when it flushes it on exit."""
    try:
        write("")
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
