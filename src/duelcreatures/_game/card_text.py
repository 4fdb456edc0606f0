"""A card's or a class's English, from its keywords and effects."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from cardrules._core.wording import counted, every
from duelcreatures._engine.card_list import CardKind
from duelcreatures._engine.cards import Keyword
from duelcreatures._engine.designs import STATS, CardDesign, ClassBonus, Effect, Target, Trigger
from duelcreatures._engine.rules import Rules

GLOSSARY: Mapping[Keyword, str] = MappingProxyType(
    {
        "charge": "It can attack in the turn in which it is summoned.",
        "defender": "It never attacks.",
        "guard": "It takes the hits of unblocked enemy creatures in the lanes beside it.",
        "ward": "It ignores the first damage that it would take.",
        "lethal": "Any creature that its hit damages dies, however small the damage.",
        "drain": "Its hero gains its hit's damage as health, up to what the target had.",
        "trample": "Damage of its hit beyond a creature's health goes to the enemy hero.",
    }
)

_WHEN: dict[Trigger, str] = {
    "on_summon": "When it is summoned",
    "on_death": "When it dies",
    "on_turn": "At the start of your turn",
}
_WHOM: dict[Target | None, str] = {
    "own_hero": "your hero",
    "enemy_hero": "the enemy hero",
    "self": "this creature",
    "opposite": "the creature opposite",
    "neighbours": "each creature beside it",
    "allies": "each of your other creatures",
    "enemies": "each enemy creature",
    "random_enemy": "a random enemy creature",
}


def card_text(card: CardKind | CardDesign, keywords: Iterable[Keyword] | None = None) -> str:
    """Empty for a plain creature. `keywords` are those that it still has."""
    words = [f"{word.capitalize()}." for word in (card.keywords if keywords is None else keywords)]
    lists = [_list(when, getattr(card, when)) for when in _WHEN if getattr(card, when)]
    return " ".join(words + lists)


def class_text(bonus: ClassBonus, rules: Rules) -> str:
    parts = []
    for card, label in (("hero", "hero"), ("creature", "creatures")):
        changes = [f"{n:+} {stat}" for stat in STATS if (n := getattr(bonus, f"{card}_{stat}"))]
        if changes:
            parts.append(f"{label} {', '.join(changes)}")
    parts.append(f"{bonus.hero_mana} hero mana a round")
    if bonus.extra_mana:
        parts.append(f"+{bonus.extra_mana} mana {every(bonus.extra_mana_rounds)}")
    text = "; ".join(parts).capitalize() + "."
    if bonus.on_turn:
        text += " " + _list("on_turn", bonus.on_turn).replace("your other", "your")
    if bonus.deck is not None:
        copies = [f"{n} {rules.title(name)}" for name, n in bonus.deck.items() if n]
        text += f" Deck: {', '.join(copies)}."
    return text


def _list(when: Trigger, effects: Iterable[Effect]) -> str:
    deeds = [
        deed(effect) + (" if it is your turn" if when == "on_death" and effect.mana else "")
        for effect in effects
    ]
    return f"{_WHEN[when]}, {', then '.join(deeds)}."


def deed(effect: Effect) -> str:
    n, whom = effect.amount, _WHOM.get(effect.to)
    if effect.verb in STATS:
        return f"give {whom} {n:+} {effect.verb}"
    return {
        "damage": f"deal {n} damage to {whom}",
        "draw": f"draw {counted(n, 'card')}, or until your hand is full",
        "mana": f"gain {n} mana",
        "hero_mana": f"gain {n} hero mana",
    }[effect.verb]
