"""Moves as text that a person or a language model can type."""

import re
from collections import Counter
from collections.abc import Sequence

import attrs

from cardrules._core.checks import shown
from cardrules._formats.notation import WhyNot, member_meant, unreadable
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.cards import Creature
from duelcreatures._engine.state import Phase
from duelcreatures._engine.views import View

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
    """What to type for `action`, such as `summon 12 3`."""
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


def read_move(view: View, text: str, why_not: WhyNot[View, Action]) -> Action | None:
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


def offered_moves(view: View, legal: tuple[Action, ...]) -> str:
    texts = [action_text(view, action) for action in legal if not isinstance(action, Summon)]
    if summons := [action for action in legal if isinstance(action, Summon)]:
        cards = " or ".join(dict.fromkeys(str(each.card_id) for each in summons))
        lanes = " or ".join(dict.fromkeys(str(each.lane) for each in summons))
        texts.insert(0, f"summon CARD LANE (CARD is {cards}; LANE is {lanes})")
    return ", ".join(texts)
