"""The `rules` and `schema` subcommands."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from importlib.resources import files

from cardrules import rules_to_toml
from cardrules._cli.frontend import SomeFrontend, Subcommand
from cardrules._cli.options import add_rules_options, chosen_rules
from cardrules._cli.screen import Screen
from cardrules._cli.streams import is_utf_8, say


def _configure_rules(parser: ArgumentParser, frontend: SomeFrontend) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON in place of TOML")
    form.add_argument("--explain", action="store_true", help="say how to play under these rules")
    add_rules_options(parser, frontend)


def _run_rules(frontend: SomeFrontend, args: Namespace) -> int:
    game, rules = frontend.game, chosen_rules(frontend, args)
    shipped = files(game.name) / f"{args.preset}.toml"
    if args.explain:
        Screen(frontend, rules, []).page(frontend.how_to_play(rules))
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
    is_safe = char == "\n" or (char.isprintable() and (char.isascii() or is_utf_8()))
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
    "rules",
    "print the rules as a file to edit, or explain how to play",
    _configure_rules,
    _run_rules,
)


def _run_schema(frontend: SomeFrontend, args: Namespace) -> int:
    say(json.dumps(frontend.game.json_schema(), indent=2))
    return 0


SCHEMA = Subcommand(
    "schema",
    "print the JSON Schema of the game's rules, views, actions, events and snapshots",
    lambda *_: None,  # One schema serves every rule set, so there are no options.
    _run_schema,
)
