"""The Debt Cycle, designed by pranavcl, jrrom and VJ3: get rid of your Debt cards."""

from typing import TYPE_CHECKING

from cardrules._core.errors import IllegalAction, TooManyOutcomes
from cardrules._core.lazy import lazy_names as _lazy_names
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.cards import Card
from debtcycle._engine.designs import CardDesign, Effect, Target
from debtcycle._engine.events import (
    CardDrawn,
    CardPlayed,
    CardTaken,
    DebtDiscarded,
    DebtsGiven,
    DebtsSwapped,
    Event,
    GambleRolled,
    GameEnded,
    Passed,
    PhaseStarted,
    PlaysGranted,
    Reversed,
    TargetRolled,
    TurnStarted,
    redact,
)
from debtcycle._engine.legality import legal_actions
from debtcycle._engine.rules import Rules
from debtcycle._engine.sampling import sample_state
from debtcycle._engine.state import Ending, Phase, Result, State
from debtcycle._engine.step import apply, new_game
from debtcycle._engine.views import View, view

if TYPE_CHECKING:
    from debtcycle import agents as agents
    from debtcycle import envs as envs
    from debtcycle import fast as fast
    from debtcycle import strategies as strategies
    from debtcycle._balance import balance
    from debtcycle._engine.following import follow
    from debtcycle._engine.positions import position
    from debtcycle._game.english import describe
    from debtcycle._game.game import (
        GAME,
        action_from_json,
        event_from_json,
        expansion,
        from_data,
        from_json,
        json_schema,
        outcomes,
        parse_action,
        preview,
        to_data,
        to_json,
        why_not,
    )
    from debtcycle._game.notation import action_text
    from debtcycle._game.picture import to_svg
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "debtcycle._engine.following": ("follow",),
            "debtcycle._game.notation": ("action_text",),
            "debtcycle._game.picture": ("to_svg",),
            "debtcycle._engine.positions": ("position",),
            "debtcycle._game.game": (
                "GAME",
                "action_from_json",
                "event_from_json",
                "expansion",
                "from_json",
                "outcomes",
                "parse_action",
                "from_data",
                "json_schema",
                "preview",
                "to_data",
                "to_json",
                "why_not",
            ),
            "debtcycle._game.english": ("describe",),
            "debtcycle._balance": ("balance",),
        },
        submodules=("agents", "envs", "fast", "strategies"),
    )

__all__ = [
    "GAME",
    "Action",
    "Card",
    "CardDesign",
    "CardDrawn",
    "CardPlayed",
    "CardTaken",
    "DebtDiscarded",
    "DebtsGiven",
    "DebtsSwapped",
    "Draw",
    "Effect",
    "Ending",
    "Event",
    "GambleRolled",
    "GameEnded",
    "IllegalAction",
    "Pass",
    "Passed",
    "Phase",
    "PhaseStarted",
    "Play",
    "PlaysGranted",
    "Result",
    "Reversed",
    "Rules",
    "State",
    "Target",
    "TargetRolled",
    "TooManyOutcomes",
    "TurnStarted",
    "View",
    "action_from_json",
    "action_text",
    "apply",
    "balance",
    "describe",
    "event_from_json",
    "expansion",
    "follow",
    "from_data",
    "from_json",
    "json_schema",
    "legal_actions",
    "new_game",
    "outcomes",
    "parse_action",
    "position",
    "preview",
    "redact",
    "sample_state",
    "to_data",
    "to_json",
    "to_svg",
    "view",
    "why_not",
]
