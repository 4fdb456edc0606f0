"""A game that is being played at a table, as one audience follows it."""

import contextlib
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from cardrules._cli.bots import Limits, make_agent
from cardrules._cli.frontend import AnyFrontend, AnyTable, Scene, Seat
from cardrules._cli.story import Story
from cardrules._cli.streams import bots_print_to_stderr


class LiveGame:
    """Every change to the table goes through here, since any of them can run a bot's code."""

    def __init__(
        self, frontend: AnyFrontend, table: AnyTable, seats: tuple[Seat, ...], listener: int | None
    ) -> None:
        self.table, self.seats, self.listener = table, seats, listener
        self.story = Story(frontend, table.rules, seats)
        self._resignations_told = 0
        self.story.read(table.events(listener))
        self._catch_up()

    @property
    def to_move(self) -> int | None:
        seat: int | None = self.table.state.to_move
        return seat if self.table.result is None else None

    @property
    def resigned(self) -> frozenset[int]:
        return frozenset(resignation.seat for resignation in self.table.resignations)

    def scene(self, viewer: int | None) -> Scene[Any, Any]:
        table = self.table
        legal = table.legal_actions(viewer)
        return Scene(table.view(viewer), self.seats, legal, table.result, self.resigned)

    @contextlib.contextmanager
    def changing(self) -> Iterator[AnyTable]:
        with bots_print_to_stderr():
            yield self.table
        self._catch_up()

    def advance(self) -> bool:
        """Play a computer's move or a forced one, and say whether it was forced."""
        with self.changing() as table:
            if (question := table.question(forced=True)) is not None:
                table.accept(question.answer())
        return question is None or len(question.legal_actions) == 1

    def _catch_up(self) -> None:
        table, story = self.table, self.story
        leavers = table.resignations[self._resignations_told :]
        self._resignations_told += len(leavers)
        for resignation in leavers:
            story.mention(resignation)
        story.read(table.events(self.listener, story.cursor))
        if leavers and table.result is not None and table.state.result is None:
            story.mention(table.result)


@contextlib.contextmanager
def computers_seated(
    frontend: AnyFrontend, table: AnyTable, seats: tuple[Seat, ...], args: Namespace
) -> Iterator[None]:
    """Each computer holds its seat for the length of the block, and no process outlives it."""
    levels = {number: seat.level for number, seat in enumerate(seats) if seat.level is not None}
    limits = Limits.of(args)
    try:
        with bots_print_to_stderr():
            for number in table.agent_seats:  # A person may have taken a saved computer's place.
                table.assign(number, None)
            for number, level in levels.items():
                name = seats[number].name
                agent = make_agent(frontend, level, isolate=args.isolate, limits=limits, name=name)
                table.assign(number, agent)
        yield
    finally:
        for number in levels:
            table.assign(number, None)
