"""The `watch` subcommand: computers play, and nothing needs an extra."""

from argparse import ArgumentParser, Namespace

from cardrules import Table
from cardrules._cli.bots import BOT_HELP, make_agent
from cardrules._cli.commands import options
from cardrules._cli.display.screen import Screen
from cardrules._cli.display.story import Story
from cardrules._cli.display.streams import say
from cardrules._cli.frontend import AnyFrontend, CommandError, Scene
from cardrules._cli.saves import SaveSlot
from cardrules._cli.seats import seated, to_notes

SUMMARY = "watch computers play a game"


def configure(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    parser.epilog = BOT_HELP
    add("bots", nargs="*", metavar="BOT", help="one for each seat, or for all (default: heuristic)")
    add("--seat", type=options.whole, metavar="N", help="show this seat's hand, counted from 0")
    add("--seed", type=options.seed, help="the same seed gives the same game")
    add("--save", metavar="FILE", help="keep the game, to replay")
    options.add_rules_options(parser, frontend)
    options.add_screen_options(parser)


def run(frontend: AnyFrontend, args: Namespace) -> int:
    bots = args.bots or ["heuristic"]
    rules = options.chosen_rules(frontend, args, len(bots) if len(bots) > 1 else None)
    if len(bots) > rules.players:
        raise CommandError(f"these rules seat {rules.players}, too few for {len(bots)} bots")
    options.check_seat(args.seat, rules.players)
    options.check_writable(args.save)
    slot = SaveSlot(f"{frontend.game.name}-save", args.save)
    levels = [bots[number % len(bots)] for number in range(rules.players)]
    seats = seated([None] * rules.players, levels)
    seed = options.seed_or_new(args.seed)
    agents = {number: make_agent(frontend, level) for number, level in enumerate(levels)}
    table = Table(frontend.game, seed=seed, rules=rules, agents=agents)
    table.notes |= to_notes(seats)

    say(f"{frontend.title}, seed {seed}: {', '.join(f'{s.name} ({s.level})' for s in seats)}.")
    screen, story = (
        Screen(frontend, seats, plain=args.plain, delay=args.delay),
        Story(frontend, seats),
    )
    try:
        with screen.opened():
            while (seat := table.state.to_move) is not None:
                forced = len(table.legal_actions(seat)) == 1
                table.advance(1)
                screen.fresh = story.cursor
                story.read(table.events(args.seat, story.cursor))
                screen.tell(story, Scene(table.view(args.seat), seats), forced=forced)
            screen.finish(story, Scene(table.view(args.seat), seats))
    finally:
        if args.save is not None:
            say(f"Saved to {slot.save(table)}.")
    return 0
