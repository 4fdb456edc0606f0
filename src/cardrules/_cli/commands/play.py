"""The `play` and `watch` subcommands: setting a table up, and saving it however the game ends."""

import contextlib
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from itertools import cycle

from cardrules import Table
from cardrules._cli.bots import BOT_HELP, add_bot_options, is_level, process_options, split_label
from cardrules._cli.frontend import (
    LONGEST_NAME,
    CommandError,
    Players,
    SomeFrontend,
    SomeTable,
    Subcommand,
    seated,
)
from cardrules._cli.live import LiveGame, Quit
from cardrules._cli.options import (
    add_rules_options,
    add_screen_options,
    add_seat_option,
    add_seed_option,
    check_seat,
    check_stored_rules,
    chosen_rules,
    seed_or_new,
    whole,
)
from cardrules._cli.saves import StoredGame, open_game
from cardrules._cli.session import Session
from cardrules._cli.streams import command_line, file_argument, say, warn
from cardrules._core.checks import printable, shown
from cardrules._core.errors import needs_extra

_USUAL_BOT = "heuristic"


def _add_table_options(parser: ArgumentParser, frontend: SomeFrontend) -> None:
    parser.epilog = f"{BOT_HELP} NAME=BOT gives it a name at the table."
    add_seed_option(parser, "the same seed and moves give the same game (default: a new one)")
    parser.add_argument("--save", metavar="FILE", help="where to save the game, after every move")
    add_bot_options(parser)
    add_rules_options(parser, frontend)
    add_screen_options(parser)


def _with_bots(
    seats: int, names: dict[int, str], people: Collection[int], bots: list[str]
) -> Players:
    """`bots` take the seats that are not `people`'s, in turn. A bot's name goes to its first."""
    free = [seat for seat in range(seats) if seat not in people]
    if len(bots) > len(free):
        raise CommandError(f"there are more bots than there are seats for: {len(free)}")
    levels: dict[int, str] = {}
    labels: dict[int, str] = {}
    for seat, bot in zip(free, cycle(bots or [_USUAL_BOT])):
        label, levels[seat] = split_label(bot)
        if label and label not in labels.values():
            labels[seat] = label
    if labels:
        _check_names((names | labels).values())
    return seated(seats, names | labels, levels)


def _check_names(names: Collection[str]) -> None:
    for name in names:
        if not (0 < len(name.strip()) <= LONGEST_NAME and name.isprintable()):
            raise CommandError(
                f"a name is 1 to {LONGEST_NAME} printable characters, not {shown(name)}"
            )
    if len({name.casefold() for name in names}) < len(names):
        raise CommandError("each player needs a name of their own")


def _configure_play(parser: ArgumentParser, frontend: SomeFrontend) -> None:
    add = parser.add_argument
    add(
        "--level",
        nargs="+",
        action="extend",
        default=[],
        metavar="BOT",
        help=f"who plays the computers' seats, in order (default: {_USUAL_BOT})",
    )
    add("--opponents", type=whole, metavar="N", help="the number of computers")
    add("--people", nargs="+", type=str.strip, metavar="NAME", help="the people at this keyboard")
    add_seat_option(parser, "the first person's seat")
    add("--no-undo", action="store_true", default=None, help="forbid taking moves back")
    add("--resume", metavar="FILE", help="go on with a save, or with a record")
    add("--move", type=whole, metavar="N", help="with --resume: go on after N moves")
    _add_table_options(parser, frontend)


def _run_play(frontend: SomeFrontend, args: Namespace) -> int:
    with needs_extra("cli", "Playing in a terminal"):
        import cardrules._cli.painter  # noqa: F401  The other subcommands can do without it.
    live = _set_table(frontend, args)
    session, first_version = Session(frontend, live), live.table.version
    with live.under_way():
        try:
            with live.screen.opened():
                session.run()
        except (Quit, EOFError, KeyboardInterrupt) as stop:
            with contextlib.suppress(OSError):  # The terminal may be what went away.
                session.hide_hand()
                say()
            if not live.save_on_leaving(stop):
                return 1
            with contextlib.suppress(OSError):
                say(_how_to_resume(frontend, args, live))
            return 130 if isinstance(stop, KeyboardInterrupt) else 0
        except Exception:  # A bot's bug or a closed pipe must not cost anyone their moves.
            if (live.is_touched or args.save) and live.save_on_leaving():
                warn(_how_to_resume(frontend, args, live))
            raise
        if args.save or live.table.version != first_version:
            if not live.save_on_leaving():
                return 1
            name, path = frontend.game.name, command_line(file_argument(live.slot.path))
            say(f"Saved. To see the game again: {name} replay {path}")
            say(f"To find your mistakes: {name} review {path}")
    return 0


def _set_table(frontend: SomeFrontend, args: Namespace) -> LiveGame:
    resumed = None
    if args.resume is None:
        table = _new_table(frontend, args)
        players = _new_players(args, table, 0)
    else:
        stored = open_game(frontend, args.resume)
        table = _resumed_table(frontend, args, stored)
        players = _resumed_players(frontend, args, stored, table)
        # A record, or a save that is taken up before its end, must keep the moves that it has.
        resumed = args.resume if table is stored.table else None
    # Everyone at a shared keyboard reads the narration, so it is a spectator's.
    first, *others = (seat for seat, player in enumerate(players) if player.level is None)
    return LiveGame(frontend, args, table, players, None if others else first, resumed)


def _new_table(frontend: SomeFrontend, args: Namespace) -> SomeTable:
    if args.move is not None:
        raise CommandError("--move needs a game to --resume")
    people, bots = len(args.people or ["You"]), len(args.level)
    if args.opponents is not None:
        if args.players not in (None, people + args.opponents):
            raise CommandError("--players must be the people and the --opponents added up")
        args.players = people + args.opponents
    usual = people + bots if frontend.seats_vary and max(people, bots) > 1 else None
    rules = chosen_rules(frontend, args, usual)
    return Table(frontend.game, seed=args.seed, rules=rules, allow_undo=not args.no_undo)


def _new_players(args: Namespace, table: SomeTable, usual_seat: int) -> Players:
    people, seats = args.people or ["You"], table.rules.players
    _check_names(people)
    if len(people) > seats:
        raise CommandError(f"these rules seat {seats}, which is too few for {len(people)} people")
    check_seat(args.seat, table.rules)
    first = usual_seat if args.seat is None else args.seat
    names = {seat % seats: name for seat, name in enumerate(people, first)}
    return _with_bots(seats, names, names, args.level)


def _resumed_table(frontend: SomeFrontend, args: Namespace, stored: StoredGame) -> SomeTable:
    record = stored.record
    check_stored_rules(frontend, args, record.rules, args.resume)
    goes_on = stored.table if args.move is None else None
    for name in ("opponents", "seed", "no_undo") if goes_on else ("opponents",):
        if getattr(args, name) is not None:
            raise CommandError(f"{_flag(name)} cannot change a saved game")
    if (args.move or 0) > len(record.moves):
        raise CommandError(f"--move must be from 0 to {len(record.moves)} for {args.resume}")
    return goes_on or Table.from_record(
        record, upto=args.move, seed=args.seed, allow_undo=not args.no_undo
    )


def _resumed_players(
    frontend: SomeFrontend, args: Namespace, stored: StoredGame, table: SomeTable
) -> Players:
    if not stored.people or args.people or args.seat is not None:
        return _new_players(args, table, 0 if table is stored.table else table.state.to_move or 0)
    if args.level:
        names = {seat: player.name for seat, player in enumerate(stored.players)}
        return _with_bots(len(names), names, stored.people, args.level)
    for level in _levels(stored.players):
        # A save may come from anyone, so what it names is never imported or run.
        if not is_level(frontend, level):
            raise CommandError(
                f"{args.resume} was played against {shown(level)}; "
                "name that bot, or another, with --level"
            )
    return stored.players


def _how_to_resume(frontend: SomeFrontend, args: Namespace, live: LiveGame) -> str:
    words = [frontend.game.name, "play", "--resume", file_argument(live.slot.path)]
    levels = _levels(live.players)
    if not all(is_level(frontend, level) for level in levels):
        words += ["--level", *(levels[:1] if len(set(levels)) == 1 else levels)]
        for name, value in process_options(args).items():
            words.append(_flag(name) if value is True else f"{_flag(name)}={value}")
    return f"Saved. To go on: {command_line(*words)}"


def _levels(players: Players) -> list[str]:
    return [player.level for player in players if player.level]


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


PLAY = Subcommand(
    "play", "play against the computer, or with friends at one keyboard", _configure_play, _run_play
)


def _configure_watch(parser: ArgumentParser, frontend: SomeFrontend) -> None:
    explanation = f"one for each seat, or for all (default: {_USUAL_BOT})"
    parser.add_argument("bots", nargs="*", metavar="BOT", help=explanation)
    add_seat_option(parser, "show this seat's hand")
    _add_table_options(parser, frontend)


def _run_watch(frontend: SomeFrontend, args: Namespace) -> int:
    rules = chosen_rules(frontend, args, len(args.bots) if len(args.bots) > 1 else None)
    check_seat(args.seat, rules)
    players, seed = _with_bots(rules.players, {}, (), args.bots), seed_or_new(args.seed)
    table = Table(frontend.game, seed=seed, rules=rules)
    live = LiveGame(frontend, args, table, players, args.seat)
    with live.under_way():
        lineup = ", ".join(f"{player.name} ({player.level})" for player in players)
        say(f"{frontend.title}, seed {seed}: {lineup}.")
        try:
            with live.screen.opened():
                while question := table.question():
                    live.screen.story.age()
                    live.advance(question)
                live.finish()
        finally:
            is_saved = args.save and live.save_on_leaving(sys.exception())
            if is_saved:
                with contextlib.suppress(OSError):  # The terminal may be what went away.
                    say(f"Saved to {printable(live.slot.path)}.")
    return 1 if args.save and not is_saved else 0


WATCH = Subcommand("watch", "watch computers play a game", _configure_watch, _run_watch)
