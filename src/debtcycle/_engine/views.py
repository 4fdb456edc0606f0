"""What a seat may know (DC12)."""

from typing import Self, final

import attrs

from cardrules._core.checks import seat_or_spectator
from cardrules._core.lazy import picture_of
from cardrules._core.quick import quick_constructor
from debtcycle._engine.cards import Card
from debtcycle._engine.piles import cards_in
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Phase, Result, State
from debtcycle._engine.turns import seats_in


@final
@attrs.frozen(weakref_slot=False)
class View:
    """The table as `seat` sees it. `debts` and `hand_sizes` have an entry for each seat."""

    rules: Rules
    seat: int | None
    to_move: int | None
    result: Result | None
    round: int
    phase: Phase
    direction: int
    """1 when play goes up the seats, -1 when it goes down."""
    leader: int
    """The seat that starts each phase."""
    waiting: tuple[int, ...]
    """The seats whose turn in this phase is still to come, lowest first."""
    plays_left: int
    """Cards that the seat to move may still play this turn; 0 in the draw phase."""
    doubled: bool
    """Whether a card has given this turn extra plays."""
    debts: tuple[int, ...]
    hand: tuple[Card, ...]
    """The seat's own action cards, in `Card` order."""
    hand_sizes: tuple[int, ...]
    deck_size: int
    discard: tuple[Card, ...]
    """Played cards and discarded debts, in `Card` order."""

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _repr_svg_(self) -> str:
        return picture_of(self)


_new_view = quick_constructor(View)


def view(state: State, seat: int | None) -> View:
    """What `seat` may know of `state`. `None` is a spectator."""
    players, kinds = state.rules.players, state.rules._kinds
    seat = seat_or_spectator(seat, players)
    return _new_view(
        rules=state.rules,
        seat=seat,
        to_move=state.to_move,
        result=state.result,
        round=state._round,
        phase=state._phase,
        direction=state._direction,
        leader=state._leader,
        waiting=seats_in(state._waiting, players),
        plays_left=state._plays_left,
        doubled=state._doubled,
        debts=state._debts,
        hand=() if seat is None else cards_in(state._hands[seat], kinds),
        hand_sizes=tuple(map(sum, state._hands)),
        deck_size=sum(state._deck),
        discard=cards_in(state._discard, kinds),
    )
