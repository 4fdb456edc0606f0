"""A position, with what each side has still to play, shown to the value network piece by piece.

Only the kinds that have a copy in the deck or the hand count, so a card that can no longer be
played changes nothing.

This runs as plain Python on a view's `Table`, and compiled on a board. A piece's key holds all
that its features depend on, so that compiled code can recall it.
"""

from collections.abc import MutableSequence
from typing import NamedTuple

from cardrules._search.bits import bit_count, lowest_bit, quotient
from cardrules._search.network import ABSENT, TOP, Judge, signed
from duelcreatures._players.features import (
    Advance,
    Hand,
    Prospects,
    card_features,
    contents_features,
    lane_features,
    power_features,
    rough_health,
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
from duelcreatures._players.tables import Card, Options, Side, Table, mana_for
from duelcreatures._players.traits import (
    CONTENT_FEATURES,
    KEYWORD,
    KNOWN_KEYWORDS,
    Army,
    Cohort,
    Powers,
    Traits,
)

_KEYWORD_COLUMNS = len(KNOWN_KEYWORDS)


class Grade(NamedTuple):
    """Some kinds of card. Their cost and stats are summed over all the copies in the army."""

    members: int
    copies: int
    cost: int
    attack: int
    defence: int
    health: int


class Grades(NamedTuple):
    """The weakest quarter, the middle half, the strongest quarter, and all of them."""

    weak: Grade
    typical: Grade
    strong: Grade
    every: Grade


_NONE = Grade(0, 0, 0, 0, 0, 0)


# A stored network names its pieces. One that the enemy has too comes right after the viewer's own.
PIECES = (
    "lane",
    "card",
    "setting",
    "own powers",
    "enemy powers",
    "held powers",
    "own contents",
    "enemy contents",
)
_LANE, _CARD, _SETTING, _POWERS, _HELD_POWERS, _CONTENTS = 0, 1, 2, 3, 5, 6
_UNAFFORDABLE = 99.0
_Three = tuple[int, int, int]


class _Scene(NamedTuple):
    table: Table
    rules: Options
    seat: int
    judge: Judge
    key: int  # of the heroes and who is moving, on which every piece depends


def survey(table: Table, rules: Options, seat: int, seen: int, judge: Judge) -> float:
    """The seat's expected payoff in an open battle, if it has looked at the cards in `seen`."""
    side = table.sides[seat]
    rival = table.sides[1 - seat]
    armies = rules.traits.armies
    grades = _grades_of(armies[side.hero_class], side.deck | side.hand)
    their_grades = _grades_of(armies[rival.hero_class], rival.deck | rival.hand)
    own, enemy = _forces(table, rules, seat, grades, their_grades)
    key = judge.mixed(judge.mixed(1, _force_key(own)), _force_key(enemy))
    key = judge.mixed(judge.mixed(key, grades.every.members), their_grades.every.members)
    scene = _Scene(table, rules, seat, judge, key)
    judge.begin()
    ours, theirs = _add_lanes(scene, own, enemy)
    hand = _add_hand(scene, own, enemy, seen, min(ours.timing.win, theirs.timing.win))

    unseen, their_unseen = (side.deck | side.hand) ^ seen, rival.deck | rival.hand
    hidden, their_hidden = _by_grade(grades, unseen), _by_grade(their_grades, their_unseen)
    key = judge.mixed(judge.mixed(key, _SETTING), 2 * table.round + seat)
    key = judge.mixed(key, _packed(hidden) + (_packed(their_hidden) << 24))
    if not judge.recalls(key):
        hope = _prospects(scene, seat, grades, hidden)
        fear = _prospects(scene, 1 - seat, their_grades, their_hidden)
        setting = setting_features(rules, own, enemy, hope, fear, seat, table.round)
        judge.add_piece(_SETTING, key, setting)
    _add_contents(scene, _CONTENTS, own, enemy, unseen)
    _add_contents(scene, _CONTENTS + 1, enemy, own, their_unseen)

    mana = table.mana / rules.traits.mana_unit
    return judge.conclude(table_features(rules, own, enemy, ours, theirs, mana, hand))


def _forces(
    table: Table, rules: Options, seat: int, ours: Grades, theirs: Grades
) -> tuple[Force, Force]:
    hero_health = rules.traits.hero_health
    typical = _mean_stats(ours.typical, ours.every, hero_health)
    their_typical = _mean_stats(theirs.typical, theirs.every, hero_health)
    # Creatures must stay in scale, even beside heroes that are huge or tiny.
    creatures = typical.health + their_typical.health
    whole = min(max(hero_health, 0.5 * creatures), 4.0 * creatures)
    return (
        _force(table, rules, seat, ours, typical, whole),
        _force(table, rules, 1 - seat, theirs, their_typical, whole),
    )


def _force(
    table: Table, rules: Options, seat: int, grades: Grades, typical: Stats, whole: float
) -> Force:
    side, moving = table.sides[seat], int(table.to_move == seat)
    gain = rules.class_bonuses[side.hero_class].hero_mana
    gain += rules.traits.armies[side.hero_class].powers.hero_mana
    return Force(
        Stats(side.hero.attack + 0, side.hero.defence + 0, side.hero.health + 0),  # as int64
        typical,
        _mean_stats(grades.strong, grades.every, rules.traits.hero_health),
        side.hero_class,
        moving,
        side.hero_mana + gain * (1 - moving),
        gain,
        bit_count(side.hand | side.deck) - rules.hand_size,
        whole,
    )


def _fighter(
    rules: Options, side: Side, card: Card, keywords: int, waiting: int, present: int
) -> Fighter:
    """NOBODY unless it is `present`: a product, since the processor cannot guess a branch."""
    kind = rules.class_bonuses[side.hero_class].kind_of[card.number * present]
    return Fighter(
        card.attack * present,
        card.defence * present,
        card.health * present,
        keywords * present,
        kind * present,
        waiting * present,
    )


def _creature_in(scene: _Scene, seat: int, lane: int) -> Fighter:
    side = scene.table.sides[seat]
    waiting = int(scene.table.to_move == seat) & ~side.ready >> lane
    card, present = side.lanes[lane], side.occupied >> lane & 1
    # `charge` is spent once a creature is in its lane.
    return _fighter(scene.rules, side, card, card.keywords & ~KEYWORD.charge, waiting, present)


def _mana_in(scene: _Scene, seat: int, turns: int) -> int:
    """The mana of the seat's next turn, or of the one that is `turns` after it."""
    table = scene.table
    round = table.round + int(seat <= table.to_move) + turns
    return mana_for(scene.rules, round, seat, table.sides[seat].hero_class)


def _crowds(scene: _Scene) -> tuple[int, int]:
    """How many creatures the seat has in its lanes, and how many the enemy."""
    sides = scene.table.sides
    return bit_count(sides[scene.seat].occupied), bit_count(sides[1 - scene.seat].occupied)


def _grades_of(army: Army, unplayed: int) -> Grades:
    every = weak = typical = strong = _NONE
    for place in range(army.cohort_count):
        if army.cohorts[place].members & unplayed:
            every = _with(every, army.cohorts[place])
    for place in range(army.cohort_count):
        cohort = army.cohorts[place]
        if cohort.members & unplayed:
            # Where its middle copy stands, with all of them counted as 4 * every.copies.
            middle = 4 * (weak.copies + typical.copies + strong.copies) + 2 * cohort.copies
            if middle <= every.copies:
                weak = _with(weak, cohort)
            elif middle <= 3 * every.copies:
                typical = _with(typical, cohort)
            else:
                strong = _with(strong, cohort)
    return Grades(weak, typical, strong, every)


def _with(grade: Grade, cohort: Cohort) -> Grade:
    return Grade(
        grade.members | cohort.members,
        grade.copies + cohort.copies,
        grade.cost + cohort.copies * cohort.cost,
        grade.attack + cohort.copies * cohort.attack,
        grade.defence + cohort.copies * cohort.defence,
        grade.health + cohort.copies * cohort.health,
    )


def _mean_stats(grade: Grade, every: Grade, hero_health: float) -> Stats:
    """An empty grade stands for all. With no card left, a creature is measured by the heroes."""
    if not every.copies:
        return Stats(int(hero_health / 8), 0, int(hero_health / 3) + 1)
    grade = grade if grade.copies else every
    ends = 2 * grade.copies
    attack = quotient(grade.attack + grade.copies, ends)
    return Stats(attack, quotient(grade.defence, ends), quotient(grade.health, ends))


def _mean_cost(grade: Grade, every: Grade) -> float:
    grade = grade if grade.copies else every
    return grade.cost / max(1, grade.copies)


def _write_contents(traits: Traits, army: Army, unseen: int, row: MutableSequence[float]) -> bool:
    """The mean keywords and merits of the `unseen` cards, as features. False if they have none."""
    for column in range(CONTENT_FEATURES):
        row[column] = 0
    found = False
    for place in range(army.cohort_count):
        cohort = army.cohorts[place]
        powers, copies = traits.kinds[cohort.kind], bit_count(cohort.members & unseen)
        for entry in range(powers.column_count if copies else 0):
            row[powers.columns[entry]] += copies * powers.amounts[entry]
            found = True
    for column in range(CONTENT_FEATURES):
        if row[column] == 0:
            row[column] = ABSENT
        elif column < _KEYWORD_COLUMNS:
            row[column] *= TOP / bit_count(unseen)
        else:
            row[column] = signed(row[column], 1.0 * bit_count(unseen))
    return found


def _by_grade(grades: Grades, cards: int) -> _Three:
    weak, typical, strong, _ = grades
    return (
        bit_count(cards & weak.members),
        bit_count(cards & typical.members),
        bit_count(cards & strong.members),
    )


def _add_lanes(scene: _Scene, own: Force, enemy: Force) -> tuple[Advance, Advance]:
    """The lanes, and the powers of the classes and of the creatures there."""
    rules = scene.rules
    traits = scene.rules.traits
    seat = scene.seat
    judge = scene.judge
    boon, bane = traits.armies[own.hero_class].powers, traits.armies[enemy.hero_class].powers
    ours = timing(rules, own, enemy, boon.burn - bane.mend)
    theirs = timing(rules, enemy, own, bane.burn - boon.mend)
    timed = _packed(ours) + (_packed(theirs) << 24) + (scarcity(own) + 16 * scarcity(enemy) << 48)
    allies, enemies = _crowds(scene)
    end = min(ours.win, theirs.win)
    our_lot, their_lot = (allies, enemies, end), (enemies, allies, end)
    for_us, for_them = class_upkeep(boon, own.moving), class_upkeep(bane, enemy.moving)
    nowhere = Outlook(NOBODY, 0, 0, 0, 2 * NEVER, 0, 0)
    if boon.acts_in_lane:
        _add_powers(scene, _POWERS, boon, own, nowhere, 0, our_lot)
    if bane.acts_in_lane:
        _add_powers(scene, _POWERS + 1, bane, enemy, nowhere, 0, their_lot)

    push = pull = NO_PRESSURE
    for lane in range(rules.lanes):
        card, foe = _creature_in(scene, seat, lane), _creature_in(scene, 1 - seat, lane)
        if card.health and foe.health:
            mine, other = fight(rules, own, enemy, card, foe)
        else:
            mine = unopposed(rules, enemy, card, _guard(scene, 1 - seat, lane))
            other = unopposed(rules, own, foe, _guard(scene, seat, lane))
        push = pressed(push, mine, own.moving, ours, theirs)
        pull = pressed(pull, other, enemy.moving, theirs, ours)
        key = judge.mixed(
            judge.mixed(judge.mixed(scene.key, ~timed), _card_key(card)), _card_key(foe)
        )
        key = judge.mixed(key, mine.free_from + (other.free_from << 24))
        if not judge.recalls(key):
            piece = lane_features(rules, own, enemy, mine, other, ours, theirs)
            judge.add_piece(_LANE, key, piece)
        powers = traits.kinds[card.kind]
        if card.health and (card.keywords or powers.acts_in_lane):
            for_us = kept_up(for_us, mine, powers, own.moving)
            _add_powers(scene, _POWERS, powers, own, mine, foe.health, our_lot)
        powers = traits.kinds[foe.kind]
        if foe.health and (foe.keywords or powers.acts_in_lane):
            for_them = kept_up(for_them, other, powers, enemy.moving)
            _add_powers(scene, _POWERS + 1, powers, enemy, other, card.health, their_lot)
    return (
        _advance(own, push, ours, theirs, for_us, for_them),
        _advance(enemy, pull, theirs, ours, for_them, for_us),
    )


def _guard(scene: _Scene, seat: int, lane: int) -> Fighter:
    """The seat's guard that covers `lane`, or NOBODY."""
    if not scene.rules.traits.armies[scene.table.sides[seat].hero_class].plain:
        for beside in range(lane - 1, lane + 2, 2):
            if 0 <= beside < scene.rules.lanes:
                card = _creature_in(scene, seat, beside)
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
    scene: _Scene, kind: int, powers: Powers, own: Force, outlook: Outlook, foe: int, lot: _Three
) -> None:
    """`lot` has its side's creatures, the other's, and the turn in which a hero's attacks win."""
    judge, (allies, enemies, end) = scene.judge, lot
    turns = min(2 * NEVER if outlook.health_left else outlook.falls, 2 * end + 1)
    key = judge.mixed(judge.mixed(scene.key, kind), _card_key(outlook.card))
    key = judge.mixed(key, _packed((turns, allies, enemies)) + (foe << 24))
    if not judge.recalls(key):
        piece = power_features(own, outlook.card, outlook.threat, turns, foe, allies, enemies)
        judge.add_long_piece(kind, key, piece, powers.in_lane)


def _add_hand(scene: _Scene, own: Force, enemy: Force, seen: int, end: int) -> Hand:
    table, rules, seat, judge, _ = scene
    side = table.sides[seat]
    traits = rules.traits
    known = bit_count(seen)
    whole_mana = table.mana if own.moving else _mana_in(scene, seat, 0)
    mana = whole_mana / traits.mana_unit
    shared = judge.mixed(judge.mixed(scene.key, _CARD), _packed((end, scarcity(own), whole_mana)))
    allies, enemies = _crowds(scene)
    cheapest = next_cheapest = _UNAFFORDABLE
    toughest = 0
    while seen:
        held = side.army[lowest_bit(seen)]
        card = _fighter(rules, side, held, held.keywords, 0, 1)
        seen &= seen - 1
        cost, powers = rules.kinds[card.kind].cost / traits.mana_unit, traits.kinds[card.kind]
        cheapest, next_cheapest = min(cheapest, cost), min(next_cheapest, max(cheapest, cost))
        toughest = max(toughest, card.health * int(cost <= mana))
        key = judge.mixed(shared, _card_key(card))
        if not judge.recalls(key):
            piece = card_features(rules, own, enemy, card, cost, mana, end)
            judge.add_piece(_CARD, key, piece)
        if card.keywords or powers.promises:
            key = judge.mixed(key, _packed((1, allies, enemies)))
            if not judge.recalls(key):
                threat = hit(rules, card, enemy.hero.defence)
                wait = 4 * max(0, int(cost - mana + 0.99))
                held_powers = power_features(own, card, threat, wait, 0, allies, enemies)
                judge.add_long_piece(_HELD_POWERS, key, held_powers, powers.in_hand)
    unknown = bit_count(side.hand) - known
    return Hand(known, unknown, mana - cheapest, mana - cheapest - next_cheapest, toughest)


def _add_contents(scene: _Scene, kind: int, own: Force, enemy: Force, unseen: int) -> None:
    judge, traits = scene.judge, scene.rules.traits
    army = traits.armies[own.hero_class]
    if unseen and not army.plain:
        ours, theirs = rough_health(own), rough_health(enemy)
        key = judge.mixed(judge.mixed(scene.key, kind + (ours << 8) + (theirs << 32)), unseen)
        row = judge.spare_row(CONTENT_FEATURES)
        if not judge.recalls(key) and _write_contents(traits, army, unseen, row):
            judge.add_long_piece(kind, key, contents_features(own, enemy, bit_count(unseen)), row)


def _prospects(scene: _Scene, seat: int, grades: Grades, unseen: _Three) -> Prospects:
    (weak, typical, strong, every), unit = grades, scene.rules.traits.mana_unit
    return Prospects(
        _mana_in(scene, seat, 0) / unit,
        _mana_in(scene, seat, 1) / unit,
        _mana_in(scene, seat, 5) / unit,
        unseen,
        (
            _mean_cost(weak, every) / unit,
            _mean_cost(typical, every) / unit,
            _mean_cost(strong, every) / unit,
        ),
    )


def _packed(small: _Three) -> int:
    return small[0] + (small[1] << 8) + (small[2] << 16)


def _force_key(own: Force) -> int:
    return own.hero.attack + (own.hero.defence << 16) + (2 * own.hero_class + own.moving << 32)


def _card_key(card: Fighter) -> int:
    marks = card.waiting + 2 * card.kind + (card.keywords << 7)
    return card.attack + (card.defence << 16) + (card.health << 32) + (marks << 48)
