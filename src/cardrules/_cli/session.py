"""People at the keyboard, playing one game."""

import functools
import random
from collections.abc import Callable, Sequence
from typing import Any

from cardrules import IllegalAction
from cardrules._cli.bots import PLAYOUTS
from cardrules._cli.frontend import A, AnyFrontend, AnyTable, CommandError, Frontend, Scene, Seat
from cardrules._cli.live import LiveGame
from cardrules._cli.saves import Autosave
from cardrules._cli.screen import Screen
from cardrules._cli.story import Story
from cardrules._cli.streams import Interrupts, forget_typing
from cardrules._core.checks import shown
from cardrules._core.names import folded

_COMMANDS = """\
  h, hint         the best moves that a search finds, and its odds
  v, preview      what ending the turn will do; v MOVE previews that move
  u, undo         take back your last move; among people, only a slip
  resign          give up; this cannot be taken back

At any prompt:
  c, cards        read the cards in sight; c NAME or c NUMBER reads one
  r, rules        how to play, under this game's rules
  l, log          everything that has happened
  s, save         save and play on; save FILE chooses the file
  q, quit         save and leave; Ctrl-C does the same
  ?, help         this page"""
_REMINDER = "h hint  v preview  c cards  u undo  r rules  l log  s save  q quit  ? help"


class Quit(Exception):
    """The person asked to leave."""


class Session:
    def __init__(
        self,
        frontend: AnyFrontend,
        table: AnyTable,
        seats: tuple[Seat, ...],
        screen: Screen,
        autosave: Autosave,
    ) -> None:
        self._frontend, self._table, self._seats = frontend, table, seats
        self._screen, self._autosave = screen, autosave
        people = [number for number, seat in enumerate(seats) if seat.level is None]
        self._shared = len(people) > 1
        # Everyone at a shared keyboard reads the narration, so it is a spectator's.
        self._live = LiveGame(frontend, table, seats, None if self._shared else people[0])
        self._story = self._live.story
        self._viewer = self._live.listener
        self._notice = ""
        self._untold: Callable[[], None] | None = None
        self.changed = False
        """Whether a person has done anything that a save would keep."""

    def run(self, interrupts: Interrupts) -> None:
        """Play to the end. Raises `Quit`, `EOFError` or `KeyboardInterrupt` before that."""
        while (seat := self._live.to_move) is not None:
            self._keep(seat)
            with interrupts.allowed():
                self._step(seat)
        self._viewer = self._live.listener
        self._screen.finish(self._story, self._scene())

    def hide_hand(self) -> None:
        if self._shared and self._viewer is not None:
            self._viewer = None
            self._screen.conceal()

    def _keep(self, seat: int) -> None:
        if self.changed or self._autosave.is_wanted:
            screen = self._screen
            waiting = screen.pauses or (screen.interactive and self._waits_for(seat))
            trouble = self._autosave.keep(waiting=waiting)
            self._notice = "\n".join(filter(None, (self._notice, trouble)))

    def _step(self, seat: int) -> None:
        if self._untold is not None:  # A move is shown, with its pause, only once it is saved.
            tell, self._untold = self._untold, None
            tell()
        if self._viewer != seat:
            self.hide_hand()
        if not self._waits_for(seat):
            self._tell_soon(forced=self._live.advance())
            return
        try:
            if self._viewer == seat:
                self._prompt(seat)
            else:
                self._hand_over(seat)
        except (CommandError, IllegalAction) as error:
            self._notice = f"{error}."

    def _waits_for(self, seat: int) -> bool:
        if self._seats[seat].level is not None or seat in self._live.resigned:
            return False
        first, *others = self._table.legal_actions(seat)
        paced = self._screen.interactive and not self._shared
        return bool(others) or (paced and first in self._frontend.controls.rituals)

    def _scene(self) -> Scene[Any, Any]:
        return self._live.scene(self._viewer)

    def _tell_soon(self, *, forced: bool) -> None:
        self._untold = lambda: self._screen.tell(self._story, self._scene(), forced=forced)

    def _ask(self, guide: str, prompt: str) -> str:
        notice, self._notice = self._notice, ""
        return self._screen.ask(self._story, self._scene(), guide, prompt, notice)

    def _hand_over(self, seat: int) -> None:
        name = self._seats[seat].name
        forget_typing()  # A second Enter from the last player must not show this one's hand.
        guide = f"Pass the keyboard to {name}. Everyone else, look away."
        line = self._ask(guide, "Enter when ready: ")
        if not line:
            self._viewer = seat
        elif command := self._command(line):
            command()
        else:
            raise CommandError(f"That must wait until {name} has pressed Enter")

    def _prompt(self, seat: int) -> None:
        view, legal = self._table.view(seat), self._table.legal_actions(seat)
        guide = f"{self._frontend.controls.prompt(view, legal)}\n{_REMINDER}"
        line = self._ask(guide, f"{self._seats[seat].name}> " if self._shared else "> ")
        text = line.lower()
        word, _, rest = text.partition(" ")
        if command := self._command(line):
            command()
        elif text in ("h", "hint"):
            self._notice = _hint(self._frontend, view, legal)
        elif word in ("v", "preview"):
            self._preview(view, rest.strip())
        elif text == "resign":
            self._resign(seat)
        elif text:
            self._move(seat, self._read(text, view))
        elif len(legal) == 1:
            self._move(seat, legal[0])

    def _command(self, line: str) -> Callable[[], None] | None:
        """What `line` asks for, among the commands that show nothing of a hand."""
        word, _, rest = line.partition(" ")
        if word.lower() == "save" or line.lower() == "s":
            return functools.partial(self._save, rest.strip())
        if (wanted := asked_about(line)) is not None:
            return functools.partial(self._cards, wanted)
        commands: dict[tuple[str, ...], Callable[[], None]] = {
            ("u", "undo"): self._undo,
            ("r", "rules"): self._rules,
            ("l", "log"): self._log,
            ("q", "quit", "exit"): self._quit,
            ("q!", "quit!"): self._leave,
            ("?", "help"): self._help,
        }
        return next((run for words, run in commands.items() if line.lower() in words), None)

    def _read(self, text: str, view: Any) -> Any:
        try:
            return self._frontend.controls.parse(view, text)
        except IllegalAction as error:  # Its next line says what may be typed, as the screen does.
            raise CommandError(str(error).partition(".\n")[0]) from None

    def _move(self, seat: int, action: Any) -> None:
        self._screen.fresh = self._story.position
        if len(self._table.legal_actions(seat)) == 1:  # Undo passes over a forced move.
            self._tell_soon(forced=self._live.advance())
            return
        self.changed = True
        with self._live.changing() as table:
            table.submit(seat, action)
        if len(table.legal_actions(seat)) < 2:  # Else the next prompt shows it at once.
            self._tell_soon(forced=False)

    def _preview(self, view: Any, text: str) -> None:
        action = self._read(text, view) if text else self._frontend.controls.ending
        self._notice = _foretold(self._frontend, view, action, self._seats)

    def _cards(self, wanted: str) -> None:
        self._notice = card_texts(self._frontend, self._table.view(self._viewer), wanted)

    def _resign(self, seat: int) -> None:
        self._screen.fresh = self._story.position
        self.changed = True
        with self._live.changing() as table:
            table.resign(seat)
        self._tell_soon(forced=False)

    def _undo(self) -> None:
        if self._shared and self._viewer is None:  # There is no telling who has the keyboard.
            raise CommandError("A move cannot be taken back once the turn has passed")
        try:
            with self._live.changing() as table:
                table.undo(self._viewer if self._shared else None)
        except IllegalAction as error:
            if error.reason == "wrong_seat":
                raise CommandError("You can take back only a move of your own") from None
            raise
        self.changed = True
        self._notice = "The last move was taken back."

    def _rules(self) -> None:
        self._screen.page(self._frontend.how_to_play(self._table.rules))

    def _log(self) -> None:
        self._screen.page("\n".join(line.text for line in self._story.lines()) or "Nothing yet.")

    def _help(self) -> None:
        self._screen.page(f"{self._frontend.controls.help}\n\nAlso on your turn:\n{_COMMANDS}")

    def _save(self, name: str) -> None:
        self._notice = f"Saved to {self._autosave.save(name)}."

    def _quit(self) -> None:
        try:
            self._autosave.save()
        except CommandError as error:
            raise CommandError(f"{error}.\nTry save FILE, or q! to leave all the same") from None
        self._leave()

    def _leave(self) -> None:
        raise Quit


def asked_about(line: str) -> str | None:
    """What follows the command `c`, or `None` if `line` is not that command."""
    word, _, rest = line.partition(" ")
    return rest.strip() if word.lower() in ("c", "cards") else None


def card_texts(frontend: AnyFrontend, view: Any, wanted: str) -> str:
    """Every card in sight; or the one with that number; or each kind with `wanted` in its name."""
    in_sight, kinds = frontend.cards_in_sight(view), frontend.card_list(view.rules)
    found = in_sight or kinds
    if wanted:
        key = folded(wanted) or wanted
        found = [entry for entry in in_sight if entry.key == wanted] or [
            entry for entry in kinds if key in folded(entry.key) or key in folded(entry.title)
        ]
    if not found:
        raise CommandError(f"No card is called {shown(wanted)}. Type c alone for those in sight")
    return "\n".join(entry.text for entry in found)


_HINTS = 3


def _hint(frontend: Frontend[Any, Any, A, Any], view: Any, legal: Sequence[A]) -> str:
    search = frontend.search(iterations=PLAYOUTS["search"])
    odds = search.estimate(view, legal, random.Random(0))  # Asking twice gives one answer.
    return "\n".join(
        f"{'  or:' if rank else 'Hint:'} {frontend.describe(action, view.rules)} "
        f"(type {frontend.controls.text(view, action)}), about {odds[action]:.0%} to win"
        for rank, action in enumerate(list(odds)[:_HINTS])
    )


def _foretold(
    frontend: Frontend[Any, Any, A, Any], view: Any, action: A, seats: Sequence[Seat]
) -> str:
    """Raises `IllegalAction` for a move that cannot be made."""
    story = Story(frontend, view.rules, seats)
    story.read(certain := frontend.game.preview(view, action))
    lines = [line.text for line in story.lines()]
    heading = f'After "{frontend.describe(action, view.rules)}"'
    if not lines:
        return f"{heading}, there is nothing certain to tell."
    if certain.cut_short:
        lines.append("Then chance decides.")
    return "\n  ".join([f"{heading}, the log will say:", *lines])
