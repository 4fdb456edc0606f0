"""What a seat may know (DU13), and from that back to a state that it could have come from."""

from typing import Self, final

import attrs

from cardrules._core.chance import Source, take
from cardrules._core.checks import seat_or_spectator
from cardrules._core.errors import InvalidState
from cardrules._core.lazy import picture_of
from cardrules._core.quick import quick_constructor
from duelcreatures._engine.armies import army_designs, roll_creatures
from duelcreatures._engine.cards import BY_ID, Cards, Creature, Hero, HeroClass, in_id_order
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Phase, Result, State


@final
@attrs.frozen(weakref_slot=False)
class Side:
    """What everyone sees of one seat. Until it has chosen, its class is `None` and numbers 0."""

    hero_class: HeroClass | None
    hero: Hero
    hero_mana: int
    lanes: tuple[Creature | None, ...]
    graveyard: tuple[Creature, ...]
    """In id order."""
    hand_size: int
    deck_size: int


@final
@attrs.frozen(weakref_slot=False)
class View:
    """The table as `seat` sees it. `sides` is in seat order."""

    rules: Rules
    seat: int | None
    to_move: int | None
    result: Result | None
    round: int
    phase: Phase
    mana: int
    """What the seat to move has left; 0 before and after the battle."""
    hand: tuple[Creature, ...]
    """The seat's own cards, in id order."""
    sides: tuple[Side, Side]

    @property
    def own(self) -> Side:
        """The viewer's side. A spectator looks from seat 0."""
        return self.sides[self.seat or 0]

    @property
    def enemy(self) -> Side:
        """The other side."""
        return self.sides[1 - (self.seat or 0)]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _repr_svg_(self) -> str:
        return picture_of(self)


_new_view, _new_side = quick_constructor(View), quick_constructor(Side)


def view(state: State, seat: int | None) -> View:
    """What `seat` may know of `state`. `None` is a spectator."""
    seat = seat_or_spectator(seat, 2)
    return _new_view(
        rules=state.rules,
        seat=seat,
        to_move=state.to_move,
        result=state.result,
        round=state._round,
        phase=state._phase,
        mana=state._mana,
        hand=() if seat is None else state._hands[seat],
        sides=(_side(state, 0), _side(state, 1)),
    )


def _side(state: State, seat: int) -> Side:
    return _new_side(
        hero_class=state._classes[seat],
        hero=state._heroes[seat],
        hero_mana=state._hero_mana[seat],
        lanes=state._lanes[seat],
        graveyard=state._graveyards[seat],
        hand_size=len(state._hands[seat]),
        deck_size=len(state._decks[seat]),
    )


def sample_state(view: View, rng: Source) -> State:
    """A state that gives `view`, with every unseen card rolled and dealt afresh."""
    first, second = view.sides
    hands, decks = zip(_hand_and_deck(view, 0, rng), _hand_and_deck(view, 1, rng), strict=True)
    return State(
        rules=view.rules,
        to_move=view.to_move,
        result=view.result,
        round=view.round,
        phase=view.phase,
        mana=view.mana,
        classes=(first.hero_class, second.hero_class),
        heroes=(first.hero, second.hero),
        hero_mana=(first.hero_mana, second.hero_mana),
        lanes=(tuple(first.lanes), tuple(second.lanes)),
        hands=hands,
        decks=decks,
        graveyards=(tuple(first.graveyard), tuple(second.graveyard)),
    )


def _hand_and_deck(view: View, seat: int, rng: Source) -> tuple[Cards, Cards]:
    side = view.sides[seat]
    if side.hero_class is None:
        return (), ()
    known = tuple(view.hand) if seat == view.seat else ()
    seen = {card.id for card in (*known, *side.lanes, *side.graveyard) if card is not None}
    designs = army_designs(view.rules, seat, side.hero_class)
    unseen = roll_creatures([design for design in designs if design.id not in seen], rng)
    if seat == view.seat:
        return known, tuple(unseen)
    if not 0 <= side.hand_size <= len(unseen):
        raise InvalidState(f"sides[{seat}].hand_size", f"must be from 0 to {len(unseen)}")
    hand = take(rng, "card", unseen, BY_ID, side.hand_size)
    return in_id_order(hand), tuple(unseen)
