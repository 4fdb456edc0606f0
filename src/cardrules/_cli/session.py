"""People at the keyboard, playing one game."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Generic

from cardrules import IllegalAction, Table
from cardrules._cli.bots import PLAYOUTS
from cardrules._cli.display.screen import Screen
from cardrules._cli.display.story import Story
from cardrules._cli.display.streams import explain
from cardrules._cli.frontend import CommandError, Frontend, Scene, Seat
from cardrules._cli.saves import SaveSlot
from cardrules._core.game import A, E, R, S, V

_COMMANDS = """\
At any prompt:
  h, hint         the best moves that a search finds, and its odds of winning
  u, undo         take back the last move that a person made
  r, rules        how to play, under this game's rules
  l, log          everything that has happened
  s, save         save and play on; save FILE chooses the file
  q, quit         save and leave; Ctrl-C does the same
  ?, help         this page"""
_REMINDER = "h hint   u undo   r rules   l log   s save   q quit   ? help"
_HINTS = 3


class Quit(Exception):
    """The person asked to leave."""


class Session(Generic[R, S, V, A, E]):
    def __init__(
        self,
        frontend: Frontend[R, S, V, A, E],
        table: Table[R, S, V, A, E],
        seats: tuple[Seat, ...],
        screen: Screen,
        slot: SaveSlot,
    ) -> None:
        self._frontend, self._table, self._seats = frontend, table, seats
        self._screen, self._slot = screen, slot
        self._story = Story(frontend, seats)
        people = [number for number, seat in enumerate(seats) if seat.level is None]
        self._shared = len(people) > 1
        # Everyone at a shared keyboard reads the narration, so it is a spectator's.
        self._listener = None if self._shared else people[0]
        self._viewer = self._listener
        self._notice = ""
        self._snapshot = ""
        self._catch_up()
        self.changed = False
        """Whether a person has made or taken back a move."""

    def run(self) -> None:
        """Play to the end. Raises `Quit`, `EOFError` or `KeyboardInterrupt` before that."""
        while (seat := self._table.state.to_move) is not None:
            if self._shared and self._viewer not in (None, seat):
                self._viewer = None
                self._screen.conceal()
            if not self._waits_for(seat):
                self._advance(seat)
            elif self._viewer != seat:
                self._hand_over(seat)
            else:
                self._prompt(seat)
        self._viewer = self._listener
        self._screen.finish(self._story, self._scene())

    def save(self) -> Path:
        # From the snapshot, since an interrupt can land in the middle of a move.
        return self._slot.save(Table.from_json(self._frontend.game, self._snapshot))

    def _waits_for(self, seat: int) -> bool:
        if self._seats[seat].level is not None:
            return False
        first, *others = self._table.legal_actions(seat)
        paced = self._screen.interactive and not self._shared
        return bool(others) or (paced and first in self._frontend.controls.rituals)

    def _advance(self, seat: int) -> None:
        """A computer's move or a forced one. Undo passes over both."""
        forced = len(self._table.legal_actions(seat)) == 1
        self._table.advance(1, forced=True)
        self._catch_up()
        self._screen.tell(self._story, self._scene(), forced=forced)

    def _catch_up(self) -> None:
        self._snapshot = self._table.to_json()
        self._story.read(self._table.events(self._listener, self._story.cursor))

    def _scene(self) -> Scene[V, A]:
        table = self._table
        return Scene(table.view(self._viewer), self._seats, table.legal_actions(self._viewer))

    def _hand_over(self, seat: int) -> None:
        name = self._seats[seat].name
        guide = f"Pass the keyboard to {name}. Everyone else, look away."
        notice, self._notice = self._notice, ""
        line = self._screen.ask(self._story, self._scene(), guide, "Enter when ready: ", notice)
        if line.lower() in ("q", "quit", "exit"):
            raise Quit
        self._viewer = seat

    def _prompt(self, seat: int) -> None:
        scene = self._scene()
        guide = f"{self._frontend.controls.prompt(scene.view, scene.legal)}\n{_REMINDER}"
        prompt = f"{self._seats[seat].name}> " if self._shared else "> "
        notice, self._notice = self._notice, ""
        line = self._screen.ask(self._story, scene, guide, prompt, notice)
        try:
            self._obey(seat, line)
        except (CommandError, IllegalAction) as error:
            self._notice = f"{error}."

    def _obey(self, seat: int, line: str) -> None:
        word, _, rest = line.partition(" ")
        commands: dict[tuple[str, ...], Callable[[], None]] = {
            ("h", "hint"): lambda: self._hint(seat),
            ("u", "undo"): self._undo,
            ("r", "rules"): self._rules,
            ("l", "log"): self._log,
            ("q", "quit", "exit"): self._quit,
            ("?", "help"): self._help,
        }
        for spellings, command in commands.items():
            if line.lower() in spellings:
                command()
                return
        if word.lower() == "save" or line.lower() == "s":
            self._save(rest.strip().strip("\"'"))
            return
        read, view = self._frontend.controls.read, self._table.view(seat)
        legal = self._table.legal_actions(seat)
        if len(legal) == 1 and (not line or read(line.lower(), view) in legal):
            self._screen.fresh = self._story.cursor
            self._advance(seat)
        elif line:
            self._move(seat, read(line.lower(), view))

    def _move(self, seat: int, action: A) -> None:
        self._table.submit(seat, action)
        self.changed = True
        self._screen.fresh = self._story.cursor
        self._catch_up()
        if len(self._table.legal_actions(seat)) < 2:  # Else the next prompt shows it at once.
            self._screen.tell(self._story, self._scene())

    def _hint(self, seat: int) -> None:
        frontend, view = self._frontend, self._table.view(seat)
        search = frontend.search(iterations=PLAYOUTS["search"])
        rng = random.Random(self._story.cursor)  # Asking twice gives one answer.
        odds = search.estimate(view, self._table.legal_actions(seat), rng)
        self._notice = "\n".join(
            f"{'  or:' if rank else 'Hint:'} {frontend.game.describe(action)} "
            f"(type {frontend.controls.typed(action, view)}), about {odds[action]:.0%} to win"
            for rank, action in enumerate(list(odds)[:_HINTS])
        )

    def _undo(self) -> None:
        self._table.undo()
        self.changed = True
        self._catch_up()
        self._notice = "The last move was taken back."

    def _rules(self) -> None:
        self._screen.page(self._frontend.how_to_play(self._table.record().rules))

    def _log(self) -> None:
        self._screen.page("\n".join(line.text for line in self._story.lines()) or "Nothing yet.")

    def _help(self) -> None:
        self._screen.page(f"{self._frontend.controls.help}\n\n{_COMMANDS}")

    def _quit(self) -> None:
        raise Quit

    def _save(self, name: str) -> None:
        try:
            path = self._slot.save_as(self._table, Path(name).expanduser()) if name else self.save()
        except (OSError, ValueError, RuntimeError) as error:  # A null byte; an unknown ~user.
            raise CommandError(f"Not saved: {explain(error)}") from None
        self._notice = f"Saved to {path}."
