"""The `replay` subcommand, for saves and records alike."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from cardrules import Record, Rewind, Table
from cardrules._cli.commands import options
from cardrules._cli.display.screen import Screen
from cardrules._cli.display.story import Story
from cardrules._cli.display.streams import say
from cardrules._cli.frontend import AnyFrontend, Scene, Seat
from cardrules._cli.seats import from_notes, seated
from cardrules._formats.files import read_file
from cardrules._formats.json_text import parse_object

SUMMARY = "show a saved or recorded game again"

_AnyRecord = Record[Any, Any, Any, Any, Any]
_KEYS = "Enter next   b back   a number goes to that move   q quit"


def configure(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a save or a record")
    add("--seat", type=options.whole, metavar="N", help="show this seat's hand, counted from 0")
    add("--step", action="store_true", help="wait after each move, and allow going back")
    options.add_rules_options(parser, frontend)
    options.add_screen_options(parser)


def run(frontend: AnyFrontend, args: Namespace) -> int:
    record, notes = read_file(args.file, lambda raw: _open(frontend, raw))
    players = record.rules.players
    options.check_stored_rules(frontend, args, record.rules, args.file)
    options.check_seat(args.seat, players)
    seats = from_notes(notes, players) or seated([None] * players, [None] * players)
    screen = Screen(frontend, seats, plain=args.plain, delay=args.delay)
    replay = _Replay(frontend, record, seats, args.seat, screen)
    with screen.opened():
        if args.step:
            replay.step_through()
        else:
            replay.play_through()
    if record.forfeit is not None:
        say(f"{seats[record.forfeit.seat].name} forfeited: the bot {record.forfeit.cause}.")
    elif record.result is None:
        say("This game is not finished.")
    return 0


def _open(frontend: AnyFrontend, raw: bytes) -> tuple[_AnyRecord, dict[str, str]]:
    if parse_object(raw).get("type") == "Record":
        return Record.from_json(frontend.game, raw), {}
    table = Table.from_json(frontend.game, raw)
    return table.record(), table.notes


class _Replay:
    def __init__(
        self,
        frontend: AnyFrontend,
        record: _AnyRecord,
        seats: tuple[Seat, ...],
        viewer: int | None,
        screen: Screen,
    ) -> None:
        self._game, self._seats, self._viewer, self._screen = frontend.game, seats, viewer, screen
        self._story = Story(frontend, seats)
        self._steps = list(record.replay())
        self._states = [self._game.new_game(record.rules), *(step.state for step in self._steps)]
        self._starts: list[int] = []  # Where in the story each move that is on show began.

    def play_through(self) -> None:
        for before in self._states[:-1]:
            self._forward()
            forced = len(self._game.legal_actions(before)) == 1
            self._screen.tell(self._story, self._scene(), forced=forced)
        self._screen.finish(self._story, self._scene())

    def step_through(self) -> None:
        for target in self._wanted_moves():
            while len(self._starts) > target:
                self._story.read([Rewind(self._starts.pop())])
            while len(self._starts) < target:
                self._forward()
        self._screen.finish(self._story, self._scene())

    def _wanted_moves(self) -> Iterator[int]:
        last, notice = len(self._steps), ""
        while True:
            now = len(self._starts)
            prompt = f"Move {now} of {last}> "
            try:
                line = self._screen.ask(self._story, self._scene(), _KEYS, prompt, notice).lower()
            except EOFError:
                return
            notice = ""
            if line in ("q", "quit") or (not line and now == last):
                return
            if line in ("", "b", "back"):
                yield max(now - 1, 0) if line else now + 1
            elif line.isdecimal() and len(line) < 10 and int(line) <= last:
                yield int(line)
            else:
                notice = f"Type b, q or a number from 0 to {last}."

    def _forward(self) -> None:
        events = self._steps[len(self._starts)].events
        self._starts.append(self._story.cursor)
        self._screen.fresh = self._story.cursor
        self._story.read(self._game.redact(event, self._viewer) for event in events)

    def _scene(self) -> Scene[Any, Any]:
        return Scene(self._game.view(self._states[len(self._starts)], self._viewer), self._seats)
