"""The game as one object, for the shared tools."""

from functools import cache
from pathlib import Path
from typing import get_args

from cardrules._formats.game import Game
from cardrules._formats.notation import legal_move
from duelcreatures._engine.actions import Action, ChooseClass
from duelcreatures._engine.events import Event, redact
from duelcreatures._engine.following import follow
from duelcreatures._engine.invariants import check
from duelcreatures._engine.legality import legal_actions
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.sampling import sample_state
from duelcreatures._engine.state import State
from duelcreatures._engine.step import apply, new_game
from duelcreatures._engine.views import View, view
from duelcreatures._game.english import describe
from duelcreatures._game.notation import action_text, offered_moves, read_move
from duelcreatures._game.picture import to_svg
from duelcreatures._game.state_json import StoredState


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
