"""A move that has been made."""

from typing import Generic

import attrs

from cardrules._core.game import A, E, S


@attrs.frozen
class Move(Generic[A]):
    """What `seat` did, and each answer that chance gave: a number, or a card's name."""

    seat: int
    action: A
    chance: tuple[int | str, ...] = ()


@attrs.frozen
class Step(Generic[S, A, E]):
    """One move of a replay, with its events (secrets included) and the state after it."""

    seat: int
    action: A
    events: tuple[E, ...]
    state: S
