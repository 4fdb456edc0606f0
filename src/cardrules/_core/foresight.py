"""What a seat can tell about an action from its view alone, found by running the rules."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any, Protocol

from cardrules._core.chance import Source, Undecided, Unwilling
from cardrules._core.checks import wrong_seat
from cardrules._core.errors import IllegalAction
from cardrules._core.plausible import FirstOption, LastOption

_RANDOM_WORLDS = 4


class Playable(Protocol):
    """The functions of a game that foresight needs."""

    @property
    def apply(self) -> Callable[..., Any]: ...
    @property
    def view(self) -> Callable[[Any, int | None], Any]: ...
    @property
    def redact(self) -> Callable[[Any, int | None], Any]: ...
    @property
    def sample_state(self) -> Callable[[Any, Source], Any]: ...


def refusal(game: Playable, view: object, action: object) -> IllegalAction | None:
    """Any state that gives the view will do, since no refusal depends on a hidden card."""
    try:
        _events_before_chance(game, _own_turn(game, view, action), action)
    except IllegalAction as error:
        return error.with_traceback(None)  # Its frames hold a state that we made up.
    return None


def certain_events(game: Playable, view: object, action: object) -> tuple[Any, ...]:
    """The events before the first pick, as far as they agree in worlds that hide other things."""
    certain = _events_before_chance(game, _own_turn(game, view, action), action)
    for deal in _other_deals() if certain else ():
        events = _events_before_chance(game, game.sample_state(view, deal), action)
        pairs = zip(certain, events, strict=False)
        certain = [event for event, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    return tuple(certain)


def _other_deals() -> Iterator[Source]:
    yield LastOption()
    yield from [random.Random(0)] * _RANDOM_WORLDS


def _own_turn(game: Playable, view: object, action: object) -> Any:
    """A state that gives `view`, unless another seat is to move in it."""
    state = game.sample_state(view, FirstOption())
    mover = state.to_move
    if mover is None:
        return state
    # A game's view need not name its seat.
    is_mover = view.seat == mover if hasattr(view, "seat") else game.view(state, mover) == view
    if not is_mover:
        raise wrong_seat(action, mover)
    return state


def _events_before_chance(game: Playable, state: Any, action: object) -> list[Any]:
    events: list[Any] = []
    with suppress(Undecided):
        game.apply(state, action, Unwilling(), on_event=events.append)
    return [game.redact(event, state.to_move) for event in events]
