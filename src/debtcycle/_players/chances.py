"""The value network's opinion of a view."""

from functools import cache
from importlib.resources import files

from cardrules._core.checks import shown
from cardrules._search.network import Network, Piece
from debtcycle._engine.piles import pile_of
from debtcycle._engine.views import View
from debtcycle._players.features import (
    CARD,
    RIVAL,
    SETTING,
    Sight,
    card_features,
    player_of,
    rival_features,
    setting_features,
    table_features,
)
from debtcycle._players.heuristic import coded_rules

WEIGHTS = files(__package__) / "network.bin"


def win_chance(view: View) -> float:
    """The learned estimate of the payoff of `view`'s seat, from 0 to 1, if every seat plays well.

    A spectator looks from seat 0. Once the game is over, it is the payoff itself.
    """
    if not isinstance(view, View):
        raise TypeError(f"view must be debtcycle's View, not {shown(view)}")
    rules, seat = coded_rules(view.rules), view.seat or 0
    if view.result is not None:
        return view.result.payoffs[seat]
    hand, discard = pile_of(view.hand, view.rules), pile_of(view.discard, view.rules)
    waiting = sum([1 << other for other in view.waiting])
    sight = Sight(seat, int(view.seat is not None), waiting, hand, discard)
    own = player_of(view, rules, sight, seat)

    pieces: list[Piece] = [(SETTING, setting_features(view, rules, own))]
    for away in range(1, rules.players):
        rival = player_of(view, rules, sight, (seat + away * view.direction) % rules.players)
        pieces.append((RIVAL, rival_features(rules, own, rival, away)))
    pieces += [(CARD, card_features(rules, own, kind, n)) for kind, n in enumerate(hand) if n]
    return _network().payoff(table_features(view, rules, sight, own), pieces)


@cache
def _network() -> Network:
    return Network(WEIGHTS.read_bytes())
