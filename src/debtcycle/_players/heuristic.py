"""A player that sheds debt as fast as it can. Copy it to start a bot of yours."""

import random
from collections.abc import Sequence

from debtcycle import Action, Card, Play, View

# The order in which to play cards. Passing is worth 0, and a card that is not listed less.
_WORTH = {
    Card.STEAL_2: 8,
    Card.DISCARD: 7,
    Card.STEAL_1: 6,
    Card.GAMBLE_70: 5,
    Card.GAMBLE_50: 4,
    Card.GAMBLE_30: 3,
}
# A Draw card helps about as often as it hurts, so it suits only a player who needs luck.
_WORTH_IN_NEED = _WORTH | {Card.DRAW_4: 2, Card.DRAW_2: 1}
PLENTY = 8  # rounds, at about half a debt shed in each


def heuristic(view: View, actions: Sequence[Action], rng: random.Random) -> Action:
    """Play the card that sheds most debt, and take risks only when time is short."""
    debt = view.debts[view.seat or 0]
    behind_by = debt - min(owed for seat, owed in enumerate(view.debts) if seat != view.seat)
    rounds_left = view.rules.max_rounds - view.round if view.rules.max_rounds else PLENTY
    worth = _WORTH_IN_NEED if behind_by >= min(rounds_left, PLENTY) // 2 else _WORTH

    def score(action: Action) -> int:
        if not isinstance(action, Play):
            return 0
        if action.card is Card.DISCARD and debt == 1:
            return 10
        if action.card is Card.DOUBLE_TURNS and sum(card in worth for card in view.hand) >= 2:
            return 9
        return worth.get(action.card, -1)

    return max(actions, key=score)
