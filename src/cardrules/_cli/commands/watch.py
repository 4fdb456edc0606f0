"""The `watch` subcommand: computers play, and nothing needs an extra."""

import contextlib
from argparse import ArgumentParser, Namespace

from cardrules import Table
from cardrules._cli import options
from cardrules._cli.bots import BOT_HELP, add_bot_options, split_label
from cardrules._cli.display.screen import Screen
from cardrules._cli.display.streams import say
from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._cli.live import LiveGame, computers_seated
from cardrules._cli.saves import Autosave, SaveSlot
from cardrules._cli.seats import labelled, to_notes
from cardrules._cli.signals import Interrupts, Terminated
from cardrules._core.checks import printable

SUMMARY = "watch computers play a game"


def configure(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    parser.epilog = f"{BOT_HELP} NAME=BOT gives it a name at the table."
    add("bots", nargs="*", metavar="BOT", help="one for each seat, or for all (default: heuristic)")
    add("--seat", type=options.whole, metavar="N", help="show this seat's hand, counted from 0")
    add("--seed", type=options.seed, help="the same seed gives the same game")
    add("--save", metavar="FILE", help="keep the game, to replay or review")
    add_bot_options(parser)
    options.add_rules_options(parser, frontend)
    options.add_screen_options(parser)


def run(frontend: AnyFrontend, args: Namespace) -> int:
    bots = args.bots or ["heuristic"]
    rules = options.chosen_rules(frontend, args, len(bots) if len(bots) > 1 else None)
    if len(bots) > rules.players:
        raise CommandError(f"these rules seat {rules.players}, too few for {len(bots)} bots")
    options.check_seat(args.seat, rules.players)
    slot = SaveSlot(f"{frontend.game.name}-save", args.save)
    entries = [split_label(bots[number % len(bots)]) for number in range(rules.players)]
    seats = labelled([None] * rules.players, entries)
    seed = options.seed_or_new(args.seed)
    table = Table(frontend.game, seed=seed, rules=rules)
    table.notes |= to_notes(seats)
    screen = Screen(frontend, seats, plain=args.plain, delay=args.delay)
    autosave = None if args.save is None else Autosave(frontend, table, slot)
    interrupts = Interrupts()

    def save(*, may_ask: bool) -> bool:
        if autosave is None:
            return True
        if path := autosave.save_on_leaving(interrupts, may_ask=may_ask and screen.interactive):
            with contextlib.suppress(OSError):  # The terminal may be what went away.
                say(f"Saved to {printable(str(path))}.")
        return path is not None

    with computers_seated(frontend, table, seats, args), interrupts.held():
        lineup = ", ".join(f"{seat.name} ({seat.level})" for seat in seats)
        say(f"{frontend.title}, seed {seed}: {lineup}.")
        try:
            with screen.opened():
                _watch(LiveGame(frontend, table, seats, args.seat), screen, autosave, interrupts)
        except BaseException as stop:
            save(may_ask=not isinstance(stop, Terminated))
            raise
        return 0 if save(may_ask=True) else 1


def _watch(
    live: LiveGame, screen: Screen, autosave: Autosave | None, interrupts: Interrupts
) -> None:
    while live.to_move is not None:
        screen.fresh = live.story.position
        with interrupts.allowed():
            forced = live.advance()
        if autosave is not None:
            autosave.keep(waiting=screen.pauses)  # If it fails, the last save will say why.
        with interrupts.allowed():
            screen.tell(live.story, live.scene(live.listener), forced=forced)
    screen.finish(live.story, live.scene(live.listener))
