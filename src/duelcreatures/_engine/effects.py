"""Summoning and combat (DU7 to DU10)."""

from duelcreatures._engine.cards import Creature, new_creature, new_hero, with_card
from duelcreatures._engine.endings import finish
from duelcreatures._engine.events import (
    CreatureDied,
    CreatureHit,
    HeroAttacked,
    HeroHit,
    Log,
    Summoned,
)
from duelcreatures._engine.state import Draft, Ending, put


def summon(game: Draft, seat: int, card_id: int, lane: int, log: Log) -> None:
    """DU7: the creature blocks at once, but is not ready."""
    hand, place = game.hands[seat], 0
    while (card := hand[place]).id != card_id:
        place += 1
    game.hands = put(game.hands, seat, hand[:place] + hand[place + 1 :])
    game.mana -= card.cost
    set_lane(game, seat, lane, card)
    if log is not None:
        log.append(Summoned(seat, card, lane))


def hero_attack(game: Draft, seat: int, lane: int | None, log: Log) -> None:
    """DU10: the hero hits any enemy creature, or the enemy hero, blocked or not."""
    cost = game.rules.hero_attack_cost
    game.hero_mana = put(game.hero_mana, seat, game.hero_mana[seat] - cost)
    if log is not None:
        log.append(HeroAttacked(seat, lane, cost))
    attack, enemy = game.heroes[seat].attack, 1 - seat
    defenders = [*game.lanes[enemy]]
    if lane is not None and (foe := defenders[lane]) is not None:
        defenders[lane] = _hit_creature(game, enemy, lane, foe, attack, None, log)
        game.lanes = put(game.lanes, enemy, tuple(defenders))
    else:
        _hit_hero(game, enemy, attack, None, log)


def creatures_attack(game: Draft, seat: int, log: Log) -> None:
    """DU8: from lane 0 up, each ready creature hits the creature opposite, or else the hero."""
    enemy = 1 - seat
    defenders = [*game.lanes[enemy]]
    for lane, card in enumerate(game.lanes[seat]):
        if card is not None and card.ready:
            if (foe := defenders[lane]) is not None:
                defenders[lane] = _hit_creature(game, enemy, lane, foe, card.attack, lane, log)
            else:
                _hit_hero(game, enemy, card.attack, lane, log)
                if game.result is not None:
                    break
    game.lanes = put(game.lanes, enemy, tuple(defenders))


def _hit_creature(
    game: Draft, owner: int, lane: int, card: Creature, attack: int, from_lane: int | None, log: Log
) -> Creature | None:
    """DU8: wounds stay, and excess damage is lost. Returns what is left in the lane."""
    damage = game.rules.damage(attack, card.defence)
    health = card.health - damage if damage < card.health else 0
    ready = card.ready and health > 0
    card = new_creature(card.id, card.tier, card.cost, card.attack, card.defence, health, ready)
    if log is not None:
        log.append(CreatureHit(owner, lane, from_lane, damage, health))
    if health:
        return card
    game.graveyards = put(game.graveyards, owner, with_card(game.graveyards[owner], card))
    if log is not None:
        log.append(CreatureDied(owner, card, lane))
    return None


def _hit_hero(game: Draft, owner: int, attack: int, from_lane: int | None, log: Log) -> None:
    """DU12: a hero that falls to an attack ends the game at once."""
    damage = game.rules.damage(attack, game.heroes[owner].defence)
    health = wound_hero(game, owner, damage)
    if log is not None:
        log.append(HeroHit(owner, from_lane, damage, health))
    if not health:
        finish(game, Ending.HERO_DEFEATED, log)


def wound_hero(game: Draft, seat: int, damage: int) -> int:
    """Returns the health that is left."""
    hero = game.heroes[seat]
    health = hero.health - damage if damage < hero.health else 0
    game.heroes = put(game.heroes, seat, new_hero(hero.attack, hero.defence, health))
    return health


def set_lane(game: Draft, seat: int, lane: int, card: Creature | None) -> None:
    lanes = [*game.lanes[seat]]
    lanes[lane] = card
    game.lanes = put(game.lanes, seat, tuple(lanes))
