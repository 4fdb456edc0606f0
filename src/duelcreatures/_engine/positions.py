"""States that play did not make: building one, and checking that the rules could reach it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias, TypeVar

from attrs import evolve

from cardrules._core.chance import FirstOption
from cardrules._core.checks import (
    instance,
    integer,
    printable,
    require,
    require_same_view,
    sized,
    switch,
    within,
)
from cardrules._core.errors import InvalidState
from cardrules._core.names import folded, title_from
from cardrules._core.timeline import can_become, ending_meant
from duelcreatures._engine.armies import (
    UnrolledCreature,
    army_designs,
    hero_ranges,
    roll_creatures,
    roll_hero,
)
from duelcreatures._engine.card_list import PLAIN_CLASS
from duelcreatures._engine.cards import (
    NO_HERO,
    STATS,
    TRIGGERS,
    VERBS,
    Creature,
    Hero,
    HeroClass,
    Stat,
    Tier,
    changed,
    in_id_order,
)
from duelcreatures._engine.rules import DEFAULT_RULES, Rules
from duelcreatures._engine.state import Draft, Ending, Phase, Result, State, put
from duelcreatures._engine.step import new_game
from duelcreatures._engine.views import View, sample_state, view
from duelcreatures._engine.wounds import HIGHEST_STAT, survivor_wins

T = TypeVar("T")

CardSpec: TypeAlias = Creature | Tier | str | tuple[Tier | str, int, int, int]


def position(
    rules: Rules = DEFAULT_RULES,
    *,
    classes: Sequence[HeroClass] | None = None,
    heroes: Sequence[Hero | None] = (None, None),
    hero_mana: Sequence[int] = (0, 0),
    hands: Sequence[Iterable[CardSpec]] = ((), ()),
    lanes: Sequence[Mapping[int, CardSpec]] = ({}, {}),
    decks: Sequence[Iterable[CardSpec] | None] = (None, None),
    graveyards: Sequence[Iterable[CardSpec]] = ((), ()),
    round: int = 1,
    to_move: int = 0,
    mana: int | None = None,
) -> State:
    """A checked state of an open battle. Each sequence is by seat. Raises `InvalidState`.

    A card is a `Creature`, a `(kind, attack, defence, health)`, or a kind for its lowest rolls.
    A kind is a `Tier` or an own card's name; it gets its lowest free id, and is ready in a lane.
    Cards that are placed nowhere go to the deck, or to the graveyard if that seat's deck is given.
    By default a seat has the class that adds to no stat, the weakest hero, and full mana.
    """
    game = Draft(new_game(rules))
    game.phase = Phase.BATTLE
    game.round = within("round", round, 1, rules.max_rounds, InvalidState)
    game.to_move = within("to_move", to_move, 0, 1, InvalidState)
    if classes is None:
        plain = PLAIN_CLASS in rules.offered_classes
        classes = [c or (PLAIN_CLASS if plain else rules.offered_classes[0]) for c in rules.classes]
    for seat in (0, 1):
        hero_class = instance("classes", _of(seat, "classes", classes), HeroClass, InvalidState)
        check_class(rules, seat, hero_class)
        hero = _hero(_of(seat, "heroes", heroes), rules, hero_class)
        held = _number("hero_mana", _of(seat, "hero_mana", hero_mana))
        game.classes = put(game.classes, seat, hero_class)
        game.heroes = put(game.heroes, seat, hero)
        game.hero_mana = put(game.hero_mana, seat, held)
        _place_army(
            game,
            _Army(rules, seat, hero_class),
            _listed("hands", _of(seat, "hands", hands)),
            _of(seat, "lanes", lanes),
            None if (deck := _of(seat, "decks", decks)) is None else _listed("decks", deck),
            _listed("graveyards", _of(seat, "graveyards", graveyards)),
        )
        if seat == game.to_move:
            full = rules.mana(game.round, seat, hero_class)
            game.mana = full if mana is None else _number("mana", mana)
    state = game.freeze()
    check_state(state)
    return state


def _of(seat: int, field: str, pair: Sequence[T]) -> T:
    return sized(field, pair, 2, InvalidState)[seat]


def _listed(field: str, cards: Iterable[CardSpec]) -> list[CardSpec]:
    require(isinstance(cards, Iterable), field, "must list cards for each seat")
    return list(cards)


def _number(field: str, value: object) -> int:
    try:
        return integer("it", value)
    except TypeError as error:
        raise InvalidState(field, str(error)) from None


def _hero(given: Hero | None, rules: Rules, hero_class: HeroClass) -> Hero:
    if given is None:
        return roll_hero(rules, hero_class, FirstOption())
    instance("heroes", given, Hero, InvalidState)
    return Hero(*(_number("heroes", n) for n in (given.attack, given.defence, given.health)))


class _Army:
    """Hands out one seat's cards, each once."""

    def __init__(self, rules: Rules, seat: int, hero_class: HeroClass) -> None:
        self.seat = seat
        designs = army_designs(rules, seat, hero_class)
        self.spare = {card.id: card for card in roll_creatures(designs, FirstOption())}

    def reserve(self, specs: Iterable[CardSpec]) -> None:
        for spec in specs:
            if isinstance(spec, Creature):
                self.spare.pop(_number("id", spec.id), None)

    def take(self, field: str, spec: CardSpec, ready: bool = False) -> Creature:
        if isinstance(spec, Creature):
            numbers = (spec.id, spec.cost, spec.attack, spec.defence, spec.health)
            card_id, cost, attack, defence, health = (_number(field, n) for n in numbers)
            ready = switch(field, spec.ready, InvalidState)
            own = spec.name, tuple(spec.keywords)
            return Creature(card_id, spec.tier, cost, attack, defence, health, ready, *own)
        parts = (spec,) if isinstance(spec, Tier | str) else sized(field, spec, 4, InvalidState)
        kind, *stats = parts
        if not isinstance(kind, str):
            kind = instance(field, kind, Tier, InvalidState).name.lower()
        card = next((c for c in self.spare.values() if folded(c.kind) == folded(kind)), None)
        if card is None:
            problem = (
                f"seat {self.seat} has no {printable(title_from(kind))} creature left to place"
            )
            raise InvalidState(field, problem)
        del self.spare[card.id]
        rolls = [_number(field, n) for n in stats] or [card.attack, card.defence, card.health]
        return evolve(card, attack=rolls[0], defence=rolls[1], health=rolls[2], ready=ready)


def _place_army(
    game: Draft,
    army: _Army,
    hand: list[CardSpec],
    lanes: Mapping[int, CardSpec],
    deck: list[CardSpec] | None,
    graveyard: list[CardSpec],
) -> None:
    require(isinstance(lanes, Mapping), "lanes", "must map lanes to cards for each seat")
    army.reserve([*hand, *lanes.values(), *(deck or ()), *graveyard])
    in_hand = [army.take("hands", spec) for spec in hand]
    in_lanes = list(game.lanes[army.seat])
    for lane, spec in lanes.items():
        index = within("lanes", lane, 0, len(in_lanes) - 1, InvalidState)
        in_lanes[index] = army.take("lanes", spec, ready=True)
    in_deck = [army.take("decks", spec) for spec in deck or ()]
    dead = [army.take("graveyards", spec) for spec in graveyard]
    (in_deck if deck is None else dead).extend(army.spare.values())

    game.hands = put(game.hands, army.seat, in_id_order(in_hand))
    game.lanes = put(game.lanes, army.seat, tuple(in_lanes))
    game.decks = put(game.decks, army.seat, in_id_order(in_deck))
    buried = in_id_order(changed(card, 0, False) for card in dead)
    game.graveyards = put(game.graveyards, army.seat, buried)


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
