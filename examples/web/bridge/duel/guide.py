"""How to play the Duel, in a player's words and with the numbers of the rule set."""

import attrs

import duelcreatures
from duelcreatures import ClassBonus, Rules

from ..frontend import Data, counted, topics
from .creatures import CREATURES


def guide(rules: Rules) -> Data:
    share = {50: "half the defence, rounded down", 100: "the defence"}.get(
        rules.defence_percent, f"{rules.defence_percent}% of the defence, rounded down"
    )
    return {
        "creatures": CREATURES,
        "classes": {
            hero_class.name.lower(): {
                "title": str(hero_class),
                "text": _perks(bonus),
                "hero": _hero_ranges(rules, bonus),
            }
            for hero_class, bonus in rules.class_bonuses.items()
        },
        "topics": topics(
            goal=(
                "Bring down their hero",
                "You win when the other hero has no health left. The sword is attack, the "
                "shield is defence and the heart is health.",
            ),
            mana=(
                "Mana",
                "The blue number is a card's cost. Mana refills each turn: "
                f"{rules.starting_mana} at first, and 1 more every "
                f"{counted(rules.mana_growth_rounds, 'round')}, up to {rules.max_mana}.",
            ),
            asleep=(
                "zz means asleep",
                "A new creature blocks its lane at once, but attacks only from your next turn.",
            ),
            combat=(
                "Ending your turn",
                "Each creature that is awake hits the one opposite, or the hero if that lane is "
                "empty. Nothing strikes back. Red tags show what will happen.",
            ),
            damage=(
                "Damage",
                f"A hit deals the attack less {share}, and at least {rules.min_damage}. "
                f"So 7 attack on 3 defence deals {rules.damage(7, 3)}. Wounds never heal.",
            ),
            hero_attack=(
                "Hero attack",
                f"Hero mana builds up from round to round. For {rules.hero_attack_cost}, your "
                "hero hits any enemy creature, or their hero even through a full line.",
            ),
            fatigue=(
                "An empty deck hurts",
                f"Your hand refills to {rules.hand_size} after each round. Each card that your "
                f"deck cannot supply costs {rules.fatigue_damage} health, every round.",
            ),
            ending=(
                "Ties",
                "It is a tie if empty decks finish both heroes in the same round, or if both "
                f"outlast round {rules.max_rounds}.",
            ),
            rules=(
                "Half and Full defence",
                "The designer's rules do not say what defence does. With Half, the classes are "
                "fairly even. With Full, all of it counts, which favours Gollum.",
            ),
        ),
    }


def _perks(bonus: ClassBonus) -> str:
    """The hero's own bonuses are left out, since its stats are shown with them added."""
    return duelcreatures.describe(attrs.evolve(bonus, hero_attack=0, hero_defence=0, hero_health=0))


def _hero_ranges(rules: Rules, bonus: ClassBonus) -> Data:
    return {
        stat: [end + getattr(bonus, f"hero_{stat}") for end in getattr(rules.hero, stat)]
        for stat in ("attack", "defence", "health")
    }
