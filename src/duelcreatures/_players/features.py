"""What the value network is told of a position. Each feature is a number from 0 to 15.

Numba compiles these same functions for the expert, so they keep to numbers and named tuples.
Amounts are measured in hits, turns and whole heroes, so that they carry over to other rules.
Users store networks, so a feature never changes: a new one goes at the end of its piece.
"""

import math
from typing import NamedTuple

from cardrules._search.network import ABSENT, TOP, Features, signed, soft
from duelcreatures._players.fights import (
    LITTLE,
    Fighter,
    Force,
    Outlook,
    Pressure,
    Timing,
    Upkeep,
    damage_within,
    hit,
    winning_turn,
)
from duelcreatures._players.tables import Options, damage
from duelcreatures._players.traits import KEYWORD

_Turns = tuple[int, int, int]


class Prospects(NamedTuple):
    """What a side has still to play, and to pay with. Mana is counted in `mana_unit`."""

    mana: float  # at the start of its next turn
    mana_after: float
    mana_later: float  # five turns on
    unseen: tuple[int, int, int]  # cards of each grade that the viewer has not seen
    costs: tuple[float, float, float]


class Hand(NamedTuple):
    """The viewer's cards, and what it can do with them in its coming turn."""

    known: int
    unknown: int
    after_one: float  # the mana that its cheapest card would leave
    after_two: float
    toughest: int  # the most health that it can pay for


def lane_features(
    rules: Options,
    own: Force,
    enemy: Force,
    mine: Outlook,
    foe: Outlook,
    ours: Timing,
    theirs: Timing,
) -> Features:
    who = int(mine.card.health > 0) + 2 * int(foe.card.health > 0)
    both = (
        4 * who + 2 * own.moving + mine.card.waiting + foe.card.waiting,
        signed(mine.falls - foe.falls, 5),
        soft(min(mine.falls, foe.falls), 7),
        soft(damage(rules, own.strong.attack, enemy.hero.defence), own.whole / 10),
        soft(damage(rules, enemy.strong.attack, own.hero.defence), own.whole / 10),
    )
    creatures = _creature_features(rules, mine, enemy) + _creature_features(rules, foe, own)
    first = _timing_features(rules, mine, enemy, ours, theirs)
    cards = scarcity(own), scarcity(enemy)
    return both + creatures + first + _timing_features(rules, foe, own, theirs, ours) + cards


def scarcity(own: Force) -> int:
    """How near its deck is to running out. It stays 0 for long, so that pieces can be recalled."""
    return min(max(0, 7 - own.spare_cards), TOP)


def _creature_features(rules: Options, outlook: Outlook, enemy: Force) -> Features:
    card = outlook.card
    blow = damage(rules, enemy.hero.attack, card.defence)
    from_typical = damage(rules, enemy.typical.attack, card.defence) + LITTLE
    from_strong = damage(rules, enemy.strong.attack, card.defence) + LITTLE
    taken = outlook.taken if outlook.taken else from_typical
    return (
        soft(outlook.threat, enemy.whole / 10),
        soft(card.health, enemy.whole / 3),
        soft(hit(rules, card, enemy.typical.defence), enemy.typical.health / 4),
        soft(card.health / from_typical, 4),
        soft(card.health / from_strong, 3),
        math.ceil(card.health / taken) if outlook.taken else 0,
        math.ceil(card.health / (blow + LITTLE)),
        math.ceil(max(0, card.health - blow) / taken),
        soft(outlook.health_left, enemy.whole / 4),
        math.ceil(outlook.health_left / from_typical),
        math.ceil(outlook.health_left / from_strong),
        soft(damage_within(outlook, 6), enemy.whole / 3),
    )


def _timing_features(
    rules: Options, outlook: Outlook, enemy: Force, ours: Timing, theirs: Timing
) -> Features:
    """Whether the creature matters before the heroes settle the game, and what a blow would do."""
    card, end = outlook.card, min(ours.win + 1, theirs.win + 1 - enemy.moving)
    left = card.health - outlook.taken * theirs.next_blow
    left -= damage(rules, enemy.hero.attack, card.defence)
    return (
        ours.next_blow,
        soft(ours.win, 8),
        soft(damage_within(outlook, end), enemy.whole / 3) if card.health else ABSENT,
        signed(left - 0.5, enemy.whole / 8) if card.health else ABSENT,
    )


def card_features(
    rules: Options, own: Force, enemy: Force, card: Fighter, cost: float, mana: float, end: int
) -> Features:
    """A card in the hand. `mana` is for the coming turn, and a hero's attacks win in turn `end`."""
    from_typical = damage(rules, enemy.typical.attack, card.defence) + LITTLE
    from_strong = damage(rules, enemy.strong.attack, card.defence) + LITTLE
    return (
        2 * own.moving + int(cost <= mana),
        cost,
        soft(hit(rules, card, enemy.hero.defence), own.whole / 10),
        soft(card.health, own.whole / 3),
        soft(hit(rules, card, enemy.typical.defence), enemy.typical.health / 4),
        soft(hit(rules, card, enemy.strong.defence), enemy.strong.health / 6),
        soft(card.health / from_typical, 4),
        soft(card.health / from_strong, 3),
        soft(card.health / (damage(rules, enemy.hero.attack, card.defence) + LITTLE), 1.5),
        soft(damage(rules, own.strong.attack, enemy.hero.defence), own.whole / 10),
        signed(mana - cost + 0.5, 4),
        soft(end, 8),
        scarcity(own),
    )


def power_features(
    own: Force, card: Fighter, threat: int, turns: int, foe: int, allies: int, enemies: int
) -> Features:
    """Where a card's keywords and effects find themselves. Its `Powers` follow these.

    It may live for `turns` of either side, and `foe` is the health opposite.
    """
    return (
        4 * own.moving + 2 * card.waiting + int(card.health > 0),
        soft(threat, own.whole / 10),
        soft(card.health, own.whole / 3),
        soft(turns, 7),
        soft(foe, own.whole / 4),
        allies,
        enemies,
        _flag(card, KEYWORD.charge),
        _flag(card, KEYWORD.defender),
        _flag(card, KEYWORD.guard),
        _flag(card, KEYWORD.ward),
        _flag(card, KEYWORD.lethal),
        _flag(card, KEYWORD.drain),
        _flag(card, KEYWORD.trample),
    )


def _flag(card: Fighter, keyword: int) -> float:
    return 0.0 if card.keywords & keyword else ABSENT


def rough_health(own: Force) -> int:
    """In eighths of a whole hero. It changes seldom, so that pieces can be recalled."""
    return int(8 * own.hero.health / own.whole + 0.5)


def contents_features(own: Force, enemy: Force, unseen: int) -> Features:
    """Where an army's unseen cards find themselves. Its `contents` follow these."""
    return (
        own.moving,
        soft(unseen, 10),
        soft(rough_health(own), 4),
        soft(rough_health(enemy), 4),
    )


def setting_features(
    rules: Options,
    own: Force,
    enemy: Force,
    ours: Prospects,
    theirs: Prospects,
    seat: int,
    round: int,
) -> Features:
    """What changes seldom or never."""
    both = (
        2 * seat + own.moving,
        soft(round - 1, 10),
        soft(rules.max_rounds - round, 10),
        rules.lanes,
        rules.hand_size,
        soft(rules.fatigue_damage, own.whole / 30),
    )
    armies = _army_features(rules, own, enemy, ours) + _army_features(rules, enemy, own, theirs)
    return both + armies + ours.costs + theirs.costs + _bulk_features(own) + _bulk_features(enemy)


def _army_features(rules: Options, own: Force, enemy: Force, prospects: Prospects) -> Features:
    return (
        prospects.mana,
        prospects.mana_after,
        soft(prospects.mana_later, 10),
        prospects.unseen[0],
        prospects.unseen[1],
        prospects.unseen[2],
        soft(own.hero_gain, rules.hero_attack_cost / 4),
        soft(damage(rules, own.hero.attack, enemy.hero.defence), own.whole / 5),
        soft(damage(rules, own.hero.attack, enemy.typical.defence), enemy.typical.health),
        soft(damage(rules, own.typical.attack, enemy.hero.defence), own.whole / 15),
        soft(damage(rules, own.strong.attack, enemy.hero.defence), own.whole / 10),
        soft(damage(rules, own.typical.attack, enemy.typical.defence), enemy.typical.health / 4),
        soft(damage(rules, own.strong.attack, enemy.strong.defence), enemy.strong.health / 4),
    )


def _bulk_features(own: Force) -> Features:
    return soft(own.typical.health, own.whole / 3), soft(own.strong.health, own.whole / 2)


class Advance(NamedTuple):
    """All that one side brings to bear on the enemy hero."""

    timing: Timing
    pressure: Pressure
    upkeep: Upkeep


def table_features(
    rules: Options,
    own: Force,
    enemy: Force,
    ours: Advance,
    theirs: Advance,
    mana: float,
    hand: Hand,
) -> Features:
    """The race between the heroes. `mana` is what the mover has left."""
    we_need, they_need = _race(rules, own, enemy, ours), _race(rules, enemy, own, theirs)
    tempo = own.moving - 0.5
    both = (
        (mana + 1) * own.moving,
        (mana + 1) * enemy.moving,
        hand.known,
        signed(_exposed(rules, enemy, own) - _exposed(rules, own, enemy), own.whole / 3),
        signed(own.spare_cards - enemy.spare_cards, 4),
        signed(they_need[0] - we_need[0] + tempo, 4),
        signed(they_need[1] - we_need[1] + tempo, 4),
        signed(they_need[2] - we_need[2] + tempo, 4),
    )
    push = _attack_features(rules, own, enemy, ours.pressure, we_need, they_need)
    pull = _attack_features(rules, enemy, own, theirs.pressure, they_need, we_need)
    cards = (
        signed(hand.after_one + 0.5, 4) if hand.known else ABSENT,
        signed(hand.after_two + 0.5, 4) if hand.known else ABSENT,
        soft(hand.toughest, own.whole / 3) if hand.known else ABSENT,
        hand.unknown if hand.unknown and own.moving else ABSENT,
    )
    first = _finish_features(rules, own, enemy, ours, theirs)
    second = _finish_features(rules, enemy, own, theirs, ours)
    harm = _self_harm_features(own, ours.upkeep) + _self_harm_features(enemy, theirs.upkeep)
    return both + push + pull + cards + first + second + harm


def _self_harm_features(own: Force, upkeep: Upkeep) -> Features:
    """How near a side's own effects bring its hero to falling: in a turn, and in the long run."""
    return (
        soft(own.hero.health / upkeep.toll, 1.5) if upkeep.toll > 0 else ABSENT,
        soft(own.hero.health / -upkeep.mend, 5) if upkeep.mend < 0 else ABSENT,
    )


def _exposed(rules: Options, own: Force, enemy: Force) -> int:
    """The enemy hero's health, less the hero attacks that `own` has saved up.

    Saving an attack then looks much like making it, which halves what there is to learn.
    """
    blow = damage(rules, own.hero.attack, enemy.hero.defence)
    return enemy.hero.health - blow * int(own.hero_mana // rules.hero_attack_cost)


def _race(rules: Options, own: Force, enemy: Force, ours: Advance) -> _Turns:
    """The turn in which `own` wins: by its hero alone, and at its creatures' near and far pace."""
    return (
        ours.timing.win,
        winning_turn(rules, own, enemy, ours.pressure.soon / 3),
        winning_turn(rules, own, enemy, ours.pressure.later / 6 + own.whole / 50),
    )


def _attack_features(
    rules: Options, own: Force, enemy: Force, pressure: Pressure, need: _Turns, rival: _Turns
) -> Features:
    """`need` has the turns in which `own` would win, and `rival` the enemy's."""
    whole, cost = own.whole, rules.hero_attack_cost
    blow = max(1, damage(rules, own.hero.attack, enemy.hero.defence))
    exposed = _exposed(rules, own, enemy)
    health = max(1, exposed)
    near = rival[1] + own.moving
    far = rival[2] + own.moving
    slow = rival[0] + own.moving
    short = _shortfall(rules, own, enemy, near)
    return (
        soft(health, whole / 2),
        (health - 1) // blow,
        soft((health - 1) % blow, whole / 8),
        soft(max(0, health - 1 - pressure.now) % blow, whole / 8),
        soft(max(0, health - 1 - pressure.soon) % blow, whole / 8),
        own.hero_mana // cost,
        (cost - own.hero_mana % cost) / (own.hero_gain + LITTLE),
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
        pressure.gaps,
        rules.lanes - pressure.creatures,
        6.0 + own.spare_cards,
        soft(max(0, own.spare_cards), 8),
    )


def _finish_features(
    rules: Options, own: Force, enemy: Force, ours: Advance, theirs: Advance
) -> Features:
    """How near `own` is to winning before the enemy hero does, and to needing one blow fewer."""
    in_time = _shortfall(rules, own, enemy, theirs.timing.win + own.moving)
    early = _shortfall(rules, own, enemy, ours.timing.last_but_one + 1)
    upkeep = ours.upkeep
    return (
        signed(in_time - ours.pressure.in_time, own.whole / 8),
        signed(early - ours.pressure.early, own.whole / 8),
        signed(upkeep.burn, own.whole / 20) if upkeep.burn else ABSENT,
        signed(upkeep.mend, own.whole / 20) if upkeep.mend else ABSENT,
    )


def _shortfall(rules: Options, own: Force, enemy: Force, turns: int) -> float:
    """What `own`'s creatures must add to its hero's attacks, to win within `turns`."""
    blows = (own.hero_mana + own.hero_gain * max(0, turns - 1)) // rules.hero_attack_cost
    return enemy.hero.health - blows * damage(rules, own.hero.attack, enemy.hero.defence) - 0.5
