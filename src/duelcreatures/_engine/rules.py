"""The options of a game."""

import pkgutil
from collections.abc import Mapping, Sequence
from typing import final

import attrs

from cardrules._core.card_lists import (
    RuleTable,
    check_names,
    own_cards,
    short_repr,
    sparse,
    table_of,
    whole_table,
)
from cardrules._core.checks import instance, settle, sized, within
from cardrules._core.errors import InvalidRules
from cardrules._core.names import NOTHING, is_own, member, member_spellings, no_such
from duelcreatures._engine.card_list import (
    BALANCED_BONUSES,
    BONUSES,
    HERO,
    TIERS,
    CardKind,
    CardList,
    with_proper_deck,
)
from duelcreatures._engine.cards import (
    MAX_MANA,
    MAX_ROUNDS,
    MAX_STAT,
    STATS,
    CardDesign,
    ClassBonus,
    HeroClass,
    HeroStats,
    Tier,
    TierStats,
)

MAX_LANES = 32
MAX_PERCENT = 1_000
MAX_OWN_CLASSES = 12

_PUBLISHED_NAMES = member_spellings([*Tier, *HeroClass])


def _tiers(rows: Mapping[Tier, TierStats]) -> RuleTable[Tier, TierStats]:
    table = whole_table("tiers", Tier, rows)
    for tier, row in table.items():
        instance(f"tiers.{tier.name.lower()}", row, TierStats)
    return table


def _bonuses(rows: Mapping[HeroClass, ClassBonus]) -> RuleTable[HeroClass, ClassBonus]:
    table = whole_table("class_bonuses", HeroClass, rows)
    own = [hero_class.name.lower() for hero_class in table if is_own(hero_class)]
    if len(own) > MAX_OWN_CLASSES:
        problem = f"may have at most {MAX_OWN_CLASSES} own classes, not {len(own)}"
        raise InvalidRules("class_bonuses", problem)
    check_names("class_bonuses", own, _PUBLISHED_NAMES)
    for name in {*own} & {*NOTHING}:
        raise InvalidRules(f"class_bonuses.{name}", "this word means a free choice of class")
    for hero_class, row in table.items():
        instance(f"class_bonuses.{hero_class.name.lower()}", row, ClassBonus)
    return table


def _cards(designs: Mapping[str, CardDesign]) -> RuleTable[str, CardDesign]:
    return own_cards(designs, CardDesign, _PUBLISHED_NAMES)


def _classes(
    classes: Sequence[HeroClass | str | None],
) -> tuple[HeroClass | None, HeroClass | None]:
    first, second = (
        None if given is None or given in NOTHING else member("classes", given, HeroClass)
        for given in sized("classes", classes, 2)
    )
    return first, second


_TIERS = _tiers(TIERS)
_BONUSES = _bonuses(BONUSES)
_NO_CARDS = _cards({})


@final
@sparse("cards")
@attrs.frozen(kw_only=True, cache_hash=True, repr=False)
class Rules(CardList):
    """A rule set. The defaults are the published game, and every option is a keyword.

    It is frozen and hashable, so use `attrs.evolve` to vary one. Every rule set within the limits
    below gives a game that ends. Anything else raises `cardrules.InvalidRules`, which names the
    option. Ids such as DU6 are those of the manual's page of rules.

    An army must have 1 to 300 creatures. Under every class, each card's lowest roll must leave it
    at least 1 health, and at least 0 attack and defence.

    Attributes:
        tiers: A `TierStats` for each `Tier` (DU1). The default is the designer's table.
        hero: The `HeroStats` of every hero (DU1). The default is the designer's.
        class_bonuses: A `ClassBonus` for each published `HeroClass`, and for up to 12 of your
            own (DU2, DU15). The default is the designer's table.
        classes: For each seat, the one class that it may choose, or its name (DU3). By default
            both are `None`, for a free choice.
        hand_size: The cards in a full hand, from 1 to the size of the smallest army (DU3). The
            default is 6.
        lanes: The slots on each side, from 1 to 32 (DU4). The default is 5.
        starting_mana: The mana of round 1, from 0 to 1,000 (DU6). The default is 5.
        mana_growth_rounds: Mana grows by 1 after every this many rounds, from 1 to 10,000
            (DU6). The default is 3.
        max_mana: The most that it grows to, before a class's extra mana, from 0 to 1,000 (DU6).
            The default is 10.
        second_seat_bonus: More mana for seat 1 in round 1, from 0 to 1,000 (DU6). The default
            is 0.
        defence_percent: How much of the defence counts against a hit, from 0 to 1,000 (DU9).
            The default is 50.
        min_damage: The least that a hit deals, from 0 to 10,000 (DU9). The default is 1.
        hero_attack_cost: The hero mana that a hero attack costs, from 1 to 1,000 (DU10). The
            default is 10.
        fatigue_damage: The health that a hero loses for each card that cannot be drawn, from 0
            to 10,000 (DU11). The default is 1.
        max_rounds: The round after which the game is a draw, from 1 to 10,000 (DU12). The
            default is 100.
        cards: Up to 50 cards of your own, each a `CardDesign` under its name (DU14). By default
            there are none.
        card_list: Each kind's `CardKind` under its name: the tiers' plain creatures, and then
            own cards in order of name. This and the next two are worked out from the options.
        offered_classes: What a seat with a free choice may choose.
        army_size: The size of the largest army. Seat 0's ids start at 0, and seat 1's at this
            number.

    Example:
        For four lanes and cheaper Gold creatures::

            Rules(lanes=4, tiers=Rules().tiers.replace(Tier.GOLD, cost=6))
    """

    tiers: RuleTable[Tier, TierStats] = attrs.field(default=_TIERS, converter=_tiers)
    hero: HeroStats = HERO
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
    cards: RuleTable[str, CardDesign] = attrs.field(default=_NO_CARDS, converter=_cards)

    def __attrs_post_init__(self) -> None:
        instance("hero", self.hero, HeroStats)
        self._list_cards(self.tiers, self.cards)
        bonuses = {
            each: with_proper_deck(f"class_bonuses.{each.name.lower()}", bonus, self.card_list)
            for each, bonus in self.class_bonuses.items()
        }
        self._keep(class_bonuses=table_of(bonuses))
        self._list_armies(bonuses)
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
        self._check_classes()
        unused = [name for name in self.card_list if all(name not in self.army(c) for c in bonuses)]
        for hero_class, bonus in bonuses.items():
            self._check_hand_fits(hero_class)
            self._check_lowest_rolls("hero", "hero", self.hero, hero_class)
            for name in [*self.army(hero_class), *(unused if bonus.deck is None else ())]:
                field = f"{'cards' if name in self.cards else 'tiers'}.{name}"
                self._check_lowest_rolls(field, "creature", self.card_list[name], hero_class)

    def _check_classes(self) -> None:
        """DU15: a free seat must have a class to choose."""
        for seat, given in enumerate(self.classes):
            if given is None and not self.offered_classes:
                raise InvalidRules(f"classes[{seat}]", "is free to choose, but no class is offered")
            if given is not None and given not in self.class_bonuses:
                known = [each.name.lower() for each in self.class_bonuses]
                raise InvalidRules(f"classes[{seat}]", no_such("class", given.name.lower(), known))

    def _check_hand_fits(self, hero_class: HeroClass) -> None:
        """DU15: `hand_size` is at most the smallest army."""
        size = sum(self.army(hero_class).values())
        if size < self.hand_size and self._bonuses[hero_class].deck is not None:
            problem = f"has {size} cards, but must have at least hand_size ({self.hand_size})"
            raise InvalidRules(f"class_bonuses.{hero_class.name.lower()}.deck", problem)
        within("hand_size", self.hand_size, 1, size)

    def _check_lowest_rolls(
        self, field: str, card: str, row: HeroStats | CardKind, hero_class: HeroClass
    ) -> None:
        for stat in STATS:
            bonus = getattr(self._bonuses[hero_class], f"{card}_{stat}")
            lowest, least = getattr(row, stat)[0] + bonus, 1 if stat == "health" else 0
            if lowest < least:
                cause = f"class_bonuses.{hero_class.name.lower()}.{card}_{stat}"
                if bonus and is_own(hero_class):  # That row, at least, is in the file.
                    problem = f"lets {field}.{stat} be {lowest}, but that must be at least {least}"
                    raise InvalidRules(cause, problem)
                problem = f"can be {lowest} with {cause if bonus else 'no bonus'}"
                raise InvalidRules(f"{field}.{stat}", f"{problem}, but must be at least {least}")

    @classmethod
    def balanced(cls) -> "Rules":
        """This library's own variant, in which the classes and the seats are even.

        It has milder class bonuses, and 2 more mana for seat 1 in round 1.
        """
        return cls(class_bonuses=BALANCED_BONUSES, second_seat_bonus=2)

    @property
    def players(self) -> int:
        """Always 2."""
        return 2

    def _open_classes(self, seat: int) -> tuple[HeroClass, ...]:
        """DU3, DU15: what `seat` may choose."""
        fixed = self.classes[seat]
        return self.offered_classes if fixed is None else (fixed,)

    def mana(self, round: int, seat: int, hero_class: HeroClass) -> int:
        """The mana with which `seat`, as `hero_class`, starts its turn in `round` (DU6)."""
        bonus = self._bonuses[hero_class]
        grown = self.starting_mana + (round - 1) // self.mana_growth_rounds
        mana = grown if grown < self.max_mana else self.max_mana
        mana += round // bonus.extra_mana_rounds * bonus.extra_mana
        return mana + self.second_seat_bonus if seat == 1 and round == 1 else mana

    def damage(self, attack: int, defence: int) -> int:
        """What a hit with this `attack` deals to a creature or a hero with this `defence` (DU9)."""
        damage = attack - defence * self.defence_percent // 100
        return damage if damage > self.min_damage else self.min_damage

    __repr__ = short_repr

    def _repr_html_(self) -> str:
        # By name, since the rules may not import what draws them.
        return str(pkgutil.resolve_name("duelcreatures._game.picture:rules_html")(self))


DEFAULT_RULES = Rules()
