"""The `tournament` and `balance` subcommands, which play many games and print a report."""

import contextlib
import os
import re
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path

from cardrules import AgentError, BalanceReport
from cardrules._cli.bots import (
    BOT_HELP,
    add_bot_options,
    make_agent,
    process_options,
    reloading_explained,
    split_label,
)
from cardrules._cli.frontend import CommandError, SomeFrontend, SomeRules, Subcommand
from cardrules._cli.options import (
    PLOT_KINDS,
    STDOUT,
    add_rules_options,
    add_seed_option,
    check_outputs,
    chosen_rules,
    count,
    number,
    seed_or_new,
    write_output,
    write_plot,
)
from cardrules._cli.saves import SaveSlot
from cardrules._cli.streams import bots_print_to_stderr, command_line, say, warn
from cardrules._core.checks import shown
from cardrules._lab.tournament import folder
from cardrules._lab.tournament.director import direct
from cardrules._lab.tournament.playing import Schedule
from cardrules._lab.tournament.report import AnyReport

_EXPERT = "expert:500"  # A report takes thousands of games, which at the usual budget is hours.
_COMPILED = re.compile(r"(random|heuristic)(_move)?|expert(:\d+)?", re.IGNORECASE)
_cores = number(int, lambda n: n == -1 or 1 <= n <= 1024, "all, or at least 1 and at most 1024")


def _add_report_options(parser: ArgumentParser, games: int) -> None:
    add = parser.add_argument
    add("--games", type=count, default=games, metavar="N", help="default: %(default)s")
    add_seed_option(parser, "the same seed gives the same report")
    add(
        "--jobs",
        type=lambda text: -1 if text == "all" else _cores(text),
        default=1,
        metavar="N",
        help="how many cores to use, or all",
    )
    add("--json", metavar="FILE", help="write the report as JSON; - is standard output")
    add("--csv", metavar="FILE", help="write the report as CSV; - is standard output")
    add_bot_options(parser)


@contextlib.contextmanager
def _playing(frontend: SomeFrontend) -> Iterator[None]:
    """Bots run in here. The game in which one fails is saved, for its author to step through."""
    try:
        with bots_print_to_stderr(), reloading_explained(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*the report has the results so far")  # We say so.
            yield
    except folder.OtherTournament as error:
        raise CommandError(error) from None
    except AgentError as error:
        name = frontend.game.name
        slot = SaveSlot(f"{name}-failure")
        with contextlib.suppress(CommandError):
            slot.save(error.record)
            warn(f"To see the game that failed: {command_line(name, 'replay', slot.path)}")
        raise


def _deliver(report: AnyReport | BalanceReport, args: Namespace) -> int:
    """Write the files, then print. Whichever of them fails, the others are still made."""
    if report.failure:
        warn(f"Stopped, because {report.failure}. With --isolate, a bot cannot cause that.")
    texts = {args.json: report.to_json, args.csv: report.to_csv}
    written = [write_output(path, texts[path]()) for path in texts if path not in (None, STDOUT)]
    if isinstance(report, BalanceReport) and args.plot and any(report.games.values()):
        written.append(write_plot(args.plot, report.plot()))
    say(texts[STDOUT]().rstrip("\n") if STDOUT in texts else str(report))
    if report.failure or not all(written):
        return 1
    return 130 if report.stopped == "interrupted" else 0


def _configure_tournament(parser: ArgumentParser, frontend: SomeFrontend) -> None:
    add = parser.add_argument
    parser.epilog = f"{BOT_HELP} NAME=BOT gives it a name in the report."
    add(
        "bots",
        nargs="*",
        metavar="BOT",
        help="who takes part (default: heuristic random); to give one several seats, "
        "name a bot for every seat",
    )
    _add_report_options(parser, games=1000)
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
    add_rules_options(parser, frontend)


def _run_tournament(frontend: SomeFrontend, args: Namespace) -> int:
    labelled = map(split_label, args.bots or ["heuristic", "random"])
    entries = [(name or spec, spec) for name, spec in labelled]
    specs = dict(entries)
    for name, spec in entries:
        if specs[name] != spec:
            raise CommandError(f"two different bots are called {shown(name)}")
    lineup = [name for name, _ in entries] if len(specs) < len(entries) else None
    usual = len(lineup) if lineup and frontend.seats_vary else None
    rules = chosen_rules(frontend, args, usual)
    if lineup and len(lineup) != rules.players:
        raise CommandError(f"to repeat a bot, name one for each of the {rules.players} seats")
    _check_options(args, specs, repeats=lineup is not None)
    contain = args.on_error == "forfeit"  # A bot that exits must lose only its game.
    seed = _prepare_outputs(args)
    with _playing(frontend):
        agents = {
            name: make_agent(frontend, spec, name, contain=contain, **process_options(args))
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
    status = _deliver(report, args)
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
    check_outputs(inputs, [args.json, args.csv])
    return seed_or_new(seed)


TOURNAMENT = Subcommand(
    "tournament", "find out how strong bots are", _configure_tournament, _run_tournament
)


def _configure_balance(parser: ArgumentParser, frontend: SomeFrontend) -> None:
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
    _add_report_options(parser, games=2000)
    add("--plot", metavar="FILE", help=f"draw the report, as {', '.join(PLOT_KINDS)}")
    add_rules_options(parser, frontend, several=True)


def _run_balance(frontend: SomeFrontend, args: Namespace) -> int:
    rule_sets = _rule_sets(frontend, args)
    check_outputs(args.rules or [], [args.json, args.csv], args.plot)
    name, spec = split_label(args.bot)
    level, at, network = spec.partition("@")
    spec = _EXPERT + at + network if level.lower() == "expert" else spec
    if args.engine == "fast" and not _COMPILED.fullmatch(level):
        raise CommandError("--engine fast takes random, heuristic, expert or expert:COUNT")
    with _playing(frontend):
        report = frontend.balance(
            rule_sets,
            games=args.games,
            seed=seed_or_new(args.seed),
            agent=make_agent(frontend, spec, name, **process_options(args)),
            engine=args.engine,
            n_jobs=args.jobs,
        )
    return _deliver(report, args)


def _rule_sets(frontend: SomeFrontend, args: Namespace) -> dict[str, SomeRules]:
    """Each preset, and each file laid over the first of them."""

    def rules(preset: str, path: str | None) -> SomeRules:
        return chosen_rules(frontend, Namespace(preset=preset, rules=path, players=args.players))

    presets = args.preset or ["default"]
    found = {name: rules(name, None) for name in presets}
    for path in dict.fromkeys(args.rules or []):
        name = next(n for n in (Path(path).stem, path, f"{path} (file)") if n not in found)
        found[name] = rules(presets[0], path)
    return found


BALANCE = Subcommand(
    "balance", "measure what a rule set does to the game", _configure_balance, _run_balance
)
