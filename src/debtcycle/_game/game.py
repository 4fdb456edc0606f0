"""The game as one object, with what the shared tools need of it: a stored state and typed moves."""

from functools import cache
from importlib import resources
from typing import get_args

import attrs

from cardrules._core.card_lists import RuleTable
from cardrules._core.checks import require, shown
from cardrules._formats.game import Game
from cardrules._formats.notation import WhyNot, legal_move, member_meant
from debtcycle._engine.actions import Action, Draw, Pass, Play, legal_actions
from debtcycle._engine.cards import Card, extension
from debtcycle._engine.events import Event, redact
from debtcycle._engine.following import follow
from debtcycle._engine.positions import check, waiting_bits
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Phase, Result, State, cards_in, pile_of
from debtcycle._engine.step import apply, new_game
from debtcycle._engine.turns import seats_in
from debtcycle._engine.views import View, sample_state, view
from debtcycle._game.english import describe
from debtcycle._game.picture import to_svg


@attrs.frozen
class _StoredState:
    rules: Rules
    round: int
    phase: Phase
    to_move: int | None
    direction: int
    leader: int
    waiting: tuple[int, ...]
    plays_left: int
    doubled: bool
    debts: tuple[int, ...]
    hands: tuple[tuple[Card, ...], ...]
    deck: RuleTable[Card, int]
    discard: RuleTable[Card, int]
    result: Result | None

    @classmethod
    def of(cls, state: State) -> "_StoredState":
        return cls(
            state.rules,
            state._round,
            state._phase,
            state.to_move,
            state._direction,
            state._leader,
            seats_in(state._waiting, state.rules.players),
            state._plays_left,
            state._doubled,
            state._debts,
            tuple([cards_in(hand, state.rules._kinds) for hand in state._hands]),
            RuleTable(state.rules._kinds, state._deck),
            RuleTable(state.rules._kinds, state._discard),
            state.result,
        )

    def restore(self) -> State:
        for field, pile in ("deck", self.deck), ("discard", self.discard):
            require(tuple(pile) == self.rules._kinds, field, "must count each kind of these rules")
        return State(
            self.rules,
            self.to_move,
            self.result,
            self.round,
            self.phase,
            self.direction,
            self.leader,
            waiting_bits(self.waiting, self.rules.players),
            self.plays_left,
            self.doubled,
            self.debts,
            tuple([pile_of(hand, self.rules, "hands") for hand in self.hands]),
            tuple(self.deck.values()),
            tuple(self.discard.values()),
        )


def action_text(view: View, action: Action) -> str:
    """The text that `parse_action` reads as `action`, such as `play steal_1`."""
    match action:
        case Draw():
            return "draw"
        case Play(card):
            return f"play {card.name.lower()}"
        case Pass():
            return "pass"
    raise TypeError(f"{shown(action)} is not an action of The Debt Cycle")


def _read_move(view: View, text: str, why_not: WhyNot[View, Action]) -> Action | None:
    if text in ("d", "draw", "draw a card"):
        return Draw()
    if text in ("p", "pass"):
        return Pass()
    titles = {card: view.rules.title(card) for card in view.rules._kinds}
    card = member_meant(text, "play", titles, [*dict.fromkeys(view.hand)])
    return None if card is None else Play(card)


def _offered_moves(view: View, legal: tuple[Action, ...]) -> str:
    return ", ".join(action_text(view, action) for action in legal)


# Roughly how many debts one unit of a verb is worth. Any other verb counts for one.
_WEIGHTS = {"reverse": 0.1, "draw": 0.4, "take_card": 0.4, "swap_debts": 10.0}


def _passive_action(state: State) -> Action:
    """A pass or, under `must_play`, the card that does least to the other seats."""
    legal = legal_actions(state)
    if not isinstance(legal[-1], Play):
        return legal[-1]
    plays = [action for action in legal if isinstance(action, Play)]
    return min(plays, key=lambda play: _disturbance(state.rules, play))


def _disturbance(rules: Rules, play: Play) -> tuple[bool, float, float]:
    """Whether the card forces more plays, what it does to others, and what to its player."""
    design, others, own = rules.card_list[play.card], 0.0, 0.0
    for effect in design.on_play:
        size = _WEIGHTS.get(effect.verb, 1.0) * effect.amount * (effect.odds or 10) / 10
        if effect.to == "self":
            own += size
        else:
            others += size * (rules.players - 1 if effect.to in ("others", "everyone") else 1)
    return extension(design) is not None, others, own


def _merit(state: State, seat: int) -> float:
    """DC11: the least debt wins."""
    return -state._debts[seat]


def parse_action(view: View, text: str) -> Action:
    """The legal move that a person or a language model means by `text`.

    It reads `draw` or `d`, `pass` or `p`, and a card with or without `play` before it. A card goes
    by its name, its title, the start of either, or its number among the kinds in the hand, counted
    from 1. Case, spacing and quotation marks do not matter.

    Raises:
        IllegalAction: The text is no move, or no legal one. The message's second line says what
            may be typed.
    """
    return legal_move(GAME, view, text, _read_move, _offered_moves)


GAME: Game[Rules, State, View, Action, Event] = Game(
    name="debtcycle",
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
    stored_state=_StoredState,
    follow=follow,
    to_svg=to_svg,
    parse_action=parse_action,
    action_text=action_text,
    passive_action=_passive_action,
    merit=_merit,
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
    """The published game with further cards, which are this library's and not the designers'."""
    from cardrules._formats.rules_file import load_rules  # Its libraries are slow to import.

    with resources.as_file(resources.files(GAME.name) / "expansion.toml") as path:
        return load_rules(GAME, path)
