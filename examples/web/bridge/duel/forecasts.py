"""What a move will do, found by making it in a state that fits the seat's view.

The library's `preview` stops at the first draw. A drawn card changes nothing on the battlefield,
so these go on past it, as far as the first random target.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import TypeVar

import duelcreatures as duel
from duelcreatures import Action, EndTurn, Event, HeroAttack, State, Summon, View

from ..frontend import Data, counted
from . import words

T = TypeVar("T")

_MOST_FORECASTS = 120  # Odd rules can offer thousands of summons.


def forecasts(view: View, legal: Sequence[Action], names: Sequence[str]) -> Data:
    if EndTurn() not in legal:
        return {"forecasts": [], "fatigue": None, "fatigue_after": {}}
    state = duel.sample_state(view, random.Random(0))
    summons = [action for action in legal if isinstance(action, Summon)]
    acting = {card.id for card in view.hand if view.rules.card_list[card.kind].on_summon}
    shown: list[Action] = [action for action in legal if isinstance(action, EndTurn | HeroAttack)]
    shown += [action for action in summons if action.card_id in acting]
    low_deck = view.own.deck_size < view.rules.hand_size
    one_each = {action.card_id: action for action in summons if low_deck}
    return {
        "forecasts": [_forecast(view, state, each, names) for each in shown[:_MOST_FORECASTS]],
        "fatigue": _fatigue(view, state, []) if low_deck else None,
        "fatigue_after": {
            str(card): _fatigue(view, state, [action]) for card, action in one_each.items()
        },
    }


class _Aim:
    """Chance that takes the target at one end of the lanes, and notes the first real choice."""

    def __init__(self, end: int) -> None:
        self._end = end
        self.lanes: Sequence[object] = ()

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        if what != "target lane":
            return options[0]
        if len(options) > 1 and not self.lanes:
            self.lanes = options
        return options[self._end]


def _certain_events(state: State, action: Action) -> tuple[list[Event], Sequence[object]]:
    """The events before the first random target, and the lanes that it may be in."""
    events: list[Event] = []
    duel.apply(state, action, aim := _Aim(0), on_event=events.append)
    if aim.lanes:
        others: list[Event] = []
        duel.apply(state, action, _Aim(-1), on_event=others.append)
        pairs = zip(events, others, strict=False)
        events = [event for event, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    return events, aim.lanes


def _forecast(view: View, state: State, action: Action, names: Sequence[str]) -> Data:
    events, random_lanes = _certain_events(state, action)
    marks: defaultdict[tuple[int, object], Data] = defaultdict(dict)
    gains: Counter[str] = Counter()
    actor = 0
    for event in events:
        place = (getattr(event, "seat", 0), getattr(event, "lane", None))
        match event:
            case duel.CreatureHit() | duel.HeroHit() | duel.CreatureDamaged() | duel.HeroDamaged():
                damage = marks[place].get("damage", 0) + event.damage
                marks[place] |= {"damage": damage, "fatal": not event.health}
                marks[place]["more"] = bool(random_lanes)
            case duel.CreatureChanged() | duel.HeroChanged() if event.change:
                marks[place].setdefault("changes", Counter())[event.stat] += event.change
            case duel.WardBroken():
                marks[place]["ward"] = True
            case duel.Triggered():
                actor = event.seat
                if event.trigger != "on_summon":
                    marks[place]["acts"] = True
            case duel.CardDrawn(view.seat) if action != EndTurn():  # That one refills the hand.
                gains["card"] += 1
            case duel.ManaGained(view.seat, gain):
                gains["mana"] += gain
            case duel.HeroManaGained(view.seat, gain):
                gains["hero mana"] += gain
    for lane in random_lanes:
        marks[1 - actor, lane]["maybe"] = True
    for mark in marks.values():
        if mark.get("ward") and mark.get("damage") == 0:
            del mark["damage"]
    told = [
        {"seat": seat, "lane": lane, "words": words.fate(mark), **mark}
        for (seat, lane), mark in marks.items()
    ]
    said = [
        f"{words.occupant(view, mark['seat'], mark['lane'], names)} {mark['words']}"
        for mark in told
        if marks[mark["seat"], mark["lane"]].keys() != {"maybe"}
    ]
    said += [
        f"You draw {counted(gain, what)}" if what == "card" else f"You gain {gain} {what}"
        for what, gain in gains.items()
    ]
    if random_lanes:
        said.append("Then chance picks a target")
    ends = [event.result for event in events if isinstance(event, duel.GameEnded)]
    return {
        "action": duel.GAME.to_data(action),
        "marks": told,
        "text": f"If you do this now: {'. '.join(said)}." if said else "",
        "wins": any(result.winner == view.seat for result in ends),
    }


def _fatigue(view: View, state: State, first: Sequence[Action]) -> Data | None:
    """What the empty deck costs at the end of this round, if the turn ends after `first`."""
    rng = random.Random(0)
    events: list[Event] = []
    for action in first:
        state = duel.apply(state, action, rng)
    health = 0
    while state.result is None and (now := duel.view(state, view.seat)).round == view.round:
        if now.to_move != view.seat:
            health = now.own.hero.health  # The enemy's blows to come are not the deck's doing.
        state = duel.apply(state, EndTurn(), rng, on_event=events.append)
    for event in events:
        if isinstance(event, duel.Fatigued) and event.seat == view.seat and event.damage:
            return {"damage": event.damage, "fatal": event.health == 0 and event.damage >= health}
    return None
