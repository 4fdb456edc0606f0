"""From one view to the next, an event at a time."""

from typing import Any

from attrs import evolve

from cardrules._core.timeline import Mismatch, can_become, fits, followed
from duelcreatures._engine import events
from duelcreatures._engine.cards import (
    Creature,
    Hero,
    HeroClass,
    changed,
    with_card,
    without_ward,
)
from duelcreatures._engine.events import Event, redact
from duelcreatures._engine.state import BATTLE_PHASE, CHOOSE_PHASE, Phase, put
from duelcreatures._engine.views import View, result_shown

_OF_THE_MOVER = (
    events.ClassChosen
    | events.Summoned
    | events.HeroAttacked
    | events.TurnEnded
    | events.ManaGained
)
_Wound = (
    events.CreatureHit
    | events.CreatureDamaged
    | events.HeroHit
    | events.HeroDamaged
    | events.Fatigued
)


def follow(view: View, event: Event) -> View:
    """The view after one event, for animating a move step by step.

    After a move's last event, it is exactly that seat's `view` of the new state. The views in
    between are only for drawing. The event is redacted for the view's seat, if it was not before.

    Raises:
        cardrules.InvalidState: The event cannot come next.
        TypeError: It is no event of this game. A table's `cardrules.Rewind` is not one.
    """
    return followed(view, event, View, redact, _after)


def _after(view: View, event: Event) -> View:
    if isinstance(event, _OF_THE_MOVER):
        fits(event.seat == view.to_move, f"it is seat {view.to_move}'s turn")
    match event:
        case events.ClassChosen(seat, hero_class, hero):
            return _class_chosen(view, seat, hero_class, hero)
        case events.CardDrawn(seat, card):
            return _card_drawn(view, seat, card)
        case events.PhaseStarted(number, phase):
            return _round_started(view, number, phase)
        case events.TurnStarted(seat, mana, hero_mana):
            return _turn_started(view, seat, mana, hero_mana)
    fits(view.phase is BATTLE_PHASE, "the battle has not begun")
    match event:
        case events.TurnEnded() | events.Triggered():
            return view
        case events.Summoned(seat, card, lane):
            return _summoned(view, seat, card, lane)
        case events.HeroAttacked(seat, lane, cost):
            return _hero_attacked(view, seat, lane, cost)
        case events.CreatureHit(seat, lane) | events.CreatureDamaged(seat, lane):
            card = _creature_in(view, seat, lane)
            _check_wound(view, card, event)
            is_ready = card.ready and event.health > 0
            return _with_lane(view, seat, lane, changed(card, event.health, is_ready))
        case events.HeroHit(seat) | events.HeroDamaged(seat) | events.Fatigued(seat):
            hero = view.sides[seat].hero
            _check_wound(view, hero, event)
            return _with_side(view, seat, hero=evolve(hero, health=event.health))
        case events.CreatureDied(seat, card, lane):
            fits(_creature_in(view, seat, lane) == card and not card.health, "it has not fallen")
            graveyard = with_card(view.sides[seat].graveyard, card)
            return _with_lane(view, seat, lane, None, graveyard=graveyard)
        case events.WardBroken(seat, lane):
            card = _creature_in(view, seat, lane)
            fits("ward" in card.keywords, "it has no ward")
            return _with_lane(view, seat, lane, without_ward(card))
        case events.CreatureChanged(seat, lane, card, stat, change):
            _check_change(_creature_in(view, seat, lane), card, stat, change)
            return _with_lane(view, seat, lane, card)
        case events.HeroChanged(seat, hero, stat, change):
            _check_change(view.sides[seat].hero, hero, stat, change)
            return _with_side(view, seat, hero=hero)
        case events.ManaGained(_, gain, mana):
            fits(mana == view.mana + gain, f"the seat has {view.mana} mana")
            return evolve(view, mana=mana)
        case events.HeroManaGained(seat, gain, hero_mana):
            fits(hero_mana == view.sides[seat].hero_mana + gain, "the seat has other hero mana")
            return _with_side(view, seat, hero_mana=hero_mana)
        case events.GameEnded(result):
            shown = result_shown(view, result)
            fits(shown and can_become(shown, result), "the table does not show that result")
            return evolve(view, result=result, to_move=None, mana=0)


def _class_chosen(view: View, seat: int, hero_class: HeroClass, hero: Hero) -> View:
    fits(view.sides[seat].hero_class is None, "the seat has chosen")
    fits(hero_class in view.rules.class_bonuses, "these rules have no such class")
    size = sum(view.rules.army(hero_class).values())
    return _with_side(view, seat, hero_class=hero_class, hero=hero, deck_size=size)


def _card_drawn(view: View, seat: int, card: Creature | None) -> View:
    side = view.sides[seat]
    fits(side.deck_size, "the deck is empty")
    fits(side.hand_size < view.rules.hand_size, "the hand is full")
    fits(card is not None or seat != view.seat, "it was redacted for another seat")
    if card is not None:
        seen = (*view.hand, *side.lanes, *side.graveyard)
        fits(all(other is None or other.id != card.id for other in seen), "it has been drawn")
        view = evolve(view, hand=with_card(view.hand, card))
    return _with_side(view, seat, hand_size=side.hand_size + 1, deck_size=side.deck_size - 1)


def _round_started(view: View, number: int, phase: Phase) -> View:
    fits(view.to_move == 1 and view.sides[1].hero_class is not None, "seat 1 is still to move")
    due = view.round + (view.phase is BATTLE_PHASE)
    fits((number, phase) == (due, BATTLE_PHASE), f"round {due} is next")
    return evolve(view, round=number, phase=phase)


def _turn_started(view: View, seat: int, mana: int, hero_mana: int) -> View:
    fits(seat != view.to_move, "that turn has started")
    side, rules, due = view.sides[seat], view.rules, (0, 0)
    if view.phase is CHOOSE_PHASE:
        fits(seat == 1 and view.sides[0].hero_class is not None, "a class is still to be chosen")
    elif side.hero_class is not None:
        gain = rules.class_bonuses[side.hero_class].hero_mana
        due = rules.mana(view.round, seat, side.hero_class), side.hero_mana + gain
    fits((mana, hero_mana) == due, f"the seat is due {due[0]} mana and {due[1]} hero mana")
    lanes = tuple([card and changed(card, card.health, True) for card in side.lanes])
    return _with_side(evolve(view, to_move=seat, mana=mana), seat, hero_mana=hero_mana, lanes=lanes)


def _summoned(view: View, seat: int, card: Creature, lane: int) -> View:
    side = view.sides[seat]
    held = changed(card, card.health, False)
    fits(held in view.hand if seat == view.seat else side.hand_size, "it is not in the hand")
    fits(lane in range(len(side.lanes)) and side.lanes[lane] is None, "that lane is not free")
    fits(card.cost <= view.mana, "there is not enough mana")
    hand = tuple([each for each in view.hand if each.id != card.id])
    view = evolve(view, hand=hand, mana=view.mana - card.cost)
    return _with_lane(view, seat, lane, card, hand_size=side.hand_size - 1)


def _hero_attacked(view: View, seat: int, lane: int | None, cost: int) -> View:
    if lane is not None:
        _creature_in(view, 1 - seat, lane)
    held = view.sides[seat].hero_mana
    fits(view.rules.hero_attack_cost == cost <= held, "the attack cannot be paid for")
    return _with_side(view, seat, hero_mana=held - cost)


def _check_wound(view: View, victim: Creature | Hero, event: _Wound) -> None:
    match event:
        case events.CreatureHit(seat, from_lane=lane) | events.HeroHit(seat, from_lane=lane):
            fits(1 - seat == view.to_move, f"it is seat {view.to_move}'s turn")
            is_ready = lane is None or _creature_in(view, 1 - seat, lane).ready
            fits(is_ready, "the attacker is not ready")
        case events.Fatigued(seat):
            fits(not view.sides[seat].deck_size, "the deck is not empty")
    left = max(0, victim.health - event.damage)
    fits(event.damage >= 0 and event.health == left, f"it has {victim.health} health")


def _check_change(old: Creature | Hero, new: Creature | Hero, stat: str, change: int) -> None:
    fits(new == evolve(old, **{stat: getattr(old, stat) + change}), f"it has another {stat}")


def _creature_in(view: View, seat: int, lane: int) -> Creature:
    lanes = view.sides[seat].lanes
    if lane not in range(len(lanes)) or (card := lanes[lane]) is None:
        raise Mismatch(f"seat {seat} has no creature in that lane")
    return card


def _with_lane(view: View, seat: int, lane: int, card: Creature | None, **more: Any) -> View:
    lanes = [*view.sides[seat].lanes]
    lanes[lane] = card
    return _with_side(view, seat, lanes=tuple(lanes), **more)


def _with_side(view: View, seat: int, **changes: Any) -> View:
    return evolve(view, sides=put(view.sides, seat, evolve(view.sides[seat], **changes)))
