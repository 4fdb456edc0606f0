"""The `balance` subcommand."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from cardrules._cli import options
from cardrules._cli.bots import BOT_HELP, Limits, add_bot_options, make_agent, split_label
from cardrules._cli.commands import reports
from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._cli.outputs import PLOT_KINDS, check_outputs, plot_output, save_plot

SUMMARY = "measure what a rule set does to the game"

_EXPERT = "expert:500"  # A report takes thousands of games, which at the usual budget is hours.


def configure(parser: ArgumentParser, frontend: AnyFrontend) -> None:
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
    reports.add_report_options(parser, games=2000)
    add("--plot", metavar="FILE", help=f"draw the report, as {', '.join(PLOT_KINDS)}")
    add_bot_options(parser)
    options.add_rules_options(parser, frontend, several=True)


def run(frontend: AnyFrontend, args: Namespace) -> int:
    rule_sets = _rule_sets(frontend, args)
    check_outputs([*reports.report_outputs(args), plot_output(args.plot)], args.rules or [])
    name, spec = split_label(args.bot)
    level, at, network = spec.partition("@")
    spec = _EXPERT + at + network if level.lower() == "expert" else spec
    if args.engine == "fast" and not _is_compiled(frontend, level):
        raise CommandError("--engine fast takes random, heuristic, expert or expert:COUNT")
    with reports.playing(frontend):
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
        return reports.deliver(report, args)
    return reports.deliver(report, args, {args.plot: lambda path: save_plot(report.plot(), path)})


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
