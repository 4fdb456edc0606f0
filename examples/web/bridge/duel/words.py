"""The Duel in the page's words: creatures have names, and lanes count from 1."""

from collections.abc import Sequence

import cardrules
import duelcreatures as duel
from duelcreatures import Action, Event, View

from ..frontend import YOU, Data, counted
from .creatures import name_of

_MOMENTS = {"on_summon": "on arrival", "on_death": "as it died", "on_turn": "as the turn began"}


def line(event: Event, view: View, names: Sequence[str]) -> str | None:
    def who(seat: int, lane: int | None) -> str:
        return occupant(view, seat, lane, names)

    def owner(seat: int) -> str:
        return _owner(seat, names)

    match event:
        case duel.CardDrawn(seat, duel.Creature() as card) if view.phase is duel.Phase.BATTLE:
            return f"{names[seat]} drew {name_of(card, view.rules)}."
        case duel.TurnStarted() | duel.CardDrawn() | duel.HeroAttacked() | duel.Fatigued(damage=0):
            return None
        case duel.PhaseStarted(number):
            return f"Round {number}"
        case duel.Summoned(seat, card, lane):
            return f"{names[seat]} summoned {name_of(card, view.rules)} to lane {lane + 1}."
        case duel.CreatureHit(seat, lane, from_lane, damage, health):
            victim = _standing_in(view, seat, lane)
            return f"{who(1 - seat, from_lane)} hit {victim} for {damage} {_left(health)}."
        case duel.HeroHit(seat, from_lane, damage, health):
            victim = "your hero" if names[seat] == YOU else who(seat, None)
            return f"{who(1 - seat, from_lane)} hit {victim} for {damage} {_left(health)}."
        case duel.CreatureDied(seat, card, lane):
            return f"{owner(seat)} {name_of(card, view.rules)} died in lane {lane + 1}."
        case duel.Fatigued(seat, cards, damage, health):
            short = f"{owner(seat)} deck was {counted(cards, 'card')} short"
            return f"{short}, which cost {damage} health {_left(health)}."
        case duel.Triggered(seat, lane, trigger, str(name)):
            actor = "hero" if lane is None else view.rules.title(name)
            return f"{owner(seat)} {actor} acted {_MOMENTS[trigger]}."
        case duel.WardBroken(seat, lane):
            return f"{who(seat, lane)} lost its ward."
        case duel.CreatureDamaged(seat, lane, damage, health):
            return f"{who(seat, lane)} took {damage} damage {_left(health)}."
        case duel.CreatureChanged(seat, lane, _, stat, change):
            deed = f"{'gained' if change > 0 else 'lost'} {abs(change)} {stat}"
            return f"{who(seat, lane)} {deed}." if change else None
    return duel.describe(event, view.rules, names=names)


def occupant(view: View, seat: int, lane: int | None, names: Sequence[str]) -> str:
    """Such as "Your hero" or "Magpie's Tusk"."""
    return f"{_owner(seat, names)} {'hero' if lane is None else _standing_in(view, seat, lane)}"


def fate(mark: Data) -> str:
    """What a forecast's mark says, as in "It takes 3 damage and dies"."""
    changes = mark.get("changes", {}).items()
    parts = [
        mark.get("ward") and "loses its ward",
        "damage" in mark and f"takes {mark['damage']} damage",
        *(f"{'gains' if n > 0 else 'loses'} {abs(n)} {stat}" for stat, n in changes),
        mark.get("fatal") and "dies",
        mark.get("acts") and "sets off its effect",
        mark.get("maybe") and "may be the random target",
    ]
    return " and ".join(part for part in parts if part)


def move(action: Action, view: View) -> str:
    match action:
        case duel.Summon(card_id, lane):
            return f"Summon {_held(view, card_id)} to lane {lane + 1}"
        case duel.HeroAttack(int(lane)):
            victim = _standing_in(view, 1 - (view.seat or 0), lane)
            return f"Hero attack on {victim} in lane {lane + 1}"
    return duel.describe(action, view.rules)


def refusal(error: cardrules.IllegalAction, view: View | None) -> str | None:
    match error.reason, error.details:
        case "not_enough_mana", {"card_id": int(card_id), "cost": cost, "mana": mana}:
            name = "That creature" if view is None else _held(view, card_id)
            return f"{name} costs {cost} mana, and you have {mana}"
        case "lane_empty", {"lane": int(lane)}:
            return f"There is no enemy in lane {lane + 1}"
        case "lane_occupied", _:
            return "A creature needs an empty lane"
        case "not_in_hand", _:
            return "That creature is not in your hand"
        case "no_such_lane", _:
            return "There is no such lane"
    return None


def _held(view: View, card_id: int) -> str:
    """With its stats, if another card in the hand has the same name."""
    names = [name_of(card, view.rules) for card in view.hand]
    for card, name in zip(view.hand, names, strict=True):
        if card.id == card_id:
            stats = f" ({card.attack}/{card.defence}/{card.health})"
            return name + stats if names.count(name) > 1 else name
    return "a card drawn in that turn"


def _left(health: int) -> str:
    return f"({health}\N{NO-BREAK SPACE}left)"


def _owner(seat: int, names: Sequence[str]) -> str:
    return "Your" if names[seat] == YOU else f"{names[seat]}'s"


def _standing_in(view: View, seat: int, lane: int) -> str:
    card = view.sides[seat].lanes[lane]
    return "new creature" if card is None else name_of(card, view.rules)
