"""States that play did not make: building one, and checking that the rules could reach it."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import attrs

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
from cardrules._core.timeline import can_become
from duelcreatures._engine.armies import (
    UnrolledCreature,
    army_designs,
    army_reach,
    hero_ranges,
    roll_creatures,
    roll_hero,
)
from duelcreatures._engine.card_list import PLAIN_CLASS
from duelcreatures._engine.cards import (
    NO_HERO,
    STATS,
    Creature,
    Hero,
    HeroClass,
    Tier,
    changed,
    in_id_order,
)
from duelcreatures._engine.rules import DEFAULT_RULES, Rules
from duelcreatures._engine.state import Phase, Result, State, draft_of, put
from duelcreatures._engine.step import new_game
from duelcreatures._engine.views import View, result_shown, sample_state, view
from duelcreatures._engine.wounds import HIGHEST_STAT

T = TypeVar("T")
C = TypeVar("C", Creature, Hero)

_ANY_STAT = range(HIGHEST_STAT + 1)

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
    """A state of an open battle for a puzzle or a test, in which you name only what matters.

    Each argument from `classes` to `graveyards` has an entry for each seat. Stats and mana must be
    possible for that class and round. Cards that you place nowhere go to the deck. If you give that
    seat's deck, they go to the graveyard.

    Give a card as a `Creature`, as a tuple `(kind, attack, defence, health)`, or as a kind alone,
    which stands for its lowest rolls. A kind is a `Tier` or an own card's name. Such a card gets
    the lowest id that is free, and in a lane it is ready.

    Args:
        rules: The rule set.
        classes: By default the class that the rules fix, or else the Wizard, which has no bonus to
            any stat, or else the first on offer.
        heroes: A `Hero`, or `None` for the class's lowest rolls.
        hero_mana: What the seat has saved.
        hands: The cards in the hand.
        lanes: A dict from a lane to the card in it.
        decks: The cards that are left to draw, or `None`.
        graveyards: The dead.
        round: The round, counted from 1.
        to_move: The seat whose move it is.
        mana: What that seat has left. By default, a whole turn's.

    Raises:
        cardrules.InvalidState: The rules could not reach it. The error names the part at fault.

    Example:
        Seat 0 wins by ending its turn, since nothing faces its Gold creature::

            position(heroes=(None, Hero(15, 11, 7)), lanes=({2: (Tier.GOLD, 12, 5, 3)}, {}))
    """
    game = draft_of(new_game(rules))
    game._phase = Phase.BATTLE
    game._round = within("round", round, 1, rules.max_rounds, InvalidState)
    game.to_move = within("to_move", to_move, 0, 1, InvalidState)
    if classes is None:
        plain = PLAIN_CLASS in rules.offered_classes
        classes = [c or (PLAIN_CLASS if plain else rules.offered_classes[0]) for c in rules.classes]
    for seat in (0, 1):
        hero_class = instance("classes", _of(seat, "classes", classes), HeroClass, InvalidState)
        _check_class(rules, seat, hero_class)
        game._classes = put(game._classes, seat, hero_class)
        if (hero := _of(seat, "heroes", heroes)) is None:
            hero = roll_hero(rules, hero_class, FirstOption())
        hero = _with_plain_numbers("heroes", instance("heroes", hero, Hero, InvalidState))
        game._heroes = put(game._heroes, seat, hero)
        held = _number("hero_mana", _of(seat, "hero_mana", hero_mana))
        game._hero_mana = put(game._hero_mana, seat, held)
        if seat == game.to_move:
            full = rules.mana(game._round, seat, hero_class)
            game._mana = full if mana is None else _number("mana", mana)

        by_lane, deck = _of(seat, "lanes", lanes), _of(seat, "decks", decks)
        require(isinstance(by_lane, Mapping), "lanes", "must map lanes to cards for each seat")
        hand, standing, drawable, dead, rest = _share_out(
            army_designs(rules, seat, hero_class),
            seat,
            hands=_of(seat, "hands", hands),
            lanes=by_lane.values(),
            decks=() if deck is None else deck,
            graveyards=_of(seat, "graveyards", graveyards),
        )
        (drawable if deck is None else dead).extend(rest)
        field = [*game._lanes[seat]]
        for lane, card in zip(by_lane, standing, strict=True):
            field[within("lanes", lane, 0, rules.lanes - 1, InvalidState)] = card
        game._lanes = put(game._lanes, seat, tuple(field))
        game._hands = put(game._hands, seat, in_id_order(hand))
        game._decks = put(game._decks, seat, in_id_order(drawable))
        buried = in_id_order(changed(card, 0, False) for card in dead)
        game._graveyards = put(game._graveyards, seat, buried)
    state = game._freeze()
    check(state)
    return state


def _of(seat: int, field: str, pair: Sequence[T]) -> T:
    return sized(field, pair, 2, InvalidState)[seat]


def _number(field: str, value: object) -> int:
    try:
        return integer("it", value)
    except TypeError as error:
        raise InvalidState(field, str(error)) from None


def _with_plain_numbers(field: str, card: C) -> C:
    """NumPy's integers are taken, but must not get into a state."""
    numbers = attrs.asdict(card, filter=lambda each, _: each.type is int)
    plain: dict[str, Any] = {name: _number(field, n) for name, n in numbers.items()}
    return attrs.evolve(card, **plain)


def _share_out(
    army: Sequence[UnrolledCreature], seat: int, **places: Iterable[CardSpec]
) -> list[list[Creature]]:
    """The creatures of each of `places`, and then the rest of the army."""
    for field, specs in places.items():
        require(isinstance(specs, Iterable), field, "must list cards for each seat")
        places[field] = [*specs]
    claimed = [spec.id for spec in chain(*places.values()) if isinstance(spec, Creature)]
    spare = roll_creatures([card for card in army if card.id not in claimed], FirstOption())
    placed = [
        [_with_plain_numbers(field, _creature(field, spec, seat, spare)) for spec in specs]
        for field, specs in places.items()
    ]
    return [*placed, spare]


def _creature(field: str, spec: CardSpec, seat: int, spare: list[Creature]) -> Creature:
    """A card that is given by its kind takes the first of that kind out of `spare`."""
    if isinstance(spec, Creature):
        ready = switch(field, spec.ready, InvalidState)
        return attrs.evolve(spec, ready=ready, keywords=tuple(spec.keywords))
    kind, *stats = (spec,) if isinstance(spec, Tier | str) else sized(field, spec, 4, InvalidState)
    if not isinstance(kind, str):
        kind = instance(field, kind, Tier, InvalidState).name
    for card in spare:
        if folded(card.kind) == folded(kind):
            spare.remove(card)
            rolls: dict[str, Any] = dict(zip(STATS, stats, strict=False))
            return attrs.evolve(card, ready=field == "lanes", **rolls)
    title = printable(title_from(kind))
    raise InvalidState(field, f"seat {seat} has no {title} creature left to place")


def check(value: State | View) -> None:
    """Raise `InvalidState` if `value` breaks an invariant."""
    if isinstance(value, State):
        _check_state(value, operator.eq)
        return
    if value.seat is not None:
        within("seat", value.seat, 0, 1, InvalidState)
    for seat, side in enumerate(value.sides):
        _check_class(value.rules, seat, side.hero_class)
    state = sample_state(value, FirstOption())
    _check_state(state, can_become)  # A view may have the result that a table tells.
    require_same_view(value, view(state, value.seat))


def _check_state(state: State, agrees: Callable[[Result, Result], bool]) -> None:
    rules, choosing = state.rules, state._phase is Phase.CHOOSE
    reach = Counter[str]()
    for seat, hero_class in enumerate(state._classes):
        _check_class(rules, seat, hero_class)
        if hero_class and not choosing:
            reach.update(army_reach(rules, hero_class))
    within("round", state._round, 1, 1 if choosing else rules.max_rounds, InvalidState)
    if state.result is None:
        mover = within("to_move", state.to_move, 0, 1, InvalidState)
        hero_class = state._classes[mover]
        most = 0 if hero_class is None else rules.mana(state._round, mover, hero_class)
        within("mana", state._mana, 0, most + reach["mana"], InvalidState)
    else:
        require(not choosing, "result", "is given before the battle")
        require(state.to_move is None, "to_move", "must be empty once the game is over")
        within("mana", state._mana, 0, 0, InvalidState)
        if (shown := result_shown(view(state, None), state.result)) is None:
            raise InvalidState("result", f"the position does not show {state.result.reason.name}")
        require(agrees(shown, state.result), "result", f"must be {shown}")
    for seat, hero_class in enumerate(state._classes):
        where = f"sides[{seat}]"
        sized(f"{where}.lanes", state._lanes[seat], rules.lanes, InvalidState)
        has_chosen = not choosing or seat < (state.to_move or 0)
        problem = "is missing" if has_chosen else "is given before the seat has chosen"
        require(has_chosen == (hero_class is not None), f"{where}.hero_class", problem)
        has_fought = any(state._lanes[seat]) or state._graveyards[seat] or state._hero_mana[seat]
        require(not (choosing and has_fought), where, "has fought before the battle")
        if hero_class is None:
            has_army = state._hands[seat] or state._decks[seat] or state._heroes[seat] != NO_HERO
            require(not has_army, where, "has an army but no class")
        else:
            _check_hero(state, seat, hero_class, reach)
            _check_army(state, seat, hero_class, reach)


def _check_class(rules: Rules, seat: int, hero_class: HeroClass | None) -> None:
    allowed = rules._open_classes(seat)
    if hero_class not in (None, *allowed):
        problem = f"must be {' or '.join(map(rules.title, allowed))} in these rules"
        raise InvalidState(f"sides[{seat}].hero_class", problem)


def _check_hero(state: State, seat: int, hero_class: HeroClass, reach: Counter[str]) -> None:
    rules, round = state.rules, state._round
    ranges = _in_play(*hero_ranges(rules, hero_class), reach, 1 if state.result is None else 0)
    _check_stats(f"sides[{seat}].hero.", state._heroes[seat], *ranges)
    turns = round - 1 if seat == 1 and state.to_move == 0 else round
    earned = turns * rules.class_bonuses[hero_class].hero_mana + round * reach["hero_mana"]
    problem = f"must be from 0 to {earned}, which is all that it has earned by round {round}"
    require(0 <= state._hero_mana[seat] <= earned, f"sides[{seat}].hero_mana", problem)


def _check_army(state: State, seat: int, hero_class: HeroClass, reach: Counter[str]) -> None:
    where = f"sides[{seat}]"
    unplaced = {design.id: design for design in army_designs(state.rules, seat, hero_class)}
    zones = {
        "hand": state._hands[seat],
        "lanes": state._lanes[seat],
        "graveyard": state._graveyards[seat],
        "deck": state._decks[seat],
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
    most = state.rules.hand_size
    require(len(zones["hand"]) <= most, f"{where}.hand", f"holds more than {most} cards")


def _check_creature(
    card: Creature, design: UnrolledCreature | None, zone: str, reach: Counter[str]
) -> None:
    if design is None:
        raise InvalidState("id", f"creature {card.id} is not in this army, or is in two places")
    if card.tier is not design.tier:
        raise InvalidState("tier", f"must be {design.tier} for this id")
    if card.name != design.name:
        raise InvalidState("name", f"must be {design.name or 'left out'} for this id")
    if card.cost != design.cost:
        raise InvalidState("cost", f"must be {design.cost} for this id")
    attack, defence, health = design.attack, design.defence, design.health
    was_summoned = zone in ("lanes", "graveyard")
    if was_summoned:
        attack, defence, health = _in_play(attack, defence, health, reach, 1)
    _check_stats("", card, attack, defence, range(1) if zone == "graveyard" else health)
    if card.keywords != design.keywords:
        unwarded = tuple([each for each in design.keywords if each != "ward"])
        problem = f"must be {[*design.keywords]} for this id"
        require(was_summoned and card.keywords == unwarded, "keywords", problem)
    if card.ready and zone != "lanes":
        raise InvalidState("ready", "can be true only in a lane")


def _in_play(
    attack: range, defence: range, health: range, reach: Counter[str], least_health: int
) -> tuple[range, range, range]:
    """What stats with these rolls can have become on the table."""
    return (
        _ANY_STAT if reach.get("attack") else attack,
        _ANY_STAT if reach.get("defence") else defence,
        range(least_health, (_ANY_STAT if reach.get("health") else health).stop),
    )


def _check_stats(
    prefix: str, card: Creature | Hero, attack: range, defence: range, health: range
) -> None:
    if not (card.attack in attack and card.defence in defence and card.health in health):
        for stat, faces in zip(STATS, (attack, defence, health), strict=True):
            within(prefix + stat, getattr(card, stat), faces[0], faces[-1], InvalidState)
