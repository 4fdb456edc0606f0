"""What a side has still to play, as the network is told it.

Only the kinds that have a copy in the deck or the hand count, so a card that can no longer be
played changes nothing. Numba compiles this too.
"""

from collections.abc import MutableSequence
from typing import NamedTuple

from cardrules._search.bits import bit_count, quotient
from cardrules._search.network import ABSENT, TOP, signed
from duelcreatures._players.fights import Stats
from duelcreatures._players.traits import CONTENT_FEATURES, KNOWN_KEYWORDS, Army, Cohort, Traits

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


def grades_of(army: Army, unplayed: int) -> Grades:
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


def mean_stats(grade: Grade, every: Grade, hero_health: float) -> Stats:
    """An empty grade stands for all. With no card left, a creature is measured by the heroes."""
    if not every.copies:
        return Stats(int(hero_health / 8), 0, int(hero_health / 3) + 1)
    grade = grade if grade.copies else every
    ends = 2 * grade.copies
    attack = quotient(grade.attack + grade.copies, ends)
    return Stats(attack, quotient(grade.defence, ends), quotient(grade.health, ends))


def mean_cost(grade: Grade, every: Grade) -> float:
    grade = grade if grade.copies else every
    return grade.cost / max(1, grade.copies)


def write_contents(traits: Traits, army: Army, unseen: int, row: MutableSequence[float]) -> bool:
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
