"""How to play, for the terminal, in the numbers of the rule set at hand."""

from cardrules._core.wording import counted
from duelcreatures import HeroStats, Rules, TierStats, describe

OPTIONS = {
    "classes": '"any" lets that seat choose; or name a class',
    "hand_size": "a hand is refilled to this each round",
    "lanes": "slots on each side",
    "starting_mana": "mana in round 1",
    "mana_growth_rounds": "rounds for each +1 mana",
    "max_mana": "where that growth stops",
    "second_seat_bonus": "extra mana for seat 1 in round 1",
    "defence_percent": "the share of defence taken off each hit",
    "min_damage": "the least that a hit does",
    "hero_attack_cost": "in hero mana",
    "fatigue_damage": "for each card that cannot be drawn",
    "max_rounds": "the game is then a draw",
    "tiers": "The army. Each stat is rolled from [lowest, highest].",
    "hero": "The hero, before its class's bonus.",
    "class_bonuses": "What each class adds. extra_mana is added again every extra_mana_rounds.",
}


def _rolls(row: HeroStats | TierStats) -> str:
    stats = {"attack": row.attack, "defence": row.defence, "health": row.health}
    return ", ".join(f"{name} {low}-{high}" for name, (low, high) in stats.items())


def how_to_play(rules: Rules) -> str:
    bonus = rules.second_seat_bonus
    lines = [
        "Bring the enemy hero to 0 health. Stats are written attack/defence/health.",
        "",
        f"Each turn you get fresh mana: {rules.starting_mana} at first, and 1 more every "
        f"{counted(rules.mana_growth_rounds, 'round')}, up to {rules.max_mana}. "
        + (f"The second player has {bonus} more in round 1. " if bonus else "")
        + "Spend it to summon creatures into your empty lanes. A creature blocks at once, and "
        "from your next turn on it attacks when you end the turn: it hits the creature opposite, "
        "or the hero if there is none.",
        "",
        f"A hit does its attack less {rules.defence_percent}% of the target's defence, and at "
        f"least {rules.min_damage}. Wounds stay. Hero mana keeps, and for {rules.hero_attack_cost} "
        "your hero hits any enemy creature or the enemy hero.",
        "",
        f"After each round your hand is refilled to {rules.hand_size}. Each card that your deck "
        f"cannot give costs your hero {rules.fatigue_damage} health. "
        f"After round {rules.max_rounds} the game is a draw.",
        "",
        f"{'Hero':<11} {_rolls(rules.hero)}",
        *(
            f"{f'{row.count} {tier}':<11} {_rolls(row)}, for {row.cost} mana"
            for tier, row in rules.tiers.items()
        ),
        "",
        *(f"{hero_class}: {describe(gift)}" for hero_class, gift in rules.class_bonuses.items()),
    ]
    return "\n".join(lines)
