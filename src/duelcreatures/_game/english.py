"""Plain English for cards, classes, actions, events and views."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from types import MappingProxyType
from typing import TypeAlias

from cardrules._core.checks import shown
from cardrules._core.names import Named, folded, no_such, spellings
from cardrules._core.wording import Names, TableValue, counted, every, rules_of, table_talk
from duelcreatures._engine import events
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.card_list import CardKind
from duelcreatures._engine.cards import (
    STATS,
    CardDesign,
    ClassBonus,
    Creature,
    Effect,
    Hero,
    HeroClass,
    Keyword,
    Target,
    Trigger,
)
from duelcreatures._engine.events import Event
from duelcreatures._engine.rules import DEFAULT_RULES, Rules
from duelcreatures._engine.state import Ending, Phase, Result
from duelcreatures._engine.views import Side, View

GLOSSARY: Mapping[Keyword, str] = MappingProxyType(
    {
        "charge": "It can attack in the turn in which it is summoned.",
        "defender": "It never attacks.",
        "guard": "It takes the hits of unblocked enemy creatures in the lanes beside it.",
        "ward": "It ignores the first damage that it would take.",
        "lethal": "Any creature that its hit damages dies, however small the damage.",
        "drain": "Its hero gains its hit's damage as health, up to what the target had.",
        "trample": "Damage of its hit beyond a creature's health goes to the enemy hero.",
    }
)

_WHEN: dict[Trigger, str] = {
    "on_summon": "When it is summoned",
    "on_death": "When it dies",
    "on_turn": "At the start of your turn",
}
_WHOM: dict[Target | None, str] = {
    "own_hero": "your hero",
    "enemy_hero": "the enemy hero",
    "self": "this creature",
    "opposite": "the creature opposite",
    "neighbours": "each creature beside it",
    "allies": "each of your other creatures",
    "enemies": "each enemy creature",
    "random_enemy": "a random enemy creature",
}


def card_text(card: CardKind | CardDesign, keywords: Iterable[Keyword] | None = None) -> str:
    """Empty for a plain creature. `keywords` are those that it still has."""
    words = [f"{word.capitalize()}." for word in (card.keywords if keywords is None else keywords)]
    lists = [_list(when, getattr(card, when)) for when in _WHEN if getattr(card, when)]
    return " ".join(words + lists)


def _class_text(bonus: ClassBonus, rules: Rules) -> str:
    parts = []
    for card, label in (("hero", "hero"), ("creature", "creatures")):
        changes = [f"{n:+} {stat}" for stat in STATS if (n := getattr(bonus, f"{card}_{stat}"))]
        if changes:
            parts.append(f"{label} {', '.join(changes)}")
    parts.append(f"{bonus.hero_mana} hero mana a round")
    if bonus.extra_mana:
        parts.append(f"+{bonus.extra_mana} mana {every(bonus.extra_mana_rounds)}")
    text = "; ".join(parts).capitalize() + "."
    if bonus.on_turn:
        text += " " + _list("on_turn", bonus.on_turn).replace("your other", "your")
    if bonus.deck is not None:
        copies = [f"{n} {rules.title(name)}" for name, n in bonus.deck.items() if n]
        text += f" Deck: {', '.join(copies)}."
    return text


def _list(when: Trigger, effects: Iterable[Effect]) -> str:
    deeds = [
        _deed(effect) + (" if it is your turn" if when == "on_death" and effect.mana else "")
        for effect in effects
    ]
    return f"{_WHEN[when]}, {', then '.join(deeds)}."


def _deed(effect: Effect) -> str:
    n, whom = effect.amount, _WHOM.get(effect.to)
    if effect.verb in STATS:
        return f"give {whom} {n:+} {effect.verb}"
    return {
        "damage": f"deal {n} damage to {whom}",
        "draw": f"draw {counted(n, 'card')}, or until your hand is full",
        "mana": f"gain {n} mana",
        "hero_mana": f"gain {n} hero mana",
    }[effect.verb]


_Design: TypeAlias = str | CardKind | CardDesign | Effect | ClassBonus


def describe(
    value: Action | Event | View | Side | Creature | Hero | _Design | Enum | TableValue,
    /,
    rules: Rules = DEFAULT_RULES,
    *,
    names: Sequence[str] | None = None,
) -> str:
    """`value` in plain English, whose wording may improve between releases.

    Args:
        value: An action, event, view, side, creature, hero or result, or whatever a table hands
            out. For a card's name or design, a class's bonus or an effect, the text says what it
            does, and is empty for a card that does nothing special.
        rules: Where own cards get their titles and texts. A view has its rules with it.
        names: A name for each seat, in place of "Seat 0". The name `"You"` gets its own grammar.

    Raises:
        ValueError: `rules` have no such card.
        TypeError: It cannot be described. For a state, describe a `view` of it.
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be duelcreatures.Rules, not {shown(rules)}")
    who = Names(names)
    match value:
        case ChooseClass(hero_class):
            return f"Choose the {rules.title(hero_class)}"
        case Summon(card_id, lane):
            return f"Summon creature {card_id} to lane {lane}"
        case HeroAttack(lane):
            target = "enemy hero" if lane is None else f"creature in lane {lane}"
            return f"Hero attack on the {target}"
        case EndTurn():
            return "End the turn"
        case Creature():
            return ": ".join(filter(None, (_creature(value, rules), _text(value, rules))))
        case str():
            return card_text(_kind(value, rules))
        case CardKind() | CardDesign():
            return card_text(value)
        case Effect():
            return _deed(value).capitalize() + "."
        case HeroClass():
            return rules.title(value)
        case Hero():
            return f"Hero ({_stats(value)})"
        case Side():
            return "\n".join(_side(value, "Side", rules))
        case ClassBonus():
            return _class_text(value, rules)
        case View():
            return _view(value, who)
        case Result():
            return _result(value, who)
        case Named():
            return str(value)
    if isinstance(value, Event):
        return _event(value, who, rules)
    if text := table_talk(
        value, who, lambda part: describe(part, rules_of(value, rules), names=names)
    ):
        return text
    raise TypeError(f"The Duel of Creatures cannot describe {shown(value)}")


def _stats(card: Creature | Hero) -> str:
    return f"{card.attack}/{card.defence}/{card.health}"


def _kind(name: str, rules: Rules) -> CardKind:
    if (known := spellings(rules.card_list).get(folded(name))) is None:
        raise ValueError(f"these rules have {no_such('card', name, rules.card_list)}")
    return rules.card_list[known]


def _noun(card: Creature, rules: Rules) -> str:
    return rules.title(card) if card.name else f"{card.tier} creature"


def _creature(card: Creature, rules: Rules) -> str:
    return f"{_noun(card, rules)} {card.id} ({_stats(card)})"


def _text(card: Creature, rules: Rules) -> str:
    """Without its rules, a creature still knows its keywords."""
    return card_text(rules.card_list.get(card.kind) or CardDesign(count=0), card.keywords)


def _result(result: Result, who: Names) -> str:
    if by_forfeit := table_talk(result, who, str):
        return by_forfeit
    if result.reason is Ending.ROUND_LIMIT:
        return "The game is a draw: both heroes outlasted the last round."
    if result.winner is None:
        return "The game is a draw: both heroes fell for want of cards."
    how = "was defeated" if result.reason is Ending.HERO_DEFEATED else "fell for want of cards"
    return f"{who.winners(result)}: {who.possessive(1 - result.winner)} hero {how}."


def _event(event: Event, who: Names, rules: Rules) -> str:
    match event:
        case events.ClassChosen(seat, hero_class, hero):
            return (
                f"{who.subject(seat)} chose the {rules.title(hero_class)}: "
                f"{hero.attack} attack, {hero.defence} defence, {hero.health} health."
            )
        case events.PhaseStarted(number):
            return f"Round {number}."
        case events.TurnStarted(seat, mana, hero_mana):
            purse = f", with {mana} mana and {hero_mana} hero mana" if mana or hero_mana else ""
            return f"It is {who.possessive(seat)} turn{purse}."
        case events.CardDrawn(seat, card):
            return f"{who.subject(seat)} drew {_creature(card, rules) if card else 'a card'}."
        case events.Summoned(seat, card, lane):
            return f"{who.subject(seat)} summoned {_creature(card, rules)} to lane {lane}."
        case events.HeroAttacked(seat, lane):
            target = "hero" if lane is None else f"creature in lane {lane}"
            return f"{who.owner(seat)} hero attacked {who.possessive(1 - seat)} {target}."
        case events.TurnEnded(seat):
            return f"{who.subject(seat)} ended the turn."
        case events.CreatureHit(seat, lane, _, damage, health) | events.CreatureDamaged(
            seat, lane, damage, health
        ):
            victim = f"{who.owner(seat)} creature in lane {lane}"
            return f"{victim} took {damage} damage ({health} left)."
        case events.HeroHit(seat, from_lane, damage, health):
            source = "" if from_lane is None else f" from lane {from_lane}"
            victim = f"{who.owner(seat)} hero"
            return f"{victim} took {damage} damage{source} ({health} left)."
        case events.CreatureDied(seat, card, lane):
            return f"{who.owner(seat)} {_noun(card, rules)} in lane {lane} died."
        case events.Fatigued(seat, cards, damage, health):
            return (
                f"{who.subject(seat)} could not draw {counted(cards, 'card')} "
                f"and lost {damage} health ({health} left)."
            )
        case events.Triggered(seat, lane, _, name):
            if lane is None:
                return f"{who.owner(seat)} {rules.title(HeroClass(name))} used its power."
            return f"{who.owner(seat)} {rules.title(name)} in lane {lane} took effect."
        case events.WardBroken(seat, lane):
            return f"{who.owner(seat)} creature in lane {lane} lost its ward."
        case events.HeroDamaged(seat, damage, health):
            return f"{who.owner(seat)} hero took {damage} damage ({health} left)."
        case events.CreatureChanged(seat, lane, card, stat, change):
            subject = f"{who.owner(seat)} {_noun(card, rules)} in lane {lane}"
            return f"{subject} {_change(card, stat, change)}."
        case events.HeroChanged(seat, hero, stat, change):
            return f"{who.owner(seat)} hero {_change(hero, stat, change)}."
        case events.ManaGained(seat, gain, mana):
            return f"{who.subject(seat)} gained {gain} mana (now {mana})."
        case events.HeroManaGained(seat, gain, hero_mana):
            return f"{who.subject(seat)} gained {gain} hero mana (now {hero_mana})."
        case events.GameEnded(result):
            return _result(result, who)


def _change(card: Creature | Hero, stat: str, change: int) -> str:
    return f"{'lost' if change < 0 else 'gained'} {abs(change)} {stat} (now {getattr(card, stat)})"


def _listed(card: Creature, rules: Rules, note: str) -> str:
    return f"{_creature(card, rules)}{note}. {_text(card, rules)}".rstrip()


def _side(side: Side, name: str, rules: Rules) -> list[str]:
    if side.hero_class is None:
        return [f"{name}: no class yet."]
    return [
        f"{name}: {rules.title(side.hero_class)} ({_stats(side.hero)}), "
        f"{side.hero_mana} hero mana, {side.hand_size} in hand, "
        f"{side.deck_size} in the deck, {len(side.graveyard)} dead.",
        *(
            f"  Lane {lane}: {_listed(card, rules, '' if card.ready else ', not ready')}"
            for lane, card in enumerate(side.lanes)
            if card is not None
        ),
    ]


def _classes(view: View) -> list[str]:
    """What the classes on offer do, and in battle those that go on doing something."""
    rules, bonuses = view.rules, view.rules.class_bonuses
    if view.phase is Phase.CHOOSE and view.to_move is not None:
        listed = [*rules._open_classes(view.to_move)]
    else:
        listed = [c for side in view.sides if (c := side.hero_class) and bonuses[c].on_turn]
    return [f"{rules.title(c)}: {_class_text(bonuses[c], rules)}" for c in dict.fromkeys(listed)]


def _view(view: View, who: Names) -> str:
    battle = view.phase is Phase.BATTLE
    lines = [f"Round {view.round}. Stats are attack/defence/health." if battle else "Set-up."]
    for seat, side in enumerate(view.sides):
        lines += _side(side, who.subject(seat), view.rules)
    lines += _classes(view)
    if view.hand:
        lines.append("Your hand:")
        lines += ["  " + _listed(card, view.rules, f", {card.cost} mana") for card in view.hand]
    if view.result is not None:
        lines.append(_result(view.result, who))
    elif view.to_move is not None:
        task = f", with {view.mana} mana" if battle else " to choose a class"
        lines.append(f"It is {who.possessive(view.to_move)} turn{task}.")
    return "\n".join(lines)
