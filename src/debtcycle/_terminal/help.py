"""How to play, for the terminal, in the numbers of the rule set at hand."""

from cardrules._core.wording import counted
from debtcycle import Rules, describe

OPTIONS = {
    "players": "2 to 8",
    "starting_debt": "debts that each player starts with",
    "max_rounds": 'or "none" for no limit',
    "must_play": "true: pass only with nothing to play",
    "self_target": "true: a target roll can land on the roller",
    "lost_gamble_draws": "cards drawn for a lost gamble",
    "reverse_restarts": "true: after a Reverse, all others go again",
    "deck": "How many of each card the deck holds.",
}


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
        notes.append("After a Reverse everyone else has a turn, and its player leads from then on.")
    lines = [
        f"You start with {counted(rules.starting_debt, 'debt')}. The first player with none wins. "
        f"When the deck runs out{limit}, the least debt wins, and a tie is shared.",
        "",
        "In each round everyone draws a card. A Debt joins your debts; any other card stays in "
        f"your hand, unseen. Then everyone in turn plays one card. {passing}",
        "",
        *(
            f"{count:>4} {card!s:<13} {describe(card)}"
            for card, count in rules.deck.items()
            if count
        ),
        "",
        " ".join(notes),
    ]
    return "\n".join(lines)
