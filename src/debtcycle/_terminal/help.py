"""What a terminal says may be typed, and how to play in the numbers of the rule set at hand."""

from cardrules._cli.frontend import Entry
from cardrules._core.wording import counted
from cardrules._formats.sheets import padded, width
from debtcycle import Action, Card, Draw, Pass, Rules, View, describe

HELP = """\
On your turn:
  Enter           draw your card
  2               play the card with that number
  play NAME       play a card by its name, or by the start of it
  p, pass         end your turn
A turn with nothing to choose is played for you."""


def numbered(view: View) -> dict[int, Card]:
    """The kinds of card in the hand, counted from 1 as `parse_action` counts them."""
    return dict(enumerate(dict.fromkeys(view.hand), 1))


def prompt(view: View, legal: tuple[Action, ...]) -> str:
    if Draw() in legal:
        return "Press Enter to draw a card."
    kinds = len(numbered(view))
    numbers = "1" if kinds == 1 else f"1 to {kinds}"
    left = f" ({view.plays_left} left this turn)" if view.doubled else ""
    passing = ", or p to pass" if Pass() in legal else ""
    return f"Type {numbers} to play a card{left}{passing}."


OPTIONS = {
    "players": "2 to 8",
    "starting_debt": "debts that each player starts with",
    "max_rounds": 'or "none" for no limit',
    "must_play": "true: pass only with nothing to play",
    "self_target": "true: a target roll can land on the roller",
    "lost_gamble_draws": "cards drawn for a lost gamble",
    "reverse_restarts": "true: after a flip, all others go again",
    "deck": "How many of each card the deck holds.",
    "cards": "Your own cards.",
}
OWN_CARD = """\
[cards.audit]
title = "Tax audit"
count = 3
on_play = [{ draw = 1, to = "others" }, { discard_debt = 2, odds = 4 }]"""


def card_list(rules: Rules) -> list[Entry]:
    """Each kind that the deck has, after its count."""
    rows = [(card.name, row.count, card) for card, row in rules.card_list.items() if row.count]
    return _entries(rows, rules)


def cards_in_sight(view: View) -> list[Entry]:
    return _entries([(str(n), n, card) for n, card in numbered(view).items()], view.rules)


def _entries(rows: list[tuple[str, int, Card]], rules: Rules) -> list[Entry]:
    """Each row is a key, the number to show, and a card. Their texts line up."""
    columns = max([13, *(width(rules.title(card)) for _, _, card in rows)])
    return [
        Entry(key, title, f"{number:>4} {padded(title, columns)} {describe(card, rules)}")
        for key, number, card in rows
        if (title := rules.title(card))
    ]


def how_to_play(rules: Rules) -> str:
    limit = "" if rules.max_rounds is None else f", or after round {rules.max_rounds}"
    passing = "You must play if you can." if rules.must_play else "You may pass instead."
    notes = [
        "A target is rolled for, and "
        + ("may be the player of the card." if rules.self_target else "is always someone else.")
    ]
    if rules.lost_gamble_draws:
        notes.append(f"Losing a gamble makes you draw {counted(rules.lost_gamble_draws, 'card')}.")
    if rules.reverse_restarts:
        notes.append("Whoever flips the direction leads from then on, and all others have a turn.")
    lines = [
        f"You start with {counted(rules.starting_debt, 'debt')}. The first player with none wins. "
        f"When the deck runs out{limit}, the least debt wins, and a tie is shared.",
        "",
        "In each round everyone draws a card. A Debt joins your debts; any other card stays in "
        f"your hand, unseen. Then everyone in turn plays one card. {passing}",
        "",
        *(entry.text for entry in card_list(rules)),
        "",
        " ".join(notes),
    ]
    return "\n".join(lines)
