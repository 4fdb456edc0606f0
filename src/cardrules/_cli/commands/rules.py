"""The `rules` and `schema` subcommands."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from importlib.resources import files

from cardrules import rules_to_toml
from cardrules._cli import options
from cardrules._cli.frontend import AnyFrontend, Subcommand
from cardrules._cli.screen import Screen
from cardrules._cli.streams import say


def _configure_rules(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON in place of TOML")
    form.add_argument("--explain", action="store_true", help="say how to play under these rules")
    options.add_rules_options(parser, frontend)


def _run_rules(frontend: AnyFrontend, args: Namespace) -> int:
    game, rules = frontend.game, options.chosen_rules(frontend, args)
    shipped = files(game.name) / f"{args.preset}.toml"
    if args.explain:
        Screen(frontend, (), plain=True, delay=0).page(frontend.how_to_play(rules))
    elif args.json:
        say(game.to_json(rules))
    elif args.rules is None and args.players is None and shipped.is_file():
        say(shipped.read_text("utf-8").rstrip())  # As it was written, with its comments.
    else:
        say(f"# Rules for {frontend.title}. Use them with: {game.name} play --rules FILE")
        say("# An option that you delete keeps its usual value.")
        toml = "".join(map(_escaped, rules_to_toml(game, rules)))
        say("\n".join(_commented(toml, frontend.options)))
        if not rules.cards:
            say("\n# To add a card of your own, take the # signs off the lines below.")
            say("\n".join(f"# {line}" for line in frontend.own_card.splitlines()))
    return 0


def _escaped(char: str) -> str:
    """A title must read back as it was, even if the output cannot show it. It is in quotes."""
    is_utf_8 = (sys.stdout.encoding or "utf-8").lower() == "utf-8"
    is_safe = char == "\n" or (char.isprintable() and (is_utf_8 or char.isascii()))
    return char if is_safe else f"\\U{ord(char):08X}"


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


RULES = Subcommand(
    "print the rules as a file to edit, or explain how to play", _configure_rules, _run_rules
)


def _configure_schema(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    """One schema serves every rule set, so there are no options."""


def _run_schema(frontend: AnyFrontend, args: Namespace) -> int:
    say(json.dumps(frontend.game.json_schema(), indent=2))
    return 0


SCHEMA = Subcommand(
    "print the JSON Schema of the game's rules, views, actions, events and snapshots",
    _configure_schema,
    _run_schema,
)
