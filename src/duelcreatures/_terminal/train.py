"""The `train` subcommand."""

import math
import os
from argparse import ArgumentParser, Namespace

import attrs

import duelcreatures
from cardrules import Agent, Estimate
from cardrules._cli.frontend import CommandError, SomeFrontend, Subcommand
from cardrules._cli.options import (
    add_rules_options,
    add_seed_option,
    check_writable,
    chosen_rules,
    count,
    positive,
    seed_or_new,
    whole,
)
from cardrules._cli.streams import Interrupts, command_line, file_argument, say, warn
from cardrules._core.checks import printable
from cardrules._lab.statistics import Tally
from duelcreatures import Action, Rules, View, agents

_USUAL_MINUTES = 5
_MATCH_ITERATIONS = 200


def _configure_train(parser: ArgumentParser, frontend: SomeFrontend) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="FILE", help="where to keep it; it is saved as it learns")
    add("--minutes", type=positive, help=f"how long to train (default: {_USUAL_MINUTES})")
    add("--games", type=count, metavar="N", help="how many games to train on instead")
    add("--start", metavar="FILE", help="a network to go on from (default: the shipped one)")
    add("--jobs", type=count, metavar="N", help="how many cores to use (default: all)")
    add_seed_option(parser, "with --games, the same seed gives the same network")
    add(
        "--match",
        type=whole,
        default=1000,
        metavar="N",
        help="games against the network that it began from, at the end (default: %(default)s)",
    )
    add_rules_options(parser, frontend)


def _run_train(frontend: SomeFrontend, args: Namespace) -> int:
    rules, seed = chosen_rules(frontend, args), seed_or_new(args.seed)
    assert isinstance(rules, Rules)
    start = None if args.start is None else agents.Network.load(args.start)
    _check_out(args.out, args.start)
    minutes = args.minutes or (None if args.games else _USUAL_MINUTES)
    limit = f"{args.games:,} games" if minutes is None else f"{minutes:g} minutes"
    train = agents.train  # A missing extra is reported before any promise is made.
    warn(f"Training for {limit}. Ctrl-C stops it, and keeps what it has learned.")
    interrupts = Interrupts()
    try:
        with interrupts.held(), interrupts.allowed():  # It raises the Ctrl-C that `train` heard.
            network = train(
                rules,
                games=args.games,
                minutes=minutes,
                seed=seed,
                start=start,
                out=args.out,
                n_jobs=args.jobs or -1,
            )
    except KeyboardInterrupt:
        if os.path.exists(args.out):
            warn(f"\nStopped. To go on, add --start {command_line(file_argument(args.out))}")
        return 130
    say(
        f"The network is in {printable(args.out)}. Its bot is {command_line(f'expert@{args.out}')}."
    )
    if args.match:
        warn("Playing it against the network that it began from...")
        new, old = (
            agents.Expert(iterations=_MATCH_ITERATIONS, network=n) for n in (network, start)
        )
        score = match(rules, [new, old], args.match, seed // 2, args.jobs or os.cpu_count() or 1)
        figures = f"{score.mean:.3f} [{score.interval[0]:.3f}, {score.interval[1]:.3f}]"
        say(f"It scores {figures} in {score.count:,} games, with a 95% interval.")
    return 0


def _check_out(out: str, start: str | None) -> None:
    """A new training would replace an earlier one long before it is as good."""
    check_writable(out)
    if (
        os.path.isfile(out)
        and os.path.getsize(out)
        and not (start and os.path.samefile(start, out))
    ):
        raise CommandError(f"{out} already exists; choose another name, or go on with --start")


def match(
    rules: Rules, players: list[Agent[View, Action]], games: int, seed: int, threads: int
) -> Estimate:
    """The first player's score. Each deal is played from both seats, and free classes are alike."""
    rule_sets = [rules]
    if rules.classes == (None, None):
        rule_sets = [attrs.evolve(rules, classes=(one, one)) for one in rules.offered_classes]
    deals, tally = math.ceil(games / 2 / len(rule_sets)), Tally()
    for number, each in enumerate(rule_sets):
        first, second = (
            duelcreatures.fast.simulate(
                deals, seed=seed + number, rules=each, policies=seats, threads=threads
            ).payoffs
            for seats in (players, players[::-1])
        )
        for total in (first[:, 0] + second[:, 1]).tolist():
            tally.add(total, 2)
    return tally.share()


TRAIN = Subcommand(
    "train",
    "train a network for your rules, for expert@FILE and search@FILE to play with",
    _configure_train,
    _run_train,
)
