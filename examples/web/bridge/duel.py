"""What the page needs to know about The Duel of Creatures."""

from collections.abc import Sequence

import duelcreatures
from duelcreatures import Action, Event, Rules, View, agents

from .session import Data, Frontend, chosen

_PRESETS = {"half": Rules(), "full": Rules(defence_percent=100)}


def _classes(rules: Rules) -> Data:
    return {
        hero_class.name.lower(): {"title": str(hero_class), "text": duelcreatures.describe(bonus)}
        for hero_class, bonus in rules.class_bonuses.items()
    }


def _details(view: View, events: Sequence[Event]) -> Data:
    rules, attack = view.rules, view.own.hero.attack
    return {
        "classes": _classes(rules),
        "full_mana": [
            0 if side.hero_class is None else rules.mana(view.round, seat, side.hero_class)
            for seat, side in enumerate(view.sides)
        ],
        "damage_to_hero": rules.damage(attack, view.enemy.hero.defence),
        "damage_to_lanes": [
            None if foe is None else rules.damage(attack, foe.defence) for foe in view.enemy.lanes
        ],
    }


def _help(view: View) -> list[tuple[str, str]]:
    rules = view.rules
    return [
        ("Goal", "Bring the enemy hero to 0 health."),
        (
            "Summoning",
            "Spend mana to put creatures in your empty lanes. Mana refills each turn and grows "
            "with the rounds. A new creature blocks at once, and attacks from your next turn.",
        ),
        (
            "Combat",
            "When you end your turn, each ready creature hits the one opposite, or the enemy "
            "hero if that lane is empty. Nothing strikes back, and wounds stay.",
        ),
        (
            "Damage",
            f"Attack, less {rules.defence_percent}% of the target's defence, "
            f"and at least {rules.min_damage}.",
        ),
        (
            "Hero attack",
            f"Hero mana builds up each round. For {rules.hero_attack_cost}, your hero hits any "
            "enemy creature, or the enemy hero.",
        ),
        (
            "Cards",
            f"Hands refill to {rules.hand_size} after each round. Each card that your deck "
            f"cannot supply costs {rules.fatigue_damage} health.",
        ),
        *((entry["title"], entry["text"]) for entry in _classes(rules).values()),
    ]


FRONTEND: Frontend[View, Action, Event] = Frontend(
    game=duelcreatures.GAME,
    levels={
        "easy": agents.random_move,
        "normal": agents.heuristic,
        "hard": agents.Search(iterations=1_000, seconds=1.0),
    },
    rules=lambda options: chosen(options, "defence", _PRESETS),
    details=_details,
    help=_help,
    unlogged=(duelcreatures.TurnStarted, duelcreatures.CardDrawn),
)
