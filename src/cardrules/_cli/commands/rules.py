"""The `rules` subcommand."""

import shutil
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping

from cardrules import rules_to_toml
from cardrules._cli import options
from cardrules._cli.display.streams import say
from cardrules._cli.frontend import AnyFrontend

SUMMARY = "print the rules as a file to edit, or explain how to play"


def configure(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON in place of TOML")
    form.add_argument("--explain", action="store_true", help="say how to play under these rules")
    options.add_rules_options(parser, frontend)


def run(frontend: AnyFrontend, args: Namespace) -> int:
    game, rules = frontend.game, options.chosen_rules(frontend, args)
    if args.explain:
        for line in frontend.how_to_play(rules).split("\n"):
            say(textwrap.fill(line, shutil.get_terminal_size().columns))
    elif args.json:
        say(game.to_json(rules))
    else:
        say(f"# Rules for {frontend.title}. Use them with: {game.name} play --rules FILE")
        say("# An option that you delete keeps its usual value.")
        say("\n".join(_commented(rules_to_toml(game, rules), frontend.options)))
    return 0


def _commented(toml: str, comments: Mapping[str, str]) -> Iterator[str]:
    """An option's comment goes beside it, or above the first of its tables."""
    table = ""
    for line in toml.splitlines():
        if line.startswith("["):
            before, table = table, line.strip("[]").partition(".")[0]
            if table != before and table in comments:
                yield f"# {comments[table]}"
        key = line.partition(" = ")[0]
        yield f"{line:<26} # {comments[key]}" if not table and key in comments else line
