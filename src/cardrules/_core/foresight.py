"""What a seat can tell about an action from its view alone, found by running the rules."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import Any, Protocol, final

from cardrules._core.chance import FirstOption, LastOption, NoPicks, Source, Undecided
from cardrules._core.checks import wrong_seat
from cardrules._core.errors import IllegalAction
from cardrules._core.game import E, StateLike

_RANDOM_WORLDS = 4


@final
class Preview(tuple[E, ...]):
    """A tuple of the events that a move is certain to begin with, from `preview`."""

    cut_short = False
    """Whether more follows, which a roll, a draw or a hidden card decides."""


class Playable(Protocol):
    """The functions of a game that foresight needs."""

    @property
    def apply(self) -> Callable[..., object]: ...
    @property
    def view(self) -> Callable[[Any, int | None], object]: ...
    @property
    def redact(self) -> Callable[[Any, int | None], object]: ...
    @property
    def sample_state(self) -> Callable[[Any, Source], StateLike]: ...


class Foresight:
    """Tries actions in worlds, which are states that give one view."""

    def __init__(self, game: Playable, view: object) -> None:
        self.game, self.view = game, view
        self._world = game.sample_state(view, FirstOption())

    def refusal(self, action: object) -> IllegalAction | None:
        """One world will do, since no refusal depends on a hidden card."""
        try:
            self._check_turn(action)
            with suppress(Undecided):
                self.game.apply(self._world, action, NoPicks())
        except IllegalAction as error:
            return error.with_traceback(None)  # Its frames hold a state that we made up.
        return None

    def certain_events(self, action: object) -> Preview[Any]:
        """The events before the first pick, as far as they agree in several worlds."""
        self._check_turn(action)
        certain = first = self._events_before_chance(self._world, action)
        for world in self._other_worlds if first else ():
            other = self._events_before_chance(world, action)
            if other != certain or other.cut_short:
                same = takewhile(lambda pair: pair[0] == pair[1], zip(certain, other, strict=False))
                certain = Preview(event for event, _ in same)
                certain.cut_short = True
        return certain

    @cached_property
    def _other_worlds(self) -> list[StateLike]:
        deals: list[Source] = [LastOption(), *[random.Random(0)] * _RANDOM_WORLDS]
        return [self.game.sample_state(self.view, deal) for deal in deals]

    def _check_turn(self, action: object) -> None:
        if (mover := self._world.to_move) is None:
            return
        if hasattr(self.view, "seat"):
            is_mover = self.view.seat == mover
        else:  # Another game's view need not name its seat.
            is_mover = self.game.view(self._world, mover) == self.view
        if not is_mover:
            raise wrong_seat(action, mover)

    def _events_before_chance(self, world: StateLike, action: object) -> Preview[object]:
        events: list[object] = []
        after = None
        with suppress(Undecided):
            after = self.game.apply(world, action, NoPicks(), on_event=events.append)
        told = Preview(self.game.redact(event, world.to_move) for event in events)
        told.cut_short = after is None
        return told


_latest: Foresight | None = None


def foresight(game: Playable, view: object) -> Foresight:
    """A frontend asks about many actions of one view, and the worlds are most of the cost."""
    global _latest
    found = _latest
    if found is None or found.game is not game or found.view is not view:
        found = _latest = Foresight(game, view)
    return found
