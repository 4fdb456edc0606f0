"""Summoning, attacks, and what each keyword does to them (DU7 to DU10, DU16)."""

from cardrules._core.chance import Source
from duelcreatures._engine import events
from duelcreatures._engine.cards import Creature, Lanes, changed
from duelcreatures._engine.effects import trigger, work_off_deaths
from duelcreatures._engine.events import Log
from duelcreatures._engine.state import Draft, put
from duelcreatures._engine.wounds import (
    break_ward,
    change_stat,
    hit_hero,
    set_lane,
    ward_stops,
    wound_creature,
)


def summon(game: Draft, seat: int, card_id: int, lane: int, rng: Source, log: Log) -> None:
    """DU7: the creature blocks at once, but is not ready unless it has `charge` (DU16)."""
    hand, place = game.hands[seat], 0
    while (card := hand[place]).id != card_id:
        place += 1
    game.hands = put(game.hands, seat, hand[:place] + hand[place + 1 :])
    game.mana -= card.cost
    if "charge" in card.keywords:
        card = changed(card, card.health, True)
    set_lane(game, seat, lane, card)
    if log is not None:
        log.append(events.Summoned(seat, card, lane))
    if card.name in game.rules._effects["on_summon"]:
        trigger(game, seat, lane, card.kind, "on_summon", rng, log)


def hero_attack(game: Draft, seat: int, lane: int | None, rng: Source, log: Log) -> None:
    """DU10: the hero hits any enemy creature, or the enemy hero, blocked or not."""
    rules, attack, enemy = game.rules, game.heroes[seat].attack, 1 - seat
    game.hero_mana = put(game.hero_mana, seat, game.hero_mana[seat] - rules.hero_attack_cost)
    if log is not None:
        log.append(events.HeroAttacked(seat, lane, rules.hero_attack_cost))
    if lane is not None and (foe := game.lanes[enemy][lane]) is not None:
        _hit_creature(game, enemy, lane, foe, rules.damage(attack, foe.defence), None, log)
        work_off_deaths(game, rng, log)
    else:
        hit_hero(game, enemy, rules.damage(attack, game.heroes[enemy].defence), None, log)


def creatures_attack(game: Draft, seat: int, rng: Source, log: Log) -> None:
    """DU8, DU18: from lane 0 up, what then stands there attacks if ready, but not a `defender`."""
    lane = -1
    for card in game.lanes[seat]:
        lane += 1
        if card is not None and (card := game.lanes[seat][lane]) is not None:
            if card.ready and "defender" not in card.keywords:
                _attack(game, seat, lane, card, log)
            if game.dying:
                work_off_deaths(game, rng, log)


def _attack(game: Draft, seat: int, lane: int, card: Creature, log: Log) -> None:
    """DU8: a creature hits the one opposite, or else a guard, or else the hero."""
    enemy, keywords = 1 - seat, card.keywords
    foes = game.lanes[enemy]
    aim = lane if foes[lane] is not None else _guard_beside(foes, lane)
    target = foes[aim] or game.heroes[enemy]
    damage = game.rules.damage(card.attack, target.defence)
    if not isinstance(target, Creature):
        hit_hero(game, enemy, damage, lane, log)
    else:
        dealt = _lethal(damage, target) if "lethal" in keywords else damage
        if not _hit_creature(game, enemy, aim, target, dealt, lane, log):
            return
    if "drain" in keywords:
        _drain(game, seat, damage, target.health, log)
    if "trample" in keywords:
        _trample(game, enemy, lane, damage, target.health, log)


def _hit_creature(
    game: Draft, seat: int, lane: int, card: Creature, damage: int, from_lane: int | None, log: Log
) -> bool:
    """DU8: excess damage is lost. Returns whether the hit got past any `ward` (DU16)."""
    if card.keywords and ward_stops(card, damage):
        if log is not None:
            log.append(events.CreatureHit(seat, lane, from_lane, 0, card.health))
        break_ward(game, seat, lane, card, log)
        return False
    health = card.health - damage if damage < card.health else 0
    if log is not None:
        log.append(events.CreatureHit(seat, lane, from_lane, damage, health))
    wound_creature(game, seat, lane, card, health, log)
    return True


def _guard_beside(foes: Lanes, lane: int) -> int:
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
        hit_hero(game, enemy, damage - health, lane, log)
