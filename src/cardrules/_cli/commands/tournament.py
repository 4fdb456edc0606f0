"""The `tournament` subcommand."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping

from cardrules._cli import options
from cardrules._cli.bots import BOT_HELP, Limits, add_bot_options, make_agent, split_label
from cardrules._cli.commands import reports
from cardrules._cli.display.streams import warn
from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._cli.outputs import check_outputs
from cardrules._core.checks import shown
from cardrules._lab.tournament import folder
from cardrules._lab.tournament.director import direct
from cardrules._lab.tournament.schedule import Schedule

SUMMARY = "find out how strong bots are"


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
    add("--gauntlet", metavar="NAME", help="this bot meets each of the rest, who do not meet")
    add("--stop-early", action="store_true", help="stop once one of two bots is shown to be better")
    add(
        "--on-error",
        choices=("raise", "forfeit"),
        default="raise",
        help="whether a Python bot that fails stops the run, or runs as a process and loses that "
        "game (default: %(default)s); a process always loses the game",
    )
    add("--out", metavar="FOLDER", help="keep results there as they come, and go on from them")
    add(
        "--trust",
        action="append",
        default=[],
        metavar="NAME",
        help="go on without checking that this bot plays as it did",
    )
    add(
        "--keep-records",
        nargs="?",
        const=True,
        default=False,
        metavar="NAME",
        help="save every game in the --out folder, or this bot's losses and forfeits",
    )
    add_bot_options(parser)
    options.add_rules_options(parser, frontend)


def run(frontend: AnyFrontend, args: Namespace) -> int:
    labelled = map(split_label, args.bots or ["heuristic", "random"])
    entries = [(name or spec, spec) for name, spec in labelled]
    specs = dict(entries)
    for name, spec in entries:
        if specs[name] != spec:
            raise CommandError(f"two different bots are called {shown(name)}")
    lineup = [name for name, _ in entries] if len(specs) < len(entries) else None
    usual = len(lineup) if lineup and frontend.seats_vary else None
    rules = options.chosen_rules(frontend, args, usual)
    if lineup and len(lineup) != rules.players:
        raise CommandError(f"to repeat a bot, name one for each of the {rules.players} seats")
    _check_options(args, specs, repeats=lineup is not None)
    limits = Limits.of(args)
    contain = args.on_error == "forfeit"  # A bot that exits must lose only its game.
    seed = _prepare_outputs(args)
    with reports.playing(frontend):
        agents = {
            name: make_agent(
                frontend, spec, isolate=args.isolate, limits=limits, name=name, contain=contain
            )
            for name, spec in specs.items()
        }
        schedule = Schedule(
            game=frontend.game,
            rules=rules,
            start=None,
            seed=seed,
            names=tuple(agents),
            lineup=lineup,
            gauntlet=args.gauntlet,
            move_seconds=args.move_seconds,
            keep_records=args.keep_records,
        )
        try:
            report = direct(
                schedule,
                agents,
                args.games,
                args.jobs,
                args.on_error,
                args.stop_early,
                args.out,
                args.trust,
                with_records=False,
            )
        except folder.OtherTournament as error:
            raise CommandError(str(error)) from None
    status = reports.deliver(report, args)
    if args.keep_records is not False:
        warn(f"The games to replay or review are in {os.path.join(args.out, folder.RECORDS)}.")
    if args.out is not None and report.stopped == "interrupted":
        warn("The same command goes on from here.")
    return status


def _check_options(args: Namespace, specs: Mapping[str, str], repeats: bool) -> None:
    if args.stop_early and len(specs) != 2:
        raise CommandError(f"--stop-early compares two bots, not {len(specs)}")
    named = [("--gauntlet", args.gauntlet), ("--keep-records", args.keep_records)]
    for option, name in (*named, *(("--trust", name) for name in args.trust)):
        if isinstance(name, str) and name not in specs:
            raise CommandError(f"{option} names {shown(name)}; the bots are {', '.join(specs)}")
    if args.gauntlet is not None and (repeats or len(specs) < 2):
        raise CommandError("--gauntlet needs two or more bots, each named once")
    if args.keep_records is not False and args.out is None:
        raise CommandError("--keep-records needs a folder: add --out FOLDER")


def _prepare_outputs(args: Namespace) -> int:
    """Returns the seed, which is the folder's own if none was given."""
    seed, inputs = args.seed, [args.rules]
    if args.out is not None:
        if not args.out or (os.path.lexists(args.out) and not os.path.isdir(args.out)):
            raise CommandError(f"--out needs a folder, and {shown(args.out)} is not one")
        os.makedirs(args.out, exist_ok=True)  # A report may be written there too.
        inputs.append(os.path.join(args.out, folder.DATABASE))
        seed = folder.stored_seed(args.out) if seed is None else seed
    check_outputs(reports.report_outputs(args), inputs)
    return options.seed_or_new(seed)
