"""Plain English for actions, events and views."""

from collections.abc import Sequence

from cardrules._core.checks import shown
from cardrules._core.named import Named
from cardrules._core.wording import Names, TableValue, counted, table_talk
from debtcycle._engine import events
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.cards import Card
from debtcycle._engine.events import Event
from debtcycle._engine.state import Ending, Result
from debtcycle._engine.views import View

_EFFECTS = {
    Card.DEBT: "Cannot be played. Get rid of them all to win.",
    Card.STEAL_1: "Give 1 of your debts to a rolled target.",
    Card.STEAL_2: "Give 2 of your debts to a rolled target.",
    Card.REVERSE: "Flip the direction of play.",
    Card.GAMBLE_30: "Roll a d10: on 3 or less, discard a debt.",
    Card.GAMBLE_50: "Roll a d10: on 5 or less, discard a debt.",
    Card.GAMBLE_70: "Roll a d10: on 7 or less, discard a debt.",
    Card.DISCARD: "Discard a debt.",
    Card.DOUBLE_TURNS: "Play two more cards this turn.",
    Card.DRAW_2: "A rolled target draws 2 cards.",
    Card.DRAW_4: "A rolled target draws 4 cards.",
}

_ENDINGS = {
    Ending.DEBT_FREE: "with no debt left",
    Ending.DECK_EMPTY: "with the least debt when the deck ran out",
    Ending.ROUND_LIMIT: "with the least debt after the last round",
}


def describe(
    value: Action | Event | View | Named | TableValue,
    /,
    *,
    names: Sequence[str] | None = None,
) -> str:
    """`value` in plain English; for a card, what it does. `names` has a name for each seat."""
    who = Names(names)
    match value:
        case Draw():
            return "Draw a card"
        case Play(card):
            return f"Play {card}"
        case Pass():
            return "Pass"
        case Card():
            return _EFFECTS[value]
        case View():
            return _view(value, who)
        case Result():
            return _result(value, who)
        case Named():
            return str(value)
    if isinstance(value, Event):
        return _event(value, who)
    if text := table_talk(value, who, lambda part: describe(part, names=names)):
        return text
    raise TypeError(f"The Debt Cycle cannot describe {shown(value)}")


def _result(result: Result, who: Names) -> str:
    return f"{who.winners(result)}, {_ENDINGS[result.reason]}."


def _event(event: Event, who: Names) -> str:
    match event:
        case events.PhaseStarted(number, phase):
            return f"Round {number}: {phase.name.lower()} phase."
        case events.TurnStarted(seat):
            return f"It is {who.possessive(seat)} turn."
        case events.CardDrawn(seat, card):
            drawn = "an action card" if card is None else "a Debt" if card is Card.DEBT else card
            return f"{who.subject(seat)} drew {drawn}."
        case events.CardPlayed(seat, card):
            return f"{who.subject(seat)} played {card}."
        case events.Passed(seat):
            return f"{who.subject(seat)} passed."
        case events.TargetRolled(seat, roll, target):
            aimed = "came back to" if target == seat else "aimed at"
            return f"{who.subject(seat)} rolled {roll}, which {aimed} {who.object(target)}."
        case events.GambleRolled(seat, roll, won):
            return f"{who.subject(seat)} rolled {roll} and {'won' if won else 'lost'} the gamble."
        case events.DebtsGiven(seat, target, count):
            return f"{who.subject(seat)} gave {counted(count, 'debt')} to {who.object(target)}."
        case events.DebtDiscarded(seat):
            return f"{who.subject(seat)} discarded a debt."
        case events.Reversed(direction):
            return f"Play now goes {_way(direction)}."
        case events.GameEnded(result):
            return table_talk(result, who, str) or _result(result, who)  # It may be by forfeit.


def _way(direction: int) -> str:
    return "up the seats" if direction == 1 else "down the seats"


def _view(view: View, who: Names) -> str:
    limit = f" of {view.rules.max_rounds}" if view.rules.max_rounds else ""
    lines = [
        f"Round {view.round}{limit}, {view.phase.name.lower()} phase. "
        f"Play goes {_way(view.direction)}.",
        f"Deck: {counted(view.deck_size, 'card')}. "
        f"Discard pile: {counted(len(view.discard), 'card')}.",
    ]
    for seat, (debts, cards) in enumerate(zip(view.debts, view.hand_sizes, strict=True)):
        held = f"{counted(debts, 'debt')}, {counted(cards, 'action card')}"
        lines.append(f"{who.subject(seat)}: {held}.")
    if view.seat is not None:
        lines.append(f"Your hand: {', '.join(map(str, view.hand)) or 'empty'}.")
    if view.result is not None:
        lines.append(_result(view.result, who))
    elif view.to_move is not None:
        plays = f", with {counted(view.plays_left, 'play')} left" if view.doubled else ""
        lines.append(f"It is {who.possessive(view.to_move)} turn{plays}.")
    return "\n".join(lines)
