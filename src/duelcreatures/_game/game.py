"""The game as one object for the shared tools, and a state as it is stored."""

from functools import cache
from pathlib import Path
from typing import get_args

import attrs

from cardrules._formats.game import Game
from cardrules._formats.notation import legal_move
from duelcreatures._engine.actions import Action, ChooseClass, legal_actions
from duelcreatures._engine.cards import Creature, Hero, HeroClass, in_id_order
from duelcreatures._engine.events import Event, redact
from duelcreatures._engine.following import follow
from duelcreatures._engine.positions import check
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Draft, Phase, Result, State
from duelcreatures._engine.step import apply, new_game
from duelcreatures._engine.views import View, sample_state, view
from duelcreatures._game.english import describe
from duelcreatures._game.notation import action_text, offered_moves, read_move
from duelcreatures._game.picture import to_svg


@attrs.frozen
class _StoredSide:
    hero_class: HeroClass | None
    hero: Hero
    hero_mana: int
    lanes: tuple[Creature | None, ...]
    hand: tuple[Creature, ...] = attrs.field(converter=in_id_order)
    deck: tuple[Creature, ...] = attrs.field(converter=in_id_order)
    graveyard: tuple[Creature, ...] = attrs.field(converter=in_id_order)


@attrs.frozen
class StoredState:
    rules: Rules
    round: int
    phase: Phase
    to_move: int | None
    mana: int
    sides: tuple[_StoredSide, _StoredSide]
    result: Result | None

    @classmethod
    def of(cls, state: State) -> "StoredState":
        game = Draft(state)
        first, second = map(
            _StoredSide,
            game.classes,
            game.heroes,
            game.hero_mana,
            game.lanes,
            game.hands,
            game.decks,
            game.graveyards,
        )
        return cls(
            game.rules,
            game.round,
            game.phase,
            game.to_move,
            game.mana,
            (first, second),
            game.result,
        )

    def restore(self) -> State:
        first, second = self.sides
        return State(
            self.rules,
            self.to_move,
            self.result,
            self.round,
            self.phase,
            self.mana,
            (first.hero_class, second.hero_class),
            (first.hero, second.hero),
            (first.hero_mana, second.hero_mana),
            (first.lanes, second.lanes),
            (first.hand, second.hand),
            (first.deck, second.deck),
            (first.graveyard, second.graveyard),
        )


def parse_action(view: View, text: str) -> Action:
    """The legal move that `text` stands for. Its `IllegalAction` says what may be typed.

    A class goes by its name, its title, the start of either, or its number among those offered.
    A creature goes by its id, or by its name or title if that is not ambiguous.
    """
    return legal_move(GAME, view, text, read_move, offered_moves)


GAME: Game[Rules, State, View, Action, Event] = Game(
    name="duelcreatures",
    rules_type=Rules,
    state_type=State,
    view_type=View,
    action_types=get_args(Action),
    event_types=get_args(Event),
    new_game=new_game,
    legal_actions=legal_actions,
    apply=apply,
    view=view,
    redact=redact,
    sample_state=sample_state,
    describe=describe,
    check=check,
    stored_state=StoredState,
    follow=follow,
    to_svg=to_svg,
    parse_action=parse_action,
    action_text=action_text,
    opening_types=(ChooseClass,),
)

outcomes = GAME.outcomes
why_not = GAME.why_not
preview = GAME.preview
to_data = GAME.to_data
from_data = GAME.from_data
json_schema = GAME.json_schema
to_json = GAME.to_json
from_json = GAME.from_json
action_from_json = GAME.action_from_json
event_from_json = GAME.event_from_json


@cache
def expansion() -> Rules:
    """The game with the library's own further cards. They are not the designers'."""
    from cardrules._formats.rules_file import load_rules  # Its libraries are slow to import.

    return load_rules(GAME, Path(__file__).parent.with_name("expansion.toml"))
