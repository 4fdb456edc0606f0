"""The `replay` and `review` subcommands, which look back on a save or a record."""

import contextlib
import random
import shutil
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from cardrules import InvalidRules, Review, review
from cardrules._cli.bots import blame, make_agent
from cardrules._cli.frontend import (
    CommandError,
    Scene,
    SomeFrontend,
    SomeScene,
    SomeView,
    Subcommand,
)
from cardrules._cli.options import (
    PLOT_KINDS,
    add_rules_options,
    add_screen_options,
    add_seat_option,
    add_seed_option,
    check_outputs,
    check_seat,
    check_stored_rules,
    whole,
    write_plot,
)
from cardrules._cli.saves import StoredGame, open_game
from cardrules._cli.screen import Screen
from cardrules._cli.session import card_texts, split_command
from cardrules._cli.story import chapters
from cardrules._cli.streams import (
    bots_print_to_stderr,
    command_line,
    drawable,
    file_argument,
    is_terminal,
    say,
    warn,
)
from cardrules._core.checks import printable, shown
from cardrules._core.errors import MissingExtra
from cardrules._core.wording import counted

_SomeReview: TypeAlias = Review[SomeView, object]

_KEYS = "Enter next   b back   a number goes to that move   c cards   q quit"
_UNFINISHED = "This game is not finished."

# A review asks for about two estimates a decision, so these think for less than the levels do.
_ANALYST, _BARE_ANALYST = "expert:3000", "search:200"
_BLOCKS = " ▄█" if sys.platform == "win32" else " ▁▂▃▄▅▆▇█"  # Its console's fonts lack eighths.
_CHART_LABELS = ("100% ", "     ", "  0% ")  # One for each row, from the top.
_WIDEST = 80


def _add_stored_options(parser: ArgumentParser, frontend: SomeFrontend, seat: str) -> None:
    parser.add_argument("file", metavar="FILE", help="a save or a record")
    add_seat_option(parser, seat)
    add_rules_options(parser, frontend)


def _opened(frontend: SomeFrontend, args: Namespace) -> StoredGame:
    stored = open_game(frontend, args.file)
    check_stored_rules(frontend, args, stored.record.rules, args.file)
    check_seat(args.seat, stored.record.rules)
    return stored


def _configure_replay(parser: ArgumentParser, frontend: SomeFrontend) -> None:
    _add_stored_options(parser, frontend, "show this seat's hand")
    parser.add_argument(
        "--step", action="store_true", help="wait after each move, and allow going back"
    )
    add_screen_options(parser)


def _run_replay(frontend: SomeFrontend, args: Namespace) -> int:
    record, _, players, _ = _opened(frontend, args)
    screen = Screen(frontend, record.rules, players, args.plain, args.delay)
    story, told, last = screen.story, chapters(record, args.seat), len(record.moves)
    starts: list[int] = []  # Where in the story each chapter that is on show began.

    def go_to(move: int) -> SomeScene:
        while len(starts) > move + 1:
            story.cut(starts.pop())
        while len(starts) <= move:
            story.age()
            story.add(told[len(starts)].news)
            starts.append(story.fresh)
        view = record.game.view(told[move].state, args.seat)
        resigned = frozenset(each.seat for each in record.resignations if each.move <= move)
        return Scene(view, players, (), record.result if move == last else None, resigned)

    with screen.opened():
        move = 0
        if args.step:
            while (wanted := _wanted_move(frontend, screen, go_to(move), move, last)) is not None:
                move = wanted
        else:
            for move, before in enumerate(told[:-1], 1):
                screen.tell(go_to(move), forced=len(record.game.legal_actions(before.state)) == 1)
        screen.finish(go_to(move))
    if record.forfeit and not record.resignations:
        cause = printable(record.forfeit.cause)
        say(f"{players[record.forfeit.seat].name} forfeited: the bot {cause}.")
    elif record.result is None:
        say(_UNFINISHED)
    return 0


def _wanted_move(
    frontend: SomeFrontend, screen: Screen, scene: SomeScene, now: int, last: int
) -> int | None:
    """Where the person wants to go from the move `now`, or `None` to stop."""
    notice = ""
    with contextlib.suppress(EOFError):
        while True:
            match split_command(screen.ask(scene, _KEYS, f"Move {now} of {last}> ", notice)):
                case "q" | "quit", "":
                    break
                case "", _:
                    return now + 1 if now < last else None
                case "b" | "back", "":
                    return max(now - 1, 0)
                case "c" | "cards", wanted:
                    notice = card_texts(frontend, scene.view, wanted)
                case word, "" if word.isdecimal() and len(word) < 10 and int(word) <= last:
                    return int(word)
                case _:
                    notice = f"Type b, c, q or a number from 0 to {last}."
    return None


REPLAY = Subcommand("replay", "show a saved or recorded game again", _configure_replay, _run_replay)


def _configure_review(parser: ArgumentParser, frontend: SomeFrontend) -> None:
    _add_stored_options(parser, frontend, "review only this seat")
    add = parser.add_argument
    add(
        "--analyst",
        metavar="BOT",
        help=f"a bot with estimate (default: {_ANALYST}; {_BARE_ANALYST} where that cannot run)",
    )
    add(
        "--worst",
        type=whole,
        default=3,
        metavar="N",
        help="how many mistakes to show with their boards (default: %(default)s)",
    )
    add_seed_option(parser, "the same seed gives the same review (default: 0)")
    add("--plot", metavar="FILE", help=f"draw the winning chances, as {', '.join(PLOT_KINDS)}")


def _run_review(frontend: SomeFrontend, args: Namespace) -> int:
    stored = _opened(frontend, args)
    record, names = stored.record, [player.name for player in stored.players]
    check_outputs([args.file, args.rules], plot=args.plot)
    seat = _open_seat(stored) if args.seat is None else args.seat
    with bots_print_to_stderr():
        analyst, found = _reviewed(frontend, stored, args.analyst, seat, args.seed or 0)
    is_written = args.plot is None or write_plot(args.plot, found.plot(names=names))

    say(f"{frontend.title}: {counted(len(record.moves), 'move')}, reviewed by {analyst}.")
    for leaving in record.resignations or filter(None, [record.forfeit]):
        say(frontend.describe(leaving, names=names))
    say(frontend.describe(record.result, names=names) if record.result else _UNFINISHED)
    if found.decisions:
        _show_mistakes(frontend, stored, found, args.worst)
        _show_summary(found, names, len(record.moves))
    if found.mistakes:
        worst = found.mistakes[0]
        again = f"play --resume {command_line(file_argument(args.file))} --move {worst.move}"
        if stored.players[worst.seat].level is not None:
            again += f" --seat {worst.seat}"
        say(f"\nTo try the worst again: {frontend.game.name} {again}")
    elif found.decisions:
        say("\nNo move was clearly worse than the best.")
    else:
        say("There was no decision to review.")
    return 0 if is_written else 1


def _open_seat(stored: StoredGame) -> int | None:
    """The seat to review unasked. A game that people may go on with keeps its other hands."""
    if stored.record.result or not stored.people:
        return None
    if len(stored.people) > 1:
        raise CommandError("this game is not finished and a review shows hands; choose a --seat")
    return stored.people[0]


def _reviewed(
    frontend: SomeFrontend, stored: StoredGame, name: str | None, seat: int | None, seed: int
) -> tuple[str, _SomeReview]:
    """The analyst's name, and what it found."""
    if name is None:
        with contextlib.suppress(MissingExtra, InvalidRules):  # Compiled code has its own limits.
            return _reviewed(frontend, stored, _ANALYST, seat, seed)
        name = _BARE_ANALYST
    analyst = make_agent(frontend, name)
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
    frontend: SomeFrontend, stored: StoredGame, found: _SomeReview, most: int
) -> None:
    game, players = frontend.game, stored.players
    screen = Screen(frontend, stored.record.rules, players)
    for mistake in found.mistakes[:most]:
        view = mistake.view
        say(f"\nMove {mistake.move}: {players[mistake.seat].name} lost {mistake.loss:.0%}.")
        legal = game.legal_actions(game.sample_state(view, random.Random(0)))
        screen.finish(Scene(view, players, legal))
        for label, turn, chance in (
            ("Played", mistake.played_turn, mistake.chance - mistake.loss),
            ("Better", mistake.best_turn, mistake.chance),
        ):
            moves = "; ".join(frontend.describe(action, view.rules) for action in turn)
            _say_wrapped(f"{label}: {moves}, about {chance:.0%} to win")
        if mistake.played_turn[1:] or mistake.best_turn[1:]:
            _say_wrapped(f"Advice: {found.advice(mistake)}")
    for choice in found.opening:
        if lost := round(100 * choice.loss):
            say()
            name = players[choice.seat].name
            _say_wrapped(f"Before play, {name} lost {lost}%: {found.advice(choice)}")


def _say_wrapped(text: str) -> None:
    say(textwrap.fill(text, _WIDEST, subsequent_indent=" " * 8))


def _show_summary(found: _SomeReview, names: list[str], moves: int) -> None:
    width = max(len(names[seat]) for seat in found.average_loss)
    say(f"\n{'':{width}}  Decisions  Mistakes  Average loss")
    chart = [f"\nWinning chances, from move 0 to move {moves}:"]
    for seat, average in found.average_loss.items():
        name = names[seat].ljust(width)
        chances = {each.move: each.chance for each in found.decisions if each.seat == seat}
        wrong = sum(mistake.seat == seat for mistake in found.mistakes)
        say(f"{name}  {len(chances):9}  {wrong:8}  {average:12.1%}")
        chart += chance_rows(name, chances, moves)
    say("\n".join(chart))


def chance_rows(name: str, chances: Mapping[int, float], moves: int) -> Iterator[str]:
    """A column for each stretch of the game, as high as the seat's latest chance by then."""
    room = min(shutil.get_terminal_size().columns, _WIDEST) - len(f"{name} {_CHART_LABELS[0]}| ")
    width, known = max(room, 1), list(chances)
    latest = (max(bisect_right(known, column * moves // width) - 1, 0) for column in range(width))
    steps, rows = len(_BLOCKS) - 1, len(_CHART_LABELS)
    heights = [round(chances[known[place]] * steps * rows) for place in latest]
    for row, label in enumerate(_CHART_LABELS):
        floor = steps * (rows - 1 - row)
        cells = "".join(_BLOCKS[min(max(height - floor, 0), steps)] for height in heights)
        yield f"{' ' * len(name) if row else name} {label}|{drawable(cells)}".rstrip()


REVIEW = Subcommand(
    "review", "find the mistakes in a saved or recorded game", _configure_review, _run_review
)
