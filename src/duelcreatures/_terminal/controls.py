"""What a terminal says may be typed, and what ending the turn will do."""

from cardrules._cli.frontend import Controls
from duelcreatures import (
    Action,
    CreatureDamaged,
    CreatureDied,
    CreatureHit,
    EndTurn,
    Event,
    Fatigued,
    GameEnded,
    HeroAttack,
    HeroDamaged,
    HeroHit,
    Phase,
    Summon,
    Triggered,
    View,
    action_text,
    parse_action,
    preview,
)

_HELP = """\
On your turn:
  1, choose NAME  choose a class, by its number or name
  12 3            summon creature 12 from your hand to lane 3
  a 3             hero attack on the enemy creature in lane 3
  a hero          hero attack on the enemy hero
  e, end          end your turn, and let your ready creatures attack
Your turn ends by itself when nothing else is left to do."""


def _prompt(view: View, legal: tuple[Action, ...]) -> str:
    if view.phase is Phase.CHOOSE:
        return f"Type 1 to {len(legal)} to choose your class."
    parts = []
    if summon := next((action for action in legal if isinstance(action, Summon)), None):
        parts.append(f'Summon: CARD LANE, as in "{summon.card_id} {summon.lane}".')
    if HeroAttack(None) in legal:
        parts.append("Attack: a LANE, a hero.")
    return _outlook(view) + "  ".join([*parts, "End turn: e."])


def _outlook(view: View) -> str:
    """A line on what ending the turn now is certain to do, if that is anything."""
    events, seat = preview(view, EndTurn()), view.seat or 0
    deeds = []
    if dealt := _hero_damage(events, 1 - seat):
        deeds.append(f"hit their hero for {dealt}")
    killed = _deaths(events, 1 - seat)
    hits = [e for e in events if isinstance(e, CreatureHit | CreatureDamaged) and e.seat != seat]
    wounded = {hit.lane for hit in hits if hit.damage} - killed
    for verb, lanes in (("kill", killed), ("wound", wounded), ("cost you", _deaths(events, seat))):
        if lanes:
            listed = ", ".join(map(str, sorted(lanes)))
            deeds.append(f"{verb} lane{'s' * (len(lanes) > 1)} {listed}")
    fatigue = sum(e.damage for e in events if isinstance(e, Fatigued) and e.seat == seat)
    if taken := _hero_damage(events, seat) + fatigue:
        deeds.append(f"hit your hero for {taken}")
    for event in events:
        if isinstance(event, GameEnded):
            winner = event.result.winner
            deeds.append("draw" if winner is None else "win" if winner == seat else "lose")
    # The draws that refill the hands come after the combat, and change nothing on the table.
    if deeds and events.cut_short and any(isinstance(event, Triggered) for event in events):
        deeds.append("then chance decides")
    return f"Ending the turn will {'; '.join(deeds)}.\n" if deeds else ""


def _hero_damage(events: tuple[Event, ...], seat: int) -> int:
    return sum(e.damage for e in events if isinstance(e, HeroHit | HeroDamaged) and e.seat == seat)


def _deaths(events: tuple[Event, ...], seat: int) -> set[int]:
    return {e.lane for e in events if isinstance(e, CreatureDied) and e.seat == seat}


CONTROLS: Controls[View, Action] = Controls(
    parse=parse_action, text=action_text, prompt=_prompt, help=_HELP, ending=EndTurn()
)
