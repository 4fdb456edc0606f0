"""A game as a tree with a node for each pick of chance, found by running the rules."""

from collections.abc import Container, Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import compress, count, cycle, islice, repeat
from typing import Any, NamedTuple, Self, TypeAlias, cast

from cardrules._core.chance import ByIndex, Dice, Undecided
from cardrules._core.checks import shown
from cardrules._core.errors import ChanceError
from cardrules._core.game import StateLike
from cardrules._rl.encoding import Encoding, masked_out

SomeEncoding: TypeAlias = Encoding[Any, Any, Any]
History: TypeAlias = list[tuple[int, int]]  # Who acted, and the action or outcome.

CHANCE, TERMINAL = -1, -4  # OpenSpiel's player ids.
RECALLED_MOVES = 16


class OpenPick(NamedTuple):
    """A pick as OpenSpiel sees it, without the options that have no weight."""

    what: str
    options: Sequence[object]
    weights: Sequence[int] | None = None


class _Answers(ByIndex):
    """Gives the outcomes so far, and then stops the rules at the next pick.

    Dice do not depend on each other, so a run of them is asked for all at once. Otherwise the
    rules would roll an army again for each of its dice.
    """

    def __init__(self, outcomes: Iterable[int]) -> None:
        self._outcomes = iter(outcomes)
        self.unanswered: Sequence[OpenPick] = ()

    def index(self, what: str, options: Sequence[object], weights: Sequence[int] | None) -> int:
        for outcome in self._outcomes:
            return outcome if weights is None else [*compress(count(), weights)][outcome]
        if weights is not None:
            options, weights = [*compress(options, weights)], [*filter(None, weights)]
        self.unanswered = [OpenPick(what, options, weights)]
        raise Undecided

    def roll(self, names: Sequence[str], dice: Dice) -> list[int]:
        places = [*islice(self._outcomes, len(dice))]
        if len(places) < len(dice):
            self.unanswered = [
                OpenPick(what, range(lowest, lowest + int(size)))
                for what, (lowest, size) in zip(cycle(names), dice)
            ]
            raise Undecided
        return [lowest + place for (lowest, _), place in zip(dice, places, strict=True)]


class _OtherSecrets(ByIndex):
    """Answers the picks of a move again: a public one as before, and the rest with `secrets`."""

    def __init__(
        self, before: Sequence[int], public: Container[str], secrets: Iterator[object]
    ) -> None:
        self._before = before
        self._public = public
        self._secrets = secrets
        self.outcomes: list[int] = []

    def index(self, what: str, options: Sequence[object], weights: Sequence[int] | None) -> int:
        if what in self._public:  # No such pick has weights, so its outcome is its place.
            place = self._before[len(self.outcomes)]
        else:
            place = options.index(next(self._secrets))
        self.outcomes.append(place if weights is None else sum(map(bool, weights[:place])))
        return place

    def roll(self, names: Sequence[str], dice: Dice) -> list[int]:
        """Every run of dice is secret."""
        faces = cast("list[int]", [*islice(self._secrets, len(dice))])
        self.outcomes += [face - lowest for face, (lowest, _) in zip(faces, dice, strict=True)]
        return faces


class Memory(NamedTuple):
    """What a seat has been told: a digest of all of it, and the latest moves, newest first."""

    digest: bytes
    moves: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of(cls, first_sight: object = None) -> Self:
        """The memory of a seat at the deal, or of one that begins by seeing a view."""
        return cls(_digest(b"", first_sight))

    def after(self, events: Iterable[object], encoding: SomeEncoding) -> "Memory":
        """`events` must have been redacted for the seat."""
        digest, moves = self
        for event in events:
            digest = _digest(digest, event)
            if move := encoding._public_move(event):
                moves = (move, *moves[: RECALLED_MOVES - 1])
        return Memory(digest, moves)


def _digest(earlier: bytes, news: object) -> bytes:
    return blake2b(earlier + repr(news).encode(), digest_size=16).digest()


class PastMove(NamedTuple):
    """A finished move. Each seat's memory after it is worked out when it is first wanted."""

    action: object
    answers: Sequence[int]
    events: Sequence[object]
    memories: dict[int, Memory]


class Origin(NamedTuple):
    """Where a game was taken up without its history, and what any seat is known to recall."""

    state: StateLike
    memories: dict[int, Memory]


class Unfinished(NamedTuple):
    """An action that waits for chance. The first of `questions` is the pick to be made now."""

    action: object
    answers: tuple[int, ...]
    questions: Sequence[OpenPick]


class Node:
    """A state, or a state with an action that waits for chance. It never changes."""

    def __init__(
        self,
        encoding: SomeEncoding,
        state: StateLike,
        origin: Origin | None = None,
        moves: tuple[PastMove, ...] = (),
        unfinished: Unfinished | None = None,
    ) -> None:
        self.encoding = encoding
        self.state = state
        self.origin = origin
        self.moves = moves
        self.unfinished = unfinished
        self.question = unfinished.questions[0] if unfinished else None
        mover = state.to_move
        self.player: int = CHANCE if unfinished else TERMINAL if mover is None else mover
        self._choices: dict[int, object] | None = None

    def view(self, seat: int | None) -> object:
        return self.encoding._game.view(self.state, seat)

    def choices(self) -> dict[int, object]:
        """The legal actions of the seat to move, by rising index."""
        if self._choices is None:
            legal = self.encoding._game.legal_actions(self.state)
            indices = self.encoding._indices(self.view(self.state.to_move), legal)
            self._choices = dict(zip(indices, legal, strict=True))
        return self._choices

    def child(self, index: int) -> "Node":
        if self.unfinished is None:
            choices = self.choices()
            if index not in choices:
                raise masked_out(index, list(choices))
            return self._attempt(choices[index], ())
        action, answers, questions = self.unfinished
        what, options, _ = questions[0]
        if not 0 <= index < len(options):
            last = len(options) - 1
            raise ChanceError(f"the {what} has outcomes 0 to {last}, not {shown(index)}")
        answers += (index,)
        if later := questions[1:]:
            return self._waiting(Unfinished(action, answers, later))
        return self._attempt(action, answers)

    def _attempt(self, action: object, answers: tuple[int, ...]) -> "Node":
        chance = _Answers(answers)
        events: list[object] = []
        try:
            after = self.encoding._game.apply(self.state, action, chance, on_event=events.append)
        except Undecided:
            return self._waiting(Unfinished(action, answers, chance.unanswered))
        move = PastMove(action, answers, events, {})
        return Node(self.encoding, after, self.origin, (*self.moves, move))

    def _waiting(self, unfinished: Unfinished) -> "Node":
        return Node(self.encoding, self.state, self.origin, self.moves, unfinished)

    def told(self, seat: int, moves: Iterable[PastMove]) -> list[object]:
        redact = self.encoding._game.redact
        return [redact(event, seat) for move in moves for event in move.events]

    def memory(self, seat: int) -> Memory:
        known = len(self.moves)
        while known and seat not in self.moves[known - 1].memories:
            known -= 1
        memory = self.moves[known - 1].memories[seat] if known else self._first_memory(seat)
        for move in self.moves[known:]:
            memory = move.memories[seat] = memory.after(self.told(seat, [move]), self.encoding)
        if self.unfinished:
            return memory.after([self.unfinished.action], self.encoding)
        return memory

    def _first_memory(self, seat: int) -> Memory:
        if self.origin is None:
            return Memory.of()
        state, memories = self.origin
        return memories.get(seat) or Memory.of(self.encoding._game.view(state, seat))

    def retold(self, secrets: Iterator[object]) -> tuple["Node", History]:
        """The same actions from the deal, with other secrets."""
        encoding, game = self.encoding, self.encoding._game
        state = game.new_game(encoding.rules)
        history: History = []
        moves = []
        for move in self.moves:
            seat = state.to_move
            history.append((seat, encoding._indices(game.view(state, seat), (move.action,))[0]))
            events: list[object] = []
            chance = _OtherSecrets(move.answers, encoding._public_picks, secrets)
            state = game.apply(state, move.action, chance, on_event=events.append)
            history += zip(repeat(CHANCE), chance.outcomes)
            moves.append(PastMove(move.action, chance.outcomes, events, {}))
        return Node(encoding, state, None, tuple(moves)), history

    def __deepcopy__(self, memo: object) -> Self:
        return self  # OpenSpiel clones a state by deep-copying its attributes.
