"""What the value network is told of a position. Each feature is a number from 0 to 15.

Numba compiles these same functions for the expert, so they keep to numbers and named tuples.
Amounts are measured in hits, turns and whole heroes, so that they carry over to other rules.
Changing one means training the network again.
"""

import math
from typing import Any, NamedTuple

from cardrules._search.network import signed, soft

LANE, CARD, SETTING = range(3)
_NEVER = 99  # turns
_LITTLE = 0.001  # keeps a divisor above 0
_Turns = tuple[int, int, int]


class Fighter(NamedTuple):
    attack: int
    defence: int
    health: int


NOBODY = Fighter(0, 0, 0)


class Camp(NamedTuple):
    """One side. Its coming turn is this one if it is moving, and otherwise its next."""

    hero: Fighter
    silver: Fighter  # an average one
    gold: Fighter
    moving: int
    hero_mana: int  # in its coming turn
    hero_gain: int
    spare_cards: int  # how many it can summon before a refill falls short; below 0 once one has
    whole: float  # an average hero's health, before any bonus


class Prospects(NamedTuple):
    """What a side has still to play, and to pay with."""

    mana: int  # at the start of its next turn
    mana_after: int
    mana_later: int  # five turns on
    bronze: int  # cards that the viewer has not seen
    silver: int
    gold: int


class Pressure(NamedTuple):
    """What a side's creatures will do to the enemy hero, if nobody steps in."""

    now: int  # in its coming turn
    soon: int  # in three turns
    later: int  # in six
    creatures: int
    gaps: int  # lanes that the enemy has to block at its next chance
    widest: int  # the damage through the worst of those
    leak: int  # and through all the others


NO_PRESSURE = Pressure(0, 0, 0, 0, 0, 0, 0)


class Stand(NamedTuple):
    """How one creature fares in its lane, if nobody steps in."""

    card: Fighter
    threat: int  # what it deals to the enemy hero
    taken: int  # from each hit of its foe
    falls: int  # when, in turns of either side from now
    free_from: int  # the turn of its own in which it first hits the hero
    health_left: int  # by then


def damage(rules: Any, attack: int, defence: int) -> int:
    """The kernels put their own in its place."""
    dealt: int = rules.damage(attack, defence)
    return dealt


def fight(
    rules: Any, own: Camp, enemy: Camp, card: Fighter, foe: Fighter, fresh: int
) -> tuple[Stand, Stand]:
    """`fresh` is 1 if the mover's creature in this lane cannot attack yet."""
    threat = damage(rules, card.attack, enemy.hero.defence) if card.health else 0
    danger = damage(rules, foe.attack, own.hero.defence) if foe.health else 0
    wait, foe_wait = fresh * own.moving, fresh * enemy.moving
    if card.health == 0 or foe.health == 0:
        return (
            Stand(card, threat, 0, 2 * _NEVER, wait, card.health),
            Stand(foe, danger, 0, 2 * _NEVER, foe_wait, foe.health),
        )
    dealt, taken = damage(rules, card.attack, foe.defence), damage(rules, foe.attack, card.defence)
    turns = wait + ((foe.health - 1) // dealt + 1 if dealt else _NEVER)
    foe_turns = foe_wait + ((card.health - 1) // taken + 1 if taken else _NEVER)
    falls, foe_falls = 2 * foe_turns - 1 - enemy.moving, 2 * turns - 1 - own.moving
    if foe_falls < falls:
        left = card.health - taken * max(0, turns - own.moving - foe_wait)
        return (
            Stand(card, threat, taken, falls, turns, left),
            Stand(foe, danger, dealt, foe_falls, _NEVER, 0),
        )
    left = foe.health - dealt * max(0, foe_turns - enemy.moving - wait)
    return (
        Stand(card, threat, taken, falls, _NEVER, 0),
        Stand(foe, danger, dealt, foe_falls, foe_turns, left),
    )


def pressed(pressure: Pressure, stand: Stand, moving: int) -> Pressure:
    """`pressure` with one more lane."""
    present = int(stand.card.health > 0)
    gap = present * int(stand.free_from <= moving)
    return Pressure(
        pressure.now + stand.threat * int(stand.free_from == 0),
        pressure.soon + stand.threat * max(0, 3 - stand.free_from),
        pressure.later + stand.threat * max(0, 6 - stand.free_from),
        pressure.creatures + present,
        pressure.gaps + gap,
        max(pressure.widest, gap * stand.threat),
        pressure.leak + min(pressure.widest, gap * stand.threat),
    )


def lane_features(
    rules: Any, own: Camp, enemy: Camp, stand: Stand, foe: Stand, fresh: int
) -> tuple[float, ...]:
    """These may depend on the heroes' attack and defence, but on nothing else outside the lane."""
    who = int(stand.card.health > 0) + 2 * int(foe.card.health > 0)
    both = (
        float(4 * who + 2 * own.moving + fresh),
        signed(stand.falls - foe.falls, 5),
        soft(min(stand.falls, foe.falls), 7),
        soft(damage(rules, own.gold.attack, enemy.hero.defence), own.whole / 10),
        soft(damage(rules, enemy.gold.attack, own.hero.defence), own.whole / 10),
    )
    first = _creature_features(rules, stand, enemy)
    return both + first + _creature_features(rules, foe, own)


def _creature_features(rules: Any, stand: Stand, enemy: Camp) -> tuple[float, ...]:
    card = stand.card
    blow = damage(rules, enemy.hero.attack, card.defence)
    from_silver = damage(rules, enemy.silver.attack, card.defence) + _LITTLE
    from_gold = damage(rules, enemy.gold.attack, card.defence) + _LITTLE
    to_silver = damage(rules, card.attack, enemy.silver.defence) * int(card.health > 0)
    taken = stand.taken if stand.taken else from_silver
    return (
        soft(stand.threat, enemy.whole / 10),
        soft(card.health, enemy.whole / 3),
        soft(to_silver, enemy.silver.health / 4),
        soft(card.health / from_silver, 4),
        soft(card.health / from_gold, 3),
        float(math.ceil(card.health / taken) if stand.taken else 0),
        float(math.ceil(card.health / (blow + _LITTLE))),
        float(math.ceil(max(0, card.health - blow) / taken)),
        soft(stand.health_left, enemy.whole / 4),
        float(math.ceil(stand.health_left / from_silver)),
        float(math.ceil(stand.health_left / from_gold)),
        soft(stand.threat * max(0, 6 - stand.free_from), enemy.whole / 3),
    )


def card_features(
    rules: Any, own: Camp, enemy: Camp, card: Fighter, cost: int, affordable: int
) -> tuple[float, ...]:
    """A card in the hand. `affordable` is about the side's coming turn."""
    from_silver = damage(rules, enemy.silver.attack, card.defence) + _LITTLE
    from_gold = damage(rules, enemy.gold.attack, card.defence) + _LITTLE
    return (
        float(2 * own.moving + affordable),
        float(cost),
        soft(damage(rules, card.attack, enemy.hero.defence), own.whole / 10),
        soft(card.health, own.whole / 3),
        soft(damage(rules, card.attack, enemy.silver.defence), enemy.silver.health / 4),
        soft(damage(rules, card.attack, enemy.gold.defence), enemy.gold.health / 6),
        soft(card.health / from_silver, 4),
        soft(card.health / from_gold, 3),
        soft(card.health / (damage(rules, enemy.hero.attack, card.defence) + _LITTLE), 1.5),
        soft(damage(rules, own.gold.attack, enemy.hero.defence), own.whole / 10),
    )


def setting_features(
    rules: Any, own: Camp, enemy: Camp, ours: Prospects, theirs: Prospects, seat: int, round: int
) -> tuple[float, ...]:
    """What changes seldom or never."""
    both = (
        float(2 * seat + own.moving),
        soft(round - 1, 10),
        soft(rules.max_rounds - round, 10),
        float(rules.lanes),
        float(rules.hand_size),
        soft(rules.fatigue_damage, own.whole / 30),
    )
    first = _army_features(rules, own, enemy, ours)
    return both + first + _army_features(rules, enemy, own, theirs)


def _army_features(rules: Any, own: Camp, enemy: Camp, prospects: Prospects) -> tuple[float, ...]:
    return (
        float(prospects.mana),
        float(prospects.mana_after),
        soft(prospects.mana_later, 10),
        float(prospects.bronze),
        float(prospects.silver),
        float(prospects.gold),
        soft(own.hero_gain, rules.hero_attack_cost / 4),
        soft(damage(rules, own.hero.attack, enemy.hero.defence), own.whole / 5),
        soft(damage(rules, own.hero.attack, enemy.silver.defence), enemy.silver.health),
        soft(damage(rules, own.silver.attack, enemy.hero.defence), own.whole / 15),
        soft(damage(rules, own.gold.attack, enemy.hero.defence), own.whole / 10),
        soft(damage(rules, own.silver.attack, enemy.silver.defence), enemy.silver.health / 4),
        soft(damage(rules, own.gold.attack, enemy.gold.defence), enemy.gold.health / 4),
    )


def table_features(
    rules: Any, own: Camp, enemy: Camp, ours: Pressure, theirs: Pressure, mana: int, known: int
) -> tuple[float, ...]:
    """The race between the heroes. `known` counts the cards that the viewer sees in its hand."""
    we_need, they_need = _race(rules, own, enemy, ours), _race(rules, enemy, own, theirs)
    tempo = own.moving - 0.5
    both = (
        float(mana + 1) * own.moving,
        float(mana + 1) * enemy.moving,
        float(known),
        signed(_exposed(rules, enemy, own) - _exposed(rules, own, enemy), own.whole / 3),
        signed(own.spare_cards - enemy.spare_cards, 4),
        signed(they_need[0] - we_need[0] + tempo, 4),
        signed(they_need[1] - we_need[1] + tempo, 4),
        signed(they_need[2] - we_need[2] + tempo, 4),
    )
    first = _attack_features(rules, own, enemy, ours, we_need, they_need)
    return both + first + _attack_features(rules, enemy, own, theirs, they_need, we_need)


def _exposed(rules: Any, own: Camp, enemy: Camp) -> int:
    """The enemy hero's health, less the hero attacks that `own` has saved up.

    Saving an attack then looks much like making it, which halves what there is to learn.
    """
    blow = damage(rules, own.hero.attack, enemy.hero.defence)
    return enemy.hero.health - blow * int(own.hero_mana // rules.hero_attack_cost)


def _race(rules: Any, own: Camp, enemy: Camp, pressure: Pressure) -> _Turns:
    """The turn in which `own` wins: by its hero alone, and at its creatures' near and far pace."""
    fatigue = max(0, -enemy.spare_cards) * rules.fatigue_damage + _LITTLE
    return (
        _winning_turn(rules, own, enemy, fatigue),
        _winning_turn(rules, own, enemy, fatigue + pressure.soon / 3),
        _winning_turn(rules, own, enemy, fatigue + pressure.later / 6 + own.whole / 50),
    )


def _winning_turn(rules: Any, own: Camp, enemy: Camp, pace: float) -> int:
    """Counted from 0, if the enemy hero loses `pace` a turn and takes every hero attack."""
    blow, health = damage(rules, own.hero.attack, enemy.hero.defence), enemy.hero.health
    stock, gain = own.hero_mana / rules.hero_attack_cost, own.hero_gain / rules.hero_attack_cost
    smoothly = max(0.0, (health - pace - blow * stock) / (pace + blow * gain))
    blows = int(stock + gain * smoothly + _LITTLE)
    without_another = math.ceil((health - blows * blow) / pace) - 1
    with_another = math.ceil((blows + 1 - stock) / (gain + _LITTLE**2) - _LITTLE)
    return min(max(int(smoothly), min(without_another, with_another)), _NEVER)


def _attack_features(
    rules: Any, own: Camp, enemy: Camp, pressure: Pressure, need: _Turns, rival: _Turns
) -> tuple[float, ...]:
    """`need` has the turns in which `own` would win, and `rival` the enemy's."""
    whole, cost = own.whole, rules.hero_attack_cost
    blow = max(1, damage(rules, own.hero.attack, enemy.hero.defence))
    exposed = _exposed(rules, own, enemy)
    health = max(1, exposed)
    near, far, slow = rival[1] + own.moving, rival[2] + own.moving, rival[0] + own.moving
    short = _shortfall(rules, own, enemy, near)
    return (
        soft(health, whole / 2),
        float((health - 1) // blow),
        soft((health - 1) % blow, whole / 8),
        soft(max(0, health - 1 - pressure.now) % blow, whole / 8),
        soft(max(0, health - 1 - pressure.soon) % blow, whole / 8),
        float(own.hero_mana // cost),
        (cost - own.hero_mana % cost) / (own.hero_gain + _LITTLE),
        signed(exposed - pressure.now - 0.5, whole / 10),
        signed(short, whole / 6),
        signed(short - near * pressure.soon / 3, whole / 4),
        signed(_shortfall(rules, own, enemy, slow) - pressure.now * own.moving, whole / 8),
        signed((_shortfall(rules, own, enemy, far) - pressure.now) / (far + 1), whole / 25),
        soft(need[0], 10),
        soft(need[1], 7),
        soft(need[2], 7),
        soft(pressure.now, whole / 8),
        soft(pressure.soon, whole / 3),
        soft(pressure.later, whole),
        soft(pressure.leak, whole / 10),
        float(pressure.gaps),
        float(rules.lanes - pressure.creatures),
        6.0 + own.spare_cards,
        soft(max(0, own.spare_cards), 8),
    )


def _shortfall(rules: Any, own: Camp, enemy: Camp, turns: int) -> float:
    """What `own`'s creatures must add to its hero's attacks, to win within `turns`."""
    blows: int = (own.hero_mana + own.hero_gain * max(0, turns - 1)) // rules.hero_attack_cost
    return enemy.hero.health - blows * damage(rules, own.hero.attack, enemy.hero.defence) - 0.5
