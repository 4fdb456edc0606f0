"""What a player can do, which actions are legal (DC4, DC5, DC10), and why the others are not."""

from functools import lru_cache
from itertools import compress
from typing import TypeAlias, final

import attrs

from cardrules._core.checks import not_an_action, shown
from cardrules._core.errors import IllegalAction
from debtcycle._engine.cards import DEBT, Card
from debtcycle._engine.state import DRAW_PHASE, Pile, State


@final
@attrs.frozen
class Draw:
    """The action that takes a card from the deck. It is the one move of the draw phase."""


@final
@attrs.frozen(repr=False)
class Play:
    """The action that plays a card from the hand.

    Attributes:
        card: The kind of card. Anything but a `Card` is a `TypeError`.
    """

    card: Card

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.card, Card):
            raise TypeError(f"card must be a Card, not {shown(self.card)}")

    def __repr__(self) -> str:
        return f"Play({self.card!r})"


@final
@attrs.frozen
class Pass:
    """The action that ends a turn of the play phase, giving up any plays that remain."""


Action: TypeAlias = Draw | Play | Pass


_ONLY_DRAW = (Draw(),)
_PASS = Pass()
_play = lru_cache(maxsize=256)(Play)


def legal_actions(state: State) -> tuple[Action, ...]:
    """Each move that `state.to_move` may make, once. It is empty exactly when the game is over.

    The order is stable: plays in `Card` order, and then `Pass`.
    """
    seat = state.to_move
    if seat is None:
        return ()
    if state._phase is DRAW_PHASE:
        return _ONLY_DRAW
    rules = state.rules
    return _turn_actions(state._hands[seat], rules._playable[state._doubled], rules.must_play)


@lru_cache(maxsize=4096)
def _turn_actions(
    hand: Pile, playable: tuple[Card | None, ...], must_play: bool
) -> tuple[Action, ...]:
    plays = [_play(card) for card in compress(playable, hand) if card is not None]
    return tuple(plays) if plays and must_play else (*plays, _PASS)


def check_action(state: State, seat: int, action: object) -> None:
    """Raise `IllegalAction` unless `seat`, which is to move, may take `action`."""
    if type(action) is Draw:
        if state._phase is not DRAW_PHASE:
            raise IllegalAction(
                action, "wrong_phase", "You cannot draw in the play phase", phase=state._phase
            )
    elif type(action) is not Play and type(action) is not Pass:
        raise not_an_action(action, "The Debt Cycle")
    elif state._phase is DRAW_PHASE:
        raise IllegalAction(
            action, "wrong_phase", "You must draw a card in the draw phase", phase=state._phase
        )
    elif type(action) is Play:
        _check_play(state, seat, action)
    elif state.rules.must_play and _PASS not in legal_actions(state):
        raise IllegalAction(action, "must_play", "You must play a card when you can")


def _check_play(state: State, seat: int, action: Play) -> None:
    card, rules = action.card, state.rules
    if card is DEBT:
        raise IllegalAction(action, "unplayable_card", "A Debt cannot be played", card=card)
    kind = rules._places.get(card)
    if kind is None or not state._hands[seat][kind]:
        sentence = f"You have no {rules.title(card)} card"
        raise IllegalAction(action, "not_in_hand", sentence, card=card)
    if state._doubled and rules._playable[True][kind] is None:
        sentence = f"You cannot play {rules.title(card)}: this turn already has extra plays"
        raise IllegalAction(action, "already_doubled", sentence, card=card)
