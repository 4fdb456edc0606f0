"""What a seat may know (DU13)."""

from typing import Self, final

import attrs

from cardrules._core.checks import seat_or_spectator
from cardrules._core.lazy import picture_of
from cardrules._core.quick import quick_constructor
from duelcreatures._engine.cards import Creature, Hero, HeroClass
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
