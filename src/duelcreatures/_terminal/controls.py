"""Typing a move in a terminal. The rules say why one is refused."""

import re

from cardrules._cli.frontend import CommandError, Controls, mistyped
from duelcreatures import Action, ChooseClass, EndTurn, HeroAttack, HeroClass, Phase, Summon, View

_HELP = """\
On your turn:
  1, warrior      choose a class, by its number or name
  12 3            summon creature 12 from your hand to lane 3
  a 3             hero attack on the enemy creature in lane 3
  a hero          hero attack on the enemy hero
  e, end          end your turn, and let your ready creatures attack
Your turn ends by itself when nothing else is left to do."""

_NUMBER = r"([0-9]{1,6})"
_SUMMON = re.compile(rf"(?:s|summon)? *#?{_NUMBER}(?:[ ,]+(?:to )?(?:lane )?{_NUMBER})?")
_ATTACK = re.compile(rf"(?:a|attack) *(?:(?:lane )?{_NUMBER}|(h|hero))?")

CLASSES = dict(enumerate(HeroClass, 1))


def _read(text: str, view: View) -> Action:
    text = " ".join(text.split())
    if view.phase is Phase.CHOOSE:
        for number, hero_class in CLASSES.items():
            if text == str(number) or (len(text) > 1 and hero_class.name.lower().startswith(text)):
                return ChooseClass(hero_class)
        raise mistyped(text, "a class's number or name")
    if text in ("e", "end", "end turn", "p", "pass"):
        return EndTurn()
    if found := _SUMMON.fullmatch(text):
        if found[2] is None:
            raise CommandError("Type the creature's number, a space, and then the lane")
        return Summon(int(found[1]), int(found[2]))
    if found := _ATTACK.fullmatch(text):
        if not any(found.groups()):
            raise CommandError('Aim the attack: "a hero", or "a" and then a lane')
        return HeroAttack(None if found[2] else int(found[1]))
    raise mistyped(text, "a creature's number and a lane")


def _typed(action: Action, view: View) -> str:
    match action:
        case ChooseClass(hero_class):
            return hero_class.name.lower()
        case Summon(card_id, lane):
            return f"{card_id} {lane}"
        case HeroAttack(lane):
            return f"a {'hero' if lane is None else lane}"
        case EndTurn():
            return "e"


def _prompt(view: View, legal: tuple[Action, ...]) -> str:
    if view.phase is Phase.CHOOSE:
        return f"Type 1 to {len(CLASSES)} to choose your class."
    parts = []
    if summon := next((action for action in legal if isinstance(action, Summon)), None):
        parts.append(f'Summon: CARD LANE, as in "{_typed(summon, view)}".')
    if HeroAttack(None) in legal:
        parts.append("Attack: a LANE, a hero.")
    return "  ".join([*parts, "End turn: e."])


CONTROLS = Controls(read=_read, typed=_typed, prompt=_prompt, help=_HELP)
