"""The `play` and `watch` subcommands: setting a table up, and saving it however the game ends."""

import contextlib
from argparse import ArgumentParser, Namespace
from itertools import cycle
from pathlib import Path

from cardrules import Table
from cardrules._cli import options
from cardrules._cli.bots import BOT_HELP, add_bot_options, is_level, split_label
from cardrules._cli.frontend import (
    AnyFrontend,
    AnyTable,
    CommandError,
    Seat,
    Subcommand,
    checked_names,
    labelled,
    to_notes,
)
from cardrules._cli.live import LiveGame, computers_seated
from cardrules._cli.saves import Autosave, SaveSlot, StoredGame, open_game
from cardrules._cli.screen import Screen
from cardrules._cli.session import Quit, Session
from cardrules._cli.streams import Interrupts, Terminated, command_line, file_argument, say, warn
from cardrules._core.checks import printable, shown

_DEFAULT_LEVEL = "heuristic"


def _configure_play(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    parser.epilog = f"{BOT_HELP} NAME=BOT gives it a name at the table."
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
    add("--save", metavar="FILE", help="where to save, after every move")
    add("--resume", metavar="FILE", help="go on with a save, or with a record")
    add("--move", type=options.whole, metavar="N", help="with --resume: go on after N moves")
    add_bot_options(parser)
    options.add_rules_options(parser, frontend)
    options.add_screen_options(parser)


def _run_play(frontend: AnyFrontend, args: Namespace) -> int:
    if args.resume is None:
        (table, seats), resumed = _new(frontend, args), None
    else:
        stored = open_game(frontend, args.resume)
        table = _resumed_table(frontend, args, stored)
        seats = _resumed_seats(frontend, args, stored, table)
        # A record, or a save that is taken up before its end, must keep the moves that it has.
        resumed = args.resume if table is stored.table else None
    screen = Screen(frontend, seats, plain=args.plain, delay=args.delay, needs_rich=True)
    table.notes |= to_notes(seats)
    slot = SaveSlot(f"{frontend.game.name}-save", args.save, resumed)
    autosave, interrupts = Autosave(frontend, table, slot), Interrupts()
    session, first_version = Session(frontend, table, seats, screen, autosave), table.version

    def save(stop: BaseException | None) -> Path | None:
        has_answered = isinstance(stop, Quit | Terminated)
        return autosave.save_on_leaving(interrupts, may_ask=screen.interactive and not has_answered)

    with computers_seated(frontend, table, seats, args), interrupts.held():
        try:
            with screen.opened():
                session.run(interrupts)
        except (Quit, EOFError, KeyboardInterrupt) as stop:
            with contextlib.suppress(OSError):  # The terminal may be what went away.
                session.hide_hand()
                say()
            if (path := save(stop)) is None:
                return 1
            with contextlib.suppress(OSError):
                say(_how_to_resume(frontend, path, seats, args))
            return 130 if isinstance(stop, KeyboardInterrupt) else 0
        except Exception as error:  # A bot's bug or a closed pipe must not cost anyone their moves.
            if (session.changed or args.save is not None) and (path := save(error)) is not None:
                warn(_how_to_resume(frontend, path, seats, args))
            raise
        if args.save is not None or table.version != first_version:
            if (path := save(None)) is None:
                return 1
            again = command_line(frontend.game.name, "replay", file_argument(path))
            review = command_line(frontend.game.name, "review", file_argument(path))
            say(f"Saved. To see the game again: {again}\nTo find your mistakes: {review}")
    return 0


def _new(frontend: AnyFrontend, args: Namespace) -> tuple[AnyTable, tuple[Seat, ...]]:
    if args.move is not None:
        raise CommandError("--move needs a game to --resume")
    people, levels = len(args.people or ["You"]), len(args.level or [])
    players = args.players
    if args.opponents is not None:
        if players not in (None, people + args.opponents):
            raise CommandError("--players must be the people and the --opponents added up")
        players = people + args.opponents
    usual = people + levels if frontend.seats_vary and max(people, levels) > 1 else None
    rules = options.build_rules(frontend, args.preset, args.rules, players, usual)
    table = Table(frontend.game, seed=args.seed, rules=rules, allow_undo=not args.no_undo)
    return table, _seats(args, rules.players, 0)


def _seats(args: Namespace, players: int, usual_seat: int) -> tuple[Seat, ...]:
    people = checked_names(args.people or ["You"])
    if len(people) > players:
        raise CommandError(f"these rules seat {players}, which is too few for {len(people)} people")
    options.check_seat(args.seat, players)
    first = usual_seat if args.seat is None else args.seat
    names: list[str | None] = [None] * players
    for offset, name in enumerate(people):
        names[(first + offset) % players] = name
    return labelled(names, _levels(args.level, [name is None for name in names]))


def _levels(
    given: list[str] | None, is_computer: list[bool]
) -> list[tuple[str | None, str] | None]:
    if given and len(given) > sum(is_computer):
        raise CommandError("--level names more bots than there are seats left for")
    if given and not all(given):
        raise CommandError("--level needs a bot's name")
    levels = cycle(map(split_label, given or [_DEFAULT_LEVEL]))
    return [next(levels) if computer else None for computer in is_computer]


def _resumed_table(frontend: AnyFrontend, args: Namespace, stored: StoredGame) -> AnyTable:
    record = stored.record
    options.check_stored_rules(frontend, args, record.rules, args.resume)
    goes_on = stored.table if args.move is None else None
    for name in ("opponents",) if goes_on is None else ("opponents", "seed", "no_undo"):
        if getattr(args, name) is not None:
            raise CommandError(f"{_flag(name)} cannot change a saved game")
    if goes_on is not None:
        return goes_on
    if args.move is not None and args.move > len(record.moves):
        raise CommandError(f"--move must be from 0 to {len(record.moves)} for {args.resume}")
    return Table.from_record(record, upto=args.move, seed=args.seed, allow_undo=not args.no_undo)


def _resumed_seats(
    frontend: AnyFrontend, args: Namespace, stored: StoredGame, table: AnyTable
) -> tuple[Seat, ...]:
    seats = stored.named_seats
    if seats is None or all(s.level for s in seats) or args.people or args.seat is not None:
        usual_seat = 0 if table is stored.table else table.state.to_move or 0
        return _seats(args, table.rules.players, usual_seat)
    if args.level:
        levels = _levels(args.level, [seat.level is not None for seat in seats])
        return labelled([seat.name for seat in seats], levels)
    for seat in seats:
        # A save may come from anyone, so what it names is never imported or run.
        if seat.level is not None and not is_level(frontend, seat.level):
            raise CommandError(
                f"{args.resume} was played against {shown(seat.level)}; "
                "name that bot, or another, with --level"
            )
    return seats


def _how_to_resume(
    frontend: AnyFrontend, path: Path, seats: tuple[Seat, ...], args: Namespace
) -> str:
    words = [frontend.game.name, "play", "--resume", file_argument(path)]
    levels = [seat.level for seat in seats if seat.level is not None]
    if not all(is_level(frontend, level) for level in levels):
        words += ["--level", *(levels[:1] if len(set(levels)) == 1 else levels)]
        words += ["--isolate"] if args.isolate else []
        for name in ("move_seconds", "start_seconds", "memory_mb", "logs"):
            if (value := getattr(args, name)) is not None:
                words.append(f"{_flag(name)}={value}")
    return f"Saved. To go on: {command_line(*words)}"


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


PLAY = Subcommand(
    "play against the computer, or with friends at one keyboard", _configure_play, _run_play
)


def _configure_watch(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    parser.epilog = f"{BOT_HELP} NAME=BOT gives it a name at the table."
    add("bots", nargs="*", metavar="BOT", help="one for each seat, or for all (default: heuristic)")
    add("--seat", type=options.whole, metavar="N", help="show this seat's hand, counted from 0")
    add("--seed", type=options.seed, help="the same seed gives the same game")
    add("--save", metavar="FILE", help="keep the game, to replay or review")
    add_bot_options(parser)
    options.add_rules_options(parser, frontend)
    options.add_screen_options(parser)


def _run_watch(frontend: AnyFrontend, args: Namespace) -> int:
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


WATCH = Subcommand("watch computers play a game", _configure_watch, _run_watch)
