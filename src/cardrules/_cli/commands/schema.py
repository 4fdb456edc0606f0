"""The `schema` subcommand."""

import json
from argparse import ArgumentParser, Namespace

from cardrules._cli.display.streams import say
from cardrules._cli.frontend import AnyFrontend

SUMMARY = "print the JSON Schema of the game's rules, views, actions, events and snapshots"


def configure(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    """One schema serves every rule set, so there are no options."""


def run(frontend: AnyFrontend, args: Namespace) -> int:
    say(json.dumps(frontend.game.json_schema(), indent=2))
    return 0
