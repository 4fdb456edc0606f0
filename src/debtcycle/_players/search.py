"""The value network's opinion of a view, and the shared search set up for The Debt Cycle."""

from functools import cache

import attrs

import cardrules
from cardrules import Agent, Game
from cardrules._core.checks import shown
from cardrules._search.network import BaseNetwork, PlainJudge
from debtcycle._engine.actions import Action
from debtcycle._engine.events import Event
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import State, pile_of
from debtcycle._engine.views import View
from debtcycle._game.game import GAME
from debtcycle._players.features import PIECES, Sight, survey
from debtcycle._players.heuristic import heuristic, options_of


class Network(BaseNetwork):
    __slots__ = ()
    _GAME = "debtcycle"
    _PIECES = PIECES


shipped = cache(Network._shipped)


def win_chance(view: View) -> float:
    """The learned estimate of the payoff of `view`'s seat, from 0 to 1, if every seat plays well.

    It works on and off turn, and a shared win counts as part of a win. A spectator's view is judged
    for seat 0, with no hand known. Once the game is over, the answer is the payoff itself.

    Raises:
        TypeError: It is not this game's `View`.
    """
    if not isinstance(view, View):
        raise TypeError(f"view must be debtcycle's View, not {shown(view)}")
    rules, seat = options_of(view.rules), view.seat or 0
    if view.result is not None:
        return view.result.payoffs[seat]
    hand, discard = pile_of(view.hand, view.rules), pile_of(view.discard, view.rules)
    waiting = sum([1 << other for other in view.waiting])
    sight = Sight(seat, int(view.seat is not None), waiting, hand, discard)
    return survey(view, rules, sight, PlainJudge(shipped()))


@attrs.frozen(repr=False)
class Search(cardrules.Search[Rules, State, View, Action, Event]):
    """An agent that guesses the hidden cards, and plays each action out with `heuristic`.

    It is `cardrules.Search`, set up for this game, and needs no extra.

    Attributes:
        game: `GAME`.
        iterations: The most playouts for one move. With this limit alone, a seed repeats its moves.
            With neither limit, it is 200.
        seconds: The most time for one move. With both limits, the first to run out stops it.
        rollout: The agent that plays every seat in a playout.
        evaluate: A function of a sampled state and a seat, which estimates that seat's payoff.
        depth: The number of turns after which `evaluate` takes the place of playing on.
        method: `"worlds"` or `"tree"`, as in `cardrules.Search`.

    Raises:
        ValueError: A limit is not above 0, the method is unknown, or `depth` has no `evaluate`.
    """

    _guide = heuristic

    game: Game[Rules, State, View, Action, Event] = attrs.field(default=GAME, init=False)
    rollout: Agent[View, Action] = attrs.field(default=heuristic, kw_only=True)
