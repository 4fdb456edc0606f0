"""Summoning and combat, and the keywords that change them (DU7 to DU10, DU16)."""

from cardrules._fast.bits import lowest_bit, quotient
from cardrules._fast.compiling import kernel, routine
from cardrules._fast.kernels import NOBODY
from duelcreatures._kernels.board import (
    AT_HERO,
    Board,
    Card,
    Options,
    Side,
    bonus_of,
    card_in,
    side_of,
)
from duelcreatures._kernels.effects import changed, enqueue, work_off, wound
from duelcreatures._players.codes import KEYWORD, ON_SUMMON


@kernel
def damage(rules: Options, attack: int, defence: int) -> int:
    """DU9."""
    return max(rules.min_damage, attack - quotient(defence * rules.defence_percent, 100))


@kernel
def summon(board: Board, rules: Options, seat: int, number: int, lane: int) -> None:
    """DU7. With `charge` it is ready at once (DU16)."""
    side = side_of(board, seat)
    bonus = bonus_of(rules, side)
    board.mana -= bonus.cost_of[number]
    side.hand ^= 1 << number
    side.lanes[lane] = side.army[number]
    side.occupied |= 1 << lane
    side.ready |= int(side.army[number].keywords & KEYWORD.charge != 0) << lane
    if bonus.triggered[ON_SUMMON] >> number & 1:
        enqueue(board, seat, lane, ON_SUMMON)


@kernel
def hero_attack(board: Board, rules: Options, seat: int, lane: int) -> None:
    """DU10."""
    own, enemy = side_of(board, seat), side_of(board, 1 - seat)
    own.hero_mana -= rules.hero_attack_cost
    target = card_in(enemy, lane)
    wound(board, rules, 1 - seat, lane, damage(rules, own.hero.attack, target.defence))


@kernel
def creatures_attack(board: Board, rules: Options, seat: int) -> None:
    """DU8, DU18: from lane 0 up, whatever is ready hits the creature opposite, or else the hero."""
    own, enemy = side_of(board, seat), side_of(board, 1 - seat)
    # A hit changes no other lane, so with these copies it need not wait for the one before.
    lanes, blocked = own.ready, enemy.occupied
    while lanes and board.to_move != NOBODY:
        lane = lowest_bit(lanes)
        card, aim = own.lanes[lane], lowest_bit(blocked & 1 << lane | 1 << AT_HERO)
        if rules.keywords & KEYWORD.guard:
            aim = _guarded_aim(enemy, lane)
        dealt = damage(rules, card.attack, card_in(enemy, aim).defence)
        if card.keywords:
            _hit_with_keywords(board, rules, seat, card, aim, dealt)
        else:
            wound(board, rules, 1 - seat, aim, dealt)
        if board.queued:
            work_off(board, rules)
            lanes, blocked = lanes & own.ready, enemy.occupied
        lanes &= -2 << lane


@routine
def _hit_with_keywords(
    board: Board, rules: Options, seat: int, card: Card, aim: int, dealt: int
) -> None:
    """DU16: a `defender` makes none. Then come `lethal`, `drain` and `trample`."""
    if card.keywords & KEYWORD.defender:
        return
    own, target = side_of(board, seat), card_in(side_of(board, 1 - seat), aim)
    lethal = card.keywords & KEYWORD.lethal and dealt and aim != AT_HERO
    lost = wound(board, rules, 1 - seat, aim, target.health if lethal else dealt)
    if card.keywords & KEYWORD.drain and board.to_move != NOBODY:
        own.hero.health = changed(own.hero.health, min(dealt, lost))
    if card.keywords & KEYWORD.trample and dealt > lost > 0 and aim != AT_HERO:
        wound(board, rules, 1 - seat, AT_HERO, dealt - lost)


@routine
def _guarded_aim(enemy: Side, lane: int) -> int:
    """DU16: the creature opposite, or else the lower `guard` beside it, or else the hero."""
    if enemy.occupied >> lane & 1:
        return lane
    beside = enemy.occupied & 5 << lane >> 1
    while beside and not enemy.lanes[lowest_bit(beside)].keywords & KEYWORD.guard:
        beside &= beside - 1
    return lowest_bit(beside | 1 << AT_HERO)
