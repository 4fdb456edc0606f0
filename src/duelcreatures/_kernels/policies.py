"""The heuristic player, and what the expert's search needs to know of this game."""

import math

from cardrules._fast.bits import bit_count, lowest_bit, quotient
from cardrules._fast.compiling import kernel, routine
from cardrules._fast.kernels import NO_LUCK
from duelcreatures._engine.cards import Tier
from duelcreatures._kernels.board import (
    AT_HERO,
    CHOOSE,
    CLASSES,
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    HIGH,
    NO_CLASS,
    SUMMON,
    Board,
    Bonus,
    Options,
    Side,
)
from duelcreatures._kernels.legality import choices, open_classes
from duelcreatures._kernels.step import damage, mana_for

_WORST = -(2**62)
_SILVER = Tier.SILVER.value
_WINS = 1_000_000
_MARGIN, _HASTE = 0.3, 0.02


@kernel
def heuristic_move(board: Board, rules: Options) -> int:
    """The move of `agents.heuristic`."""
    if board.choosing:
        return CHOOSE + best_class(board, rules)
    own, enemy = board.sides[board.to_move], board.sides[1 - board.to_move]
    creatures, empty, targets = choices(board, rules)
    if targets:
        return HERO_ATTACK + _best_target(own, enemy, rules)
    if creatures and empty:
        return _best_summon(own, enemy, rules, creatures, empty)
    return END_TURN


@kernel
def _best_summon(own: Side, enemy: Side, rules: Options, creatures: int, empty: int) -> int:
    unopposed = empty & ~enemy.occupied
    worth_trying = empty & enemy.occupied | unopposed & -unopposed  # Open lanes all score alike.
    fatigue = (rules.hand_size + 1 - bit_count(own.hand | own.deck)) * rules.fatigue_damage
    if fatigue >= own.hero.health:
        return END_TURN
    least_gain = rules.fatigue_damage + 1 if fatigue > 0 else 0
    best, best_score = END_TURN, _WORST
    while creatures:
        number = lowest_bit(creatures)
        creatures &= creatures - 1
        card, lanes = own.army[number], worth_trying
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            if unopposed >> lane & 1:
                gain, wins = damage(rules, card.attack, enemy.hero.defence), False
            else:
                foe = enemy.lanes[lane]
                dealt = max(1, damage(rules, card.attack, foe.defence))
                taken = max(1, damage(rules, foe.attack, card.defence))
                wins = quotient(foe.health - 1, dealt) < quotient(card.health - 1, taken)
                gain = damage(rules, foe.attack, own.hero.defence)
            score = rules.cost_of[number] + gain + 3 * wins
            if score > best_score and gain >= least_gain:
                best, best_score = SUMMON + number * CREATURE + lane, score
    return best


@kernel
def _best_target(own: Side, enemy: Side, rules: Options) -> int:
    blow = damage(rules, own.hero.attack, enemy.hero.defence)
    left = enemy.hero.health - blow * (quotient(own.hero_mana, rules.hero_attack_cost) - 1)
    left -= unblocked(own, enemy, rules, own.ready)
    if blow >= left:
        return AT_HERO
    best, best_score = AT_HERO, _WORST
    lanes = enemy.occupied
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        foe = enemy.lanes[lane]
        dealt = damage(rules, own.hero.attack, foe.defence)
        score = foe.health + 3 * foe.attack if dealt >= foe.health else dealt
        freed = damage(rules, own.lanes[lane].attack, enemy.hero.defence) * (own.ready >> lane & 1)
        score = _WINS if dealt >= foe.health and freed >= left else score
        if score > best_score:
            best, best_score = lane, score
    return AT_HERO if 6 * blow > best_score else best


@kernel
def unblocked(side: Side, victim: Side, rules: Options, attackers: int) -> int:
    """What the creatures in these lanes would deal to the hero."""
    lanes, total = attackers & ~victim.occupied, 0
    while lanes:
        total += damage(rules, side.lanes[lowest_bit(lanes)].attack, victim.hero.defence)
        lanes &= lanes - 1
    return total


@routine
def best_class(board: Board, rules: Options) -> int:
    classes = open_classes(board, rules)
    if bit_count(classes) == 1:
        return lowest_bit(classes)
    known = board.sides[0].hero_class if board.to_move else rules.classes[1]
    best, best_score = 0, -1.0
    for own in range(CLASSES):
        score = math.inf
        for rival in range(CLASSES):
            if known in (NO_CLASS, rival):
                score = min(score, _pace(rules, own, rival) / _pace(rules, rival, own))
        if score > best_score:
            best, best_score = own, score
    return best


@kernel
def _pace(rules: Options, own: int, rival: int) -> float:
    ours, theirs = rules.class_bonuses[own], rules.class_bonuses[rival]
    armour = rules.hero.defence[HIGH] + theirs.hero_defence
    blow = damage(rules, rules.hero.attack[HIGH] + ours.hero_attack, armour)
    threat = damage(rules, rules.tiers[_SILVER].ranges.attack[HIGH] + ours.creature_attack, armour)
    mana = (mana_for(rules, 10, 0, own) + 1) / (mana_for(rules, 10, 0, rival) + 1)
    lanes = _wear(rules, ours, theirs) / _wear(rules, theirs, ours)
    by_hero = 3 * blow * ours.hero_mana / rules.hero_attack_cost
    pace = by_hero + threat * mana * mana + 8 * lanes * lanes + 1
    return pace / (rules.hero.health[HIGH] + theirs.hero_health)


@kernel
def _wear(rules: Options, attacker: Bonus, victim: Bonus) -> float:
    silver = rules.tiers[_SILVER].ranges
    attack = silver.attack[HIGH] + attacker.creature_attack
    dealt = damage(rules, attack, silver.defence[HIGH] + victim.creature_defence)
    return dealt / (silver.health[HIGH] + victim.creature_health) + 0.01


@kernel
def stand_in(board: Board, rules: Options, move: int) -> int:
    """Lanes that are empty on both sides are all alike."""
    if not SUMMON <= move < HERO_ATTACK:
        return move
    unused, lane = ~(board.sides[0].occupied | board.sides[1].occupied), move % CREATURE
    return move - lane + lowest_bit(unused) if unused >> lane & 1 else move


@kernel
def luck_slot(board: Board, move: int) -> int:
    """Chance rolls each seat's army, and refills the hands when seat 1 ends its turn."""
    if board.choosing:
        return board.to_move
    return 2 if move == END_TURN and board.to_move == 1 else NO_LUCK


@kernel
def margin(board: Board, rules: Options, seat: int) -> float:
    """More for a lead in hero health, and a trace for winning sooner or losing later."""
    lead = board.sides[seat].hero.health - board.sides[1 - seat].hero.health
    haste = (int(lead < 0) - int(lead > 0)) * board.round / (board.round + 20)
    return _MARGIN * lead / (abs(lead) + rules.hero.health[HIGH]) + _HASTE * haste
