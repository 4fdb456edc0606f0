"""The Duel in the page's words: creatures have names, and lanes count from 1."""

from collections.abc import Sequence

import cardrules
import duelcreatures as duel
from duelcreatures import Action, Event, View

from ..frontend import counted
from .creatures import name_of


def line(event: Event, view: View, names: Sequence[str]) -> str | None:
    def owner(seat: int) -> str:
        return "Your" if seat == view.seat else f"{names[seat]}'s"

    def hero(seat: int) -> str:
        return "your hero" if seat == view.seat else f"{names[seat]}'s hero"

    def attacker(victim: int, lane: int | None) -> str:
        seat = 1 - victim
        return f"{owner(seat)} {'hero' if lane is None else _standing_in(view, seat, lane)}"

    match event:
        case duel.TurnStarted() | duel.CardDrawn() | duel.HeroAttacked():
            return None
        case duel.PhaseStarted(number):
            return f"Round {number}"
        case duel.Summoned(seat, card, lane):
            return f"{names[seat]} summoned {name_of(card, view.rules)} to lane {lane + 1}."
        case duel.CreatureHit(seat, lane, from_lane, damage, health):
            victim = _standing_in(view, seat, lane)
            return f"{attacker(seat, from_lane)} hit {victim} for {damage} {_left(health)}."
        case duel.HeroHit(seat, from_lane, damage, health):
            return f"{attacker(seat, from_lane)} hit {hero(seat)} for {damage} {_left(health)}."
        case duel.CreatureDied(seat, card, lane):
            return f"{owner(seat)} {name_of(card, view.rules)} died in lane {lane + 1}."
        case duel.Fatigued(seat, cards, damage, health):
            short = f"{owner(seat)} deck was {counted(cards, 'card')} short"
            return f"{short}, which cost {damage} health {_left(health)}."
    return duel.describe(event, names=names)


def move(action: Action, view: View) -> str:
    match action:
        case duel.Summon(card_id, lane):
            return f"Summon {_held(view, card_id)} to lane {lane + 1}"
        case duel.HeroAttack(int(lane)):
            victim = _standing_in(view, 1 - (view.seat or 0), lane)
            return f"Hero attack on {victim} in lane {lane + 1}"
    return duel.describe(action)


def refusal(error: cardrules.IllegalAction, view: View | None) -> str | None:
    match error.reason, error.details:
        case "not_enough_mana", {"card_id": int(card_id), "cost": cost, "mana": mana}:
            return f"{_held(view, card_id)} costs {cost} mana, and you have {mana}"
        case "lane_empty", {"lane": int(lane)}:
            return f"There is no enemy in lane {lane + 1}"
        case "lane_occupied", _:
            return "A creature needs an empty lane"
        case "not_in_hand", _:
            return "That creature is not in your hand"
        case "no_such_lane", _:
            return "There is no such lane"
    return None


def _held(view: View | None, card_id: int) -> str:
    names = (name_of(card, view.rules) for card in view.hand if card.id == card_id) if view else ()
    return next(iter(names), "That creature")


def _left(health: int) -> str:
    return f"({health}\N{NO-BREAK SPACE}left)"


def _standing_in(view: View, seat: int, lane: int) -> str:
    card = view.sides[seat].lanes[lane]
    assert card is not None
    return name_of(card, view.rules)
