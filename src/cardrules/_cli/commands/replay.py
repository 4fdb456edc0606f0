"""The `replay` subcommand, for saves and records alike."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from cardrules._cli import options
from cardrules._cli.frontend import AnyFrontend, CommandError, Scene, Subcommand
from cardrules._cli.saves import StoredGame, open_game
from cardrules._cli.screen import Screen
from cardrules._cli.session import asked_about, card_texts
from cardrules._cli.story import Story
from cardrules._cli.streams import say
from cardrules._core.checks import printable

_KEYS = "Enter next   b back   a number goes to that move   c cards   q quit"


def _configure_replay(parser: ArgumentParser, frontend: AnyFrontend) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a save or a record")
    add("--seat", type=options.whole, metavar="N", help="show this seat's hand, counted from 0")
    add("--step", action="store_true", help="wait after each move, and allow going back")
    options.add_rules_options(parser, frontend)
    options.add_screen_options(parser)


def _run_replay(frontend: AnyFrontend, args: Namespace) -> int:
    stored = open_game(frontend, args.file)
    record, seats = stored.record, stored.seats
    options.check_stored_rules(frontend, args, record.rules, args.file)
    options.check_seat(args.seat, len(seats))
    screen = Screen(frontend, seats, plain=args.plain, delay=args.delay)
    replay = _Replay(frontend, stored, args.seat, screen)
    with screen.opened():
        if args.step:
            replay.step_through()
        else:
            replay.play_through()
    if record.forfeit is not None and not record.resignations:
        cause = printable(record.forfeit.cause)
        say(f"{seats[record.forfeit.seat].name} forfeited: the bot {cause}.")
    elif record.result is None:
        say("This game is not finished.")
    return 0


class _Replay:
    def __init__(
        self, frontend: AnyFrontend, stored: StoredGame, viewer: int | None, screen: Screen
    ) -> None:
        self._game, self._viewer, self._screen = frontend.game, viewer, screen
        self._frontend = frontend
        self._record, self._seats = stored.record, stored.seats
        self._story = Story(frontend, self._record.rules, self._seats)
        self._steps = list(self._record.replay())
        self._states = [self._record.first_state, *(step.state for step in self._steps)]
        self._starts: list[int] = []  # Where in the story each move that is on show began.
        self._tell_of_leavers()

    def play_through(self) -> None:
        for before in self._states[:-1]:
            self._forward()
            forced = len(self._game.legal_actions(before)) == 1
            self._screen.tell(self._story, self._scene(), forced=forced)
        self._screen.finish(self._story, self._scene())

    def step_through(self) -> None:
        for target in self._wanted_moves():
            while len(self._starts) > target:
                self._story.forget(self._starts.pop())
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
            elif (wanted := asked_about(line)) is not None:
                try:
                    notice = card_texts(self._frontend, self._scene().view, wanted)
                except CommandError as error:
                    notice = f"{error}."
            elif line.isdecimal() and len(line) < 10 and int(line) <= last:
                yield int(line)
            else:
                notice = f"Type b, c, q or a number from 0 to {last}."

    def _forward(self) -> None:
        events = self._steps[len(self._starts)].events
        self._starts.append(self._story.position)
        self._screen.fresh = self._story.position
        self._story.read(self._game.redact(event, self._viewer) for event in events)
        self._tell_of_leavers()

    def _tell_of_leavers(self) -> None:
        now, record = len(self._starts), self._record
        leavers = [each for each in record.resignations if each.move == now]
        for resignation in leavers:
            self._story.mention(resignation)
        if leavers and now == len(self._steps) and record.result is not None:
            self._story.mention(record.result)

    def _scene(self) -> Scene[Any, Any]:
        now, record = len(self._starts), self._record
        return Scene(
            self._game.view(self._states[now], self._viewer),
            self._seats,
            result=record.result if now == len(self._steps) else None,
            resigned=frozenset(each.seat for each in record.resignations if each.move <= now),
        )


REPLAY = Subcommand("show a saved or recorded game again", _configure_replay, _run_replay)
