"""The `play` subcommand: setting a table up, and saving it however the sitting ends."""

import contextlib
from argparse import ArgumentParser, Namespace
from itertools import cycle
from pathlib import Path
from typing import Any

from cardrules import Table
from cardrules._cli.bots import BOT_HELP, is_level, make_agent
from cardrules._cli.commands import options
from cardrules._cli.display.screen import Screen
from cardrules._cli.display.streams import command_line, explain, say, warn
from cardrules._cli.frontend import AnyFrontend, CommandError, Seat
from cardrules._cli.saves import SaveSlot
from cardrules._cli.seats import checked_names, from_notes, seated, to_notes
from cardrules._cli.session import Quit, Session
from cardrules._cli.signals import Interrupts
from cardrules._core.checks import shown

SUMMARY = "play against the computer, or with friends at one keyboard"
AnyTable = Table[Any, Any, Any, Any, Any]
_DEFAULT_LEVEL = "heuristic"
_FIXED_BY_A_SAVE = ("opponents", "seed", "no_undo")


def configure(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    parser.epilog = BOT_HELP
    add(
        "--level",
        nargs="+",
        action="extend",
        metavar="BOT",
        help=f"who plays the computers' seats, in order (default: {_DEFAULT_LEVEL})",
    )
    add("--opponents", type=options.whole, metavar="N", help="the number of computers")
    add("--people", nargs="+", metavar="NAME", help="the people at this keyboard")
    add("--seat", type=options.whole, metavar="N", help="the first person's seat, counted from 0")
    add("--seed", type=options.seed, help="the same seed and moves give the same game")
    add("--no-undo", action="store_true", default=None, help="forbid taking moves back")
    add("--save", metavar="FILE", help="where to save, on leaving and at the end")
    add("--resume", metavar="FILE", help="go on with a saved game")
    options.add_rules_options(parser, frontend)
    options.add_screen_options(parser)


def run(frontend: AnyFrontend, args: Namespace) -> int:
    table, seats = _new(frontend, args) if args.resume is None else _resumed(frontend, args)
    screen = Screen(frontend, seats, plain=args.plain, delay=args.delay, needs_rich=True)
    options.check_writable(args.save)
    slot = SaveSlot(f"{frontend.game.name}-save", args.save, args.resume)
    table.notes |= to_notes(seats)
    for number, seat in enumerate(seats):
        if seat.level is not None:
            table.assign(number, make_agent(frontend, seat.level))
    session = Session(frontend, table, seats, screen, slot)
    interrupts = Interrupts()
    with interrupts.held():
        try:
            with screen.opened(), interrupts.allowed():
                session.run()
        except (Quit, EOFError, KeyboardInterrupt) as stop:
            report = _how_to_resume(frontend, session.save(), seats)
            with contextlib.suppress(OSError):  # The terminal may be what went away.
                say(f"\n{report}")
            return 130 if isinstance(stop, KeyboardInterrupt) else 0
        except Exception:
            _rescue(frontend, session, seats)
            raise
        if args.save is not None:
            again = command_line(frontend.game.name, "replay", _argument(session.save()))
            say(f"Saved. To see the game again: {again}")
    return 0


def _new(frontend: AnyFrontend, args: Namespace) -> tuple[AnyTable, tuple[Seat, ...]]:
    people, levels = len(args.people or ["You"]), len(args.level or [])
    players = args.players
    if args.opponents is not None:
        if players not in (None, people + args.opponents):
            raise CommandError("--players must be the people and the --opponents added up")
        players = people + args.opponents
    usual = people + levels if frontend.seats_vary and max(people, levels) > 1 else None
    rules = options.build_rules(frontend, args.preset, args.rules, players, usual)
    table = Table(frontend.game, seed=args.seed, rules=rules, allow_undo=not args.no_undo)
    return table, _seats(args, rules.players)


def _seats(args: Namespace, players: int) -> tuple[Seat, ...]:
    people = checked_names(args.people or ["You"])
    if len(people) > players:
        raise CommandError(f"these rules seat {players}, which is too few for {len(people)} people")
    options.check_seat(args.seat, players)
    names: list[str | None] = [None] * players
    for offset, name in enumerate(people):
        names[((args.seat or 0) + offset) % players] = name
    return seated(names, _levels(args.level, [name is None for name in names]))


def _levels(given: list[str] | None, is_computer: list[bool]) -> list[str | None]:
    if given and len(given) > sum(is_computer):
        raise CommandError("--level names more bots than there are seats left for")
    if given and not all(given):
        raise CommandError("--level needs a bot's name")
    levels = cycle(given or [_DEFAULT_LEVEL])
    return [next(levels) if computer else None for computer in is_computer]


def _resumed(frontend: AnyFrontend, args: Namespace) -> tuple[AnyTable, tuple[Seat, ...]]:
    for name in _FIXED_BY_A_SAVE:
        if getattr(args, name) is not None:
            raise CommandError(f"--{name.replace('_', '-')} cannot change a saved game")
    table = Table.load(frontend.game, args.resume)
    rules = table.record().rules
    options.check_stored_rules(frontend, args, rules, args.resume)
    seats = from_notes(table.notes, rules.players)
    if seats is None or all(s.level for s in seats) or args.people or args.seat is not None:
        return table, _seats(args, rules.players)
    if args.level:
        levels = _levels(args.level, [seat.level is not None for seat in seats])
        return table, seated([seat.name for seat in seats], levels)
    for seat in seats:
        # A save may come from anyone, so what it names is never imported.
        if seat.level is not None and not is_level(frontend, seat.level):
            raise CommandError(
                f"{args.resume} was played against {shown(seat.level)}; "
                "name that bot, or another, with --level"
            )
    return table, seats


def _how_to_resume(frontend: AnyFrontend, path: Path, seats: tuple[Seat, ...]) -> str:
    words = [frontend.game.name, "play", "--resume", _argument(path)]
    levels = [seat.level for seat in seats if seat.level is not None]
    if not all(is_level(frontend, level) for level in levels):
        words += ["--level", *(levels[:1] if len(set(levels)) == 1 else levels)]
    return f"Saved. To go on: {command_line(*words)}"


def _argument(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)


def _rescue(
    frontend: AnyFrontend, session: Session[Any, Any, Any, Any, Any], seats: tuple[Seat, ...]
) -> None:
    """A bot's bug or a closed pipe must not cost anyone their moves."""
    if session.changed:
        try:
            warn(_how_to_resume(frontend, session.save(), seats))
        except OSError as error:
            warn(f"Not saved: {explain(error)}")
