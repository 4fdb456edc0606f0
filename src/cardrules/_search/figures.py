"""What `estimate` returns: the move to play comes first, and no figure rises after it."""

import math
from collections.abc import Mapping

from cardrules._core.game import A


def in_order(figures: Mapping[A, float], played: A | None = None) -> dict[A, float]:
    """The highest first, or `played` if there is one.

    A search passes over a higher figure only if too little is behind it, so that one is cut down.
    """
    most = math.inf if played is None else figures[played]
    order = sorted(figures, key=lambda action: (action != played, -figures[action]))
    return {action: min(figures[action], most) for action in order}
