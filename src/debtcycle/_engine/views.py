"""What a seat may know (DC12), and from that back to a state that it could have come from."""

from typing import Self, final

import attrs

from cardrules._core.chance import Source, draw
from cardrules._core.checks import seat_or_spectator
from cardrules._core.errors import InvalidState
from cardrules._core.lazy import picture_of
from cardrules._core.quick import quick_constructor
from debtcycle._engine.cards import Card
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import DEBTS, Phase, Result, State, cards_in, pile_of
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


def sample_state(view: View, rng: Source) -> State:
    """A state that gives `view`, with the hidden cards dealt at their odds under the deal."""
    rules = view.rules
    hand, discard = pile_of(view.hand, rules, "hand"), pile_of(view.discard, rules, "discard")
    unseen = [n - held - gone for n, held, gone in zip(rules._deck, hand, discard, strict=True)]
    # Drawn debts are public, so every unseen debt is in the deck.
    deck_debts = unseen[DEBTS] + rules.starting_debt * rules.players - sum(view.debts)
    unseen[DEBTS] = 0
    held = sum(view.hand_sizes) - len(view.hand)
    if min(deck_debts, *unseen) < 0 or not 0 <= held <= sum(unseen):
        raise InvalidState("cards", "the view shows more cards than the game has")

    hands = []
    for seat, size in enumerate(view.hand_sizes):
        if seat == view.seat:
            hands.append(hand)
            continue
        dealt = [0] * len(unseen)
        for kind in draw(rng, "card", rules._kinds, unseen, size):
            unseen[kind] -= 1
            dealt[kind] += 1
        hands.append(tuple(dealt))
    unseen[DEBTS] = deck_debts

    return State(
        rules=rules,
        to_move=view.to_move,
        result=view.result,
        round=view.round,
        phase=view.phase,
        direction=view.direction,
        leader=view.leader,
        waiting=sum([1 << seat for seat in view.waiting]),
        plays_left=view.plays_left,
        doubled=view.doubled,
        debts=tuple(view.debts),
        hands=tuple(hands),
        deck=tuple(unseen),
        discard=discard,
    )
