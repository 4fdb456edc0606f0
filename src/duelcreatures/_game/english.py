"""Plain English for actions, events and views."""

from collections.abc import Sequence

from cardrules._core.checks import shown
from cardrules._core.named import Named
from cardrules._core.wording import Names, TableValue, counted, table_talk
from duelcreatures._engine import events
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.cards import Creature, Hero
from duelcreatures._engine.events import Event
from duelcreatures._engine.state import Ending, Phase, Result
from duelcreatures._engine.tables import STATS, ClassBonus
from duelcreatures._engine.views import Side, View


def describe(
    value: Action | Event | View | Side | Creature | Hero | ClassBonus | Named | TableValue,
    /,
    *,
    names: Sequence[str] | None = None,
) -> str:
    """`value` in plain English. `names` has a name for each seat."""
    who = Names(names)
    match value:
        case ChooseClass(hero_class):
            return f"Choose the {hero_class}"
        case Summon(card_id, lane):
            return f"Summon creature {card_id} to lane {lane}"
        case HeroAttack(lane):
            target = "enemy hero" if lane is None else f"creature in lane {lane}"
            return f"Hero attack on the {target}"
        case EndTurn():
            return "End the turn"
        case Creature():
            return _creature(value)
        case Hero():
            return f"Hero ({_stats(value)})"
        case Side():
            return "\n".join(_side(value, "Side"))
        case ClassBonus():
            return _bonus(value)
        case View():
            return _view(value, who)
        case Result():
            return _result(value, who)
        case Named():
            return str(value)
    if isinstance(value, Event):
        return _event(value, who)
    if text := table_talk(value, who, lambda part: describe(part, names=names)):
        return text
    raise TypeError(f"The Duel of Creatures cannot describe {shown(value)}")


def _stats(card: Creature | Hero) -> str:
    return f"{card.attack}/{card.defence}/{card.health}"


def _creature(card: Creature) -> str:
    return f"{card.tier} creature {card.id} ({_stats(card)})"


def _bonus(bonus: ClassBonus) -> str:
    parts = []
    for card, label in (("hero", "hero"), ("creature", "creatures")):
        changes = [f"{n:+} {stat}" for stat in STATS if (n := getattr(bonus, f"{card}_{stat}"))]
        if changes:
            parts.append(f"{label} {', '.join(changes)}")
    parts.append(f"{bonus.hero_mana} hero mana a round")
    if bonus.extra_mana:
        parts.append(f"+{bonus.extra_mana} mana every {counted(bonus.extra_mana_rounds, 'round')}")
    return "; ".join(parts).capitalize() + "."


def _result(result: Result, who: Names) -> str:
    if result.reason is Ending.ROUND_LIMIT:
        return "The game is a draw: both heroes outlasted the last round."
    if result.winner is None:
        return "The game is a draw: both heroes fell for want of cards."
    how = "was defeated" if result.reason is Ending.HERO_DEFEATED else "fell for want of cards"
    return f"{who.winners(result)}: {who.possessive(1 - result.winner)} hero {how}."


def _event(event: Event, who: Names) -> str:
    match event:
        case events.ClassChosen(seat, hero_class, hero):
            return (
                f"{who.subject(seat)} chose the {hero_class}: {hero.attack} attack, "
                f"{hero.defence} defence, {hero.health} health."
            )
        case events.PhaseStarted(number):
            return f"Round {number}."
        case events.TurnStarted(seat, mana, hero_mana):
            purse = f", with {mana} mana and {hero_mana} hero mana" if mana or hero_mana else ""
            return f"It is {who.possessive(seat)} turn{purse}."
        case events.CardDrawn(seat, card):
            return f"{who.subject(seat)} drew {'a card' if card is None else _creature(card)}."
        case events.Summoned(seat, card, lane):
            return f"{who.subject(seat)} summoned {_creature(card)} to lane {lane}."
        case events.HeroAttacked(seat, lane):
            target = "hero" if lane is None else f"creature in lane {lane}"
            return f"{who.owner(seat)} hero attacked {who.possessive(1 - seat)} {target}."
        case events.TurnEnded(seat):
            return f"{who.subject(seat)} ended the turn."
        case events.CreatureHit(seat, lane, _, damage, health):
            victim = f"{who.owner(seat)} creature in lane {lane}"
            return f"{victim} took {damage} damage ({health} left)."
        case events.HeroHit(seat, from_lane, damage, health):
            source = "" if from_lane is None else f" from lane {from_lane}"
            victim = f"{who.owner(seat)} hero"
            return f"{victim} took {damage} damage{source} ({health} left)."
        case events.CreatureDied(seat, card, lane):
            return f"{who.owner(seat)} {card.tier} creature in lane {lane} died."
        case events.Fatigued(seat, cards, damage, health):
            return (
                f"{who.subject(seat)} could not draw {counted(cards, 'card')} "
                f"and lost {damage} health ({health} left)."
            )
        case events.GameEnded(result):
            return _result(result, who)


def _side(side: Side, name: str) -> list[str]:
    if side.hero_class is None:
        return [f"{name}: no class yet."]
    return [
        f"{name}: {side.hero_class} ({_stats(side.hero)}), {side.hero_mana} hero mana, "
        f"{side.hand_size} in hand, {side.deck_size} in the deck, {len(side.graveyard)} dead.",
        *(
            f"  Lane {lane}: {_creature(card)}{'' if card.ready else ', not ready'}."
            for lane, card in enumerate(side.lanes)
            if card is not None
        ),
    ]


def _view(view: View, who: Names) -> str:
    battle = view.phase is Phase.BATTLE
    lines = [f"Round {view.round}. Stats are attack/defence/health." if battle else "Set-up."]
    for seat, side in enumerate(view.sides):
        lines += _side(side, who.subject(seat))
    if view.hand:
        lines.append("Your hand:")
        lines += [f"  {_creature(card)}, {card.cost} mana." for card in view.hand]
    if view.result is not None:
        lines.append(_result(view.result, who))
    elif view.to_move is not None:
        task = f", with {view.mana} mana" if battle else " to choose a class"
        lines.append(f"It is {who.possessive(view.to_move)} turn{task}.")
    return "\n".join(lines)
