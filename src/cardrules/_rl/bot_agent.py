"""An OpenSpiel bot as an ordinary agent."""

import random
from collections.abc import Sequence
from typing import Any, Generic

import attrs
import numpy as np

from cardrules._core.game import A, V
from cardrules._core.rewind import Rewind
from cardrules._play.seat import SeatTaker
from cardrules._rl.facts import GameFacts
from cardrules._rl.spiel import load_game, state_as_told


@attrs.frozen
class BotAgent(SeatTaker, Generic[V, A]):
    """Asks a bot about a state that is sampled from the view, and remembers its seat's events.

    A trained policy is looked up by information state, and the events are that state.
    """

    _facts: GameFacts[Any, V, A, Any] = attrs.field(repr=False)
    _bot: Any
    _feed: list[Any] = attrs.field(factory=list, repr=False, eq=False)
    """`None` stands for what was taken back, so that a `Rewind` finds its place."""

    def __call__(self, view: V, actions: Sequence[A], rng: random.Random) -> A:
        seen: Any = view
        game = load_game(self._facts, seen.rules)
        bot = self._bot
        if not hasattr(bot, "step"):
            bot = bot(game, seen.seat, np.random.RandomState(int(rng.random() * 2**32)))
        if callable(made_for := getattr(bot, "player_id", None)) and made_for() != seen.seat:
            problem = f"a bot for seat {made_for()} is playing seat {seen.seat}"
            remedy = "give openspiel_agent a function (game, seat, random_state) that makes one"
            raise ValueError(f"{problem}; {remedy}")
        self._forget_a_finished_game()
        events = [event for event in self._feed if event is not None]
        action: A = game.encoding.action(view, bot.step(state_as_told(game, view, events, rng)))
        return action

    def observe(self, event: object) -> None:
        if isinstance(event, Rewind):
            self._feed[event.to :] = [None] * (len(self._feed) - event.to + 1)
        else:
            self._forget_a_finished_game()
            self._feed.append(event)

    def _forget_a_finished_game(self) -> None:
        """For a loop of the user's own, which keeps one agent from game to game."""
        if self._feed and hasattr(self._feed[-1], "result"):
            self._feed.clear()

    def _take_seat(self, *details: object) -> "BotAgent[Any, Any]":
        return BotAgent(self._facts, self._bot)

    def __deepcopy__(self, memo: object) -> "BotAgent[V, A]":
        return BotAgent(self._facts, self._bot, [*self._feed])  # A bot cannot be copied.
