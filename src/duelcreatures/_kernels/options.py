"""From `Rules` to the tables that the kernels read."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from cardrules._core.errors import InvalidRules
from cardrules._fast.bits import bits_of
from cardrules._fast.structs import filled
from duelcreatures._engine.card_list import CardKind
from duelcreatures._engine.cards import HeroClass, Tier
from duelcreatures._engine.designs import MAX_MANA, STATS, TRIGGERS
from duelcreatures._engine.rules import Rules
from duelcreatures._kernels.board import (
    MAX_ARMY,
    NO_CLASS,
    Bonus,
    EffectList,
    EffectRow,
    Kind,
    Options,
    Ranges,
)
from duelcreatures._kernels.traits import pack_traits
from duelcreatures._players.appraisal import appraisals, class_rankings
from duelcreatures._players.codes import CodedList, coded, keyword_bits
from duelcreatures._players.scoring import Appraisal
from duelcreatures._rl.effect_columns import effect_numbers


def pack_rules(rules: Rules) -> NDArray[np.void]:
    if rules.army_size > MAX_ARMY:
        problem = f"the compiled simulator holds armies of up to {MAX_ARMY}, not {rules.army_size}"
        raise InvalidRules("army_size", problem)
    designs, known = rules.card_list, appraisals(rules)
    costs = sorted({design.cost for design in designs.values()})
    keywords = keyword_bits({word for design in designs.values() for word in design.keywords})
    bonuses = [_pack_bonus(rules, hero_class, costs) for hero_class in rules.class_bonuses]
    # Every other field is passed on, so one that a record lacks is an error and never ignored.
    fields = _fields(rules, "tiers", "cards") | {
        "players": rules.players,
        "hero": _pack_ranges(rules.hero),
        "classes": [pack_class(rules, fixed) for fixed in rules.classes],
        "offered": bits_of(pack_class(rules, each) for each in rules.offered_classes),
        "class_count": len(rules.class_bonuses),
        "keywords": keywords,
        "sideways": any(kind.sideways for kind in known.values()),
        "own_cards": bool(rules.cards),
        "best_class": [
            _first_offered(rules, ranking) for ranking in class_rankings(rules).values()
        ],
        "costs_within": np.searchsorted(costs, np.arange(MAX_MANA + 1), side="right"),
        "class_bonuses": np.concatenate(bonuses),
        "kinds": np.concatenate([_pack_kind(designs[name], known[name]) for name in designs]),
        "traits": pack_traits(rules),
    }
    return filled(Options, **fields)


def pack_class(rules: Rules, hero_class: HeroClass | None) -> int:
    return NO_CLASS if hero_class is None else [*rules.class_bonuses].index(hero_class)


def _first_offered(rules: Rules, ranking: list[HeroClass]) -> int:
    return pack_class(rules, next((row for row in ranking if row in rules.offered_classes), None))


def _fields(row: Any, *left_out: str) -> dict[str, Any]:
    return attrs.asdict(row, recurse=False, filter=attrs.filters.exclude(*left_out))


def _pack_ranges(row: object) -> Any:
    return filled(Ranges, **{stat: getattr(row, stat) for stat in STATS})[0]


def _pack_effects(effects: CodedList) -> NDArray[np.void]:
    return filled(
        EffectList, count=effects.count, items=np.array([*effects.items], EffectRow.dtype)
    )


def _pack_kind(design: CardKind, appraisal: Appraisal) -> NDArray[np.void]:
    return filled(
        Kind,
        cost=design.cost,
        keywords=keyword_bits(design.keywords),
        ranges=_pack_ranges(design),
        effects=np.concatenate([*map(_pack_effects, appraisal.effects)]),
        price=appraisal.price,
        plain=appraisal.plain,
        sideways=appraisal.sideways,
        features=effect_numbers(design),
    )


def _pack_bonus(rules: Rules, hero_class: HeroClass, costs: list[int]) -> NDArray[np.void]:
    bonus, known, names = rules.class_bonuses[hero_class], appraisals(rules), [*rules.card_list]
    army = [name for name, copies in rules.army(hero_class).items() for _ in range(copies)]
    designs = [rules.card_list[name] for name in army]
    cost_of = [design.cost for design in designs]
    return filled(
        Bonus,
        **_fields(bonus, "deck", "on_turn", "offered", "title"),
        on_turn=_pack_effects(coded(bonus.on_turn))[0],
        army=(1 << len(army)) - 1,
        members=[_where([design.tier is tier for design in designs]) for tier in Tier],
        triggered=[
            _where([known[name].effects[when].count for name in army])
            for when in range(len(TRIGGERS))
        ],
        affordable=[_where([cost <= most for cost in cost_of]) for most in (-1, *costs)],
        kind_of=[*map(names.index, army)],
        cost_of=cost_of,
    )


def _where(tests: Sequence[object]) -> int:
    return bits_of(number for number, holds in enumerate(tests) if holds)
