"""Changes to what stands on the table. All damage comes through here (DU8, DU16, DU18)."""

from typing import Any

from attrs import evolve

from duelcreatures._engine import events
from duelcreatures._engine.cards import Creature, changed, new_hero, with_card, without_ward
from duelcreatures._engine.designs import Stat
from duelcreatures._engine.endings import GameOver
from duelcreatures._engine.events import Log
from duelcreatures._engine.state import Draft, Ending, put

HIGHEST_STAT = 30_000


def set_lane(game: Draft, seat: int, lane: int, card: Creature | None) -> None:
    first, second = game.lanes
    lanes = [*second] if seat else [*first]
    lanes[lane] = card
    game.lanes = (first, tuple(lanes)) if seat else (tuple(lanes), second)


def ward_stops(card: Creature, damage: int) -> bool:
    """DU16: the first time that it would take 1 damage or more."""
    return damage > 0 and "ward" in card.keywords


def break_ward(game: Draft, seat: int, lane: int, card: Creature, log: Log) -> None:
    set_lane(game, seat, lane, without_ward(card))
    if log is not None:
        log.append(events.WardBroken(seat, lane))


def wound_creature(
    game: Draft, seat: int, lane: int, card: Creature, health: int, log: Log
) -> None:
    """DU8, DU18: wounds stay. At 0 it goes to the graveyard at once, and `on_death` is queued."""
    if health:
        set_lane(game, seat, lane, changed(card, health, card.ready))
        return
    dead = changed(card, 0, False)
    set_lane(game, seat, lane, None)
    game.graveyards = put(game.graveyards, seat, with_card(game.graveyards[seat], dead))
    if card.name in game.rules._effects["on_death"]:
        game.dying += ((seat, lane, card.kind),)
    if log is not None:
        log.append(events.CreatureDied(seat, dead, lane))


def wound_hero(game: Draft, seat: int, damage: int) -> int:
    """Returns the health that is left."""
    first, second = game.heroes
    hero = second if seat else first
    health = hero.health - damage if damage < hero.health else 0
    hero = new_hero(hero.attack, hero.defence, health)
    game.heroes = (first, hero) if seat else (hero, second)
    return health


def hit_hero(game: Draft, seat: int, damage: int, from_lane: int | None, log: Log) -> None:
    """DU12: a hero that falls to an attack ends the game at once."""
    health = wound_hero(game, seat, damage)
    if log is not None:
        log.append(events.HeroHit(seat, from_lane, damage, health))
    if not health:
        raise GameOver(Ending.HERO_DEFEATED)


def change_stat(game: Draft, seat: int, lane: int | None, stat: Stat, by: int, log: Log) -> None:
    """DU17: a stat stops at 0 and at 30,000. A `lane` of `None` is the hero."""
    card = None if lane is None else game.lanes[seat][lane]
    old = getattr(card or game.heroes[seat], stat)
    new = max(0, min(old + by, HIGHEST_STAT))
    change: dict[str, Any] = {stat: new}
    if lane is None or card is None:
        game.heroes = put(game.heroes, seat, evolve(game.heroes[seat], **change))
        if log is not None:
            log.append(events.HeroChanged(seat, game.heroes[seat], stat, new - old))
    else:
        set_lane(game, seat, lane, card := evolve(card, **change))
        if log is not None:
            log.append(events.CreatureChanged(seat, lane, card, stat, new - old))
