"""A game as a tree with a node for each pick of chance, found by running the rules."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from cardrules._core.checks import shown
from cardrules._core.errors import ChanceError
from cardrules._rl.coder import Coder
from cardrules._rl.episode import masked_out

T = TypeVar("T")

Pick = tuple[str, int]  # What chance decided, and the answer's place among the options.

CHANCE, TERMINAL = -1, -4  # OpenSpiel's player ids.


class Question(NamedTuple):
    """A pick that has no answer yet."""

    what: str
    options: Sequence[object]
    weights: Sequence[int]


class _Unanswered(Exception):
    """Stops the rules. Its argument is the `Question`."""


class _Answers:
    """Gives the answers so far, as places among the options, and stops at the next pick."""

    def __init__(self, places: Iterable[int]) -> None:
        self._places = iter(places)
        self.picks: list[Pick] = []

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        for place in self._places:
            self.picks.append((what, place))
            return options[place]
        raise _Unanswered(Question(what, options, weights))


class _Script:
    """Repeats the public picks, and gives set answers to the others."""

    def __init__(
        self, picks: Iterable[Pick], public: Container[str], answers: Iterator[object]
    ) -> None:
        self._picks, self._public, self._answers = iter(picks), public, answers
        self.picks: list[Pick] = []

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        _, place = next(self._picks)
        if what not in self._public:
            place = options.index(next(self._answers))
        self.picks.append((what, place))
        return options[place]


class PastMove:
    """A finished move. Each seat's account of it is written when it is first wanted."""

    __slots__ = ("accounts", "action", "events", "picks")

    def __init__(self, action: object, events: Sequence[object], picks: Sequence[Pick]) -> None:
        self.action, self.events, self.picks = action, events, picks
        self.accounts: dict[int, str] = {}


def recalled(seat: int, events: Iterable[object]) -> str:
    """The information state of a seat that has been told `events` since the deal."""
    return "\n".join([f"seat {seat}", *map(repr, events)])


class Node:
    """A state, or a state with an action that waits for chance. It never changes.

    `origin` is `None` in a game played from the deal. A game taken up from a view has no events
    from before that, so `origin` holds the state then, and what any seat is known to recall.
    """

    __slots__ = (
        "_choices",
        "answers",
        "coder",
        "moves",
        "origin",
        "pending",
        "player",
        "question",
        "state",
    )

    def __init__(
        self,
        coder: Coder[Any, Any, Any],
        state: Any,
        origin: tuple[Any, dict[int, str]] | None = None,
        moves: tuple[PastMove, ...] = (),
        pending: object = None,
        answers: tuple[int, ...] = (),
        question: Question | None = None,
    ) -> None:
        self.coder, self.state, self.origin, self.moves = coder, state, origin, moves
        self.pending, self.answers, self.question = pending, answers, question
        mover = state.to_move
        self.player: int = CHANCE if question else TERMINAL if mover is None else mover
        self._choices: dict[int, object] | None = None

    def view(self, seat: int | None) -> Any:
        return self.coder.game.view(self.state, seat)

    def choices(self) -> dict[int, object]:
        """The legal actions of the seat to move, by rising index."""
        if self._choices is None:
            legal = self.coder.game.legal_actions(self.state)
            indices = self.coder.indices(self.view(self.state.to_move), legal)
            self._choices = dict(zip(indices, legal, strict=True))
        return self._choices

    def child(self, index: int) -> "Node":
        if self.question is None:
            choices = self.choices()
            if index not in choices:
                raise masked_out(index, list(choices))
            return self._attempt(choices[index], ())
        what, options, _ = self.question
        if not 0 <= index < len(options):
            raise ChanceError(
                f"the {what} has outcomes 0 to {len(options) - 1}, not {shown(index)}"
            )
        return self._attempt(self.pending, (*self.answers, index))

    def _attempt(self, action: object, answers: tuple[int, ...]) -> "Node":
        coder, chance = self.coder, _Answers(answers)
        events: list[object] = []
        try:
            after = coder.game.apply(self.state, action, chance, on_event=events.append)
        except _Unanswered as stop:
            question = stop.args[0]
            return Node(coder, self.state, self.origin, self.moves, action, answers, question)
        return Node(
            coder, after, self.origin, (*self.moves, PastMove(action, events, chance.picks))
        )

    def events(self, seat: int) -> list[Any]:
        redact = self.coder.game.redact
        return [redact(event, seat) for move in self.moves for event in move.events]

    def recall(self, seat: int) -> str:
        """All that `seat` has seen, an event a line."""
        game = self.coder.game
        lines = [recalled(seat, ())]
        if self.origin is not None:
            start, known = self.origin
            if seat not in known:
                known[seat] = repr(game.view(start, seat))
            lines = [known[seat]]
        for move in self.moves:
            if seat not in move.accounts:
                move.accounts[seat] = "\n".join([repr(game.redact(e, seat)) for e in move.events])
            lines.append(move.accounts[seat])
        if self.question is not None:
            lines.append(f"{self.pending!r} waits for chance")
        return "\n".join(lines)

    def retold(
        self, public: Container[str], answers: Iterator[object]
    ) -> tuple["Node", list[tuple[int, int]]]:
        """The same actions from the deal with other secrets, and each (player, index) in it."""
        coder, game = self.coder, self.coder.game
        state = game.new_game(coder.rules)
        path: list[tuple[int, int]] = []
        moves = []
        for move in self.moves:
            seat = state.to_move
            path.append((seat, coder.indices(game.view(state, seat), (move.action,))[0]))
            events: list[object] = []
            script = _Script(move.picks, public, answers)
            state = game.apply(state, move.action, script, on_event=events.append)
            path += [(CHANCE, place) for _, place in script.picks]
            moves.append(PastMove(move.action, events, script.picks))
        return Node(coder, state, None, tuple(moves)), path

    def __deepcopy__(self, memo: object) -> "Node":
        return self  # OpenSpiel clones a state by deep-copying its attributes.
