"""A card's keywords and effects as numbers. They are the same columns for every card list."""

from collections import Counter

from duelcreatures._engine.card_list import CardKind
from duelcreatures._engine.designs import TARGETS, TRIGGERS, VERBS

_VERBS = (*VERBS, *(f"less_{verb}" for verb in ("attack", "defence")))
_AIMS = tuple(f"{way}_{to}" for way in ("helps", "harms") for to in TARGETS)

EFFECT_FEATURES = tuple(f"{when}_{word}" for when in TRIGGERS for word in (*_VERBS, *_AIMS))


def effect_numbers(design: CardKind) -> list[int]:
    """For each list, the sum of the amounts of each verb, and of those aimed at each target."""
    sums = Counter[str]()
    for when in TRIGGERS:
        for effect in getattr(design, when):
            verb = effect.verb if effect.amount >= 0 else f"less_{effect.verb}"
            way = "harms" if effect.verb == "damage" or effect.amount < 0 else "helps"
            sums[f"{when}_{verb}"] += abs(effect.amount)
            sums[f"{when}_{way}_{effect.to}"] += abs(effect.amount)
    return [sums[feature] for feature in EFFECT_FEATURES]
