"""Typing a move in a terminal. The rules say why one is refused."""

import re
from collections import Counter

from cardrules._cli.frontend import CommandError, Controls, mistyped
from duelcreatures import (
    Action,
    ChooseClass,
    CreatureDied,
    CreatureHit,
    EndTurn,
    GameEnded,
    HeroAttack,
    HeroClass,
    HeroHit,
    Phase,
    Summon,
    View,
    preview,
    why_not,
)

_HELP = """\
On your turn:
  1, warrior      choose a class, by its number or name
  12 3            summon creature 12 from your hand to lane 3
  a 3             hero attack on the enemy creature in lane 3
  a hero          hero attack on the enemy hero
  e, end          end your turn, and let your ready creatures attack
Your turn ends by itself when nothing else is left to do."""

_NUMBER = r"(?!00)([0-9]{1,6})"  # So that 1,000 is not creature 1 and lane 0.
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
            raise _missing_lane(int(found[1]), view)
        return Summon(int(found[1]), int(found[2]))
    if found := _ATTACK.fullmatch(text):
        if not any(found.groups()):
            raise CommandError('Aim the attack: "a hero", or "a" and then a lane')
        return HeroAttack(None if found[2] else int(found[1]))
    raise mistyped(text, "a creature's number and a lane")


def _missing_lane(card_id: int, view: View) -> CommandError:
    """If no lane would do, the reason is of more use than a request for one."""
    refusals = [why_not(view, Summon(card_id, lane)) for lane in range(view.rules.lanes)]
    if None in refusals:
        return CommandError("Type the creature's number, a space, and then the lane")
    sentences = Counter(map(str, refusals))
    return CommandError(sentences.most_common(1)[0][0])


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
    return _outlook(view) + "  ".join([*parts, "End turn: e."])


def _outlook(view: View) -> str:
    """A line on what ending the turn now would do, if it would do anything."""
    events = preview(view, EndTurn())
    deeds = []
    if hits := [event.damage for event in events if isinstance(event, HeroHit)]:
        deeds.append(f"hit their hero for {sum(hits)}")
    killed = [event.lane for event in events if isinstance(event, CreatureDied)]
    struck = [e.lane for e in events if isinstance(e, CreatureHit) and e.lane not in killed]
    for verb, lanes in (("kill", killed), ("wound", struck)):
        if lanes:
            deeds.append(f"{verb} lane{'s' * (len(lanes) > 1)} {', '.join(map(str, lanes))}")
    for event in events:
        if isinstance(event, GameEnded):
            winner = event.result.winner
            deeds.append("draw" if winner is None else "win" if winner == view.seat else "lose")
    return f"Ending the turn will {'; '.join(deeds)}.\n" if deeds else ""


CONTROLS: Controls[View, Action] = Controls(
    read=_read, typed=_typed, prompt=_prompt, help=_HELP, ending=EndTurn()
)
