"""The value network's opinion of a view."""

from functools import cache
from importlib.resources import files

from cardrules._core.checks import shown
from cardrules._search.network import Network, Piece
from debtcycle._engine.cards import CARDS, Card
from debtcycle._engine.state import Phase
from debtcycle._engine.views import View
from debtcycle._players.features import (
    EMPTY_FIELD,
    RIVAL,
    SETTING,
    Cards,
    Clock,
    Player,
    joined,
    rival_features,
    setting_features,
    table_features,
)

WEIGHTS = files(__package__) / "network.bin"


def win_chance(view: View) -> float:
    """The learned estimate of the payoff of `view`'s seat, from 0 to 1, if every seat plays well.

    A spectator looks from seat 0. Once the game is over, it is the payoff itself.
    """
    if not isinstance(view, View):
        raise TypeError(f"view must be debtcycle's View, not {shown(view)}")
    rules, seat = view.rules, view.seat or 0
    if view.result is not None:
        return view.result.payoffs[seat]
    playing, limit = int(view.phase is Phase.PLAY), rules.max_rounds or 0
    clock = Clock(view.round, limit, playing, view.plays_left, view.doubled, view.deck_size)
    hand = Cards(*map(view.hand.count, CARDS))
    own, unseen = _player(view, seat), _unseen(view)

    field = EMPTY_FIELD
    for other, debt in enumerate(view.debts):
        field = field if other == seat else joined(field, debt)
    pieces: list[Piece] = [(SETTING, setting_features(rules, clock, unseen))]
    for away in range(1, rules.players):
        rival = _player(view, (seat + away * view.direction) % rules.players)
        pieces.append((RIVAL, rival_features(rules, clock, own, rival, field, unseen, away)))
    return _network().payoff(table_features(rules, clock, own, field, hand, unseen), pieces)


@cache
def _network() -> Network:
    return Network(WEIGHTS.read_bytes())


def _player(view: View, seat: int) -> Player:
    moving = int(view.to_move == seat)
    return Player(view.debts[seat], view.hand_sizes[seat], moving, moving | (seat in view.waiting))


def _unseen(view: View) -> Cards:
    rules, seen = view.rules, view.hand + view.discard
    counts = {card: rules.deck[card] - seen.count(card) for card in CARDS}
    counts[Card.DEBT] += rules.players * rules.starting_debt - sum(view.debts)
    return Cards(*counts.values())
