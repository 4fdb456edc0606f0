"""The `tournament` and `balance` subcommands, which play many games and print a report."""

import contextlib
import json
import os
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from cardrules import AgentError
from cardrules._cli import options
from cardrules._cli.bots import BOT_HELP, Limits, add_bot_options, make_agent, split_label
from cardrules._cli.frontend import AnyFrontend, CommandError, Subcommand
from cardrules._cli.options import PLOT_KINDS, STDOUT, Output, check_outputs, plot_output, save_plot
from cardrules._cli.saves import SaveSlot
from cardrules._cli.streams import bots_print_to_stderr, command_line, explain, say, warn
from cardrules._cli.user_bots import reloading_explained
from cardrules._core.checks import shown
from cardrules._formats.files import write_file
from cardrules._lab.tournament import folder
from cardrules._lab.tournament.director import direct
from cardrules._lab.tournament.playing import Schedule

_MOST_JOBS = 1024
_CSV_BEGINNINGS = (b'"agent","score","low","high",', b'"rules","section","label","mean",')


class _Exportable(Protocol):
    @property
    def stopped(self) -> str: ...
    @property
    def failure(self) -> str | None: ...
    def to_json(self) -> str: ...
    def to_csv(self) -> str: ...


def _jobs(text: str) -> int:
    number = -1 if text in ("all", "-1") else options.count(text)
    if number > _MOST_JOBS:
        raise ArgumentTypeError(f"must be at most {_MOST_JOBS}, not {shown(text)}")
    return number


def add_report_options(parser: ArgumentParser, games: int) -> None:
    add = parser.add_argument
    add("--games", type=options.count, default=games, metavar="N", help="default: %(default)s")
    add("--seed", type=options.seed, help="the same seed gives the same report")
    add("--jobs", type=_jobs, default=1, metavar="N", help="how many cores to use, or all")
    add("--json", metavar="FILE", help="write the report as JSON; - is standard output")
    add("--csv", metavar="FILE", help="write the report as CSV; - is standard output")


def report_outputs(args: Namespace) -> list[Output]:
    return [Output(path, "a report", _is_report) for path in (args.json, args.csv)]


def _is_report(content: bytes) -> bool:
    with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
        found = json.loads(content)
        return found["type"] in ("Report", "BalanceReport") and "stopped" in found
    return content.startswith(_CSV_BEGINNINGS)


@contextlib.contextmanager
def playing(frontend: AnyFrontend) -> Iterator[None]:
    """Bots run in here. The game in which one fails is saved, for its author to step through."""
    try:
        with bots_print_to_stderr(), reloading_explained(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*the report has the results so far")  # We say so.
            yield
    except AgentError as error:
        name = frontend.game.name
        with contextlib.suppress(OSError):
            path = SaveSlot(f"{name}-failure").save(error.record.to_json())
            warn(f"To see the game that failed: {command_line(name, 'replay', str(path))}")
        raise


def deliver(
    report: _Exportable,
    args: Namespace,
    more: Mapping[str, Callable[[str], object]] | None = None,
) -> int:
    """Write the files, then print. Whichever of them fails, the others are still made."""
    texts = {args.json: report.to_json, args.csv: report.to_csv}
    writers: dict[str, Callable[[str], object]] = {
        path: lambda path: write_file(path, texts[path]())
        for path in texts
        if path not in (None, STDOUT)
    }
    status = 130 if report.stopped == "interrupted" else 0
    if report.failure is not None:
        warn(f"Stopped, because {report.failure}. With --isolate, a bot cannot cause that.")
        status = 1
    for path, write in {**writers, **(more or {})}.items():
        try:
            write(path)
        except OSError as error:
            warn(f"Not written: {explain(error)}")
            status = 1
    say(texts[STDOUT]().rstrip("\n") if STDOUT in texts else str(report))
    return status


def _configure_tournament(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    parser.epilog = f"{BOT_HELP} NAME=BOT gives it a name in the report."
    add(
        "bots",
        nargs="*",
        metavar="BOT",
        help="who takes part (default: heuristic random); to give one several seats, "
        "name a bot for every seat",
    )
    add_report_options(parser, games=1000)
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


def _run_tournament(frontend: AnyFrontend, args: Namespace) -> int:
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
    with playing(frontend):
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
    status = deliver(report, args)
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
    check_outputs(report_outputs(args), inputs)
    return options.seed_or_new(seed)


TOURNAMENT = Subcommand("find out how strong bots are", _configure_tournament, _run_tournament)


_EXPERT = "expert:500"  # A report takes thousands of games, which at the usual budget is hours.


def _configure_balance(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    parser.epilog = f"Each rules file is measured beside the preset that it changes. {BOT_HELP}"
    add(
        "--bot",
        default="heuristic",
        help=f"who plays every seat (default: %(default)s); here expert is {_EXPERT}",
    )
    add(
        "--engine",
        choices=("python", "fast"),
        default="python",
        help="fast uses compiled code, with random, heuristic or expert (default: %(default)s)",
    )
    add_report_options(parser, games=2000)
    add("--plot", metavar="FILE", help=f"draw the report, as {', '.join(PLOT_KINDS)}")
    add_bot_options(parser)
    options.add_rules_options(parser, frontend, several=True)


def _run_balance(frontend: AnyFrontend, args: Namespace) -> int:
    rule_sets = _rule_sets(frontend, args)
    check_outputs([*report_outputs(args), plot_output(args.plot)], args.rules or [])
    name, spec = split_label(args.bot)
    level, at, network = spec.partition("@")
    spec = _EXPERT + at + network if level.lower() == "expert" else spec
    if args.engine == "fast" and not _is_compiled(frontend, level):
        raise CommandError("--engine fast takes random, heuristic, expert or expert:COUNT")
    with playing(frontend):
        report = frontend.balance(
            rule_sets,
            games=args.games,
            seed=options.seed_or_new(args.seed),
            agent=make_agent(
                frontend, spec, isolate=args.isolate, limits=Limits.of(args), name=name
            ),
            engine=args.engine,
            n_jobs=args.jobs,
        )
    if args.plot is None or not any(report.games.values()):
        return deliver(report, args)
    return deliver(report, args, {args.plot: lambda path: save_plot(report.plot(), path)})


def _rule_sets(frontend: AnyFrontend, args: Namespace) -> dict[str, Any]:
    """Each preset, and each file laid over the first of them."""
    presets, paths = args.preset or ["default"], args.rules or []
    found = {name: options.build_rules(frontend, name, None, args.players) for name in presets}
    for path in dict.fromkeys(paths):
        name = next(n for n in (Path(path).stem, path, f"{path} (file)") if n not in found)
        found[name] = options.build_rules(frontend, presets[0], path, args.players)
    return found


def _is_compiled(frontend: AnyFrontend, spec: str) -> bool:
    level, _, budget = spec.lower().partition(":")
    if level == "expert":
        return not budget.endswith("s")
    return level.removesuffix("_move") in frontend.agents and not budget


BALANCE = Subcommand("measure what a rule set does to the game", _configure_balance, _run_balance)
