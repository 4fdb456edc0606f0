"""What a table needs to know to play on after a seat has resigned."""

from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.cards import Card
from debtcycle._engine.legality import legal_actions
from debtcycle._engine.state import Draft, State

# Under `must_play` a card has to go, so those that touch no other seat go first.
_MOST_PASSIVE_FIRST = (
    Draw(),
    Pass(),
    *map(Play, (Card.GAMBLE_30, Card.GAMBLE_50, Card.GAMBLE_70, Card.DISCARD, Card.REVERSE)),
    *map(Play, (Card.DRAW_2, Card.STEAL_1, Card.DRAW_4, Card.STEAL_2, Card.DOUBLE_TURNS)),
)


def passive_action(state: State) -> Action:
    return min(legal_actions(state), key=_MOST_PASSIVE_FIRST.index)


def merit(state: State, seat: int) -> float:
    """DC11: the least debt wins."""
    return -Draft(state).debts[seat]
