"""All that one client of a table may be sent."""

from typing import Generic, final

import attrs

from cardrules._core.game import A, E, V
from cardrules._core.leaving import Resignation
from cardrules._core.result import Result
from cardrules._core.rewind import Rewind

MOST_VIEWS = 200
"""How many frames of one move have a view of their own. The rest share one, but for the last."""


@final
@attrs.frozen
class Frame(Generic[V, E]):
    """One entry of a seat's feed, and the view to draw after it."""

    event: E | Rewind
    view: V


@final
@attrs.frozen
class Snapshot(Generic[V, A, E]):
    """A table as one seat may know it, with what has happened since the client last asked."""

    version: int
    """Rises with every change. Send it back as `submit`'s `expect`."""
    cursor: int
    """The `since` to ask with next."""
    view: V
    legal_actions: tuple[A, ...]
    result: Result | None
    """Unlike the view's, it knows of resignations."""
    resignations: tuple[Resignation, ...]
    frames: tuple[Frame[V, E], ...]
