"""The Duel's options, computer players and warnings."""

import random
from collections.abc import Iterable, Sequence

import cardrules
import duelcreatures
from duelcreatures import Action, EndTurn, Event, HeroAttack, Phase, Rules, Summon, View, agents

from ..frontend import Data, Frontend, Options, chosen, option_for
from . import words
from .guide import guide

_PRESETS = {"half": Rules(), "full": Rules(defence_percent=100)}
_LEVELS: dict[str, cardrules.Agent[View, Action]] = {
    "easy": agents.random_move,
    "normal": agents.heuristic,
    "hard": agents.Search(seconds=0.1),
}


class Duel(Frontend[Rules, View, Action, Event]):
    game = duelcreatures.GAME
    levels = _LEVELS
    adviser = agents.Search(seconds=0.3)
    analyst = agents.Search(iterations=100, seconds=0.1)
    previewed = (EndTurn, HeroAttack)

    def rules(self, options: Options) -> Rules:
        return chosen(options, "defence", _PRESETS)

    def options(self, rules: Rules) -> dict[str, str]:
        return {"defence": option_for(rules, _PRESETS)}

    def guide(self, rules: Rules) -> Data:
        return guide(rules)

    def line(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        return words.line(event, view, names)

    def move(self, action: Action, view: View) -> str:
        return words.move(action, view)

    def refusal(self, error: cardrules.IllegalAction) -> str | None:
        return words.refusal(error)

    def greyed_out(self, view: View, legal: Sequence[Action]) -> Iterable[Action]:
        if view.phase is not Phase.BATTLE:
            return []
        playable = {action.card_id for action in legal if isinstance(action, Summon)}
        lane = view.own.lanes.index(None) if None in view.own.lanes else 0
        summons = [Summon(card.id, lane) for card in view.hand if card.id not in playable]
        return summons if HeroAttack(None) in legal else [*summons, HeroAttack(None)]

    def standing(self, view: View, seat: int) -> tuple[int, str]:
        health = view.sides[seat].hero.health
        return health, f"{health} health"

    def details(self, view: View, legal: Sequence[Action]) -> Data:
        """What the deck will cost this round: as things stand, and after one more summon."""
        low_deck = EndTurn() in legal and view.own.deck_size < view.rules.hand_size
        if not low_deck:
            return {"fatigue": None, "fatigue_after_summon": None}
        summon = [action for action in legal if isinstance(action, Summon)][:1]
        return {"fatigue": _fatigue(view, []), "fatigue_after_summon": _fatigue(view, summon)}


def _fatigue(view: View, first: Sequence[Action]) -> Data | None:
    """A preview stops before the refill, so play out the round in a state that fits the view."""
    rng = random.Random(0)
    state = duelcreatures.sample_state(view, rng)
    events: list[Event] = []
    for action in first:
        state = duelcreatures.apply(state, action, rng)
    while state.result is None and duelcreatures.view(state, None).round == view.round:
        state = duelcreatures.apply(state, EndTurn(), rng, on_event=events.append)
    for event in events:
        if isinstance(event, duelcreatures.Fatigued) and event.seat == view.seat:
            return {"damage": event.damage, "fatal": event.health == 0}
    return None
