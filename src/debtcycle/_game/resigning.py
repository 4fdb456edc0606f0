"""What a table needs to know to play on after a seat has resigned."""

from debtcycle._engine.actions import Action, Play
from debtcycle._engine.designs import extension
from debtcycle._engine.legality import legal_actions
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Draft, State

# Roughly how many debts one unit of a verb is worth. Any other verb counts for one.
_WEIGHTS = {"reverse": 0.1, "draw": 0.4, "take_card": 0.4, "swap_debts": 10.0}


def passive_action(state: State) -> Action:
    """A pass or, under `must_play`, the card that does least to the other seats."""
    legal = legal_actions(state)
    if not isinstance(legal[-1], Play):
        return legal[-1]
    plays = [action for action in legal if isinstance(action, Play)]
    return min(plays, key=lambda play: _disturbance(state.rules, play))


def _disturbance(rules: Rules, play: Play) -> tuple[bool, float, float]:
    """Whether the card forces more plays, what it does to others, and what to its player."""
    design, others, own = rules.card_list[play.card], 0.0, 0.0
    for effect in design.on_play:
        size = _WEIGHTS.get(effect.verb, 1.0) * effect.amount * (effect.odds or 10) / 10
        if effect.to == "self":
            own += size
        else:
            others += size * (rules.players - 1 if effect.to in ("others", "everyone") else 1)
    return extension(design) is not None, others, own


def merit(state: State, seat: int) -> float:
    """DC11: the least debt wins."""
    return -Draft(state).debts[seat]
