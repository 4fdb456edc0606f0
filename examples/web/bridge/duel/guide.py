"""How to play the Duel, in a player's words and with the numbers of the rule set."""

import attrs

import duelcreatures
from duelcreatures import ClassBonus, Rules

from ..frontend import Data, counted, topics
from .creatures import CAST


def guide(rules: Rules) -> Data:
    share = {50: "half the defence, rounded down", 100: "the defence"}.get(
        rules.defence_percent, f"{rules.defence_percent}% of the defence, rounded down"
    )
    refill = f"Your hand refills to {rules.hand_size} after each round."
    return {
        "cast": CAST,
        "army_size": rules.army_size,
        "cards": {
            tier.name.lower(): {
                "title": str(tier),
                "text": "",
                "tier": tier.name.lower(),
                "cost": row.cost,
                "own": False,
                "ranges": {
                    stat: list(getattr(row, stat)) for stat in ("attack", "defence", "health")
                },
                "copies": f"{row.count} in each army.",
            }
            for tier, row in rules.tiers.items()
            if row.count
        },
        "choices": [
            [each.name.lower() for each in ([given] if given else rules.class_bonuses)]
            for given in rules.classes
        ],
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
            mana=("Mana", _mana(rules)),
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
                (
                    "An empty deck hurts",
                    f"{refill} Each card that your deck cannot supply costs "
                    f"{rules.fatigue_damage} health, every round.",
                )
                if rules.fatigue_damage
                else ("The deck", f"{refill} An empty deck does no harm.")
            ),
            ending=(
                "Ties",
                "It is a tie if empty decks finish both heroes in the same round, or if both "
                f"outlast round {rules.max_rounds}.",
            ),
        ),
    }


def _mana(rules: Rules) -> str:
    first = min(rules.starting_mana, rules.max_mana)
    growth = (
        f"and 1 more every {counted(rules.mana_growth_rounds, 'round')}, up to {rules.max_mana}"
    )
    text = f"The blue number is a card's cost. Mana refills each turn: {first}"
    text += f" at first, {growth}." if first < rules.max_mana else "."
    if richer := [str(each) for each, row in rules.class_bonuses.items() if row.extra_mana]:
        who = f"The {richer[0]} gains" if len(richer) == 1 else "Some classes gain"
        text += f" {who} more on top."
    if rules.second_seat_bonus:
        text += f" The second player has {rules.second_seat_bonus} more in round 1."
    return text


def _perks(bonus: ClassBonus) -> str:
    """The hero's own bonuses are left out, since its stats are shown with them added."""
    return duelcreatures.describe(attrs.evolve(bonus, hero_attack=0, hero_defence=0, hero_health=0))


def _hero_ranges(rules: Rules, bonus: ClassBonus) -> Data:
    return {
        stat: [end + getattr(bonus, f"hero_{stat}") for end in getattr(rules.hero, stat)]
        for stat in ("attack", "defence", "health")
    }
