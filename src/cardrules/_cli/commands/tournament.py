"""The `tournament` subcommand."""

import re
from argparse import ArgumentParser, Namespace

import cardrules
from cardrules._cli.bots import BOT_HELP, make_agent
from cardrules._cli.commands import options, reports
from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._core.checks import shown

SUMMARY = "find out how strong bots are"

_LABELLED = re.compile(r"([^/\\]+)=(.+)")


def configure(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    parser.epilog = f"{BOT_HELP} NAME=BOT gives it a name in the report."
    add(
        "bots",
        nargs="*",
        metavar="BOT",
        help="who takes part (default: heuristic random); to give one several seats, "
        "name a bot for every seat",
    )
    reports.add_report_options(parser, games=1000)
    add("--stop-early", action="store_true", help="stop once one of two bots is shown to be better")
    add(
        "--on-error",
        choices=("raise", "forfeit"),
        default="raise",
        help="whether a bot that fails stops the run or loses that game (default: %(default)s)",
    )
    add("--move-seconds", type=options.seconds, metavar="SECONDS", help="a slower bot forfeits")
    options.add_rules_options(parser, frontend)


def run(frontend: AnyFrontend, args: Namespace) -> int:
    entries = [_entry(text) for text in args.bots or ["heuristic", "random"]]
    specs = dict(entries)
    for name, spec in entries:
        if specs[name] != spec:
            raise CommandError(f"two different bots are called {shown(name)}")
    lineup = [name for name, _ in entries] if len(specs) < len(entries) else None
    usual = len(lineup) if lineup and frontend.seats_vary else None
    rules = options.chosen_rules(frontend, args, usual)
    if lineup and len(lineup) != rules.players:
        raise CommandError(f"to repeat a bot, name one for each of the {rules.players} seats")
    if args.stop_early and len(specs) != 2:
        raise CommandError(f"--stop-early compares two bots, not {len(specs)}")
    if args.move_seconds == 0:
        raise CommandError("--move-seconds must be above 0")
    reports.check_outputs([args.json, args.csv], [args.rules])
    with reports.keeping_failures(frontend):
        report = cardrules.tournament(
            frontend.game,
            {name: make_agent(frontend, spec) for name, spec in specs.items()},
            games=args.games,
            seed=options.seed_or_new(args.seed),
            rules=rules,
            lineup=lineup,
            n_jobs=args.jobs,
            on_error=args.on_error,
            move_seconds=args.move_seconds,
            stop_early=args.stop_early,
        )
    return reports.deliver(report, args)


def _entry(text: str) -> tuple[str, str]:
    """The name and the bot in `NAME=BOT`. A bare bot is its own name."""
    found = _LABELLED.fullmatch(text)
    return (found[1], found[2]) if found else (text, text)
