"""Summoning and combat (DU7 to DU10)."""

from operator import attrgetter

from duelcreatures._engine.cards import Creature, changed, shared_hero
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

BY_ID = attrgetter("id")


def summon(game: Draft, seat: int, card_id: int, lane: int, log: Log) -> None:
    """DU7: the creature blocks at once, but is not ready."""
    hand = [*game._hands[seat]]
    card = hand.pop([*map(BY_ID, hand)].index(card_id))
    game._hands = put(game._hands, seat, tuple(hand))
    game._mana -= card.cost
    _set_lane(game, seat, lane, card)
    if log is not None:
        log.append(Summoned(seat, card, lane))


def hero_attack(game: Draft, seat: int, lane: int | None, log: Log) -> None:
    """DU10: the hero hits any enemy creature, or the enemy hero, blocked or not."""
    cost = game.rules.hero_attack_cost
    game._hero_mana = put(game._hero_mana, seat, game._hero_mana[seat] - cost)
    if log is not None:
        log.append(HeroAttacked(seat, lane, cost))
    _strike(game, 1 - seat, lane, game._heroes[seat].attack, None, log)


def creatures_attack(game: Draft, seat: int, log: Log) -> None:
    """DU8: ready creatures attack from lane 0 up, until the game ends."""
    for lane, card in enumerate(game._lanes[seat]):
        if card is not None and card.ready and game.result is None:
            _strike(game, 1 - seat, lane, card.attack, lane, log)


def _strike(
    game: Draft, victim: int, lane: int | None, attack: int, from_lane: int | None, log: Log
) -> None:
    """DU8: hit `victim`'s creature in `lane`, or its hero if there is none."""
    if lane is not None and (card := game._lanes[victim][lane]) is not None:
        damage = game.rules.damage(attack, card.defence)
        health = card.health - damage if damage < card.health else 0
        if log is not None:
            log.append(CreatureHit(victim, lane, from_lane, damage, health))
        if health:
            _set_lane(game, victim, lane, changed(card, health, card.ready))
        else:
            _bury(game, victim, lane, changed(card, 0, False), log)
    else:
        damage = game.rules.damage(attack, game._heroes[victim].defence)
        health = wound_hero(game, victim, damage)
        if log is not None:
            log.append(HeroHit(victim, from_lane, damage, health))
        if not health:
            finish(game, Ending.HERO_DEFEATED, log)


def wound_hero(game: Draft, seat: int, damage: int) -> int:
    """Returns the health that is left."""
    hero = game._heroes[seat]
    health = hero.health - damage if damage < hero.health else 0
    game._heroes = put(game._heroes, seat, shared_hero(hero.attack, hero.defence, health))
    return health


def _bury(game: Draft, seat: int, lane: int, card: Creature, log: Log) -> None:
    _set_lane(game, seat, lane, None)
    graveyard = sorted((*game._graveyards[seat], card), key=BY_ID)
    game._graveyards = put(game._graveyards, seat, tuple(graveyard))
    if log is not None:
        log.append(CreatureDied(seat, card, lane))


def _set_lane(game: Draft, seat: int, lane: int, card: Creature | None) -> None:
    lanes = [*game._lanes[seat]]
    lanes[lane] = card
    game._lanes = put(game._lanes, seat, tuple(lanes))
