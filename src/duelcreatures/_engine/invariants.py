"""Checks that a state or view which came from outside is one that the rules can play."""

from collections.abc import Mapping
from functools import lru_cache

from cardrules._core.chance import FirstOption
from cardrules._core.checks import require, require_same_view, sized, within
from cardrules._core.errors import InvalidState
from cardrules._core.leaving import can_become, ending_meant
from duelcreatures._engine.armies import UnrolledCreature, army_designs, hero_ranges
from duelcreatures._engine.cards import NO_HERO, Creature, Hero, HeroClass
from duelcreatures._engine.designs import STATS, TRIGGERS, VERBS, Stat
from duelcreatures._engine.endings import survivor_wins
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.sampling import sample_state
from duelcreatures._engine.state import Draft, Ending, Phase, Result, State
from duelcreatures._engine.views import View, view
from duelcreatures._engine.wounds import HIGHEST_STAT


def check(value: State | View) -> None:
    """Raise `InvalidState` if `value` breaks an invariant."""
    if isinstance(value, State):
        check_state(value)
        return
    if value.seat is not None:
        within("seat", value.seat, 0, 1, InvalidState)
    for seat, side in enumerate(value.sides):
        check_class(value.rules, seat, side.hero_class)
    state = sample_state(value, FirstOption())
    check_state(state, is_seen=True)
    require_same_view(value, view(state, value.seat))


def check_state(state: State, *, is_seen: bool = False) -> None:
    """A state that stands for a view may have the result that a table tells."""
    game = Draft(state)
    choosing = game.phase is Phase.CHOOSE
    for seat, hero_class in enumerate(game.classes):
        check_class(game.rules, seat, hero_class)
    reach = _reach(game.rules, () if choosing else tuple(game.classes))
    within("round", game.round, 1, 1 if choosing else game.rules.max_rounds, InvalidState)
    if game.result is None:
        mover = within("to_move", game.to_move, 0, 1, InvalidState)
        hero_class = game.classes[mover]
        most = 0 if hero_class is None else game.rules.mana(game.round, mover, hero_class)
        within("mana", game.mana, 0, most + reach["mana"], InvalidState)
    else:
        require(not choosing, "result", "is given before the battle")
        _check_over(game, game.result, is_seen)
    for seat, hero_class in enumerate(game.classes):
        where = f"sides[{seat}]"
        sized(f"{where}.lanes", game.lanes[seat], game.rules.lanes, InvalidState)
        has_chosen = not choosing or seat < (game.to_move or 0)
        problem = "is missing" if has_chosen else "is given before the seat has chosen"
        require(has_chosen == (hero_class is not None), f"{where}.hero_class", problem)
        if choosing:
            _check_untouched(game, seat, where)
        if hero_class is not None:
            _check_hero(game, seat, hero_class, reach, where)
            _check_army(game, seat, hero_class, reach, where)


def check_class(rules: Rules, seat: int, hero_class: HeroClass | None) -> None:
    allowed = rules._open_classes(seat)
    if hero_class not in (None, *allowed):
        problem = f"must be {' or '.join(map(rules.title, allowed))} in these rules"
        raise InvalidState(f"sides[{seat}].hero_class", problem)


@lru_cache(maxsize=64)
def _reach(rules: Rules, classes: tuple[HeroClass | None, ...]) -> Mapping[str, int]:
    """For each verb, the most that the two armies' effects add up to in one round."""
    reach = dict.fromkeys(VERBS, 0)
    for hero_class in filter(None, classes):
        effects = [*rules.class_bonuses[hero_class].on_turn]
        for name, copies in rules.army(hero_class).items():
            row = rules.card_list[name]
            effects += [effect for when in TRIGGERS for effect in getattr(row, when)] * copies
            reach["health"] += "drain" in row.keywords
        for effect in effects:
            reach[effect.verb] += abs(effect.amount)
    return reach


def _in_play(stat: Stat, rolls: range, reach: Mapping[str, int], least: int = 0) -> range:
    """What a stat can have become on the table."""
    if reach[stat]:
        return range(least, HIGHEST_STAT + 1)
    return range(least, rolls.stop) if stat == "health" else rolls


def _check_untouched(game: Draft, seat: int, where: str) -> None:
    fought = any(game.lanes[seat]) or game.graveyards[seat] or game.hero_mana[seat]
    require(not fought, where, "has fought before the battle")
    if game.classes[seat] is None:
        has_army = game.hands[seat] or game.decks[seat] or game.heroes[seat] != NO_HERO
        require(not has_army, where, "has an army but no class")


def _check_hero(
    game: Draft, seat: int, hero_class: HeroClass, reach: Mapping[str, int], where: str
) -> None:
    rules, hero = game.rules, game.heroes[seat]
    attack, defence, health = hero_ranges(rules, hero_class)
    attack, defence = _in_play("attack", attack, reach), _in_play("defence", defence, reach)
    health = _in_play("health", health, reach, 1 if game.result is None else 0)
    _check_stats(f"{where}.hero.", hero, attack, defence, health)
    turns = game.round - 1 if seat == 1 and game.to_move == 0 else game.round
    earned = turns * rules.class_bonuses[hero_class].hero_mana + game.round * reach["hero_mana"]
    problem = f"must be from 0 to {earned}, which is all that it has earned by round {game.round}"
    require(0 <= game.hero_mana[seat] <= earned, f"{where}.hero_mana", problem)


def _check_army(
    game: Draft, seat: int, hero_class: HeroClass, reach: Mapping[str, int], where: str
) -> None:
    unplaced = {design.id: design for design in army_designs(game.rules, seat, hero_class)}
    zones = {
        "hand": game.hands[seat],
        "lanes": game.lanes[seat],
        "graveyard": game.graveyards[seat],
        "deck": game.decks[seat],
    }
    for zone, cards in zones.items():
        ids = [card.id for card in cards if card is not None]
        require(zone == "lanes" or ids == sorted(ids), f"{where}.{zone}", "must be in id order")
        for place, card in enumerate(cards):
            try:
                if card is not None:
                    _check_creature(card, unplaced.pop(card.id, None), zone, reach)
            except InvalidState as error:
                field = f"{where}.{zone}[{place}].{error.field}"
                raise InvalidState(field, error.problem) from None
    require(not unplaced, where, f"creatures {list(unplaced)} are nowhere")
    most = game.rules.hand_size
    require(len(zones["hand"]) <= most, f"{where}.hand", f"holds more than {most} cards")


def _check_creature(
    card: Creature, design: UnrolledCreature | None, zone: str, reach: Mapping[str, int]
) -> None:
    if design is None:
        raise InvalidState("id", f"creature {card.id} is not in this army, or is in two places")
    if card.tier is not design.tier:
        raise InvalidState("tier", f"must be {design.tier} for this id")
    if card.name != design.name:
        raise InvalidState("name", f"must be {design.name or 'left out'} for this id")
    if card.cost != design.cost:
        within("cost", card.cost, design.cost, design.cost, InvalidState)
    attack, defence, health = design.attack, design.defence, design.health
    was_summoned = zone in ("lanes", "graveyard")
    if was_summoned:
        attack, defence = _in_play("attack", attack, reach), _in_play("defence", defence, reach)
        health = _in_play("health", health, reach, 1) if zone == "lanes" else range(1)
    _check_stats("", card, attack, defence, health)
    if card.keywords != design.keywords:
        unwarded = tuple([each for each in design.keywords if each != "ward"])
        problem = f"must be {[*design.keywords]} for this id"
        require(was_summoned and card.keywords == unwarded, "keywords", problem)
    if card.ready and zone != "lanes":
        raise InvalidState("ready", "can be true only in a lane")


def _check_stats(
    prefix: str, card: Creature | Hero, attack: range, defence: range, health: range
) -> None:
    if not (card.attack in attack and card.defence in defence and card.health in health):
        for stat, faces in zip(STATS, (attack, defence, health), strict=True):
            within(prefix + stat, getattr(card, stat), faces[0], faces[-1], InvalidState)


def _check_over(game: Draft, result: Result, is_seen: bool) -> None:
    require(game.to_move is None, "to_move", "must be empty once the game is over")
    within("mana", game.mana, 0, 0, InvalidState)
    fallen = [seat for seat, hero in enumerate(game.heroes) if not hero.health]
    happened = {
        Ending.HERO_DEFEATED: len(fallen) == 1,
        Ending.OUT_OF_CARDS: fallen and not any(game.decks[seat] for seat in fallen),
        Ending.ROUND_LIMIT: not fallen and game.round == game.rules.max_rounds,
    }
    ending = ending_meant(result, happened)
    require(happened[ending], "result", f"the position does not show {ending.name}")
    expected = survivor_wins(game.heroes, ending)
    is_right = can_become(expected, result) if is_seen else result == expected
    require(is_right, "result", f"must be {expected}")
