"""The Duel's options, computer players and words."""

from collections.abc import Iterable, Sequence

import cardrules
import duelcreatures
from duelcreatures import Action, Event, HeroAttack, Phase, Rules, Summon, View, agents

from ..frontend import Data, Frontend, Options, RuleSet
from . import words
from .forecasts import forecasts
from .guide import guide

_PRESETS = {
    "half": RuleSet("Half defence", Rules),
    "full": RuleSet("Full defence", lambda: Rules(defence_percent=100)),
    "balanced": RuleSet("Balanced rules", Rules.balanced),
}
_EXPANSIONS = {
    "expansion": RuleSet("Grave and Grove", duelcreatures.expansion),
}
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
    presets = _PRESETS
    expansions = _EXPANSIONS

    def rules(self, options: Options, base: Rules | None = None) -> Rules:
        # Stored rooms name their preset under "defence".
        return super().rules({"rules": options.get("defence"), **options}, base)

    def guide(self, rules: Rules) -> Data:
        return guide(rules)

    def line(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        return words.line(event, view, names)

    def move(self, action: Action, view: View) -> str:
        return words.move(action, view)

    def refusal(self, error: cardrules.IllegalAction, view: View | None) -> str | None:
        return words.refusal(error, view)

    def greyed_out(self, view: View, legal: Sequence[Action]) -> Iterable[Action]:
        if view.phase is not Phase.BATTLE:
            return []
        playable = {action.card_id for action in legal if isinstance(action, Summon)}
        lane = view.own.lanes.index(None) if None in view.own.lanes else 0
        summons = [Summon(card.id, lane) for card in view.hand if card.id not in playable]
        return summons if HeroAttack(None) in legal else [*summons, HeroAttack(None)]

    def standing(self, view: View, seat: int) -> tuple[int, str]:
        side = view.sides[seat]
        return side.hero.health, f"{side.hero.health} health" if side.hero_class else "no hero yet"

    def details(
        self, snapshot: cardrules.Snapshot[View, Action, Event], names: Sequence[str]
    ) -> Data:
        return forecasts(snapshot.view, snapshot.legal_actions, names)
