"""A card's English, from its effects."""

from cardrules._core.wording import counted
from debtcycle._engine.designs import CardDesign, Effect, Target

_WHO: dict[Target | None, str] = {
    "self": "yourself",
    "rolled": "a rolled target",
    "next": "the next player",
    "others": "each other player",
    "everyone": "each player",
    "fewest_debts": "the rival with the fewest debts",
}


def card_text(design: CardDesign) -> str:
    return " ".join(map(effect_text, design.on_play)) or "Does nothing."


def effect_text(effect: Effect) -> str:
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
