"""What a terminal says may be typed, and how to play in the numbers of the rule set at hand."""

from collections.abc import Iterable

import attrs

from cardrules._cli.frontend import Entry
from cardrules._core.wording import every
from cardrules._formats.sheets import padded, width
from duelcreatures import (
    GLOSSARY,
    Action,
    CardKind,
    Creature,
    CreatureDamaged,
    CreatureDied,
    CreatureHit,
    EndTurn,
    Event,
    Fatigued,
    GameEnded,
    HeroAttack,
    HeroClass,
    HeroDamaged,
    HeroHit,
    HeroStats,
    Phase,
    Rules,
    Summon,
    Triggered,
    View,
    describe,
    preview,
)

HELP = """\
On your turn:
  1, choose NAME  choose a class, by its number or name
  12 3            summon creature 12 from your hand to lane 3
  a 3             hero attack on the enemy creature in lane 3
  a hero          hero attack on the enemy hero
  e, end          end your turn, and let your ready creatures attack
Your turn ends by itself when nothing else is left to do."""


def prompt(view: View, legal: tuple[Action, ...]) -> str:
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


OPTIONS = {
    "classes": '"any" lets that seat choose; or name a class',
    "hand_size": "a hand is refilled to this each round",
    "lanes": "slots on each side",
    "starting_mana": "mana in round 1",
    "mana_growth_rounds": "rounds for each +1 mana",
    "max_mana": "where that growth stops",
    "second_seat_bonus": "extra mana for seat 1 in round 1",
    "defence_percent": "the share of defence taken off each hit",
    "min_damage": "the least that a hit does",
    "hero_attack_cost": "in hero mana",
    "fatigue_damage": "for each card that cannot be drawn",
    "max_rounds": "the game is then a draw",
    "tiers": "The army. Each stat is rolled from [lowest, highest].",
    "hero": "The hero, before its class's bonus.",
    "class_bonuses": "What each class adds. extra_mana is added again every extra_mana_rounds.",
    "cards": "Your own cards. A cost or stat that is left out is the tier's.",
}
OWN_CARD = """\
[cards.wall]
count = 2
cost = 2
attack = 0
health = [20, 24]
keywords = ["guard", "defender"]
on_death = [{ damage = 3, to = "opposite" }]"""


def classes_on_offer(view: View) -> tuple[HeroClass, ...]:
    """What the seat to move may choose, in the order in which `parse_action` numbers them."""
    fixed = view.rules.classes[view.to_move or 0]
    return view.rules.offered_classes if fixed is None else (fixed,)


def creature_text(card: Creature, rules: Rules) -> str:
    """What it does, with only the keywords that it still has."""
    return describe(attrs.evolve(rules.card_list[card.kind], keywords=card.keywords), rules)


def card_list(rules: Rules) -> list[Entry]:
    """Each kind of creature after its count in the usual army, each class, and each keyword."""
    headings, columns = _headings(rules)
    kinds = {name: rules.card_list[name] for name in headings}
    entries = []
    for name, row in kinds.items():
        text = f"{_rolls(row)}, for {row.cost} mana. {describe(row, rules)}".rstrip()
        entries.append(Entry(name, rules.title(name), f" {padded(headings[name], columns)} {text}"))
    entries += [_class_entry(each.name, each, rules) for each in rules.class_bonuses]
    return entries + _keywords(kinds.values())


def _headings(rules: Rules) -> tuple[dict[str, str], int]:
    """The count and title of each kind that any army has, and the columns that they need."""
    headings = {
        name: f"{row.count or ''} {rules.title(name)}".lstrip()
        for name, row in rules.card_list.items()
        if any(name in rules.army(each) for each in rules.class_bonuses)
    }
    return headings, max(11, *map(width, headings.values()))


def cards_in_sight(view: View) -> list[Entry]:
    rules = view.rules
    if view.phase is Phase.CHOOSE:
        offered = enumerate(classes_on_offer(view), 1)
        return [_class_entry(str(number), each, rules, f"{number} ") for number, each in offered]
    places = [("Hand", card) for card in view.hand]
    entries = []
    owners = ("Your", "Their") if view.seat is not None else ("Lower", "Upper")
    for owner, side in zip(owners, (view.own, view.enemy), strict=True):
        if side.hero_class is not None:
            entries.append(_class_entry("", side.hero_class, rules, f"{owner} class: "))
        places += [(f"{owner} lane {n}", card) for n, card in enumerate(side.lanes) if card]
    cards = [
        Entry(str(card.id), rules.title(card), f" {place}: {describe(card, rules)}")
        for place, card in places
    ]
    return cards + entries + _keywords(card for _, card in places)


def _class_entry(key: str, hero_class: HeroClass, rules: Rules, label: str = "") -> Entry:
    title, bonus = rules.title(hero_class), rules.class_bonuses[hero_class]
    barred = "" if bonus.offered else " It cannot be chosen."
    return Entry(key, title, f" {label}{title}: {describe(bonus, rules)}{barred}")


def _keywords(cards: Iterable[CardKind | Creature]) -> list[Entry]:
    used = {word for card in cards for word in card.keywords}
    return [Entry(word, word, f" {word.capitalize()}: {GLOSSARY[word]}") for word in sorted(used)]


def _rolls(row: HeroStats | CardKind) -> str:
    stats = {"attack": row.attack, "defence": row.defence, "health": row.health}
    return ", ".join(
        f"{name} {low}" if low == high else f"{name} {low}-{high}"
        for name, (low, high) in stats.items()
    )


def how_to_play(rules: Rules) -> str:
    bonus, first_mana = rules.second_seat_bonus, min(rules.starting_mana, rules.max_mana)
    lines = [
        "Bring the enemy hero to 0 health. Stats are written attack/defence/health.",
        "",
        f"Each turn you get fresh mana: {first_mana} at first, and 1 more "
        f"{every(rules.mana_growth_rounds)}, up to {rules.max_mana}. "
        + (f"The second player has {bonus} more in round 1. " if bonus else "")
        + "Spend it to summon creatures into your empty lanes. A creature blocks at once, and "
        "from your next turn on it attacks when you end the turn: it hits the creature opposite, "
        "or the hero if there is none.",
        "",
        f"A hit does its attack less {rules.defence_percent}% of the target's defence, and at "
        f"least {rules.min_damage}. Wounds stay. Hero mana keeps, and for {rules.hero_attack_cost} "
        "your hero hits any enemy creature or the enemy hero.",
        "",
        f"After each round your hand is refilled to {rules.hand_size}. Each card that your deck "
        f"cannot give costs your hero {rules.fatigue_damage} health. "
        f"After round {rules.max_rounds} the game is a draw.",
        "",
        f" {padded('Hero', _headings(rules)[1])} {_rolls(rules.hero)}.",
        *(entry.text for entry in card_list(rules)),
    ]
    return "\n".join(lines)
