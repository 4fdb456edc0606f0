"""A position, shown to the value network piece by piece.

This runs as plain Python on a view, and compiled on a board: `_kernels/reading.py` then puts its
own functions in the place of those from `reading.py`. A piece's key holds all that its features
depend on, so that compiled code can recall it.
"""

from typing import Any, NamedTuple

from duelcreatures._players.codes import KEYWORD
from duelcreatures._players.features import (
    Advance,
    Hand,
    Prospects,
    card_features,
    contents_features,
    lane_features,
    power_features,
    scarcity,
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
    Pressure,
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
_Three = tuple[int, int, int]


class _Scene(NamedTuple):
    table: Any  # a view or a board
    rules: Any
    traits: Any
    seat: int


class _Network(NamedTuple):
    weights: Any
    work: Any
    key: int  # of the heroes and who is moving, on which every piece depends


def survey(
    table: Any, rules: Any, traits: Any, seat: int, seen: Any, known: int, weights: Any, work: Any
) -> float:
    """The seat's expected payoff in an open battle, given the `known` cards in `seen`."""
    scene = _Scene(table, rules, traits, seat)
    own, enemy = _force(scene, seat), _force(scene, 1 - seat)
    net = _Network(weights, work, mixed(mixed(1, _force_key(own)), _force_key(enemy)))
    ours, theirs = _add_lanes(scene, net, own, enemy)
    hand = _add_hand(scene, net, own, enemy, seen, known, min(ours.timing.win, theirs.timing.win))

    hidden = unseen_cards(table, rules, seat, seen, known)
    their_hidden = unseen_cards(table, rules, 1 - seat, seen, 0)
    key = mixed(mixed(net.key, _SETTING), 2 * table.round + seat)
    key = mixed(key, _packed(hidden) + (_packed(their_hidden) << 24))
    if not recall(work, key):
        hope, fear = _prospects(scene, seat, hidden), _prospects(scene, 1 - seat, their_hidden)
        setting = setting_features(rules, own, enemy, hope, fear, seat, table.round)
        add_piece(work, weights, _SETTING, key, setting)
    _add_contents(net, _CONTENTS, traits.armies[own.hero_class], own, enemy, hidden)
    _add_contents(net, _CONTENTS + 1, traits.armies[enemy.hero_class], enemy, own, their_hidden)

    mana = table.mana / traits.mana_unit
    return conclude(work, weights, table_features(rules, own, enemy, ours, theirs, mana, hand))


def _force(scene: _Scene, seat: int) -> Force:
    table, rules, traits, _ = scene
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


def _add_lanes(scene: _Scene, net: _Network, own: Force, enemy: Force) -> tuple[Advance, Advance]:
    """The lanes, and the powers of the classes and of the creatures there."""
    table, rules, traits, seat = scene
    boon, bane = traits.armies[own.hero_class].powers, traits.armies[enemy.hero_class].powers
    ours = timing(rules, own, enemy, boon.burn - bane.mend)
    theirs = timing(rules, enemy, own, bane.burn - boon.mend)
    timed = _packed(ours) + (_packed(theirs) << 24) + (scarcity(own) + 16 * scarcity(enemy) << 48)
    allies, enemies = counts_of(table, seat)[0], counts_of(table, 1 - seat)[0]
    end = min(ours.win, theirs.win)
    our_lot, their_lot = (allies, enemies, end), (enemies, allies, end)
    for_us, for_them = class_upkeep(boon, own.moving), class_upkeep(bane, enemy.moving)
    nowhere = Outlook(NOBODY, 0, 0, 0, 2 * NEVER, 0, 0)
    if boon.has_effects:
        _add_powers(net, _POWERS, boon, own, nowhere, 0, our_lot)
    if bane.has_effects:
        _add_powers(net, _POWERS + 1, bane, enemy, nowhere, 0, their_lot)

    push = pull = NO_PRESSURE
    for lane in range(rules.lanes):
        card, foe = creature_in(table, rules, seat, lane), creature_in(table, rules, 1 - seat, lane)
        if card.health and foe.health:
            mine, other = fight(rules, traits, own, enemy, card, foe)
        else:
            mine = unopposed(rules, traits, enemy, card, _guard(scene, 1 - seat, lane))
            other = unopposed(rules, traits, own, foe, _guard(scene, seat, lane))
        push = pressed(push, mine, own.moving, ours, theirs)
        pull = pressed(pull, other, enemy.moving, theirs, ours)
        key = mixed(mixed(mixed(net.key, ~timed), _card_key(card)), _card_key(foe))
        key = mixed(key, mine.free_from + (other.free_from << 24))
        if not recall(net.work, key):
            piece = lane_features(rules, own, enemy, mine, other, ours, theirs)
            add_piece(net.work, net.weights, _LANE, key, piece)
        powers = traits.kinds[card.kind]
        if card.keywords or powers.has_effects:
            for_us = kept_up(for_us, mine, powers, own.moving)
            _add_powers(net, _POWERS, powers, own, mine, foe.health, our_lot)
        powers = traits.kinds[foe.kind]
        if foe.keywords or powers.has_effects:
            for_them = kept_up(for_them, other, powers, enemy.moving)
            _add_powers(net, _POWERS + 1, powers, enemy, other, card.health, their_lot)
    return (
        _advance(own, push, ours, theirs, for_us, for_them),
        _advance(enemy, pull, theirs, ours, for_them, for_us),
    )


def _guard(scene: _Scene, seat: int, lane: int) -> Fighter:
    """The seat's guard that covers `lane`, or NOBODY."""
    if not scene.traits.armies[class_of(scene.table, seat)].plain:
        for beside in range(lane - 1, lane + 2, 2):
            if 0 <= beside < scene.rules.lanes:
                card = creature_in(scene.table, scene.rules, seat, beside)
                if card.keywords & KEYWORD.guard:
                    return card
    return NOBODY


def _advance(
    own: Force, pressure: Pressure, ours: Timing, theirs: Timing, for_us: Upkeep, for_them: Upkeep
) -> Advance:
    pace, in_time = for_us.burn - for_them.mend, theirs.win + own.moving
    pressure = with_upkeep(pressure, for_us.now, pace, in_time, ours.last_but_one + 1)
    return Advance(ours, pressure, for_us)


def _add_powers(
    net: _Network, kind: int, powers: Any, own: Force, outlook: Outlook, foe: int, lot: _Three
) -> None:
    """`lot` has its side's creatures, the other's, and the turn in which a hero's attacks win."""
    allies, enemies, end = lot
    turns = min(2 * NEVER if outlook.health_left else outlook.falls, 2 * end + 1)
    key = mixed(mixed(net.key, kind), _card_key(outlook.card))
    key = mixed(key, _packed((turns, allies, enemies)) + (foe << 24))
    if not recall(net.work, key):
        piece = power_features(own, outlook.card, outlook.threat, turns, foe, allies, enemies)
        add_long_piece(net.work, net.weights, kind, key, piece, powers.in_lane)


def _add_hand(
    scene: _Scene, net: _Network, own: Force, enemy: Force, seen: Any, known: int, end: int
) -> Hand:
    table, rules, traits, seat = scene
    whole_mana = table.mana if own.moving else mana_in(table, rules, seat, 0)
    mana = whole_mana / traits.mana_unit
    shared = mixed(mixed(net.key, _CARD), _packed((end, scarcity(own), whole_mana)))
    (allies, held, _), enemies = counts_of(table, seat), counts_of(table, 1 - seat)[0]
    cheapest = next_cheapest = _UNAFFORDABLE
    toughest = 0
    for place in range(known):
        card, whole_cost = card_held(table, rules, seat, seen, place)
        cost, powers = whole_cost / traits.mana_unit, traits.kinds[card.kind]
        cheapest, next_cheapest = min(cheapest, cost), min(next_cheapest, max(cheapest, cost))
        toughest = max(toughest, card.health * int(cost <= mana))
        key = mixed(shared, _card_key(card))
        if not recall(net.work, key):
            piece = card_features(rules, own, enemy, card, cost, mana, end)
            add_piece(net.work, net.weights, _CARD, key, piece)
        if card.keywords or powers.has_effects:
            key = mixed(key, _packed((1, allies, enemies)))
            if not recall(net.work, key):
                threat = hit(rules, card, enemy.hero.defence)
                wait = 4 * max(0, int(cost - mana + 0.99))
                held_powers = power_features(own, card, threat, wait, 0, allies, enemies)
                add_long_piece(
                    net.work, net.weights, _HELD_POWERS, key, held_powers, powers.in_hand
                )
    return Hand(known, held - known, mana - cheapest, mana - cheapest - next_cheapest, toughest)


def _add_contents(
    net: _Network, kind: int, army: Any, own: Force, enemy: Force, hidden: _Three
) -> None:
    unseen = hidden[0] + hidden[1] + hidden[2]
    if unseen and not army.plain:
        healths = own.hero.health + (enemy.hero.health << 16)
        key = mixed(mixed(net.key, kind), healths + (unseen << 32))
        if not recall(net.work, key):
            piece = contents_features(own, enemy, unseen)
            add_long_piece(net.work, net.weights, kind, key, piece, army.contents)


def _prospects(scene: _Scene, seat: int, unseen: _Three) -> Prospects:
    table, rules, traits, _ = scene
    costs, unit = traits.armies[class_of(table, seat)].costs, traits.mana_unit
    return Prospects(
        mana_in(table, rules, seat, 0) / unit,
        mana_in(table, rules, seat, 1) / unit,
        mana_in(table, rules, seat, 5) / unit,
        unseen,
        (costs[0] / unit, costs[1] / unit, costs[2] / unit),
    )


def _packed(small: _Three) -> int:
    return small[0] + (small[1] << 8) + (small[2] << 16)


def _force_key(own: Force) -> int:
    return own.hero.attack + (own.hero.defence << 16) + (2 * own.hero_class + own.moving << 32)


def _card_key(card: Fighter) -> int:
    marks = card.waiting + 2 * card.kind + (card.keywords << 7)
    return card.attack + (card.defence << 16) + (card.health << 32) + (marks << 48)
