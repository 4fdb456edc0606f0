"""`_players/traits.py`'s tuples as records."""

from typing import Annotated, Any

import numpy as np

from cardrules._core.card_lists import MAX_OWN_CARDS
from cardrules._fast.structs import Cells, Struct, filled
from duelcreatures._engine.cards import HeroClass, Tier
from duelcreatures._engine.designs import STATS
from duelcreatures._engine.rules import MAX_OWN_CLASSES, Rules
from duelcreatures._players.traits import GRADES, IMPACT_FEATURES, KNOWN_KEYWORDS, traits_of


class Powers(Struct):
    has_effects: int
    burn: int
    mend: int
    sting: int
    regrowth: int
    growth: int
    hero_mana: int
    last_burn: int
    last_mend: int
    last_sting: int
    in_lane: Annotated[Cells[float], np.float32, IMPACT_FEATURES]
    in_hand: Annotated[Cells[float], np.float32, IMPACT_FEATURES]


class Army(Struct):
    powers: Powers
    plain: int
    grades: Annotated[Cells[int], np.int64, GRADES]
    costs: Annotated[Cells[float], np.float64, GRADES]
    typical: Annotated[Cells[int], np.int64, len(STATS)]
    strong: Annotated[Cells[int], np.int64, len(STATS)]
    contents: Annotated[Cells[float], np.float32, len(KNOWN_KEYWORDS) + IMPACT_FEATURES]


class Traits(Struct):
    kinds: Annotated[Cells[Powers], Powers.dtype, len(Tier) + MAX_OWN_CARDS]
    armies: Annotated[Cells[Army], Army.dtype, len(HeroClass) + MAX_OWN_CLASSES]
    hero_health: Annotated[float, np.float64]
    mana_unit: Annotated[float, np.float64]
    aims_at_random: int


def pack_traits(rules: Rules) -> Any:
    traits = traits_of(rules)
    rows = {
        "kinds": np.array([*traits.kinds], Powers.dtype),
        "armies": np.array([*traits.armies], Army.dtype),
    }
    return filled(Traits, **traits._asdict() | rows)[0]
