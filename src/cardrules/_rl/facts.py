"""What a game tells PettingZoo, Gymnasium and OpenSpiel about itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

import attrs

from cardrules._core.chance import Rng
from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, V
from cardrules._formats.game import Game

if TYPE_CHECKING:
    from cardrules._rl.encoding import Encoding


class TreeSize(NamedTuple):
    """Upper bounds on a game of one rule set, which OpenSpiel sizes its buffers by."""

    decisions: int
    picks: int
    widest_pick: int


@attrs.frozen(kw_only=True, repr=False)
class GameFacts(Generic[R, V, A, E]):
    """It is compared by value, so a pickled copy finds the same registered game."""

    game: Game[R, Any, V, A, E]
    title: str
    gymnasium_id: str
    most_players: int
    encoding: Callable[[R | None], Encoding[R, V, A]]
    tree_size: Callable[[R], TreeSize]
    public_picks: frozenset[str]
    """The picks whose answers every seat sees."""
    sample_secrets: Callable[[R, Sequence[E], Rng], Sequence[object] | None]
    """The other answers, in order, in some game that shows a seat these events. A try may fail."""


AnyFacts = GameFacts[Any, Any, Any, Any]


RENDER_MODES = ("ansi", "human")
GYMNASIUM_METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 1}


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f'render_mode must be "ansi", "human" or None, not {shown(mode)}')
    return mode
