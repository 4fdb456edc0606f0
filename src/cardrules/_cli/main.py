"""Parsing the command line, and turning every expected failure into one line."""

import contextlib
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import NoReturn

from cardrules import AgentError, ChanceError, FormatError, InvalidRules
from cardrules._cli.commands.play import PLAY, WATCH
from cardrules._cli.commands.replay import REPLAY
from cardrules._cli.commands.reports import BALANCE, TOURNAMENT
from cardrules._cli.commands.review import REVIEW
from cardrules._cli.commands.rules import RULES, SCHEMA
from cardrules._cli.frontend import AnyFrontend, CommandError, Subcommand
from cardrules._cli.streams import explain, prepare_streams, printable, terminating_as_ctrl_c, warn
from cardrules._core.errors import MissingExtra
from cardrules._play.agent import fault_line

_SUBCOMMANDS: dict[str, Subcommand] = {
    "play": PLAY,
    "watch": WATCH,
    "replay": REPLAY,
    "review": REVIEW,
    "rules": RULES,
    "schema": SCHEMA,
    "tournament": TOURNAMENT,
    "balance": BALANCE,
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, printable(f"{self.prog}: {message}\nSee {self.prog} --help\n"))


def run_command(frontend: AnyFrontend, argv: Sequence[str] | None) -> int:
    """Run one command line, and return its exit status."""
    prepare_streams()
    name = frontend.game.name
    try:
        with terminating_as_ctrl_c():
            return _dispatch(frontend, argv)
    except KeyboardInterrupt:
        warn("")
        return 130
    except BrokenPipeError:
        _discard_output()
        return 0
    except AgentError as error:
        warn(f"{name}: {error}{_place(error)}")
    except (CommandError, ChanceError, FormatError, InvalidRules, MissingExtra, OSError) as error:
        warn(f"{name}: {explain(error)}")
        try:
            print(end="", flush=True)
        except OSError:  # It was the output that failed.
            _discard_output()
    return 1


def _place(error: AgentError) -> str:
    """The line at which a bot raised. From a worker, it arrives only as a note."""
    if error.__cause__ is not None:
        place = fault_line(error.__cause__)
    else:
        found = re.search(r'File "(.*)"(, line \d+)', "".join(getattr(error, "__notes__", ())))
        place = "".join(found.groups()) if found else ""
    return f" ({place})" if place else ""


def _discard_output() -> None:
    """Python flushes stdout as it exits, and would report the failure once more."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(frontend: AnyFrontend, argv: Sequence[str] | None) -> int:
    parser = _Parser(prog=frontend.game.name, description=f"{frontend.title}, in a terminal.")
    subparsers = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    subcommands = {**_SUBCOMMANDS, **frontend.subcommands}
    for name, subcommand in subcommands.items():
        description = f"{subcommand.summary[0].upper()}{subcommand.summary[1:]}."
        subparser = subparsers.add_parser(name, help=subcommand.summary, description=description)
        subcommand.configure(subparser, frontend)
    try:
        args, extra = parser.parse_known_args(argv)
        if extra and hasattr(args, "bots"):  # An option may stand between two of them.
            words = list(sys.argv[1:] if argv is None else argv)
            words.remove(args.command)
            command = subparsers.choices[args.command]
            args = command.parse_intermixed_args(words, Namespace(command=args.command))
        elif extra:
            parser.error(f"unrecognized arguments: {' '.join(extra)}")
        if args.command is None:
            parser.print_help()
            return 0
    except SystemExit as stop:
        return int(stop.code or 0)
    finally:
        print(end="", flush=True)  # A closed pipe shows now, and not as Python exits.
    return subcommands[args.command].run(frontend, args)
