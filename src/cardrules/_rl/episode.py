"""One game as the RL environments play it: in indices, and without its forced moves."""

import random
from collections.abc import Sequence
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, R, V
from cardrules._core.leaving import Resignation
from cardrules._play.resigning import true_view
from cardrules._rl.coder import Coder

NOT_STARTED = "no game is under way; call reset() first"


class Episode(Generic[R, V, A]):
    """Stops at each real choice, and at the first move of each of `learners`, forced or not."""

    def __init__(
        self,
        coder: Coder[R, V, A],
        chance: random.Random,
        learners: set[int],
        *,
        keep_events: bool = False,
    ) -> None:
        self._coder, self._game, self._chance = coder, coder.game, chance
        self._unseated = learners  # Those whose first move is still to come.
        self._keep_events = keep_events
        self._events: list[Any] = []
        self.state = self._game.new_game(coder.rules)
        self.play(None)

    def take_events(self) -> list[Any]:
        """What has happened since the last call, secrets included."""
        events, self._events = self._events, []
        return events

    def play(self, action: A | None) -> None:
        """Play `action`, if there is one, and then the forced moves that follow."""
        game, state = self._game, self.state
        on_event = self._events.append if self._keep_events else None
        if action is not None:
            state = game.apply(state, action, self._chance, on_event=on_event)
        legal = game.legal_actions(state)
        while len(legal) == 1 and state.to_move not in self._unseated:
            state = game.apply(state, legal[0], self._chance, on_event=on_event)
            legal = game.legal_actions(state)
        self._unseated.discard(state.to_move)
        self.state, self.legal = state, legal
        self._mover_view: V = game.view(state, state.to_move)
        self._indices = self._coder.indices(self._mover_view, legal)

    def view(self, seat: int) -> V:
        return self._mover_view if seat == self.state.to_move else self._game.view(self.state, seat)

    def observation(self, seat: int) -> NDArray[np.float32]:
        return self._coder.vector(self.view(seat))

    def mask(self, seat: int) -> NDArray[np.int8]:
        return self._coder.mask_of(self._indices if seat == self.state.to_move else ())

    def action_at(self, index: object) -> A:
        """The legal action at `index`. One that the mask rules out is an `IllegalAction`."""
        number = self._coder.checked_index(index)
        try:
            return self.legal[self._indices.index(number)]
        except ValueError:
            raise masked_out(number, self._indices) from None

    def render(self, seat: int, mode: str | None, left: Sequence[Resignation] = ()) -> str | None:
        if mode is None:
            return None
        text = self._game.describe(true_view(self._game, self.state, seat, left))
        if mode == "ansi":
            return text
        print(text, end="\n\n")
        return None


def masked_out(index: int, legal: list[int]) -> IllegalAction:
    sentence = f"Action {index} is not legal now; the legal ones are {shown(legal)}"
    return IllegalAction(index, "masked_out", sentence)
