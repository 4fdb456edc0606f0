"""Changes to what stands on the table, and the end of a game. All damage comes through here."""

from typing import Any

from attrs import evolve

from duelcreatures._engine import events
from duelcreatures._engine.cards import (
    Creature,
    Hero,
    Stat,
    changed,
    new_hero,
    with_card,
    without_ward,
)
from duelcreatures._engine.events import Event, GameEnded, Log
from duelcreatures._engine.state import Draft, Ending, Result, put

HIGHEST_STAT = 30_000
BY_EFFECT = -1


def wound_creature(
    game: Draft, seat: int, lane: int, card: Creature, damage: int, source: int | None, log: Log
) -> bool:
    """DU8: wounds stay, and excess damage is lost. Returns whether it got past any `ward`.

    `source` is the attacker's lane, `None` for the enemy hero, or `BY_EFFECT`.
    """
    if card.keywords and damage and "ward" in card.keywords:
        _break_ward(game, seat, lane, card, source, log)
        return False
    health = card.health - damage
    if log is not None:
        log.append(_wound_event(seat, lane, source, damage, max(health, 0)))
    if health > 0:
        game._field[seat][lane] = changed(card, health, card.ready)
    else:
        _bury(game, seat, lane, changed(card, 0, False), log)
    return True


def _wound_event(seat: int, lane: int, source: int | None, damage: int, health: int) -> Event:
    if source == BY_EFFECT:
        return events.CreatureDamaged(seat, lane, damage, health)
    return events.CreatureHit(seat, lane, source, damage, health)


def _break_ward(
    game: Draft, seat: int, lane: int, card: Creature, source: int | None, log: Log
) -> None:
    """DU16: the first time that it would take 1 damage or more, it takes none and loses `ward`."""
    game._field[seat][lane] = without_ward(card)
    if log is not None:
        log += [_wound_event(seat, lane, source, 0, card.health), events.WardBroken(seat, lane)]


def _bury(game: Draft, seat: int, lane: int, card: Creature, log: Log) -> None:
    """DU18: it goes to the graveyard at once, and its `on_death` joins the queue."""
    game._field[seat][lane] = None
    game._graveyards = put(game._graveyards, seat, with_card(game._graveyards[seat], card))
    if card.name in game.rules._effects["on_death"]:
        game._dying += ((seat, lane, card.kind),)
    if log is not None:
        log.append(events.CreatureDied(seat, card, lane))


def lose_health(game: Draft, seat: int, damage: int) -> int:
    """A hero's. Returns what is left."""
    first, second = game._heroes
    hero = second if seat else first
    health = hero.health - damage if damage < hero.health else 0
    hero = new_hero(hero.attack, hero.defence, health)
    game._heroes = (first, hero) if seat else (hero, second)
    return health


def wound_hero(game: Draft, seat: int, damage: int, source: int | None, log: Log) -> None:
    """DU12, DU18: a hero that falls to an attack or an effect ends the game at once."""
    health = lose_health(game, seat, damage)
    if log is not None:
        hit = events.HeroHit(seat, source, damage, health)
        log.append(events.HeroDamaged(seat, damage, health) if source == BY_EFFECT else hit)
    if not health:
        raise GameOver(Ending.HERO_DEFEATED)


def change_stat(game: Draft, seat: int, lane: int | None, stat: Stat, by: int, log: Log) -> None:
    """DU17: a stat stops at 0 and at 30,000. A `lane` of `None` is the hero."""
    card = None if lane is None else game._field[seat][lane]
    old = getattr(card or game._heroes[seat], stat)
    new = max(0, min(old + by, HIGHEST_STAT))
    change: dict[str, Any] = {stat: new}
    if lane is None or card is None:
        game._heroes = put(game._heroes, seat, evolve(game._heroes[seat], **change))
        if log is not None:
            log.append(events.HeroChanged(seat, game._heroes[seat], stat, new - old))
    else:
        game._field[seat][lane] = card = evolve(card, **change)
        if log is not None:
            log.append(events.CreatureChanged(seat, lane, card, stat, new - old))


class GameOver(Exception):
    """DU18: nothing more happens. It carries the `Ending` out of whatever rule was running."""


def survivor_wins(heroes: tuple[Hero, Hero], ending: Ending) -> Result:
    """With both heroes standing, or neither, the seats share the win."""
    standing = [seat for seat, hero in enumerate(heroes) if hero.health]
    return Result.shared_by(standing or (0, 1), 2, ending)


def finish(game: Draft, ending: Ending, log: Log) -> None:
    game.result = survivor_wins(game._heroes, ending)
    game.to_move = None
    game._mana = 0
    game._dying = ()
    if log is not None:
        log.append(GameEnded(game.result))
