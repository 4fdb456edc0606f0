"""Plain English for cards, actions, events and views."""

from collections.abc import Sequence
from enum import Enum

from cardrules._core.checks import shown
from cardrules._core.names import Named
from cardrules._core.wording import Names, TableValue, counted, rules_of, table_talk
from debtcycle._engine import events
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.cards import DEBT, Card, CardDesign, Effect, Target
from debtcycle._engine.events import Event
from debtcycle._engine.rules import DEFAULT_RULES, Rules
from debtcycle._engine.state import Ending, Result
from debtcycle._engine.views import View

_WHO: dict[Target | None, str] = {
    "self": "yourself",
    "rolled": "a rolled target",
    "next": "the next player",
    "others": "each other player",
    "everyone": "each player",
    "fewest_debts": "the rival with the fewest debts",
}


def _card_text(design: CardDesign) -> str:
    return " ".join(map(_effect_text, design.on_play)) or "Does nothing."


def _effect_text(effect: Effect) -> str:
    deed = _deed(effect, effect.amount, _WHO.get(effect.to, ""))
    if effect.odds is not None:
        return f"Roll a d10: on {effect.odds} or less, {deed}."
    return f"{deed[0].upper()}{deed[1:]}."


def _deed(effect: Effect, n: int, who: str) -> str:
    does = "{}" if effect.to == "self" else who + " {}s"
    return {
        "give_debt": f"give {n} of your debts to {who}",
        "swap_debts": f"swap debts with {who}",
        "take_card": f"take {counted(n, 'action card')} at random from {who}",
        "discard_debt": f"{does.format('discard')} {'a debt' if n == 1 else f'{n} debts'}",
        "draw": f"{does.format('draw')} {counted(n, 'card')}",
        "reverse": "flip the direction of play",
        "extra_plays": f"play {counted(n, 'more card')} this turn",
    }[effect.verb]


_ENDINGS = {
    Ending.DEBT_FREE: "with no debt left",
    Ending.DECK_EMPTY: "with the least debt when the deck ran out",
    Ending.ROUND_LIMIT: "with the least debt after the last round",
}


def describe(
    value: Action | Event | View | str | CardDesign | Effect | Enum | TableValue,
    /,
    rules: Rules = DEFAULT_RULES,
    *,
    names: Sequence[str] | None = None,
) -> str:
    """`value` in plain English, whose wording may improve between releases.

    Args:
        value: An action, event, view or result, or whatever a table hands out. For a card, its
            name, its design or an effect, the text says what it does.
        rules: Where own cards get their titles and texts. A view has its rules with it.
        names: A name for each seat, in place of "Seat 0". The name `"You"` gets its own grammar.

    Raises:
        ValueError: `rules` have no such card.
        TypeError: It cannot be described. For a state, describe a `view` of it.
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be debtcycle.Rules, not {shown(rules)}")
    who = Names(names)
    match value:
        case Draw():
            return "Draw a card"
        case Play(card):
            return f"Play {rules.title(card)}"
        case Pass():
            return "Pass"
        case Card() | str():
            return _card(Card(value), rules)
        case CardDesign():
            return _card_text(value)
        case Effect():
            return _effect_text(value)
        case View():
            return _view(value, who)
        case Result():
            return _result(value, who)
        case Named():
            return str(value)
    if isinstance(value, Event):
        return _event(value, who, rules)
    if text := table_talk(
        value, who, lambda part: describe(part, rules_of(value, rules), names=names)
    ):
        return text
    raise TypeError(f"The Debt Cycle cannot describe {shown(value)}")


def _card(card: Card, rules: Rules) -> str:
    if card not in rules._kinds:
        raise ValueError(f"{card!r} is not a card of these rules; pass the rules that have it")
    if card is DEBT:
        return "Cannot be played. Get rid of them all to win."
    return _card_text(rules.card_list[card])


def _result(result: Result, who: Names) -> str:
    if by_forfeit := table_talk(result, who, str):
        return by_forfeit
    return f"{who.winners(result)}, {_ENDINGS[result.reason]}."


def _event(event: Event, who: Names, rules: Rules) -> str:
    match event:
        case events.PhaseStarted(number, phase):
            return f"Round {number}: {phase.name.lower()} phase."
        case events.TurnStarted(seat):
            return f"It is {who.possessive(seat)} turn."
        case events.CardDrawn(seat, card):
            return f"{who.subject(seat)} drew {_seen(card, rules)}."
        case events.CardPlayed(seat, card):
            return f"{who.subject(seat)} played {rules.title(card)}."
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
        case events.DebtsSwapped(seat, target, debts, target_debts):
            now = f"leaving {debts} and {target_debts}"
            return f"{who.subject(seat)} swapped debts with {who.object(target)}, {now}."
        case events.CardTaken(seat, target, card):
            return f"{who.subject(seat)} took {_seen(card, rules)} from {who.object(target)}."
        case events.PlaysGranted(seat, plays):
            return f"{who.subject(seat)} gained {counted(plays, 'more play')}."
        case events.GameEnded(result):
            return _result(result, who)


def _seen(card: Card | None, rules: Rules) -> str:
    return "an action card" if card is None else "a Debt" if card is DEBT else rules.title(card)


def _way(direction: int) -> str:
    return "up the seats" if direction == 1 else "down the seats"


def round_text(view: View) -> str:
    limit = f" of {view.rules.max_rounds}" if view.rules.max_rounds else ""
    return f"Round {view.round}{limit}, {view.phase.name.lower()} phase"


def plays_text(view: View) -> str:
    return f", with {counted(view.plays_left, 'play')} left" if view.doubled else ""


def _view(view: View, who: Names) -> str:
    lines = [
        f"{round_text(view)}. Play goes {_way(view.direction)}.",
        f"Deck: {counted(view.deck_size, 'card')}. "
        f"Discard pile: {counted(len(view.discard), 'card')}.",
    ]
    for seat, (debts, cards) in enumerate(zip(view.debts, view.hand_sizes, strict=True)):
        held = f"{counted(debts, 'debt')}, {counted(cards, 'action card')}"
        lines.append(f"{who.subject(seat)}: {held}.")
    if view.seat is not None:
        lines.append(f"Your hand: {', '.join(map(view.rules.title, view.hand)) or 'empty'}.")
        for card in dict.fromkeys(view.hand):
            lines.append(f"  {view.rules.title(card)}: {_card(card, view.rules)}")
    if view.result is not None:
        lines.append(_result(view.result, who))
    elif view.to_move is not None:
        lines.append(f"It is {who.possessive(view.to_move)} turn{plays_text(view)}.")
    return "\n".join(lines)
