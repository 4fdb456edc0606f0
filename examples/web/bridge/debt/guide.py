"""How to play The Debt Cycle, in a player's words and with the numbers of the rule set."""

import debtcycle
from debtcycle import Card, Rules

from ..frontend import Data, counted, topics


def _card(card: Card, rules: Rules) -> Data:
    family = card.name.lower().split("_")[0]
    topic = {
        "steal": "target",
        "draw": "target",
        "gamble": "gamble",
        "reverse": "reverse",
        "debt": "goal",
    }.get(family)
    return {
        "title": str(card),
        "text": debtcycle.describe(card),
        "count": rules.deck[card],
        "picture": family,
        "topics": [topic] if topic else [],
        "own": False,
    }


def guide(rules: Rules) -> Data:
    limit = f"round {rules.max_rounds} ends or " if rules.max_rounds else ""
    choice = "must play a card if they can" if rules.must_play else "plays one card or passes"
    top_roll = "It can come back round to you" if rules.self_target else "It never lands on you"
    penalty = rules.lost_gamble_draws
    loss = f"you draw {counted(penalty, 'card')}" if penalty else "you lose only the card"
    reversal = (
        "Everyone else then plays again, and you go first from then on."
        if rules.reverse_restarts
        else "Everyone still gets one turn in the round."
    )
    return {
        "opening": "Round 1",
        "cards": {card.name.lower(): _card(card, rules) for card in rules.deck},
        "topics": topics(
            goal=(
                "Get out of debt",
                f"Get rid of your {counted(rules.starting_debt, 'debt')}, the red cards, and you "
                "win at once. Each round, draw a card and then play one.",
            ),
            round=(
                "A round",
                "First everyone draws. A Debt joins your debts; any other card goes to your "
                f"hand. Then each player in turn {choice}.",
            ),
            target=(
                "Rolled targets",
                "Steal and Draw cards roll a die, and count that many players from you, the way "
                f"the arrows point. {top_roll}. Steal gives your debts away.",
            ),
            gamble=(
                "Gambles",
                "A d10 is a ten-sided die. Roll low enough and one debt is gone. "
                f"Roll too high and {loss}.",
            ),
            reverse=("Reversing", f"Reverse turns the arrows round. {reversal}"),
            ending=(
                "The end, and ties",
                f"If {limit}the deck runs out first, the fewest debts win. "
                "Players who tie share the win.",
            ),
        ),
    }
