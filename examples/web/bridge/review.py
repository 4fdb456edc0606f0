"""A finished game's review, in the page's words."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import cardrules

from .frontend import A, Data, E, Frontend, R, V

_MOST_MISTAKES = 3
_LEAST_LOSS = 0.02


def findings(
    frontend: Frontend[R, V, A, E], record: cardrules.Record[R, Any, V, A, E], seat: int
) -> Data:
    """The turns that cost `seat` the most, and apart from them its class. This takes seconds."""
    review = cardrules.review(record, frontend.analyst, seat=seat)
    return {
        "mistakes": [_finding(frontend, each) for each in review.mistakes[:_MOST_MISTAKES]],
        "opening": [
            _finding(frontend, each) for each in review.opening if each.loss >= _LEAST_LOSS
        ],
    }


def _finding(frontend: Frontend[R, V, A, E], decision: cardrules.Decision[V, A]) -> Data:
    def said(actions: Sequence[A]) -> str:
        moves = (frontend.move(action, decision.view) for action in actions)
        return "; ".join(move.removeprefix("Choose ") for move in moves)

    wrong, missed = decision.instead_of, decision.better
    if not missed:
        better = "Better: leave that out"
    elif not wrong:
        better = f"Better to add: {said(missed)}"
    elif decision.in_order or Counter(wrong) == Counter(missed):
        better = f"Better, in this order: {said(missed)}"
    else:
        better = f"Better: {said(missed)}"
    return {
        "round": decision.view.round,
        "played": f"You chose: {said(wrong or decision.played_turn)}",
        "better": better,
        "chance": decision.chance,
        "loss": decision.loss,
    }
