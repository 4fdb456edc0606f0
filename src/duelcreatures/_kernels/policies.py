"""The heuristic player, and what the expert's search needs to know of this game."""

from cardrules._fast.bits import lowest_bit, quotient
from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import NO_LUCK
from duelcreatures._kernels.board import (
    AT_HERO,
    CHOOSE,
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    HIGH,
    SUMMON,
    Board,
    Options,
    Side,
)
from duelcreatures._kernels.legality import choices, open_classes
from duelcreatures._kernels.step import damage

_WORST = -(2**62)
_LETHAL = 1_000_000
_MARGIN, _HASTE = 0.3, 0.02


@kernel
def heuristic_move(board: Board, rules: Options) -> int:
    """The move of `agents.heuristic`."""
    if board.choosing:
        return CHOOSE + best_class(rules, open_classes(board, rules))
    own, enemy = board.sides[board.to_move], board.sides[1 - board.to_move]
    creatures, empty, targets = choices(board, rules)
    if targets:
        return HERO_ATTACK + _best_target(own, enemy, rules)
    if creatures and empty:
        return SUMMON + _best_summon(own, enemy, rules, creatures, empty)
    return END_TURN


@kernel
def _best_summon(own: Side, enemy: Side, rules: Options, creatures: int, empty: int) -> int:
    unopposed = empty & ~enemy.occupied
    worth_trying = empty & enemy.occupied | unopposed & -unopposed  # Open lanes all score alike.
    best, best_score = 0, _WORST
    while creatures:
        number = lowest_bit(creatures)
        creatures &= creatures - 1
        card, lanes = own.army[number], worth_trying
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            if unopposed >> lane & 1:
                score = damage(rules, card.attack, enemy.hero.defence)
            else:
                foe = enemy.lanes[lane]
                dealt = max(1, damage(rules, card.attack, foe.defence))
                taken = max(1, damage(rules, foe.attack, card.defence))
                wins = quotient(foe.health - 1, dealt) < quotient(card.health - 1, taken)
                score = damage(rules, foe.attack, own.hero.defence) + 3 * wins
            score += rules.cost_of[number]
            if score > best_score:
                best, best_score = number * CREATURE + lane, score
    return best


@kernel
def _best_target(own: Side, enemy: Side, rules: Options) -> int:
    best, best_score = AT_HERO, _WORST
    lanes = enemy.occupied
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        foe = enemy.lanes[lane]
        dealt = damage(rules, own.hero.attack, foe.defence)
        score = foe.health + 3 * foe.attack if dealt >= foe.health else dealt
        if score > best_score:
            best, best_score = lane, score
    dealt = damage(rules, own.hero.attack, enemy.hero.defence)
    return AT_HERO if (_LETHAL if dealt >= enemy.hero.health else 6 * dealt) > best_score else best


@kernel
def best_class(rules: Options, classes: int) -> int:
    best, best_score = 0, _WORST
    while classes:
        hero_class = lowest_bit(classes)
        classes &= classes - 1
        bonus = rules.class_bonuses[hero_class]
        score = 2 * bonus.hero_attack + bonus.hero_health
        score += 12 * bonus.creature_attack + 2 * bonus.creature_health
        defence = 5 * bonus.hero_defence + 11 * bonus.creature_defence
        score += defence * rules.defence_percent // 100
        score += 10 * bonus.hero_mana + 50 * bonus.extra_mana // bonus.extra_mana_rounds
        if score > best_score:
            best, best_score = hero_class, score
    return best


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
