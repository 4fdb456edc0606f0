"""A game that is being played at a table: each change is told, saved and shown."""

import contextlib
from argparse import Namespace
from collections.abc import Iterator

from cardrules import Question
from cardrules._cli.bots import make_agent, process_options
from cardrules._cli.frontend import (
    CommandError,
    Players,
    Scene,
    SomeFrontend,
    SomeScene,
    SomeTable,
    SomeView,
)
from cardrules._cli.saves import SaveSlot, note_players
from cardrules._cli.screen import Screen
from cardrules._cli.story import chapters
from cardrules._cli.streams import Interrupts, Terminated, ask, bots_print_to_stderr, warn

# While nobody waits, each move pays for writing this much. A longer save is then written less
# often, which keeps the cost of a game in proportion to its length.
_BYTES_PER_MOVE = 64 * 2**10


class Quit(Exception):
    """The person asked to leave."""


class LiveGame:
    """Ctrl-C is heard only while someone thinks or reads, so it never tears a move or a save."""

    def __init__(
        self,
        frontend: SomeFrontend,
        args: Namespace,
        table: SomeTable,
        players: Players,
        listener: int | None,
        resumed: str | None = None,
    ) -> None:
        self._frontend, self._args, self._listener = frontend, args, listener
        self._saved_version = table.version
        self._trouble = ""
        self.table, self.players = table, players
        self.slot = SaveSlot(f"{frontend.game.name}-save", args.save, resumed)
        self.screen = Screen(frontend, table.rules, players, args.plain, args.delay)
        self.interrupts = Interrupts()
        self.viewer = listener
        """Whose hand is on show. The narration is always the listener's."""
        self.notice = ""
        """What to say above the next prompt."""
        self.is_touched = False
        """Whether a person has done anything that a save would keep."""
        note_players(table, players)
        self.retell()

    @contextlib.contextmanager
    def under_way(self) -> Iterator[None]:
        """Each computer holds its seat for the length of the block, and no process outlives it."""
        try:
            with bots_print_to_stderr():
                for seat in self.table.agent_seats:  # A person may take a saved computer's place.
                    self.table.assign(seat, None)
                for seat, player in enumerate(self.players):
                    if player.level is not None:
                        self._seat_bot(seat, player.name, player.level)
            with self.interrupts.held():
                yield
        finally:
            for seat in self.table.agent_seats:
                self.table.assign(seat, None)

    def _seat_bot(self, seat: int, name: str, level: str) -> None:
        agent = make_agent(self._frontend, level, name, **process_options(self._args))
        if hasattr(agent, "observe"):  # A user's code, which the table calls after a whole move.
            agent.observe = self.interrupts.allowed()(agent.observe)
        self.table.assign(seat, agent)

    def scene(self) -> SomeScene:
        table, viewer = self.table, self.viewer
        resigned = frozenset(leaver.seat for leaver in table.resignations)
        legal = table.legal_actions(viewer)
        return Scene(table.view(viewer), self.players, legal, table.result, resigned)

    def retell(self) -> None:
        """Begin the story again, with the moves that stand."""
        self.screen.story.cut(0)
        for chapter in chapters(self.table.record(), self._listener):
            self.screen.story.add(chapter.news)
        self._cursor = len(self.table.events(self._listener))

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """Any move or resignation is made in here, since it can run a bot's code."""
        table, story = self.table, self.screen.story
        left_before = len(table.resignations)
        with bots_print_to_stderr():
            yield
        events = table.events(self._listener, self._cursor)
        self._cursor += len(events)
        leavers = table.resignations[left_before:]
        story.add(leavers + events)
        if leavers and table.result:
            story.add([table.result])

    def advance(self, question: Question[SomeView, object]) -> None:
        """Play and show a computer's move, or a forced one."""
        with self.changing():
            with self.interrupts.allowed():
                answer = question.answer()
            self.table.accept(answer)
        self.show(forced=len(question.legal_actions) == 1)

    def show(self, *, forced: bool = False) -> None:
        """A move is shown, with its pause, only once it is saved."""
        self._keep(waiting=self.screen.delay > 0)
        with self.interrupts.allowed():
            self.screen.tell(self.scene(), forced=forced)

    def ask(self, guide: str, prompt: str) -> str:
        self._keep(waiting=self.screen.is_interactive or self.screen.delay > 0)
        notice, self.notice = self.notice, ""
        with self.interrupts.allowed():
            return self.screen.ask(self.scene(), guide, prompt, notice)

    def finish(self) -> None:
        self.viewer = self._listener
        self.screen.finish(self.scene())

    def save(self, name: str = "") -> None:
        """Save because someone wants it, to `name` or to the usual file. Raises `CommandError`."""
        self.slot.save(self.table, name)
        self.slot.is_wanted = True

    def save_on_leaving(self, stop: BaseException | None = None) -> bool:
        """Whether the last save was made. A person who is still there can try another file."""
        name = ""
        while name.lower() not in ("q", "q!", "quit"):
            try:
                self.save(name)
            except CommandError as error:
                warn(f"{error}.")
            else:
                if self.slot.detour:
                    warn(self.slot.detour)
                return True
            if isinstance(stop, Quit | Terminated) or not self.screen.is_interactive:
                break
            try:
                with self.interrupts.allowed():
                    name = ask("Type another file, Enter to try again, or q to leave: ")
            except (EOFError, KeyboardInterrupt, OSError):
                break
        return False

    def _keep(self, *, waiting: bool) -> None:
        """Save any change. What goes wrong becomes a notice, unless it has been said before."""
        changes = self.table.version - self._saved_version
        is_due = changes and (waiting or changes * _BYTES_PER_MOVE >= self.slot.size)
        if not (is_due and (self.is_touched or self.slot.is_wanted)):
            return
        self._saved_version = self.table.version
        try:
            self.slot.save(self.table)
            trouble = self.slot.detour
        except CommandError as error:
            trouble = f"{error}."
        if trouble != self._trouble:
            self._trouble = trouble
            self.notice = f"{self.notice}\n{trouble}".strip()
