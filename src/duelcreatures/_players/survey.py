"""A position, shown to the value network piece by piece.

This runs as plain Python on a view, and compiled on a board: `_kernels/reading.py` then puts its
own functions in the place of those from `reading.py`. A piece's key holds all that its features
depend on, so that compiled code can recall it.
"""

from typing import Any

from duelcreatures._players.codes import KEYWORD
from duelcreatures._players.features import (
    Advance,
    Hand,
    Prospects,
    card_features,
    contents_features,
    lane_features,
    power_features,
    setting_features,
    table_features,
)
from duelcreatures._players.fights import (
    NEVER,
    NO_PRESSURE,
    NOBODY,
    Fighter,
    Force,
    Outlook,
    Stats,
    Timing,
    Upkeep,
    class_upkeep,
    fight,
    hit,
    kept_up,
    pressed,
    timing,
    unopposed,
    with_upkeep,
)
from duelcreatures._players.reading import (
    add_long_piece,
    add_piece,
    card_held,
    class_of,
    conclude,
    counts_of,
    creature_in,
    hero_of,
    mana_in,
    mixed,
    recall,
    unseen_cards,
)

# The kinds of piece. The enemy's powers and contents are each the kind after the viewer's own.
_LANE, _CARD, _SETTING, _POWERS, _HELD_POWERS, _CONTENTS = 0, 1, 2, 3, 5, 6
_UNAFFORDABLE = 99.0


def survey(
    table: Any, rules: Any, traits: Any, seat: int, seen: Any, known: int, weights: Any, work: Any
) -> float:
    """The seat's expected payoff in an open battle, given the `known` cards in `seen`."""
    own, enemy = _force(table, rules, traits, seat), _force(table, rules, traits, 1 - seat)
    heroes = mixed(mixed(1 + own.moving, _force_key(own)), _force_key(enemy))
    ours, theirs = _add_lanes(table, rules, traits, seat, own, enemy, heroes, weights, work)
    hand = _add_hand(table, rules, traits, seat, seen, known, own, enemy, heroes, weights, work)

    hidden = unseen_cards(table, rules, seat, seen, known)
    their_hidden = unseen_cards(table, rules, 1 - seat, seen, 0)
    key = mixed(mixed(heroes, _SETTING), 2 * table.round + seat)
    key = mixed(key, _packed(hidden) + (_packed(their_hidden) << 24))
    if not recall(work, key):
        hope = _prospects(table, rules, traits, seat, hidden)
        fear = _prospects(table, rules, traits, 1 - seat, their_hidden)
        setting = setting_features(rules, own, enemy, hope, fear, seat, table.round)
        add_piece(work, weights, _SETTING, key, setting)
    _add_contents(traits, _CONTENTS, own, enemy, hidden, heroes, weights, work)
    _add_contents(traits, _CONTENTS + 1, enemy, own, their_hidden, heroes, weights, work)

    mana = table.mana / traits.mana_unit
    return conclude(work, weights, table_features(rules, own, enemy, ours, theirs, mana, hand))


def _force(table: Any, rules: Any, traits: Any, seat: int) -> Force:
    hero_class, rival = class_of(table, seat), traits.armies[class_of(table, 1 - seat)]
    army, moving = traits.armies[hero_class], int(table.to_move == seat)
    hero, hero_mana, gain = hero_of(table, rules, seat)
    gain += army.powers.hero_mana
    _, held, in_deck = counts_of(table, seat)
    # Creatures must stay in scale, even beside heroes that are huge or tiny.
    creatures = army.typical[2] + rival.typical[2]
    return Force(
        hero,
        Stats(army.typical[0], army.typical[1], army.typical[2]),
        Stats(army.strong[0], army.strong[1], army.strong[2]),
        hero_class,
        moving,
        hero_mana + gain * (1 - moving),
        gain,
        held + in_deck - rules.hand_size,
        min(max(traits.hero_health, 0.75 * creatures), 2.5 * creatures),
    )


def _add_lanes(
    table: Any,
    rules: Any,
    traits: Any,
    seat: int,
    own: Force,
    enemy: Force,
    heroes: int,
    weights: Any,
    work: Any,
) -> tuple[Advance, Advance]:
    """The lanes, and the powers of the classes and of the creatures there."""
    boon, bane = traits.armies[own.hero_class].powers, traits.armies[enemy.hero_class].powers
    ours = timing(rules, own, enemy, boon.burn - bane.mend)
    theirs = timing(rules, enemy, own, bane.burn - boon.mend)
    timed = mixed(heroes, _packed(ours) + (_packed(theirs) << 24))
    allies, enemies = counts_of(table, seat)[0], counts_of(table, 1 - seat)[0]
    for_us, for_them = class_upkeep(boon, own.moving), class_upkeep(bane, enemy.moving)
    nowhere = Outlook(NOBODY, 0, 0, 0, 2 * NEVER, 0, 0)
    if boon.has_effects:
        _add_powers(_POWERS, boon, own, nowhere, 0, allies, enemies, heroes, weights, work)
    if bane.has_effects:
        _add_powers(_POWERS + 1, bane, enemy, nowhere, 0, enemies, allies, heroes, weights, work)

    push = pull = NO_PRESSURE
    for lane in range(rules.lanes):
        card, foe = creature_in(table, rules, seat, lane), creature_in(table, rules, 1 - seat, lane)
        if card.health and foe.health:
            mine, other = fight(rules, traits, own, enemy, card, foe)
        else:
            mine = unopposed(
                rules, traits, enemy, card, _guard(table, rules, traits, 1 - seat, lane)
            )
            other = unopposed(rules, traits, own, foe, _guard(table, rules, traits, seat, lane))
        push = pressed(push, mine, own.moving, ours, theirs)
        pull = pressed(pull, other, enemy.moving, theirs, ours)
        key = mixed(mixed(timed, _card_key(card)), _card_key(foe))
        key = mixed(key, mine.free_from + (other.free_from << 24))
        if not recall(work, key):
            piece = lane_features(rules, own, enemy, mine, other, ours, theirs)
            add_piece(work, weights, _LANE, key, piece)
        powers = traits.kinds[card.kind]
        if card.keywords or powers.has_effects:
            for_us = kept_up(for_us, mine, powers, own.moving)
            _add_powers(
                _POWERS, powers, own, mine, foe.health, allies, enemies, heroes, weights, work
            )
        powers = traits.kinds[foe.kind]
        if foe.keywords or powers.has_effects:
            for_them = kept_up(for_them, other, powers, enemy.moving)
            _add_powers(
                _POWERS + 1,
                powers,
                enemy,
                other,
                card.health,
                enemies,
                allies,
                heroes,
                weights,
                work,
            )
    return (
        _advance(own, push, ours, theirs, for_us, for_them),
        _advance(enemy, pull, theirs, ours, for_them, for_us),
    )


def _guard(table: Any, rules: Any, traits: Any, seat: int, lane: int) -> Fighter:
    """The seat's guard that covers `lane`, or NOBODY."""
    if not traits.armies[class_of(table, seat)].plain:
        for beside in range(lane - 1, lane + 2, 2):
            if 0 <= beside < rules.lanes:
                card = creature_in(table, rules, seat, beside)
                if card.keywords & KEYWORD.guard:
                    return card
    return NOBODY


def _advance(
    own: Force, pressure: Any, ours: Timing, theirs: Timing, for_us: Upkeep, for_them: Upkeep
) -> Advance:
    pace, in_time = for_us.burn - for_them.mend, theirs.win + own.moving
    return Advance(
        ours, with_upkeep(pressure, for_us.now, pace, in_time, ours.last_but_one + 1), for_us
    )


def _add_powers(
    kind: int,
    powers: Any,
    own: Force,
    outlook: Outlook,
    foe: int,
    allies: int,
    enemies: int,
    heroes: int,
    weights: Any,
    work: Any,
) -> None:
    turns = 2 * NEVER if outlook.health_left else min(outlook.falls, 2 * NEVER)
    key = mixed(mixed(heroes, kind), _card_key(outlook.card))
    key = mixed(key, _packed((turns, allies, enemies)) + (foe << 24))
    if not recall(work, key):
        piece = power_features(own, outlook.card, outlook.threat, turns, foe, allies, enemies)
        add_long_piece(work, weights, kind, key, piece, powers.in_lane)


def _add_hand(
    table: Any,
    rules: Any,
    traits: Any,
    seat: int,
    seen: Any,
    known: int,
    own: Force,
    enemy: Force,
    heroes: int,
    weights: Any,
    work: Any,
) -> Hand:
    whole_mana = table.mana if own.moving else mana_in(table, rules, seat, 0)
    mana, paid = whole_mana / traits.mana_unit, mixed(mixed(heroes, _CARD), whole_mana)
    (allies, held, _), enemies = counts_of(table, seat), counts_of(table, 1 - seat)[0]
    cheapest = next_cheapest = _UNAFFORDABLE
    toughest = 0
    for place in range(known):
        card, whole_cost = card_held(table, rules, seat, seen, place)
        cost, powers = whole_cost / traits.mana_unit, traits.kinds[card.kind]
        cheapest, next_cheapest = min(cheapest, cost), min(next_cheapest, max(cheapest, cost))
        toughest = max(toughest, card.health * int(cost <= mana))
        key = mixed(paid, _card_key(card))
        if not recall(work, key):
            add_piece(work, weights, _CARD, key, card_features(rules, own, enemy, card, cost, mana))
        if card.keywords or powers.has_effects:
            key = mixed(key, 1 + _packed((0, allies, enemies)))
            if not recall(work, key):
                threat, turns = (
                    hit(rules, card, enemy.hero.defence),
                    max(0, int(cost - mana + 0.99)),
                )
                piece = power_features(own, card, threat, 4 * turns, 0, allies, enemies)
                add_long_piece(work, weights, _HELD_POWERS, key, piece, powers.in_hand)
    return Hand(known, held - known, mana - cheapest, mana - cheapest - next_cheapest, toughest)


def _add_contents(
    traits: Any,
    kind: int,
    own: Force,
    enemy: Force,
    hidden: tuple[int, int, int],
    heroes: int,
    weights: Any,
    work: Any,
) -> None:
    army, unseen = traits.armies[own.hero_class], hidden[0] + hidden[1] + hidden[2]
    if unseen and not army.plain:
        key = mixed(
            mixed(heroes, kind), own.hero.health + (enemy.hero.health << 16) + (unseen << 32)
        )
        if not recall(work, key):
            piece = contents_features(own, enemy, unseen)
            add_long_piece(work, weights, kind, key, piece, army.contents)


def _prospects(
    table: Any, rules: Any, traits: Any, seat: int, unseen: tuple[int, int, int]
) -> Prospects:
    costs, unit = traits.armies[class_of(table, seat)].costs, traits.mana_unit
    return Prospects(
        mana_in(table, rules, seat, 0) / unit,
        mana_in(table, rules, seat, 1) / unit,
        mana_in(table, rules, seat, 5) / unit,
        unseen,
        (costs[0] / unit, costs[1] / unit, costs[2] / unit),
    )


def _packed(small: tuple[int, int, int]) -> int:
    return small[0] + (small[1] << 8) + (small[2] << 16)


def _force_key(own: Force) -> int:
    return own.hero.attack + (own.hero.defence << 16) + (own.hero_class << 32)


def _card_key(card: Fighter) -> int:
    marks = card.waiting + 2 * card.kind + (card.keywords << 7)
    return card.attack + (card.defence << 16) + (card.health << 32) + (marks << 48)
