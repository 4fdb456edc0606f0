"""The value network's opinion of a view."""

import random
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import cycle

from cardrules._core.checks import shown
from cardrules._search.network import Network, PlainJudge
from duelcreatures._engine.actions import Action
from duelcreatures._engine.cards import Creature
from duelcreatures._engine.legality import legal_actions
from duelcreatures._engine.sampling import sample_state
from duelcreatures._engine.state import Phase, State
from duelcreatures._engine.step import apply
from duelcreatures._engine.views import View
from duelcreatures._engine.views import view as view_of
from duelcreatures._players.options import numbers_of, options_of, table_of
from duelcreatures._players.survey import survey

WEIGHTS = files(__package__) / "network.bin"
HERO_ROLLS = 8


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


def win_chance(view: View) -> float:
    """The learned estimate of the payoff of `view`'s seat, from 0 to 1, if both seats play well.

    A spectator looks from seat 0. Once the game is over, it is the payoff itself.
    """
    if not isinstance(view, View):
        raise TypeError(f"view must be duelcreatures's View, not {shown(view)}")
    if view.result is not None:
        return view.result.payoffs[view.seat or 0]
    if view.phase is Phase.BATTLE:
        return judge(view, view.hand)
    chances = [chance for _, chance in class_chances(view)]
    return max(chances) if view.to_move == (view.seat or 0) else min(chances)


def evaluate(state: State, seat: int) -> float:
    """`seat`'s expected payoff, for a search that stops before the end."""
    return win_chance(view_of(state, seat))


def class_chances(view: View) -> Iterator[tuple[Action, float]]:
    """What each class that the mover may pick is worth to `view`'s seat."""
    world = sample_state(view, random.Random(0))
    for choice in legal_actions(world):
        yield choice, _after_choice(view, world, choice)


@lru_cache(maxsize=64)
def _after_choice(view: View, world: State, choice: Action) -> float:
    """The mean over some rolls of the heroes, if a seat that chooses later chooses well."""
    seat = view.seat or 0
    rolls = [apply(world, choice, _BalancedRolls(n, view.to_move or 0)) for n in range(HERO_ROLLS)]

    def mean(states: list[State]) -> float:
        return sum(judge(view_of(state, seat), view.hand) for state in states) / len(states)

    if view.to_move == 1:
        return mean(rolls)
    chances = [
        mean([apply(state, reply, _BalancedRolls(n, 1)) for n, state in enumerate(rolls)])
        for reply in legal_actions(rolls[0])
    ]
    return max(chances) if seat == 1 else min(chances)


def judge(view: View, seen: tuple[Creature, ...]) -> float:
    """The seat's expected payoff in the battle, if it has looked at `seen` of its hand."""
    rules, seat = view.rules, view.seat or 0
    if view.result is not None:  # A class's effects can end the game as it starts.
        return view.result.payoffs[seat]
    table, network = table_of(view, seen), PlainJudge(_network())
    return survey(table, options_of(rules), seat, numbers_of(rules, seen), network)


@cache
def _network() -> Network:
    return Network(WEIGHTS.read_bytes())
