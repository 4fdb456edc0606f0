"""Moves as text that a person or a language model can type."""

import re
from collections import Counter

from cardrules._core.checks import shown
from cardrules._core.errors import IllegalAction
from cardrules._core.notation import legal_move, member_meant, unreadable
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.state import Phase
from duelcreatures._engine.views import View
from duelcreatures._game.game import GAME

_NUMBER = r"(?!00)([0-9]{1,6})"  # So that 1,000 is not creature 1 and lane 0.
_SUMMON = re.compile(
    rf"(?:s|summon(?: creature)?)? ?#?{_NUMBER}(?:[ ,]+(?:to |in )?(?:lane )?{_NUMBER})?"
)
_ATTACK = re.compile(
    r"(?:a|(?:hero )?attack) ?(?:on )?(?:the )?(?:enemy )?"
    rf"(?:(?:creature in )?(?:lane )?{_NUMBER}|(h|hero))?"
)


def parse_action(view: View, text: str) -> Action:
    """The legal move that `text` stands for. Its `IllegalAction` says what may be typed.

    A class goes by its name, its title, the start of either, or its number among those offered.
    """
    return legal_move(GAME, view, text, _read, _offer)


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


def _read(view: View, text: str) -> Action | None:
    if view.phase is Phase.CHOOSE:
        return _choice(view, text)
    if text in ("e", "end", "end turn", "end the turn", "p", "pass"):
        return EndTurn()
    if found := _SUMMON.fullmatch(text):
        if found[2] is None:
            raise _missing_lane(view, int(found[1]))
        return Summon(int(found[1]), int(found[2]))
    if found := _ATTACK.fullmatch(text):
        if not any(found.groups()):
            raise unreadable('Aim the attack: "a hero", or "a" and then a lane')
        return HeroAttack(None if found[2] else int(found[1]))
    return None


def _choice(view: View, text: str) -> Action | None:
    rules = view.rules
    titles = {each: rules.title(each) for each in rules.class_bonuses}
    chosen = member_meant(text, "choose the|choose", titles, rules._open_classes(view.seat or 0))
    return None if chosen is None else ChooseClass(chosen)


def _missing_lane(view: View, card_id: int) -> IllegalAction:
    """If no lane would do, the reason is of more use than a request for one."""
    lanes = range(view.rules.lanes)
    refusals = [found for lane in lanes if (found := GAME.why_not(view, Summon(card_id, lane)))]
    if len(refusals) < len(lanes):
        return unreadable("Type the creature's number, a space, and then the lane")
    sentences = Counter(map(str, refusals))
    return max(refusals, key=lambda refusal: sentences[str(refusal)])


def _offer(view: View, legal: tuple[Action, ...]) -> str:
    texts = [action_text(view, action) for action in legal if not isinstance(action, Summon)]
    if summons := [action for action in legal if isinstance(action, Summon)]:
        cards = " or ".join(dict.fromkeys(str(each.card_id) for each in summons))
        lanes = " or ".join(dict.fromkeys(str(each.lane) for each in summons))
        texts.insert(0, f"summon CARD LANE (CARD is {cards}; LANE is {lanes})")
    return ", ".join(texts)
