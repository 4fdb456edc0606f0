"""Mid-game states, for puzzles and tests."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from attrs import evolve

from cardrules._core.chance import FirstOption
from cardrules._core.checks import instance, integer, printable, require, sized, switch, within
from cardrules._core.errors import InvalidState
from cardrules._core.named import title_from
from cardrules._core.spelling import folded
from duelcreatures._engine.armies import army_designs, roll_creatures, roll_hero
from duelcreatures._engine.cards import Creature, Hero, HeroClass, Tier, changed, in_id_order
from duelcreatures._engine.invariants import check_class, check_state
from duelcreatures._engine.published import PLAIN_CLASS
from duelcreatures._engine.rules import DEFAULT_RULES, Rules
from duelcreatures._engine.state import Draft, Phase, State, put
from duelcreatures._engine.step import new_game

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
