"""What a player can ask before moving: a hint, and what a move would do."""

import random
from collections.abc import Sequence
from typing import Any

from cardrules._cli.bots import PLAYOUTS
from cardrules._cli.display.story import Story
from cardrules._cli.frontend import A, Frontend, Seat

_HINTS = 3


def hint(frontend: Frontend[Any, Any, A, Any], view: Any, legal: Sequence[A]) -> str:
    search = frontend.search(iterations=PLAYOUTS["search"])
    odds = search.estimate(view, legal, random.Random(0))  # Asking twice gives one answer.
    return "\n".join(
        f"{'  or:' if rank else 'Hint:'} {frontend.describe(action, view.rules)} "
        f"(type {frontend.controls.text(view, action)}), about {odds[action]:.0%} to win"
        for rank, action in enumerate(list(odds)[:_HINTS])
    )


def preview(
    frontend: Frontend[Any, Any, A, Any], view: Any, action: A, seats: Sequence[Seat]
) -> str:
    """Raises `IllegalAction` for a move that cannot be made."""
    story = Story(frontend, view.rules, seats)
    story.read(certain := frontend.game.preview(view, action))
    lines = [line.text for line in story.lines()]
    heading = f'After "{frontend.describe(action, view.rules)}"'
    if not lines:
        return f"{heading}, there is nothing certain to tell."
    if certain.cut_short:
        lines.append("Then chance decides.")
    return "\n  ".join([f"{heading}, the log will say:", *lines])
