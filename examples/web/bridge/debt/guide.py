"""How to play The Debt Cycle, in a player's words and with the numbers of the rule set."""

import debtcycle
from debtcycle import Card, Rules

from ..frontend import Data, counted, topics

_PICTURES = {
    "give_debt": "steal",
    "swap_debts": "swap",
    "take_card": "take",
    "discard_debt": "discard",
    "draw": "draw",
    "reverse": "reverse",
    "extra_plays": "double",
}


def guide(rules: Rules) -> Data:
    limit = f"round {rules.max_rounds} ends or " if rules.max_rounds else ""
    choice = "must play a card if they can" if rules.must_play else "plays one card or passes"
    top_roll = "It can come back round to you" if rules.self_target else "It never lands on you"
    penalty = rules.lost_gamble_draws
    loss = f"you draw {counted(penalty, 'card')}" if penalty else "that part of it does nothing"
    reversal = (
        "Everyone else then plays again, and you go first from then on."
        if rules.reverse_restarts
        else "Everyone still gets one turn in the round."
    )
    return {
        "opening": "Round 1",
        "cards": {card.name.lower(): _card(card, rules) for card in rules.card_list},
        "topics": topics(
            goal=(
                "Get out of debt",
                f"Get rid of your {counted(rules.starting_debt, 'debt')}, the red cards. You win "
                "if you have none once a card has finished. Each round, draw a card and play one.",
            ),
            round=(
                "A round",
                "First everyone draws. A Debt joins your debts; any other card goes to your "
                f"hand. Then each player in turn {choice}.",
            ),
            target=(
                "Rolled targets",
                "A die is rolled, and the target is that many players on from you, the way the "
                f"arrows point. {top_roll}.",
            ),
            gamble=(
                "Gambles",
                "A d10 is a ten-sided die. Roll low enough and the card works. "
                f"Roll too high and {loss}.",
            ),
            reverse=("Reversing", f"The arrows turn round. {reversal}"),
            ending=(
                "The end, and ties",
                f"If {limit}the deck runs out first, the fewest debts win. "
                "Players who tie share the win.",
            ),
        ),
    }


def _card(card: Card, rules: Rules) -> Data:
    design = rules.card_list[card]
    effects = design.on_play
    pictures = ["gamble" if effect.odds else _PICTURES[effect.verb] for effect in effects]
    explained_by = {
        "goal": card is Card.DEBT,
        "gamble": any(effect.odds for effect in effects),
        "target": any(effect.to == "rolled" for effect in effects),
        "reverse": any(effect.reverse for effect in effects),
    }
    return {
        "title": rules.title(card),
        "text": debtcycle.describe(card, rules),
        "count": design.count,
        "picture": "debt" if card is Card.DEBT else next(iter(pictures), "emblem"),
        "topics": [topic for topic, needed in explained_by.items() if needed],
        "own": card not in list(Card),
    }
