"""Summoning and combat, and the keywords that change them (DU7 to DU10, DU16)."""

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.kernels import NOBODY
from cardrules._search.bits import lowest_bit
from duelcreatures._kernels.board import Board, bonus_of, card_in, side_of
from duelcreatures._kernels.effects import changed, enqueue, work_off, wound
from duelcreatures._players.tables import Card, Options, Side, damage
from duelcreatures._players.traits import AT_HERO, KEYWORD, ON_SUMMON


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
            lanes &= own.ready
            blocked = enemy.occupied
        lanes &= -2 << lane


@routine
def _hit_with_keywords(
    board: Board, rules: Options, seat: int, card: Card, aim: int, dealt: int
) -> None:
    """DU16: a `defender` never hits. A hit that takes no health neither drains nor tramples."""
    if card.keywords & KEYWORD.defender:
        return
    lost = wound(board, rules, 1 - seat, aim, _lethal(card, side_of(board, 1 - seat), aim, dealt))
    if lost and board.to_move != NOBODY:
        _drain(card, side_of(board, seat).hero, min(dealt, lost))
        _trample(board, rules, card, 1 - seat, dealt - lost)


@kernel
def _lethal(card: Card, enemy: Side, aim: int, dealt: int) -> int:
    """DU16: 1 damage or more takes all of a creature's health."""
    kills = card.keywords & KEYWORD.lethal and dealt and aim != AT_HERO
    return enemy.lanes[aim].health if kills else dealt


@kernel
def _drain(card: Card, hero: Card, taken: int) -> None:
    """DU16: the hero gains the damage, but no more than the health that the target had."""
    if card.keywords & KEYWORD.drain:
        hero.health = changed(hero.health, taken)


@kernel
def _trample(board: Board, rules: Options, card: Card, enemy: int, beyond: int) -> None:
    """DU16: the enemy hero takes the damage beyond the health that the creature had."""
    if card.keywords & KEYWORD.trample and beyond > 0:
        wound(board, rules, enemy, AT_HERO, beyond)


@routine
def _guarded_aim(enemy: Side, lane: int) -> int:
    """DU16: the creature opposite, or else the lower `guard` beside it, or else the hero."""
    if enemy.occupied >> lane & 1:
        return lane
    beside = enemy.occupied & 5 << lane >> 1
    while beside and not enemy.lanes[lowest_bit(beside)].keywords & KEYWORD.guard:
        beside &= beside - 1
    return lowest_bit(beside | 1 << AT_HERO)
