"""The `review` subcommand: why a game was lost."""

import contextlib
import random
import shutil
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import Any

from cardrules import InvalidRules, Review, review
from cardrules._cli import options
from cardrules._cli.bots import blame, make_agent
from cardrules._cli.frontend import AnyFrontend, CommandError, Scene, Seat, Subcommand
from cardrules._cli.options import PLOT_KINDS, check_outputs, plot_output, save_plot
from cardrules._cli.saves import StoredGame, open_game
from cardrules._cli.screen import Screen
from cardrules._cli.streams import (
    bots_print_to_stderr,
    command_line,
    explain,
    file_argument,
    is_terminal,
    say,
    warn,
)
from cardrules._core.checks import shown
from cardrules._core.errors import MissingExtra
from cardrules._core.wording import counted

# A review asks for about two estimates a decision, so these think for less than the levels do.
_ANALYST, _BARE_ANALYST = "expert:3000", "search:200"


def _configure_review(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a save or a record")
    add("--seat", type=options.whole, metavar="N", help="review only this seat, counted from 0")
    add(
        "--analyst",
        metavar="BOT",
        help=f"a bot with estimate (default: {_ANALYST}; {_BARE_ANALYST} where that cannot run)",
    )
    add(
        "--worst",
        type=options.whole,
        default=3,
        metavar="N",
        help="how many mistakes to show with their boards (default: %(default)s)",
    )
    add("--seed", type=options.seed, default=0, help="the same seed gives the same review")
    add("--plot", metavar="FILE", help=f"draw the winning chances, as {', '.join(PLOT_KINDS)}")
    options.add_rules_options(parser, frontend)


def _run_review(frontend: AnyFrontend, args: Namespace) -> int:
    stored = open_game(frontend, args.file)
    record, seats = stored.record, stored.seats
    options.check_stored_rules(frontend, args, record.rules, args.file)
    options.check_seat(args.seat, len(seats))
    check_outputs([plot_output(args.plot)], [args.file, args.rules])
    seat = _open_seat(stored) if args.seat is None else args.seat
    with bots_print_to_stderr():
        name, found = _reviewed(frontend, stored, args.analyst, seat, args.seed)
    names = [each.name for each in seats]
    status = 0
    if args.plot is not None:
        try:
            save_plot(found.plot(names=names), args.plot)
        except OSError as error:
            warn(f"Not written: {explain(error)}")
            status = 1

    say(f"{frontend.title}: {counted(len(record.moves), 'move')}, reviewed by {name}.")
    for leaving in record.resignations or filter(None, [record.forfeit]):
        say(frontend.game.describe(leaving, names=names))
    if record.result is None:
        say("This game is not finished.")
    else:
        say(frontend.game.describe(record.result, names=names))
    if not found.decisions:
        say("There was no decision to review.")
        return status
    _show_mistakes(frontend, found, args.worst, seats)
    _show_opening(found, seats)
    _show_summary(found, seats, len(record.moves))
    if found.mistakes:
        worst = found.mistakes[0]
        words = [frontend.game.name, "play", "--resume", file_argument(args.file)]
        words += ["--move", str(worst.move)]
        if seats[worst.seat].level is not None:
            words += ["--seat", str(worst.seat)]
        say(f"\nTo try the worst again: {command_line(*words)}")
    else:
        say("\nNo move was clearly worse than the best.")
    return status


def _open_seat(stored: StoredGame) -> int | None:
    """The seat to review unasked. A game that people may go on with keeps its other hands."""
    people = [n for n, seat in enumerate(stored.named_seats or ()) if seat.level is None]
    if stored.record.result is not None or not people:
        return None
    if len(people) > 1:
        raise CommandError("this game is not finished and a review shows hands; choose a --seat")
    return people[0]


def _reviewed(
    frontend: AnyFrontend, stored: StoredGame, name: str | None, seat: int | None, seed: int
) -> tuple[str, Review[Any, Any]]:
    """The analyst's name, and what it found."""
    if name is None:
        with contextlib.suppress(MissingExtra, InvalidRules):  # Compiled code has its own limits.
            return _reviewed(frontend, stored, _ANALYST, seat, seed)
        name = _BARE_ANALYST
    analyst: Any = make_agent(frontend, name)
    if not hasattr(analyst, "estimate"):
        raise CommandError(f"{shown(name)} has no estimate, so it cannot judge; try search")
    if is_terminal(sys.stderr):
        warn(f"Reviewing with {name}...")
    try:
        return name, review(stored.record, analyst, seat=seat, seed=seed)
    except (KeyboardInterrupt, InvalidRules):
        raise
    except BaseException as error:  # The analyst may be a user's, and may even call exit().
        raise CommandError(f"the analyst {name} failed: {blame(error)}") from None


def _show_mistakes(
    frontend: AnyFrontend, found: Review[Any, Any], most: int, seats: tuple[Seat, ...]
) -> None:
    game, screen = frontend.game, Screen(frontend, seats, plain=True, delay=0)
    for mistake in found.mistakes[:most]:
        name, view = seats[mistake.seat].name, mistake.view
        say(f"\nMove {mistake.move}: {name} lost {mistake.loss:.0%}.")
        legal = game.legal_actions(game.sample_state(view, random.Random(0)))
        screen.show(Scene(view, seats, legal))
        left = mistake.chance - mistake.loss
        for label, turn, chance in (
            ("Played", mistake.played_turn, left),
            ("Better", mistake.best_turn, mistake.chance),
        ):
            moves = "; ".join(frontend.describe(action, view.rules) for action in turn)
            _say_wrapped(f"{label}: {moves}, about {chance:.0%} to win")
        if mistake.played_turn[1:] or mistake.best_turn[1:]:
            _say_wrapped(f"Advice: {found.advice(mistake)}")


def _show_opening(found: Review[Any, Any], seats: tuple[Seat, ...]) -> None:
    for choice in found.opening:
        if lost := round(100 * choice.loss):
            say()
            _say_wrapped(
                f"Before play, {seats[choice.seat].name} lost {lost}%: {found.advice(choice)}"
            )


def _say_wrapped(text: str) -> None:
    for line in textwrap.wrap(text, 80, subsequent_indent=" " * 8):
        say(line)


def _show_summary(found: Review[Any, Any], seats: tuple[Seat, ...], moves: int) -> None:
    averages = found.average_loss
    width = max(len(seats[seat].name) for seat in averages)
    say(f"\n{'':{width}}  Decisions  Mistakes  Average loss")
    for seat, average in averages.items():
        made = sum(decision.seat == seat for decision in found.decisions)
        wrong = sum(mistake.seat == seat for mistake in found.mistakes)
        say(f"{seats[seat].name:{width}}  {made:9}  {wrong:8}  {average:12.1%}")
    say(f"\nWinning chances, from move 0 to move {moves}:")
    for seat in averages:
        chances = {each.move: each.chance for each in found.decisions if each.seat == seat}
        for row in chance_rows(seats[seat].name.ljust(width), chances, moves):
            say(row)


REVIEW = Subcommand("find the mistakes in a saved or recorded game", _configure_review, _run_review)


_BLOCKS = " \u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588"
_ASCII_BLOCKS = " _=#"
_LABELS = ("100% ", "     ", "  0% ")  # One for each row, from the top.
_WIDEST = 80


def chance_rows(name: str, chances: Mapping[int, float], moves: int) -> Iterator[str]:
    """A column for each stretch of the game, as high as the seat's latest chance by then."""
    is_unicode = (getattr(sys.stdout, "encoding", None) or "utf-8").lower().startswith("utf")
    blocks = _BLOCKS if is_unicode else _ASCII_BLOCKS
    room = min(shutil.get_terminal_size().columns, _WIDEST) - len(name) - len(_LABELS[0]) - 3
    width, known = max(room, 1), list(chances)
    latest = (max(bisect_right(known, column * moves // width) - 1, 0) for column in range(width))
    steps = len(blocks) - 1
    heights = [round(chances[known[place]] * steps * len(_LABELS)) for place in latest]
    for row, label in enumerate(_LABELS):
        floor = steps * (len(_LABELS) - 1 - row)
        cells = "".join(blocks[min(max(height - floor, 0), steps)] for height in heights)
        yield f"{' ' * len(name) if row else name} {label}|{cells}".rstrip()
