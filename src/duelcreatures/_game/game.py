"""The game as one object, with what the shared tools need of it: a stored state and typed moves."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import get_args

import attrs

from cardrules._core.checks import shown
from cardrules._formats.game import Game
from cardrules._formats.notation import WhyNot, legal_move, member_meant, unreadable
from duelcreatures._engine.actions import (
    Action,
    ChooseClass,
    EndTurn,
    HeroAttack,
    Summon,
    legal_actions,
)
from duelcreatures._engine.cards import Creature, Hero, HeroClass, in_id_order
from duelcreatures._engine.events import Event, redact
from duelcreatures._engine.following import follow
from duelcreatures._engine.positions import check
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Phase, Result, State
from duelcreatures._engine.step import apply, new_game
from duelcreatures._engine.views import View, sample_state, view
from duelcreatures._game.english import describe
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
class _StoredState:
    rules: Rules
    round: int
    phase: Phase
    to_move: int | None
    mana: int
    sides: tuple[_StoredSide, _StoredSide]
    result: Result | None

    @classmethod
    def of(cls, state: State) -> "_StoredState":
        first, second = map(
            _StoredSide,
            state._classes,
            state._heroes,
            state._hero_mana,
            state._lanes,
            state._hands,
            state._decks,
            state._graveyards,
        )
        return cls(
            state.rules,
            state._round,
            state._phase,
            state.to_move,
            state._mana,
            (first, second),
            state.result,
        )

    def restore(self) -> State:
        sides = [attrs.astuple(side, recurse=False) for side in self.sides]
        pairs = zip(*sides, strict=True)  # A side's fields are in the order of a state's pairs.
        return State(
            self.rules, self.to_move, self.result, self.round, self.phase, self.mana, *pairs
        )


_NUMBER = r"(?!00)([0-9]{1,6})"  # So that 1,000 is not creature 1 and lane 0.
_INTO_LANE = rf"(?:[ ,]+(?:to |in )?(?:lane )?{_NUMBER})?"
_SUMMON = re.compile(rf"(?:s|summon(?: creature)?)? ?#?{_NUMBER}{_INTO_LANE}")
_SUMMON_BY_NAME = re.compile(rf"(?:(?:s|summon) (?:the |an? )?)?(.+?){_INTO_LANE}")
_ATTACK_BY_NAME = re.compile(r"(?:a|(?:hero )?attack) (?:on )?(?:the )?(?:enemy )?(.+)")
_ATTACK = re.compile(
    r"(?:a|(?:hero )?attack) ?(?:on )?(?:the )?(?:enemy )?"
    rf"(?:(?:creature in )?(?:lane )?{_NUMBER}|(h|hero))?"
)


def action_text(view: View, action: Action) -> str:
    """The text that `parse_action` reads as `action`, such as `summon 12 3`."""
    match action:
        case ChooseClass(hero_class):
            return f"choose {hero_class.name.lower()}"
        case Summon(card_id, lane):
            return f"summon {card_id} {lane}"
        case HeroAttack(lane):
            return f"attack {'hero' if lane is None else lane}"
        case EndTurn():
            return "end"
    raise TypeError(f"{shown(action)} is not an action of The Duel of Creatures")


def _read_move(view: View, text: str, why_not: WhyNot[View, Action]) -> Action | None:
    if view.phase is Phase.CHOOSE:
        return _choice(view, text)
    if text in ("e", "end", "end turn", "end the turn", "p", "pass"):
        return EndTurn()
    if found := _SUMMON.fullmatch(text):
        return _summon(view, int(found[1]), found[2], why_not)
    if found := _ATTACK.fullmatch(text):
        if not any(found.groups()):
            raise unreadable('Aim the attack: "a hero", or "a" and then a lane')
        return HeroAttack(None if found[2] else int(found[1]))
    if found := _ATTACK_BY_NAME.fullmatch(text):
        enemies = [card for card in view.enemy.lanes if card]
        if targets := _named(view, found[1], enemies, "facing you"):
            return HeroAttack(view.enemy.lanes.index(_only(view, targets)))
    found = _SUMMON_BY_NAME.fullmatch(text)
    if found and (cards := _named(view, found[1], view.hand, "in your hand")):
        are_alike = len({attrs.evolve(card, id=0) for card in cards}) == 1
        return _summon(view, _only(view, cards[:1] if are_alike else cards).id, found[2], why_not)
    return None


def _named(view: View, words: str, cards: Sequence[Creature], place: str) -> list[Creature]:
    """Those of `cards` that `words` can mean: a name or a title, and perhaps the id after it."""
    titles = {name: view.rules.title(name) for name in view.rules.card_list}
    kinds = [*dict.fromkeys(card.kind for card in cards)]
    kind = None if words.isdigit() else member_meant(words, "the", titles, kinds)
    name, _, number = words.rpartition(" ")
    if kind is None and name:
        cards = [card for card in cards if str(card.id) == number]
        return _named(view, name, cards, place) if cards else []
    if kind is not None and kind not in kinds:
        raise unreadable(f"There is no such {titles[kind]} {place}")
    return [card for card in cards if card.kind == kind]


def _only(view: View, cards: Sequence[Creature]) -> Creature:
    if len(cards) > 1:
        options = " or ".join(f"{view.rules.title(card)} {card.id}" for card in cards)
        raise unreadable(f"That could be {options}")
    return cards[0]


def _summon(view: View, card_id: int, lane: str | None, why_not: WhyNot[View, Action]) -> Summon:
    if lane is not None:
        return Summon(card_id, int(lane))
    # If no lane would do, the reason is of more use than a request for one.
    lanes = range(view.rules.lanes)
    refusals = [found for each in lanes if (found := why_not(view, Summon(card_id, each)))]
    if len(refusals) < len(lanes):
        raise unreadable("Type the creature's number, a space, and then the lane")
    sentences = Counter(map(str, refusals))
    raise max(refusals, key=lambda refusal: sentences[str(refusal)])


def _choice(view: View, text: str) -> Action | None:
    rules = view.rules
    titles = {each: rules.title(each) for each in rules.class_bonuses}
    chosen = member_meant(text, "choose the|choose", titles, rules._open_classes(view.seat or 0))
    return None if chosen is None else ChooseClass(chosen)


def _offered_moves(view: View, legal: tuple[Action, ...]) -> str:
    texts = [action_text(view, action) for action in legal if not isinstance(action, Summon)]
    if summons := [action for action in legal if isinstance(action, Summon)]:
        cards = " or ".join(dict.fromkeys(str(each.card_id) for each in summons))
        lanes = " or ".join(dict.fromkeys(str(each.lane) for each in summons))
        texts.insert(0, f"summon CARD LANE (CARD is {cards}; LANE is {lanes})")
    return ", ".join(texts)


def parse_action(view: View, text: str) -> Action:
    """The legal move that a person or a language model means by `text`.

    It reads moves such as `choose elf`, `summon 12 3` (a creature and a lane), `attack 2`,
    `attack hero` and `end`, and short forms such as `12 3`, `a h` and `e`. A class goes by its
    name, its title, the start of either, or its number among those offered, counted from 1. A
    creature goes by its id, or by its name or title if that is not ambiguous.

    Raises:
        IllegalAction: The text is no move, or no legal one. The message's second line says what
            may be typed.
    """
    return legal_move(GAME, view, text, _read_move, _offered_moves)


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
    stored_state=_StoredState,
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
    """The rules of the expansion that comes with the library, which is not the designer's work.

    It adds cards, and classes with decks of their own, to `Rules.balanced`.
    """
    from cardrules._formats.rules_file import load_rules  # Its libraries are slow to import.

    with resources.as_file(resources.files(GAME.name) / "expansion.toml") as path:
        return load_rules(GAME, path)
