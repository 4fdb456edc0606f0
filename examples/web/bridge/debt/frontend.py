"""The Debt Cycle's options, computer players and words."""

from collections.abc import Iterable, Sequence

import attrs

import cardrules
import debtcycle
from debtcycle import Action, Event, Phase, Rules, State, View, agents

from ..frontend import Data, Frontend, Options, RuleSet, chosen, counted
from .forecasts import forecast
from .guide import guide

_PLAYERS = {str(players - 1): players for players in range(2, 9)}
_LEVELS: dict[str, cardrules.Agent[View, Action]] = {
    "easy": agents.random_move,
    "normal": agents.heuristic,
    "hard": agents.Search(seconds=0.1),
}
_PRESETS = {
    "table": RuleSet("Table rules", Rules),
    "digital": RuleSet("Digital rules", Rules.digital),
}
_EXPANSIONS = {
    "expansion": RuleSet("The Crash", debtcycle.expansion),
}


def _chance(state: State, seat: int) -> float:
    return agents.win_chance(debtcycle.view(state, seat))


class DebtCycle(Frontend[Rules, View, Action, Event]):
    game = debtcycle.GAME
    levels = _LEVELS
    adviser = agents.Search(seconds=0.3)
    # Whole playouts are mostly luck, and at a large table few fit in the time.
    analyst = agents.Search(iterations=60, seconds=0.25, depth=1, evaluate=_chance)
    presets = _PRESETS
    expansions = _EXPANSIONS

    def rules(self, options: Options, base: Rules | None = None) -> Rules:
        rules = super().rules(options, base)
        if "opponents" not in options:
            return rules
        return attrs.evolve(rules, players=chosen(options, "opponents", _PLAYERS))

    def options(self, rules: Rules, title: str = "") -> dict[str, str]:
        usual = attrs.evolve(rules, players=Rules().players)
        return super().options(usual, title) | {"opponents": str(rules.players - 1)}

    def guide(self, rules: Rules) -> Data:
        return guide(rules)

    def line(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        match event:
            case debtcycle.TurnStarted() | debtcycle.PhaseStarted(phase=Phase.PLAY):
                return None
            case debtcycle.PhaseStarted(number):
                return f"Round {number}"
            case debtcycle.Reversed(direction):
                return f"Play now goes {'clockwise' if direction == 1 else 'anticlockwise'}."
        return debtcycle.describe(event, view.rules, names=names)

    def move(self, action: Action, view: View) -> str:
        return debtcycle.describe(action, view.rules)

    def refusal(self, error: cardrules.IllegalAction, view: View | None) -> str | None:
        if error.reason != "wrong_phase":
            return None
        drawing = isinstance(error.action, debtcycle.Draw)
        return "You have drawn your card for this round" if drawing else "Draw a card first"

    def greyed_out(self, view: View, legal: Sequence[Action]) -> Iterable[Action]:
        plays = [debtcycle.Play(card) for card in dict.fromkeys(view.hand)]
        moves: list[Action] = [debtcycle.Draw(), debtcycle.Pass(), *plays]
        return [action for action in moves if action not in legal]

    def standing(self, view: View, seat: int) -> tuple[int, str]:
        return -view.debts[seat], counted(view.debts[seat], "debt")

    def details(
        self, snapshot: cardrules.Snapshot[View, Action, Event], names: Sequence[str]
    ) -> Data:
        left = {each.seat for each in snapshot.resignations}
        plays = [each for each in snapshot.legal_actions if isinstance(each, debtcycle.Play)]
        return {"forecasts": [forecast(snapshot.view, each, names, left) for each in plays]}
