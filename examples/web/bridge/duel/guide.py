"""How to play the Duel, in a player's words and with the numbers of the rule set."""

import attrs

import duelcreatures
from duelcreatures import GLOSSARY, HeroClass, Rules

from ..frontend import Data, topics
from .creatures import ANIMALS, CAST

_STATS = ("attack", "defence", "health")
_TRIGGERS = ("on_summon", "on_death", "on_turn")


def guide(rules: Rules) -> Data:
    choices = [(given,) if given else rules.offered_classes for given in rules.classes]
    return {
        "cast": CAST,
        "army_size": rules.army_size,
        "cards": {
            name: _card(name, rules)
            for name in rules.card_list
            if name in rules.cards or any(name in rules.army(each) for each in rules.class_bonuses)
        },
        "classes": {each.name.lower(): _class(each, rules) for each in rules.class_bonuses},
        "choices": [[each.name.lower() for each in classes] for classes in choices],
        "topics": _topics(rules),
    }


def _card(name: str, rules: Rules) -> Data:
    kind = rules.card_list[name]
    copies = [f"{kind.count} in the usual army"] if kind.count else []
    copies += [
        f"{bonus.deck[name]} in the {rules.title(each)}'s deck"
        for each, bonus in rules.class_bonuses.items()
        if bonus.deck and bonus.deck.get(name)
    ]
    return {
        "title": rules.title(name),
        "text": duelcreatures.describe(attrs.evolve(kind, keywords=())),  # They get icons.
        "tier": kind.tier.name.lower(),
        "cost": kind.cost,
        "ranges": {stat: list(getattr(kind, stat)) for stat in _STATS},
        "keywords": list(kind.keywords),
        "triggers": [trigger for trigger in _TRIGGERS if getattr(kind, trigger)],
        "copies": f"{', '.join(copies) or 'In no army'}.",
        "animal": next((word for word in name.split("_") if word in ANIMALS), None),
        "own": name in rules.cards,
    }


def _class(hero_class: HeroClass, rules: Rules) -> Data:
    bonus = rules.class_bonuses[hero_class]
    # The hero's own bonuses are left out of the text, since its stats are shown with them added.
    perks = attrs.evolve(bonus, hero_attack=0, hero_defence=0, hero_health=0)
    return {
        "title": rules.title(hero_class),
        "text": duelcreatures.describe(perks, rules),
        "hero": {
            stat: [end + getattr(bonus, f"hero_{stat}") for end in getattr(rules.hero, stat)]
            for stat in _STATS
        },
        "offered": bonus.offered,
        "own": hero_class not in list(HeroClass),
    }


def _topics(rules: Rules) -> Data:
    share = {50: "half the defence, rounded down", 100: "the defence"}.get(
        rules.defence_percent, f"{rules.defence_percent}% of the defence, rounded down"
    )
    used = {keyword for kind in rules.card_list.values() for keyword in kind.keywords}
    unless = " A card's own text comes first." if rules.cards else ""
    refill = f"Your hand refills to {rules.hand_size} after each round."
    fatigue = (
        f"Each card that your deck cannot supply costs {rules.fatigue_damage} health, every round."
    )
    return topics(
        goal=(
            "Bring down their hero",
            "A hero that has no health left loses. The sword is attack, the "
            "shield is defence and the heart is health.",
        ),
        mana=("Mana", _mana(rules)),
        asleep=(
            "zz means asleep",
            "A new creature blocks its lane at once, but attacks only from your next turn."
            + unless,
        ),
        combat=(
            "Ending your turn",
            "Each creature that is awake hits the one opposite, or the hero if that lane is "
            f"empty. Nothing strikes back. Red tags show what will happen.{unless}",
        ),
        damage=(
            "Damage",
            f"A hit deals the attack less {share}, and at least {rules.min_damage}. "
            f"So 7 attack on 3 defence deals {rules.damage(7, 3)}. Wounds stay from turn to turn.",
        ),
        hero_attack=(
            "Hero attack",
            f"Hero mana builds up from round to round. For {rules.hero_attack_cost}, your "
            "hero hits any enemy creature, or their hero even through a full line.",
        ),
        fatigue=("An empty deck hurts", f"{refill} {fatigue}")
        if rules.fatigue_damage
        else ("The deck", f"{refill} An empty deck does no harm."),
        ending=(
            "Ties",
            "It is a tie if empty decks finish both heroes in the same round, or if both "
            f"outlast round {rules.max_rounds}.",
        ),
        **{word: (word.capitalize(), text) for word, text in GLOSSARY.items() if word in used},
    )


def _mana(rules: Rules) -> str:
    first = min(rules.starting_mana, rules.max_mana)
    rounds = rules.mana_growth_rounds
    growth = (
        f"1 more every {'round' if rounds == 1 else f'{rounds} rounds'}, up to {rules.max_mana}"
    )
    text = f"The blue number is a card's cost. Mana refills each turn: {first}"
    text += f" at first, and {growth}." if first < rules.max_mana else "."
    if richer := [each for each, bonus in rules.class_bonuses.items() if bonus.extra_mana]:
        who = f"The {rules.title(richer[0])} gains" if len(richer) == 1 else "Some classes gain"
        text += f" {who} more on top."
    if rules.second_seat_bonus:
        text += f" The second player has {rules.second_seat_bonus} more in round 1."
    return text
