"""People at the keyboard, playing one game."""

import random

from cardrules import IllegalAction
from cardrules._cli.bots import PLAYOUTS
from cardrules._cli.frontend import CommandError, SomeFrontend, SomeView
from cardrules._cli.live import LiveGame, Quit
from cardrules._cli.story import Story
from cardrules._cli.streams import bots_print_to_stderr, forget_typing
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
_HINTS = 3


class Session:
    """Asks each person for their moves. At a shared keyboard, the game begins with no viewer."""

    def __init__(self, frontend: SomeFrontend, live: LiveGame) -> None:
        self._frontend, self._live = frontend, live
        self._table, self._screen = live.table, live.screen
        self._is_shared = live.viewer is None

    def run(self) -> None:
        """Play to the end. Raises `Quit`, `EOFError` or `KeyboardInterrupt` before that."""
        live, table = self._live, self._table
        while table.result is None:
            seat = table.state.to_move
            if live.viewer != seat:
                self.hide_hand()
            question = table.question(forced=True)
            if question and not self._is_ritual():
                live.advance(question)
                continue
            try:
                if live.viewer == seat:
                    self._prompt(seat)
                else:
                    self._hand_over(seat)
            except (CommandError, IllegalAction) as error:
                live.notice = f"{error}."
        live.finish()

    def hide_hand(self) -> None:
        if self._is_shared and self._live.viewer is not None:
            self._live.viewer = None
            self._screen.conceal()

    def _is_ritual(self) -> bool:
        is_paced = self._screen.is_interactive and not self._is_shared
        return is_paced and self._frontend.ritual in self._table.legal_actions(self._live.viewer)

    def _hand_over(self, seat: int) -> None:
        name = self._live.players[seat].name
        forget_typing()  # A second Enter from the last player must not show this one's hand.
        guide = f"Pass the keyboard to {name}. Everyone else, look away."
        line = self._live.ask(guide, "Enter when ready: ")
        if not line:
            self._live.viewer = seat
        elif not self._obey(line):
            raise CommandError(f"That must wait until {name} has pressed Enter")

    def _prompt(self, seat: int) -> None:
        live, view, legal = self._live, self._table.view(seat), self._table.legal_actions(seat)
        guide = f"{self._frontend.prompt(view, legal)}\n{_REMINDER}"
        line = live.ask(guide, f"{live.players[seat].name}> " if self._is_shared else "> ")
        if self._obey(line):
            return
        match split_command(line):
            case "h" | "hint", "":
                live.notice = self._hint(view, legal)
            case "v" | "preview", move:
                action = self._read(view, move) if move else self._frontend.ending
                live.notice = self._preview(view, action)
            case "resign", "":
                self._screen.story.age()
                live.is_touched = True
                with live.changing():
                    self._table.resign(seat)
                live.show()
            case _ if line or len(legal) == 1:
                self._move(seat, self._read(view, line) if line else legal[0])

    def _obey(self, line: str) -> bool:
        """Run `line` if it is among the commands that show nothing of a hand."""
        live, frontend = self._live, self._frontend
        match split_command(line):
            case ("s", "" as name) | ("save", name):
                live.save(name)
                live.notice = f"Saved to {live.slot.path}."
            case "c" | "cards", wanted:
                live.notice = card_texts(frontend, self._table.view(live.viewer), wanted)
            case "u" | "undo", "":
                self._undo()
            case "r" | "rules", "":
                self._page(frontend.how_to_play(self._table.rules))
            case "l" | "log", "":
                log = "\n".join(each.text for each in self._screen.story.lines())
                self._page(log or "Nothing yet.")
            case "?" | "help", "":
                self._page(f"{frontend.help}\n\nAlso on your turn:\n{_COMMANDS}")
            case "q" | "quit" | "exit", "":
                try:
                    live.save()
                except CommandError as error:
                    advice = "Try save FILE, or q! to leave all the same"
                    raise CommandError(f"{error}.\n{advice}") from None
                raise Quit
            case "q!" | "quit!", "":
                raise Quit
            case _:
                return False
        return True

    def _page(self, text: str) -> None:
        with self._live.interrupts.allowed():
            self._screen.page(text)

    def _read(self, view: SomeView, text: str) -> object:
        try:
            return self._frontend.game.parse_action(view, text.lower())
        except IllegalAction as error:  # Its next line says what may be typed, as the screen does.
            raise CommandError(str(error).partition(".\n")[0]) from None

    def _move(self, seat: int, action: object) -> None:
        live, table = self._live, self._table
        self._screen.story.age()
        if question := table.question(forced=True):  # Undo passes over a forced move.
            live.advance(question)
            return
        live.is_touched = True
        with live.changing():
            table.submit(seat, action)
        if len(table.legal_actions(seat)) < 2:  # Else the next prompt shows it at once.
            live.show()

    def _undo(self) -> None:
        live, story = self._live, self._screen.story
        if live.viewer is None:  # There is no telling who has the keyboard.
            raise CommandError("A move cannot be taken back once the turn has passed")
        try:
            with bots_print_to_stderr():
                self._table.undo(live.viewer if self._is_shared else None)
        except IllegalAction as error:
            if error.reason == "wrong_seat":
                raise CommandError("You can take back only a move of your own") from None
            raise
        live.retell()
        story.told = story.fresh = story.end
        live.is_touched = True
        live.notice = "The last move was taken back."

    def _hint(self, view: SomeView, legal: tuple[object, ...]) -> str:
        frontend = self._frontend
        search = frontend.search(iterations=PLAYOUTS["search"])
        with self._live.interrupts.allowed():
            odds = search.estimate(view, legal, random.Random(0))  # Asking twice gives one answer.
        return "\n".join(
            f"{'  or:' if rank else 'Hint:'} {frontend.describe(action, view.rules)} "
            f"(type {frontend.game.action_text(view, action)}), about {odds[action]:.0%} to win"
            for rank, action in enumerate(list(odds)[:_HINTS])
        )

    def _preview(self, view: SomeView, action: object) -> str:
        """Raises `IllegalAction` for a move that cannot be made."""
        frontend = self._frontend
        certain = frontend.game.preview(view, action)
        story = Story(frontend, view.rules, self._live.players)
        story.add(certain)
        lines = [line.text for line in story.lines()]
        heading = f'After "{frontend.describe(action, view.rules)}"'
        if not lines:
            return f"{heading}, there is nothing certain to tell."
        if certain.cut_short:
            lines.append("Then chance decides.")
        return "\n  ".join([f"{heading}, the log will say:", *lines])


def split_command(line: str) -> tuple[str, str]:
    """A typed command's first word in lower case, and the rest as it was typed."""
    word, _, rest = line.partition(" ")
    return word.lower(), rest.strip()


def card_texts(frontend: SomeFrontend, view: SomeView, wanted: str) -> str:
    """Every card in sight; or the one with that number; or each kind with `wanted` in its name."""
    in_sight, kinds = frontend.cards_in_sight(view), frontend.card_list(view.rules)
    found = in_sight or kinds
    if wanted:
        key = folded(wanted) or wanted
        found = [entry for entry in in_sight if entry.key == wanted] or [
            entry for entry in kinds if key in folded(entry.key) or key in folded(entry.title)
        ]
    unknown = f"No card is called {shown(wanted)}. Type c alone for those in sight."
    return "\n".join(entry.text for entry in found) or unknown
