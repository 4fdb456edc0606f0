"""What a seat may know (DC12), and from that back to a state that it could have come from."""

from typing import Self, final

import attrs

from cardrules._core.card_lists import changed_fields_repr
from cardrules._core.chance import Source, draw
from cardrules._core.checks import seat_or_spectator
from cardrules._core.errors import InvalidState
from cardrules._core.lazy import picture_of
from cardrules._core.quick import quick_constructor
from debtcycle._engine.cards import Card
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import (
    DEBTS,
    PLAY_PHASE,
    Ending,
    Phase,
    Result,
    State,
    cards_in,
    pile_of,
)
from debtcycle._engine.turns import least_debt_wins, seats_in, sudden_ending


@final
@attrs.frozen(weakref_slot=False)
class View:
    """The table as one seat may know it (DC12). Get one from `view`. A notebook draws it.

    Attributes:
        rules: The rule set of this game.
        seat: Whose view it is, or `None` for a spectator.
        to_move: The seat whose move it is, or `None` once the game is over.
        result: How the game ended, or `None` while it is open.
        round: The round, counted from 1.
        phase: Whether it is the draw phase or the play phase.
        direction: 1 when play goes up the seats, and -1 when it goes down.
        leader: The seat that opens each phase.
        waiting: The seats whose turn in this phase is still to come, lowest first.
        plays_left: How many cards the seat to move may still play. It is 0 in the draw phase.
        doubled: Whether a card such as Double Turns has extended this turn.
        debts: How many debts each seat has.
        hand: The viewer's own action cards, in `Card` order.
        hand_sizes: How many action cards each seat has.
        deck_size: How many cards are left to draw.
        discard: The played cards and discarded debts, in `Card` order.
    """

    rules: Rules = attrs.field(repr=changed_fields_repr)  # Whole, as OpenSpiel observes this repr.
    seat: int | None
    to_move: int | None
    result: Result | None
    round: int
    phase: Phase
    direction: int
    leader: int
    waiting: tuple[int, ...]
    plays_left: int
    doubled: bool
    debts: tuple[int, ...]
    hand: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    deck_size: int
    discard: tuple[Card, ...]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    _repr_svg_ = picture_of


_new_view = quick_constructor(View)


def view(state: State, seat: int | None) -> View:
    """What `seat` may know of `state`, which is safe to hand to a player or a bot.

    Seats count from 0, and `None` is a spectator, who sees no hand.

    Raises:
        ValueError: There is no such seat.
    """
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


def result_shown(view: View) -> Result | None:
    """DC11: the result by the rules, if the table shows an ending."""
    ending = sudden_ending(view.debts, (view.deck_size,))
    is_last = view.round == view.rules.max_rounds and view.phase is PLAY_PHASE and not view.waiting
    ending = ending or (Ending.ROUND_LIMIT if is_last else None)
    return ending and least_debt_wins(view.debts, ending)


def sample_state(view: View, rng: Source) -> State:
    """Invent a state that gives `view`, as a player that looks ahead needs.

    The hidden cards are dealt as the rules would do it, by `rng`. Nothing is concluded
    from how the other seats have played.

    Raises:
        cardrules.InvalidState: No state could give this view.
    """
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
