"""What a move will do, found by making it in a state that fits the seat's view."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

import duelcreatures as duel
from duelcreatures import Action, EndTurn, Event, HeroAttack, State, Summon, View

from ..frontend import Data

T = TypeVar("T")
Place = tuple[int, int | None]
"""A seat, and one of its lanes or, with `None`, its hero."""


def forecasts(view: View, legal: Sequence[Action]) -> Data:
    if EndTurn() not in legal:
        return {"forecasts": [], "fatigue": None, "fatigue_after": {}}
    state = duel.sample_state(view, random.Random(0))
    shown = [action for action in legal if isinstance(action, EndTurn | HeroAttack)]
    low_deck = view.own.deck_size < view.rules.hand_size
    summons = {each.card_id: each for each in legal if low_deck and isinstance(each, Summon)}
    return {
        "forecasts": [_forecast(view, state, action) for action in shown],
        "fatigue": _fatigue(view, state, []) if low_deck else None,
        "fatigue_after": {str(id): _fatigue(view, state, [each]) for id, each in summons.items()},
    }


def _forecast(view: View, state: State, action: Action) -> Data:
    events: list[Event] = []
    duel.apply(state, action, random.Random(0), on_event=events.append)
    marks: defaultdict[Place, Data] = defaultdict(dict)
    for event in events:
        if isinstance(event, duel.CreatureHit | duel.HeroHit):
            mark = marks[event.seat, getattr(event, "lane", None)]
            mark["damage"] = mark.get("damage", 0) + event.damage
            mark["fatal"] = event.health == 0
    return {
        "action": duel.GAME.to_data(action),
        "marks": [{"seat": seat, "lane": lane, **mark} for (seat, lane), mark in marks.items()],
        "wins": any(
            isinstance(event, duel.GameEnded) and event.result.winner == view.seat
            for event in events
        ),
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
