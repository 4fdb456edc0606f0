"""The options of a game."""

from collections.abc import Mapping, Sequence
from typing import final

import attrs

from cardrules._core.checks import instance, settle, sized
from cardrules._core.errors import InvalidRules
from cardrules._core.reprs import changed_fields_repr
from cardrules._core.rule_table import RuleTable, whole_table
from duelcreatures._engine.cards import HeroClass, Tier
from duelcreatures._engine.tables import (
    MAX_MANA,
    MAX_ROUNDS,
    MAX_STAT,
    PUBLISHED_BONUSES,
    PUBLISHED_HERO,
    PUBLISHED_TIERS,
    STATS,
    ClassBonus,
    HeroStats,
    TierStats,
)

MAX_LANES = 32
MAX_PERCENT = 1_000


def _tiers(rows: Mapping[Tier, TierStats]) -> RuleTable[Tier, TierStats]:
    table = whole_table("tiers", Tier, rows)
    for tier, row in table.items():
        instance(f"tiers.{tier.name.lower()}", row, TierStats)
    return table


def _bonuses(rows: Mapping[HeroClass, ClassBonus]) -> RuleTable[HeroClass, ClassBonus]:
    table = whole_table("class_bonuses", HeroClass, rows)
    for hero_class, row in table.items():
        instance(f"class_bonuses.{hero_class.name.lower()}", row, ClassBonus)
    return table


def _classes(classes: Sequence[HeroClass | None]) -> tuple[HeroClass | None, HeroClass | None]:
    first, second = (
        None if given is None else instance("classes", given, HeroClass)
        for given in sized("classes", classes, 2)
    )
    return first, second


_TIERS = _tiers(PUBLISHED_TIERS)
_BONUSES = _bonuses(PUBLISHED_BONUSES)


@final
@attrs.frozen(kw_only=True, cache_hash=True, repr=False)
class Rules:
    """A rule set, checked when built. The defaults are the published game."""

    tiers: RuleTable[Tier, TierStats] = attrs.field(default=_TIERS, converter=_tiers)
    hero: HeroStats = PUBLISHED_HERO
    class_bonuses: RuleTable[HeroClass, ClassBonus] = attrs.field(
        default=_BONUSES, converter=_bonuses
    )
    classes: tuple[HeroClass | None, HeroClass | None] = attrs.field(
        default=(None, None), converter=_classes
    )
    hand_size: int = 6
    lanes: int = 5
    starting_mana: int = 5
    mana_growth_rounds: int = 3
    max_mana: int = 10
    second_seat_bonus: int = 0
    defence_percent: int = 50
    min_damage: int = 1
    hero_attack_cost: int = 10
    fatigue_damage: int = 1
    max_rounds: int = 100

    def __attrs_post_init__(self) -> None:
        instance("hero", self.hero, HeroStats)
        if not self.army_size:
            raise InvalidRules("tiers", "must hold at least one creature")
        settle(
            self,
            hand_size=(1, self.army_size),
            lanes=(1, MAX_LANES),
            starting_mana=(0, MAX_MANA),
            mana_growth_rounds=(1, MAX_ROUNDS),
            max_mana=(0, MAX_MANA),
            second_seat_bonus=(0, MAX_MANA),
            defence_percent=(0, MAX_PERCENT),
            min_damage=(0, MAX_STAT),
            hero_attack_cost=(1, MAX_MANA),
            fatigue_damage=(0, MAX_STAT),
            max_rounds=(1, MAX_ROUNDS),
        )
        self._check_lowest_rolls("hero", "hero", self.hero)
        for tier, row in self.tiers.items():
            self._check_lowest_rolls(f"tiers.{tier.name.lower()}", "creature", row)

    def _check_lowest_rolls(self, field: str, card: str, row: HeroStats | TierStats) -> None:
        for hero_class, bonus in self.class_bonuses.items():
            for stat in STATS:
                lowest = getattr(row, stat)[0] + getattr(bonus, f"{card}_{stat}")
                least = 1 if stat == "health" else 0
                if lowest < least:
                    cause = f"class_bonuses.{hero_class.name.lower()}.{card}_{stat}"
                    problem = f"can be {lowest} with {cause}, but must be at least {least}"
                    raise InvalidRules(f"{field}.{stat}", problem)

    @classmethod
    def balanced(cls) -> "Rules":
        """The smallest change found that evens out classes and seats in expert play.

        Seat 1 has 3 more mana in round 1, and a Wizard's extra mana grows every round.
        """
        bonuses = _BONUSES.replace(HeroClass.WIZARD, extra_mana_rounds=1)
        return cls(class_bonuses=bonuses, second_seat_bonus=3)

    @property
    def players(self) -> int:
        """Always 2."""
        return 2

    @property
    def army_size(self) -> int:
        """Creatures in each army. Seat 0's ids start at 0, and seat 1's at this number."""
        return sum([row.count for row in self.tiers.values()])

    def mana(self, round: int, seat: int, hero_class: HeroClass) -> int:
        """DU6: the mana with which `seat` starts its turn in `round`."""
        bonus = self.class_bonuses[hero_class]
        grown = self.starting_mana + (round - 1) // self.mana_growth_rounds
        mana = grown if grown < self.max_mana else self.max_mana
        mana += round // bonus.extra_mana_rounds * bonus.extra_mana
        return mana + self.second_seat_bonus if seat == 1 and round == 1 else mana

    def damage(self, attack: int, defence: int) -> int:
        """DU9: what one hit takes from a creature or a hero."""
        damage = attack - defence * self.defence_percent // 100
        return damage if damage > self.min_damage else self.min_damage

    def __repr__(self) -> str:
        return changed_fields_repr(self)


DEFAULT_RULES = Rules()
