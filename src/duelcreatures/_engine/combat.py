"""Summoning, attacks, and what each keyword does to them (DU7 to DU10, DU16)."""

from cardrules._core.chance import Source
from duelcreatures._engine import events
from duelcreatures._engine.cards import Creature, changed
from duelcreatures._engine.effects import trigger, work_off_deaths
from duelcreatures._engine.events import Log
from duelcreatures._engine.state import Draft, put
from duelcreatures._engine.wounds import (
    change_stat,
    wound_creature,
    wound_hero,
)


def summon(game: Draft, seat: int, place: int, lane: int, rng: Source, log: Log) -> None:
    """DU7: the creature blocks at once, but is not ready unless it has `charge` (DU16)."""
    hand = [*game._hands[seat]]
    card = hand.pop(place)
    game._hands = put(game._hands, seat, tuple(hand))
    game._mana -= card.cost
    if "charge" in card.keywords:
        card = changed(card, card.health, True)
    game._field[seat][lane] = card
    if log is not None:
        log.append(events.Summoned(seat, card, lane))
    if card.name in game.rules._effects["on_summon"]:
        trigger(game, seat, lane, card.kind, "on_summon", rng, log)


def hero_attack(game: Draft, seat: int, lane: int | None, rng: Source, log: Log) -> None:
    """DU10: the hero hits any enemy creature, or the enemy hero, blocked or not."""
    rules, attack, enemy = game.rules, game._heroes[seat].attack, 1 - seat
    game._hero_mana = put(game._hero_mana, seat, game._hero_mana[seat] - rules.hero_attack_cost)
    if log is not None:
        log.append(events.HeroAttacked(seat, lane, rules.hero_attack_cost))
    if lane is not None and (foe := game._field[enemy][lane]) is not None:
        wound_creature(game, enemy, lane, foe, rules.damage(attack, foe.defence), None, log)
        work_off_deaths(game, rng, log)
    else:
        wound_hero(game, enemy, rules.damage(attack, game._heroes[enemy].defence), None, log)


def creatures_attack(game: Draft, seat: int, rng: Source, log: Log) -> None:
    """DU8: from lane 0 up, each ready creature hits the creature opposite, or else the hero."""
    enemy, rules, lane = 1 - seat, game.rules, -1
    foes = game._field[enemy]
    for card in game._field[seat]:  # DU18: what stands there at that moment.
        lane += 1
        if card is None or not card.ready:
            continue
        foe = foes[lane]
        if foe is not None and not card.keywords:  # Most hits, so they skip a call.
            wound_creature(
                game, enemy, lane, foe, rules.damage(card.attack, foe.defence), lane, log
            )
        elif "defender" not in card.keywords:
            _attack(game, seat, lane, card, log)
        if game._dying:
            work_off_deaths(game, rng, log)


def _attack(game: Draft, seat: int, lane: int, card: Creature, log: Log) -> None:
    """DU8, DU16: one attack, with what the attacker's keywords and any guard make of it."""
    enemy, keywords = 1 - seat, card.keywords
    foes = game._field[enemy]
    aim = _guard_beside(foes, lane) if foes[lane] is None and game.rules._has_guards else lane
    foe = foes[aim]
    target = game._heroes[enemy] if foe is None else foe
    damage = game.rules.damage(card.attack, target.defence)
    if foe is None:
        wound_hero(game, enemy, damage, lane, log)
    else:
        dealt = _lethal(damage, foe) if "lethal" in keywords else damage
        if not wound_creature(game, enemy, aim, foe, dealt, lane, log):
            return
    if "drain" in keywords:
        _drain(game, seat, damage, target.health, log)
    if "trample" in keywords:
        _trample(game, enemy, lane, damage, target.health, log)


def _guard_beside(foes: list[Creature | None], lane: int) -> int:
    """DU16: the lane of a `guard` beside `lane`, the lower first. With none, `lane` itself."""
    if lane and (foe := foes[lane - 1]) is not None and "guard" in foe.keywords:
        return lane - 1
    if lane + 1 < len(foes) and (foe := foes[lane + 1]) is not None and "guard" in foe.keywords:
        return lane + 1
    return lane


def _lethal(damage: int, target: Creature) -> int:
    """DU16: 1 damage or more takes all of a creature's health."""
    return max(damage, target.health) if damage else 0


def _drain(game: Draft, seat: int, damage: int, health: int, log: Log) -> None:
    """DU16: the hero gains the damage, but no more than the health that the target had."""
    if damage:
        change_stat(game, seat, None, "health", min(damage, health), log)


def _trample(game: Draft, enemy: int, lane: int, damage: int, health: int, log: Log) -> None:
    """DU16: the enemy hero takes the damage beyond the health that the creature had."""
    if damage > health:
        wound_hero(game, enemy, damage - health, lane, log)
