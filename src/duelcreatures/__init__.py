"""The Duel of Creatures, designed by the author of The Code Note: defeat the enemy hero."""

from typing import TYPE_CHECKING

from cardrules._core.errors import IllegalAction, TooManyOutcomes
from cardrules._core.lazy import lazy_names as _lazy_names
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.card_list import CardKind
from duelcreatures._engine.cards import Creature, Hero, HeroClass, Keyword, Tier
from duelcreatures._engine.designs import (
    CardDesign,
    ClassBonus,
    Effect,
    HeroStats,
    Stat,
    Target,
    TierStats,
    Trigger,
)
from duelcreatures._engine.events import (
    CardDrawn,
    ClassChosen,
    CreatureChanged,
    CreatureDamaged,
    CreatureDied,
    CreatureHit,
    Event,
    Fatigued,
    GameEnded,
    HeroAttacked,
    HeroChanged,
    HeroDamaged,
    HeroHit,
    HeroManaGained,
    ManaGained,
    PhaseStarted,
    Summoned,
    Triggered,
    TurnEnded,
    TurnStarted,
    WardBroken,
    redact,
)
from duelcreatures._engine.legality import legal_actions
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.sampling import sample_state
from duelcreatures._engine.state import Ending, Phase, Result, State
from duelcreatures._engine.step import apply, new_game
from duelcreatures._engine.views import Side, View, view

if TYPE_CHECKING:
    from duelcreatures import agents as agents
    from duelcreatures import envs as envs
    from duelcreatures import fast as fast
    from duelcreatures import strategies as strategies
    from duelcreatures._balance import balance
    from duelcreatures._engine.following import follow
    from duelcreatures._engine.positions import position
    from duelcreatures._game.card_text import GLOSSARY
    from duelcreatures._game.english import describe
    from duelcreatures._game.game import (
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
    from duelcreatures._game.notation import action_text
    from duelcreatures._game.picture import to_svg
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "duelcreatures._engine.following": ("follow",),
            "duelcreatures._game.notation": ("action_text",),
            "duelcreatures._game.picture": ("to_svg",),
            "duelcreatures._engine.positions": ("position",),
            "duelcreatures._game.game": (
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
            "duelcreatures._game.card_text": ("GLOSSARY",),
            "duelcreatures._game.english": ("describe",),
            "duelcreatures._balance": ("balance",),
        },
        submodules=("agents", "envs", "fast", "strategies"),
    )

__all__ = [
    "GAME",
    "GLOSSARY",
    "Action",
    "CardDesign",
    "CardDrawn",
    "CardKind",
    "ChooseClass",
    "ClassBonus",
    "ClassChosen",
    "Creature",
    "CreatureChanged",
    "CreatureDamaged",
    "CreatureDied",
    "CreatureHit",
    "Effect",
    "EndTurn",
    "Ending",
    "Event",
    "Fatigued",
    "GameEnded",
    "Hero",
    "HeroAttack",
    "HeroAttacked",
    "HeroChanged",
    "HeroClass",
    "HeroDamaged",
    "HeroHit",
    "HeroManaGained",
    "HeroStats",
    "IllegalAction",
    "Keyword",
    "ManaGained",
    "Phase",
    "PhaseStarted",
    "Result",
    "Rules",
    "Side",
    "Stat",
    "State",
    "Summon",
    "Summoned",
    "Target",
    "Tier",
    "TierStats",
    "TooManyOutcomes",
    "Trigger",
    "Triggered",
    "TurnEnded",
    "TurnStarted",
    "View",
    "WardBroken",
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
