"""One game as the RL environments play it: in indices, and without its forced moves."""

import warnings
from collections.abc import Mapping
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import shown
from cardrules._core.game import A, R, StateLike, V
from cardrules._core.names import no_such
from cardrules._core.seeds import stream
from cardrules._core.timeline import Resignation
from cardrules._formats.game import rules_and_start
from cardrules._play.match import Match
from cardrules._play.moves import true_view
from cardrules._play.record import Record
from cardrules._rl.encoding import Encoding, masked_out

NOT_STARTED = "no game is under way; call reset() first"


def checked_options(options: Mapping[str, object] | None, *known: str) -> Mapping[str, object]:
    """`reset`'s options. An unknown one is only a warning, since a wrapper may have its own."""
    if options is not None and not isinstance(options, Mapping):
        raise TypeError(f"options must be a dict, not {shown(options)}")
    for name in options or ():
        if name not in known:
            warnings.warn(f"reset has {no_such('option', name, known)}", stacklevel=3)
    return options or {}


def checked_start(encoding: Encoding[R, V, A], start: object) -> StateLike | None:
    if start is None:
        return None
    state: StateLike = rules_and_start(encoding._game, encoding.rules, start)[1]
    if state.result is not None:
        raise ValueError("start is a finished game, so there is nothing to play")
    return state


class Episode(Generic[R, V, A]):
    """Stops at each real choice, and at the first move of each of `learners`, forced or not."""

    def __init__(
        self,
        encoding: Encoding[R, V, A],
        seed: int,
        start: StateLike | None,
        learners: set[int],
        *,
        keep_events: bool = False,
    ) -> None:
        self._encoding, self._game, self._start = encoding, encoding._game, start
        self.seed, self._chance = seed, stream(seed, "chance")
        self._unseated = learners  # Those whose first move is still to come.
        self._keep_events = keep_events
        self._events: list[object] = []
        self._actions: list[A] = []
        self.forfeits: list[Resignation] = []
        self.state = self._game.new_game(encoding.rules) if start is None else start
        self.play(None)

    def take_events(self) -> list[object]:
        """What has happened since the last call, secrets included."""
        events, self._events = self._events, []
        return events

    def play(self, action: A | None) -> None:
        """Play `action`, if there is one, and then the forced moves that follow."""
        game, state = self._game, self.state
        on_event = self._events.append if self._keep_events else None
        if action is not None:
            state = game.apply(state, action, self._chance, on_event=on_event)
            self._actions.append(action)
        legal = game.legal_actions(state)
        while len(legal) == 1 and state.to_move not in self._unseated:
            state = game.apply(state, legal[0], self._chance, on_event=on_event)
            self._actions.append(legal[0])
            legal = game.legal_actions(state)
        self._unseated.discard(state.to_move)
        self.state, self.legal = state, legal
        self._mover_view: V = game.view(state, state.to_move)
        self._indices = self._encoding._indices(self._mover_view, legal)

    def forfeit(self, seat: int, cause: str) -> None:
        self.forfeits.append(Resignation(seat, cause, len(self._actions)))

    def record(self) -> Record[R, Any, V, A, Any]:
        match = Match(self._game, self._encoding.rules, self.seed, agents=(), start=self._start)
        match.actions, match.resignations = self._actions, tuple(self.forfeits)
        return match.record()

    def view(self, seat: int) -> V:
        if seat == self.state.to_move:
            return self._mover_view
        return true_view(self._game, self.state, seat, self.forfeits)

    def observation(self, seat: int) -> NDArray[np.float32]:
        return self._encoding._vector(self.view(seat))

    def mask(self, seat: int) -> NDArray[np.int8]:
        return self._encoding._mask_of(self._indices if seat == self.state.to_move else ())

    def action_at(self, index: object) -> A:
        """The legal action at `index`. One that the mask rules out is an `IllegalAction`."""
        number = self._encoding._checked_index(index)
        try:
            return self.legal[self._indices.index(number)]
        except ValueError:
            raise masked_out(number, self._indices) from None

    def render(self, seat: int, mode: str | None) -> str | None:
        if mode is None:
            return None
        text = self._game.describe(self.view(seat))
        if mode == "ansi":
            return text
        print(text, end="\n\n")
        return None
