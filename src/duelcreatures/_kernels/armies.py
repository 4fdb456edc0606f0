"""Rolling an army, and drawing from it (DU1 to DU3, DU11, DU14)."""

from collections.abc import Sequence

from cardrules._fast.bits import bit_count, lowest_bit, nth_bit
from cardrules._fast.compiling import kernel
from cardrules._fast.dice import Dice, below
from duelcreatures._kernels.board import bonus_of, kind_of
from duelcreatures._players.tables import HIGH, LOW, Options, Side


@kernel
def _roll(dice: Dice, ends: Sequence[int]) -> int:
    return ends[LOW] + below(dice, ends[HIGH] - ends[LOW] + 1)


@kernel
def roll_hero(side: Side, rules: Options, dice: Dice) -> None:
    bonus = bonus_of(rules, side)
    side.hero.attack = _roll(dice, rules.hero.attack) + bonus.hero_attack
    side.hero.defence = _roll(dice, rules.hero.defence) + bonus.hero_defence
    side.hero.health = _roll(dice, rules.hero.health) + bonus.hero_health


@kernel
def roll_deck(side: Side, rules: Options, dice: Dice) -> None:
    """Roll every creature that is in the deck."""
    bonus = bonus_of(rules, side)
    unrolled = side.deck
    while unrolled:
        number = lowest_bit(unrolled)
        unrolled &= unrolled - 1
        kind, card = kind_of(rules, side, number), side.army[number]
        card.attack = _roll(dice, kind.ranges.attack) + bonus.creature_attack
        card.defence = _roll(dice, kind.ranges.defence) + bonus.creature_defence
        card.health = _roll(dice, kind.ranges.health) + bonus.creature_health
        card.number, card.keywords = number, kind.keywords


@kernel
def draw_cards(side: Side, count: int, dice: Dice) -> int:
    """Draw up to `count` cards. Returns how many the deck could not give."""
    while count and side.deck:
        drawn = 1 << nth_bit(side.deck, below(dice, bit_count(side.deck)))
        side.deck ^= drawn
        side.hand |= drawn
        count -= 1
    return count
