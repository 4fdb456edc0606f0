"""What the page needs to know about The Debt Cycle."""

from collections.abc import Callable, Sequence

import debtcycle
from debtcycle import Action, Card, Event, Rules, View, agents

from .session import Data, Frontend, Options, chosen

_PLAYERS = {"1": 2, "2": 3, "3": 4}
_PRESETS: dict[str, Callable[[int], Rules]] = {
    "table": lambda players: Rules(players=players),
    "digital": Rules.digital,
}
_CARDS = {
    card.name.lower(): {"title": str(card), "text": debtcycle.describe(card)} for card in Card
}


def _rules(options: Options) -> Rules:
    return chosen(options, "rules", _PRESETS)(chosen(options, "opponents", _PLAYERS))


def _details(view: View, events: Sequence[Event]) -> Data:
    # A view sorts the discard pile, so its order comes from the events.
    discarded = [
        event.card if isinstance(event, debtcycle.CardPlayed) else Card.DEBT
        for event in events
        if isinstance(event, debtcycle.CardPlayed | debtcycle.DebtDiscarded)
    ]
    return {"cards": _CARDS, "last_discards": [card.name.lower() for card in discarded[-3:]]}


def _help(view: View) -> list[tuple[str, str]]:
    rules = view.rules
    limit = f" or round {rules.max_rounds} ends" if rules.max_rounds else ""
    choice = "must play a card if they can" if rules.must_play else "plays one card or passes"
    sections = [
        (
            "Goal",
            f"Everyone starts with {rules.starting_debt} debts. Lose them all and you win. "
            f"If the deck runs out{limit} first, the least debt wins.",
        ),
        (
            "A round",
            f"Each player draws a card; a Debt joins their debts. Then each in turn {choice}.",
        ),
        (
            "Targets",
            "Steal and Draw cards roll a number of seats to count along, in the direction of play. "
            + ("The top roll comes back to you." if rules.self_target else "It is never you."),
        ),
    ]
    if rules.lost_gamble_draws:
        sections.append(("Gambles", f"Lose one and you draw {rules.lost_gamble_draws} more."))
    if rules.reverse_restarts:
        sections.append(("Reversing", "Everyone else plays again, and you lead from then on."))
    return sections + [(str(card), debtcycle.describe(card)) for card in Card]


FRONTEND: Frontend[View, Action, Event] = Frontend(
    game=debtcycle.GAME,
    levels={
        "easy": agents.random_move,
        "normal": agents.heuristic,
        "hard": agents.Search(iterations=2_000, seconds=1.0),
    },
    rules=_rules,
    details=_details,
    help=_help,
    unlogged=(debtcycle.TurnStarted,),
)
