"""The value network's opinion of a view."""

import random
from functools import cache, lru_cache
from itertools import cycle

from cardrules._core.checks import shown
from cardrules._search.network import BaseNetwork, PlainJudge
from duelcreatures._engine.actions import Action, legal_actions
from duelcreatures._engine.cards import Creature
from duelcreatures._engine.state import Phase, State
from duelcreatures._engine.step import apply
from duelcreatures._engine.views import View, sample_state
from duelcreatures._engine.views import view as view_of
from duelcreatures._players.options import numbers_of, options_of, table_of
from duelcreatures._players.survey import PIECES, survey

HERO_ROLLS = 8


class Network(BaseNetwork):
    """The weights by which `win_chance`, `Search` and `Expert` judge a position.

    Get one from `train` or `Network.load`, and pass it as `network=`. It never changes, and it
    can be compared, hashed and pickled. Using another network compiles nothing.
    """

    __slots__ = ()
    _GAME = "duelcreatures"
    _PIECES = PIECES


shipped = cache(Network._shipped)


def checked_network(network: Network | None) -> Network | None:
    if not isinstance(network, Network | None):
        raise TypeError(
            f"network must be a Network, such as Network.load(path), not {shown(network)}"
        )
    return network


def balanced_roll(trial: int, seat: int, stat: int) -> float:
    """Over the trials, any two of the heroes' stats are high and low equally often."""
    bits = trial & (7 - (1 << 2 - stat) if seat else 1 << stat)
    return 0.7 if (bits ^ bits >> 1 ^ bits >> 2) & 1 else 0.3


class _BalancedRolls:
    """Dice for one trial. The hero's three stats are rolled first."""

    def __init__(self, trial: int, seat: int) -> None:
        self._rolls = cycle([balanced_roll(trial, seat, stat) for stat in range(3)])

    def random(self) -> float:
        return next(self._rolls)


def win_chance(view: View, *, network: Network | None = None) -> float:
    """The learned estimate of the payoff of `view`'s seat, from 0 to 1, if both seats play well.

    It works on and off turn, and a shared win counts as half a win. A spectator's view is judged
    for seat 0, with no hand known. Once the game is over, the answer is the payoff itself.

    A dead card or a spent effect changes nothing. A card's drawback counts only once the card is in
    a lane, so in a hand or a deck it never helps.

    Args:
        view: Any seat's, or a spectator's.
        network: A `Network` in place of the shipped one.

    Raises:
        TypeError: It is not this game's `View`.
    """
    if not isinstance(view, View):
        raise TypeError(f"view must be duelcreatures's View, not {shown(view)}")
    network = checked_network(network) or shipped()
    if view.result is not None:
        return view.result.payoffs[view.seat or 0]
    if view.phase is Phase.BATTLE:
        return judge(view, network)
    world = sample_state(view, random.Random(0))
    chances = [_after_choice(view, world, choice, network) for choice in legal_actions(world)]
    return max(chances) if view.to_move == (view.seat or 0) else min(chances)


def evaluate(state: State, seat: int, network: Network | None = None) -> float:
    """`seat`'s expected payoff, for a search that stops before the end."""
    return win_chance(view_of(state, seat), network=network)


@lru_cache(maxsize=64)
def _after_choice(view: View, world: State, choice: Action, network: Network) -> float:
    """The mean over some rolls of the heroes, if a seat that chooses later chooses well."""
    seat = view.seat or 0
    rolls = [apply(world, choice, _BalancedRolls(n, view.to_move or 0)) for n in range(HERO_ROLLS)]

    def mean(states: list[State]) -> float:
        return sum(judge(view_of(each, seat), network, view.hand) for each in states) / HERO_ROLLS

    if view.to_move == 1:
        return mean(rolls)
    chances = [
        mean([apply(state, reply, _BalancedRolls(n, 1)) for n, state in enumerate(rolls)])
        for reply in legal_actions(rolls[0])
    ]
    return max(chances) if seat == 1 else min(chances)


def judge(view: View, network: Network, seen: tuple[Creature, ...] | None = None) -> float:
    """The seat's expected payoff in the battle, if it has looked at its hand, or only `seen`."""
    rules, seat = view.rules, view.seat or 0
    if view.result is not None:  # A class's effects can end the game as it starts.
        return view.result.payoffs[seat]
    seen = view.hand if seen is None else seen
    table, known = table_of(view, seen), numbers_of(rules, seen)
    return survey(table, options_of(rules), seat, known, PlainJudge(network))
