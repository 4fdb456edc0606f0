"""The Duel of Creatures, designed by the author of The Code Note: defeat the enemy hero."""

from typing import TYPE_CHECKING

from cardrules._core.errors import IllegalAction, TooManyOutcomes
from cardrules._core.lazy import lazy_names as _lazy_names
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.cards import Creature, Hero, HeroClass, Tier
from duelcreatures._engine.events import (
    CardDrawn,
    ClassChosen,
    CreatureDied,
    CreatureHit,
    Event,
    Fatigued,
    GameEnded,
    HeroAttacked,
    HeroHit,
    PhaseStarted,
    Summoned,
    TurnEnded,
    TurnStarted,
    redact,
)
from duelcreatures._engine.legality import legal_actions
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.sampling import sample_state
from duelcreatures._engine.state import Ending, Phase, Result, State
from duelcreatures._engine.step import apply, new_game
from duelcreatures._engine.tables import ClassBonus, HeroStats, TierStats
from duelcreatures._engine.views import Side, View, view

if TYPE_CHECKING:
    from duelcreatures import agents as agents
    from duelcreatures import envs as envs
    from duelcreatures import fast as fast
    from duelcreatures import strategies as strategies
    from duelcreatures._balance.study import balance
    from duelcreatures._engine.following import follow
    from duelcreatures._engine.positions import position
    from duelcreatures._game.english import describe
    from duelcreatures._game.game import (
        GAME,
        action_from_json,
        event_from_json,
        from_data,
        from_json,
        json_schema,
        outcomes,
        preview,
        to_data,
        to_json,
        why_not,
    )
    from duelcreatures._game.picture import to_svg
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "duelcreatures._engine.following": ("follow",),
            "duelcreatures._game.picture": ("to_svg",),
            "duelcreatures._engine.positions": ("position",),
            "duelcreatures._game.game": (
                "GAME",
                "action_from_json",
                "event_from_json",
                "from_json",
                "outcomes",
                "from_data",
                "json_schema",
                "preview",
                "to_data",
                "to_json",
                "why_not",
            ),
            "duelcreatures._game.english": ("describe",),
            "duelcreatures._balance.study": ("balance",),
        },
        submodules=("agents", "envs", "fast", "strategies"),
    )

__all__ = [
    "GAME",
    "Action",
    "CardDrawn",
    "ChooseClass",
    "ClassBonus",
    "ClassChosen",
    "Creature",
    "CreatureDied",
    "CreatureHit",
    "EndTurn",
    "Ending",
    "Event",
    "Fatigued",
    "GameEnded",
    "Hero",
    "HeroAttack",
    "HeroAttacked",
    "HeroClass",
    "HeroHit",
    "HeroStats",
    "IllegalAction",
    "Phase",
    "PhaseStarted",
    "Result",
    "Rules",
    "Side",
    "State",
    "Summon",
    "Summoned",
    "Tier",
    "TierStats",
    "TooManyOutcomes",
    "TurnEnded",
    "TurnStarted",
    "View",
    "action_from_json",
    "apply",
    "balance",
    "describe",
    "event_from_json",
    "follow",
    "from_data",
    "from_json",
    "json_schema",
    "legal_actions",
    "new_game",
    "outcomes",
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
