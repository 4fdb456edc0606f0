"""The `balance` subcommand."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from cardrules._cli.bots import BOT_HELP, make_agent
from cardrules._cli.commands import options, reports
from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._core.extras import needs_extra

SUMMARY = "measure what a rule set does to the game"

_PLOT_KINDS = (".png", ".svg", ".pdf")


def configure(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    parser.epilog = f"Each rules file is measured beside the preset that it changes. {BOT_HELP}"
    add("--bot", default="heuristic", help="who plays every seat (default: %(default)s)")
    add(
        "--engine",
        choices=("python", "fast"),
        default="python",
        help="fast uses compiled code, with random, heuristic or expert (default: %(default)s)",
    )
    reports.add_report_options(parser, games=2000)
    add("--plot", metavar="FILE", help=f"draw the report, as {', '.join(_PLOT_KINDS)}")
    options.add_rules_options(parser, frontend, several=True)


def run(frontend: AnyFrontend, args: Namespace) -> int:
    rule_sets = _rule_sets(frontend, args)
    reports.check_outputs([args.json, args.csv, args.plot], args.rules or [])
    if args.plot is not None:
        _check_plot(args.plot)
    if args.engine == "fast" and not _is_compiled(frontend, args.bot):
        raise CommandError("--engine fast takes random, heuristic, expert or expert:COUNT")
    with reports.keeping_failures(frontend):
        report = frontend.balance(
            rule_sets,
            games=args.games,
            seed=options.seed_or_new(args.seed),
            agent=make_agent(frontend, args.bot),
            engine=args.engine,
            n_jobs=args.jobs,
        )
    if args.plot is None or not any(report.games.values()):
        return reports.deliver(report, args)
    return reports.deliver(report, args, {args.plot: lambda path: report.plot().savefig(path)})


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


def _check_plot(path: str) -> None:
    if Path(path).suffix.lower() not in _PLOT_KINDS:
        raise CommandError(f"a plot's name must end in {', '.join(_PLOT_KINDS)}: {path}")
    with needs_extra("lab", "Plotting"):
        import matplotlib  # noqa: F401  Missed now, and not after the games have been played.
