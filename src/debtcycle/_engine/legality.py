"""Which actions are legal (DC4, DC5, DC10), and why the others are not."""

from functools import lru_cache
from itertools import compress

from cardrules._core.checks import not_an_action
from cardrules._core.errors import IllegalAction
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.cards import CARDS, DEBT, DOUBLE_TURNS, Pile
from debtcycle._engine.state import DRAW_PHASE, Draft, State

_ONLY_DRAW = (Draw(),)
_PASS = Pass()
_PLAYS = {card: Play(card) for card in CARDS}


def legal_actions(state: State) -> tuple[Action, ...]:
    """The moves open to `state.to_move`: plays in `Card` order, then `Pass`. None once it ends."""
    seat = state.to_move
    if seat is None:
        return ()
    if state._phase is DRAW_PHASE:
        return _ONLY_DRAW
    return _play_phase_actions(state._hands[seat], state._doubled, state.rules.must_play)


@lru_cache(maxsize=4096)
def _play_phase_actions(hand: Pile, doubled: bool, must_play: bool) -> tuple[Action, ...]:
    plays = [
        _PLAYS[card] for card in compress(CARDS, hand) if not (doubled and card is DOUBLE_TURNS)
    ]
    return tuple(plays) if plays and must_play else (*plays, _PASS)


def check_action(game: Draft, seat: int, action: object) -> None:
    """Raise `IllegalAction` unless `seat`, which is to move, may take `action`."""
    if type(action) is Draw:
        if game.phase is not DRAW_PHASE:
            raise IllegalAction(
                action, "wrong_phase", "You cannot draw in the play phase", phase=game.phase
            )
    elif type(action) is not Play and type(action) is not Pass:
        raise not_an_action(action, "The Debt Cycle")
    elif game.phase is DRAW_PHASE:
        raise IllegalAction(
            action, "wrong_phase", "You must draw a card in the draw phase", phase=game.phase
        )
    elif type(action) is Play:
        _check_play(game, seat, action)
    elif game.rules.must_play and _PASS not in _play_phase_actions(
        game.hands[seat], game.doubled, True
    ):
        raise IllegalAction(action, "must_play", "You must play a card when you can")


def _check_play(game: Draft, seat: int, action: Play) -> None:
    card = action.card
    if card is DEBT:
        raise IllegalAction(action, "unplayable_card", "A Debt cannot be played", card=card)
    if not game.hands[seat][card.value]:
        raise IllegalAction(action, "not_in_hand", f"You have no {card} card", card=card)
    if card is DOUBLE_TURNS and game.doubled:
        raise IllegalAction(
            action, "already_doubled", "You cannot play Double Turns twice in one turn", card=card
        )
