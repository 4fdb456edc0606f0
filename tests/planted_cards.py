"""Cards whose right verdict is plain from the rules, to plant in a balance report."""

import debtcycle as dc
import duelcreatures as du
from duelcreatures import Effect

STRONG, WEAK, NEVER = "clearly too strong", "clearly too weak", "never played"
SILVER = {"cost": 5, "attack": (5, 8), "defence": (3, 4), "health": (16, 20)}
GOLD = {"cost": 7, "attack": (9, 12), "defence": (5, 6), "health": (26, 30)}


def _plays(*effects):
    return {"on_play": [dc.Effect(**effect) for effect in effects]}


# Each has the fields of a `CardDesign`, and what must be said of it: `None` if it is sound.
PLANTED = {
    du: {
        "wins at once": ({"cost": 0, "on_summon": [Effect(damage=999, to="enemy_hero")]}, STRONG),
        "cheap Griffin": (
            {
                "tier": "gold",
                "cost": 3,
                "keywords": ["charge"],
                "on_summon": [Effect(damage=2, to="opposite")],
            },
            STRONG,
        ),
        "kills all, each turn": ({"cost": 4, "on_turn": [Effect(damage=50, to="enemies")]}, STRONG),
        "dear giant": ({"cost": 8, "attack": 60, "health": 200}, STRONG),
        "endless hero mana": ({"cost": 5, "on_summon": [Effect(hero_mana=60)]}, STRONG),
        "costs 99": ({"tier": "gold", "cost": 99}, NEVER),
        "loses at once": ({"on_summon": [Effect(damage=999, to="own_hero")]}, NEVER),
        "free Silver": ({"tier": "silver", "cost": 0}, "better than Silver in every way"),
        "Gold with ward": ({"tier": "gold", "keywords": ["ward"]}, "better than Gold in every way"),
        "dear Bronze": ({"cost": 4}, "worse than Bronze in every way"),
        "Bronze": ({}, None),
        "Gold": ({"tier": "gold"}, None),
        "Silver, written out": (SILVER, None),
        "Gold, written out": (GOLD, None),
        "fierce, frail Silver": (SILVER | {"attack": (6, 9), "health": (13, 17)}, None),
        "mild, hardy Gold": (GOLD | {"attack": (8, 11), "health": (28, 32)}, None),
        "dearer Silver that guards": (SILVER | {"cost": 6, "keywords": ["guard"]}, None),
    },
    dc: {
        "wins at once": (_plays({"discard_debt": 99}), STRONG),
        "a debt for everyone else": (_plays({"give_debt": 2, "to": "others"}), STRONG),
        "may win at once": (_plays({"discard_debt": 99, "odds": 7}), STRONG),
        "only helps the others": (_plays({"discard_debt": 2, "to": "others"}), NEVER),
        "does nothing": (_plays(), NEVER),
        "Discard x2": (_plays({"discard_debt": 2}), "better than Discard in every way"),
        "Gamble 10%": (
            _plays({"discard_debt": 1, "odds": 1}),
            "worse than Gamble 30% in every way",
        ),
        "Steal x2": (_plays({"give_debt": 2, "to": "rolled"}), None),
        "Reverse": (_plays({"reverse": True}), None),
        "Gamble 60%": (_plays({"discard_debt": 1, "odds": 6}), None),
        "Steal from the next": (_plays({"give_debt": 1, "to": "next"}), None),
        "two at even odds": (_plays({"discard_debt": 2, "odds": 5}), None),
    },
}


def verdict_on(game, fields, count, **how):
    """What a report says of the cards, with `count` copies of this one among them."""
    rules = game.Rules(cards={"planted": game.CardDesign(count=count, **fields)})
    return game.balance(rules, **how).findings["house"][-1]


def is_right(verdict, expected):
    if expected is None:
        return verdict == "Cards: None is clearly out of line."
    return expected in verdict and verdict.startswith("Cards: Planted")
