"""What would happen on the table if nobody stepped in: the sums behind the network's features.

They are estimates, not rules. Numba compiles them too, so they keep to numbers and named tuples.
"""

import math
from typing import NamedTuple

from duelcreatures._players.tables import Options, damage
from duelcreatures._players.traits import KEYWORD, Powers

NEVER = 99  # turns
LITTLE = 0.001  # keeps a divisor above 0
_FORESIGHT = 5  # the turns over which a creature's effects are averaged


class Stats(NamedTuple):
    attack: int
    defence: int
    health: int


class Fighter(NamedTuple):
    attack: int
    defence: int
    health: int
    keywords: int  # as bits
    kind: int  # its place in `card_list`
    waiting: int  # 1 if its side is moving, and it cannot attack yet


NOBODY = Fighter(0, 0, 0, 0, 0, 0)


class Force(NamedTuple):
    """One side. Its coming turn is this one if it is moving, and otherwise its next."""

    hero: Stats
    typical: Stats  # of its creatures
    strong: Stats
    hero_class: int  # its place in `class_bonuses`
    moving: int
    hero_mana: int  # in its coming turn
    hero_gain: int
    spare_cards: int  # how many it can summon before a refill falls short; below 0 once one has
    whole: float  # the unit of health and damage: about one hero


class Timing(NamedTuple):
    """A side's hero attacks, in turns of its own from the coming one."""

    next_blow: int
    last_but_one: int
    win: int  # by them alone


class Outlook(NamedTuple):
    """How one creature fares in its lane."""

    card: Fighter
    threat: int  # what it deals to the enemy hero
    dealt: int  # to its foe, in a turn
    taken: int
    falls: int  # when, in turns of either side from now
    free_from: int  # the turn of its own in which it first hits the hero
    health_left: int  # by then


class Pressure(NamedTuple):
    """What a side's creatures will do to the enemy hero."""

    now: int  # in its coming turn
    soon: int  # in three turns
    later: int  # in six
    in_time: int  # before the enemy hero's attacks win
    early: int  # by its own hero's last attack but one
    creatures: int
    gaps: int  # lanes that the enemy has to block at its next chance
    widest: int  # the damage through the worst of those
    leak: int  # and through all the others


class Upkeep(NamedTuple):
    """What a side's effects do to the heroes."""

    now: int  # to the enemy's, in its coming turn
    burn: float  # to the enemy's, in a turn
    mend: float  # for its own, in a turn
    toll: int  # what its own loses when its next turn starts


NO_PRESSURE = Pressure(0, 0, 0, 0, 0, 0, 0, 0, 0)


def hit(rules: Options, card: Fighter, defence: int) -> int:
    attacks = card.health > 0 and card.keywords & KEYWORD.defender == 0
    return damage(rules, card.attack, defence) if attacks else 0


def _wear(rules: Options, card: Fighter, foe: Fighter) -> tuple[int, int]:
    """What `card` takes from `foe` in a turn, and the turns that it needs for all of it."""
    powers = rules.traits.kinds[card.kind]
    dealt, warded = hit(rules, card, foe.defence), int(foe.keywords & KEYWORD.ward != 0)
    if dealt and card.keywords & KEYWORD.lethal:
        return max(dealt, foe.health), 1 + warded
    dealt = max(0, dealt + powers.growth + powers.sting - rules.traits.kinds[foe.kind].regrowth)
    return dealt, (foe.health - 1) // dealt + 1 + warded if dealt else NEVER


def unopposed(rules: Options, enemy: Force, card: Fighter, guard: Fighter) -> Outlook:
    """It must first get past `guard`, which may be NOBODY."""
    dealt, turns = _wear(rules, card, guard) if guard.health and card.health else (0, 0)
    threat, free_from = hit(rules, card, enemy.hero.defence), min(NEVER, card.waiting + turns)
    return Outlook(card, threat, dealt, 0, 2 * NEVER, free_from, card.health)


def fight(
    rules: Options, own: Force, enemy: Force, card: Fighter, foe: Fighter
) -> tuple[Outlook, Outlook]:
    threat, danger = hit(rules, card, enemy.hero.defence), hit(rules, foe, own.hero.defence)
    dealt, turns = _wear(rules, card, foe)
    taken, foe_turns = _wear(rules, foe, card)
    turns += card.waiting
    foe_turns += foe.waiting
    falls, foe_falls = 2 * foe_turns - 1 - enemy.moving, 2 * turns - 1 - own.moving
    if foe_falls < falls:
        wounds = taken * max(0, turns - own.moving - foe.waiting)
        left = max(1, card.health - wounds - rules.traits.kinds[foe.kind].last_sting)
        return (
            Outlook(card, threat, dealt, taken, falls, turns, left),
            Outlook(foe, danger, taken, dealt, foe_falls, NEVER, 0),
        )
    wounds = dealt * max(0, foe_turns - enemy.moving - card.waiting)
    left = max(1, foe.health - wounds - rules.traits.kinds[card.kind].last_sting)
    return (
        Outlook(card, threat, dealt, taken, falls, NEVER, 0),
        Outlook(foe, danger, taken, dealt, foe_falls, foe_turns, left),
    )


def damage_within(outlook: Outlook, turns: int) -> int:
    return outlook.threat * max(0, turns - outlook.free_from)


def pressed(
    pressure: Pressure, outlook: Outlook, moving: int, ours: Timing, theirs: Timing
) -> Pressure:
    """`pressure` with one more lane."""
    present = int(outlook.card.health > 0)
    gap = present * int(
        outlook.free_from <= moving and outlook.card.keywords & KEYWORD.defender == 0
    )
    return Pressure(
        pressure.now + damage_within(outlook, 1),
        pressure.soon + damage_within(outlook, 3),
        pressure.later + damage_within(outlook, 6),
        pressure.in_time + damage_within(outlook, theirs.win + moving),
        pressure.early + damage_within(outlook, ours.last_but_one + 1),
        pressure.creatures + present,
        pressure.gaps + gap,
        max(pressure.widest, gap * outlook.threat),
        pressure.leak + min(pressure.widest, gap * outlook.threat),
    )


def class_upkeep(powers: Powers, moving: int) -> Upkeep:
    return Upkeep(powers.burn * (1 - moving), float(powers.burn), float(powers.mend), -powers.mend)


def kept_up(upkeep: Upkeep, outlook: Outlook, powers: Powers, moving: int) -> Upkeep:
    """`upkeep` with one more creature."""
    turns = _FORESIGHT if outlook.health_left else min(_FORESIGHT, outlook.falls // 2)
    drained = (outlook.dealt or outlook.threat) * int(outlook.card.keywords & KEYWORD.drain != 0)
    dies = int(turns < _FORESIGHT)
    return Upkeep(
        upkeep.now + powers.burn * (1 - moving),
        upkeep.burn + (powers.burn * turns + powers.last_burn * dies) / _FORESIGHT,
        upkeep.mend + ((powers.mend + drained) * turns + powers.last_mend * dies) / _FORESIGHT,
        upkeep.toll - powers.mend,
    )


def with_upkeep(pressure: Pressure, now: int, pace: float, in_time: int, early: int) -> Pressure:
    """The effects of both sides take `pace` a turn from the enemy hero, and `now` at once."""
    return Pressure(
        max(0, pressure.now + now),
        max(0, pressure.soon + int(3 * pace)),
        max(0, pressure.later + int(6 * pace)),
        pressure.in_time + int(in_time * pace),
        pressure.early + int(early * pace),
        pressure.creatures,
        pressure.gaps,
        pressure.widest,
        pressure.leak,
    )


def timing(rules: Options, own: Force, enemy: Force, burn: int) -> Timing:
    """`burn` is what the two classes' effects take from the enemy hero in a turn."""
    cost, gain = rules.hero_attack_cost, own.hero_gain + LITTLE
    win = winning_turn(rules, own, enemy, float(max(0, burn)))
    next_blow = min(NEVER, math.ceil(max(0, cost - own.hero_mana) / gain))
    blows = (own.hero_mana + own.hero_gain * win) // cost
    return Timing(
        next_blow, min(win, math.ceil(max(0, (blows - 1) * cost - own.hero_mana) / gain)), win
    )


def winning_turn(rules: Options, own: Force, enemy: Force, pace: float) -> int:
    """Counted from 0, if the enemy hero takes fatigue, `pace` a turn, and every hero attack."""
    pace += max(0, -enemy.spare_cards) * rules.fatigue_damage + LITTLE
    blow, health = damage(rules, own.hero.attack, enemy.hero.defence), enemy.hero.health
    stock, gain = own.hero_mana / rules.hero_attack_cost, own.hero_gain / rules.hero_attack_cost
    smoothly = max(0.0, (health - pace - blow * stock) / (pace + blow * gain))
    blows = int(stock + gain * smoothly + LITTLE)
    without_another = math.ceil((health - blows * blow) / pace) - 1
    with_another = math.ceil((blows + 1 - stock) / (gain + LITTLE**2) - LITTLE)
    return min(max(int(smoothly), min(without_another, with_another)), NEVER)
