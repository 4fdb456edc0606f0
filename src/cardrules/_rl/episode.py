"""What the PettingZoo and Gymnasium environments share: one game, played in indices."""

import warnings
from collections.abc import Mapping
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from cardrules._core.checks import shown
from cardrules._core.game import A, R, Result, StateLike, V
from cardrules._core.names import no_such
from cardrules._core.seeds import derive, stream
from cardrules._core.timeline import Resignation
from cardrules._formats.game import rules_and_start
from cardrules._play.agent import Agent
from cardrules._play.match import Match
from cardrules._play.moves import passive_action, result_after, true_view, with_true_result
from cardrules._play.record import Record
from cardrules._play.seat import Forfeited, Seat
from cardrules._rl import RENDER_MODES
from cardrules._rl.encoding import Encoding, masked_out

NOT_STARTED = "no game is under way; call reset() first"


class Episode(Generic[R, V, A]):
    """A game in which every seat without an opponent is a learner's.

    It stops at each real choice of a learner, and at each one's first move, forced or not.
    """

    def __init__(
        self,
        encoding: Encoding[R, V, A],
        seed: int,
        start: StateLike | None,
        opponents: Mapping[int, Agent[V, A]],
    ) -> None:
        game, rules = encoding._game, encoding.rules
        self._encoding = encoding
        self._game = game
        self._start = start
        self.seed = seed
        self._chance = stream(seed, "chance")
        self._rngs = {seat: stream(seed, "agent", seat) for seat in opponents}
        self._opponents = {
            seat: Seat(agent, game, rules, seat, derive(seed, "bot", seat))
            for seat, agent in opponents.items()
        }
        self._is_observed = any(each.observes for each in self._opponents.values())
        self._have_moved: set[int | None] = set()
        self._actions: list[A] = []
        self.forfeits: list[Resignation] = []
        self.state = game.new_game(rules) if start is None else start
        self.result: Result | None = None
        self._mover: int | None = None  # The learner that is to move.

    def play(self, action: A | None) -> None:
        """Play `action`, if there is one, and go on to a learner's next choice or to the end."""
        game, state = self._game, self.state
        self._mover = None
        events: list[object] = []
        on_event = events.append if self._is_observed else None
        while True:
            if action is not None:
                state = self.state = game.apply(state, action, self._chance, on_event=on_event)
                self._actions.append(action)
            if events:
                self._tell(with_true_result(game, events, state, self.forfeits))
                events.clear()
            seat, legal = state.to_move, game.legal_actions(state)
            if self.forfeits or not legal:
                self.result = result_after(game, state, self._encoding.rules.players, self.forfeits)
                if self.result is not None:
                    self.leave()
                    return
            if seat in self._rngs:
                action = legal[0] if len(legal) == 1 else self._ask(seat, legal)
            elif len(legal) == 1 and seat in self._have_moved:
                action = legal[0]
            else:
                break
        self._have_moved.add(seat)
        self._mover = seat
        self._legal = legal
        self._mover_view = game.view(state, seat)
        self._indices = self._encoding._indices(self._mover_view, legal)

    def leave(self) -> None:
        """Let go of the opponents, and of any process that they hold."""
        while self._opponents:
            self._opponents.popitem()[1].leave(self.result)

    def _ask(self, seat: int, legal: tuple[A, ...]) -> A | None:
        """An opponent's move, or `None` if it has just forfeited."""
        if seat not in self._opponents:
            return passive_action(self._game, self.state)
        try:
            view = self._game.view(self.state, seat)
            return self._opponents[seat].choose(view, legal, self._rngs[seat])
        except Forfeited as fault:
            self._fail(seat, fault)
        return None

    def _tell(self, events: list[object]) -> None:
        for seat, opponent in [*self._opponents.items()]:
            try:
                for event in events if opponent.observes else ():
                    opponent.tell(self._game.redact(event, seat))
            except Forfeited as fault:
                self._fail(seat, fault)

    def _fail(self, seat: int, fault: Forfeited) -> None:
        if isinstance(error := fault.__cause__, Exception):
            raise error from error.__cause__  # As the opponent raised it, with no word of ours.
        if fault.is_error:
            raise RuntimeError(f"the opponent in seat {seat} {fault.cause}") from error
        self.forfeits.append(Resignation(seat, fault.cause, len(self._actions)))
        self._opponents.pop(seat).leave(None)
        # Or a broken bot would pass for a learner that always wins.
        warnings.warn(f"an opponent forfeited: it {fault.cause}", RuntimeWarning, stacklevel=1)

    def record(self) -> Record[R, Any, V, A, Any]:
        match = Match(self._game, self._encoding.rules, self.seed, agents=(), start=self._start)
        match.actions, match.resignations = self._actions, tuple(self.forfeits)
        return match.record()

    def view(self, seat: int) -> V:
        if seat == self._mover:
            return self._mover_view
        return true_view(self._game, self.state, seat, self.forfeits)

    def observation(self, seat: int) -> NDArray[np.float32]:
        return self._encoding._vector(self.view(seat))

    def mask(self, seat: int) -> NDArray[np.int8]:
        return self._encoding._mask_of(self._indices if seat == self._mover else ())

    def action_at(self, index: object) -> A | None:
        """The legal action at `index`, or else an `IllegalAction`. After the end any will do."""
        number = self._encoding._checked_index(index)
        try:
            return None if self.result else self._legal[self._indices.index(number)]
        except ValueError:
            raise masked_out(number, self._indices) from None


class EpisodicEnv(Generic[R, V, A]):
    """An environment that plays one `Episode` after another."""

    _reset_needed: type[Exception] = RuntimeError

    def __init__(self, encoding: Encoding[R, V, A], render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            modes = '"ansi", "human" or None'
            raise ValueError(f"render_mode must be {modes}, not {shown(render_mode)}")
        super().__init__()
        self.encoding = encoding
        self.render_mode = render_mode
        self._episode: Episode[R, V, A] | None = None

    def record(self) -> Record[R, Any, V, A, Any]:
        """The game since the last `reset`, to save, replay or review. It holds every secret."""
        return self._started().record()

    def _started(self) -> Episode[R, V, A]:
        if self._episode is None:
            raise self._reset_needed(NOT_STARTED)
        return self._episode

    def _start_in(self, options: Mapping[str, object] | None, *known: str) -> StateLike | None:
        """Checks `reset`'s options. An unknown one only warns, since a wrapper may have its own."""
        if not isinstance(options, Mapping | None):
            raise TypeError(f"options must be a dict, not {shown(options)}")
        for name in options or ():
            if name not in known:
                warnings.warn(f"reset has {no_such('option', name, known)}", stacklevel=3)
        if not options or options.get("start") is None:
            return None
        game, rules = self.encoding._game, self.encoding.rules
        start: StateLike = rules_and_start(game, rules, options["start"])[1]
        if start.result is not None:
            raise ValueError("start is a finished game, so there is nothing to play")
        return start

    def _render(self, seat: int) -> str | None:
        text = self.encoding._game.describe(self._started().view(seat))
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None
