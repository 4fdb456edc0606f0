"""A computer's move, worked out away from its table."""

import random
from typing import Generic, NamedTuple, final

import attrs

from cardrules._core.game import A, V
from cardrules._play.bots import Bot
from cardrules._play.seat import Forfeited


class Moment(NamedTuple):
    """What must be unchanged for an answer to count. It holds no secret of another seat."""

    version: int
    seat: int
    agents_gone: int
    """How many agents have left the seat, which the version does not count."""
    view: object
    """Tells tables apart, while an answer still fits the same game loaded again."""


@final
@attrs.frozen(eq=False, repr=False)
class Answer(Generic[A]):
    """What came of a `Question`. Hand it to `Table.accept`. It can be pickled."""

    _moment: Moment
    _agent: str
    _outcome: A | Forfeited

    def __repr__(self) -> str:
        return f"<Answer for seat {self._moment.seat}>"


@final
@attrs.frozen(eq=False, repr=False)
class Question(Generic[V, A]):
    """A move that the computer has to make, from `Table.question`.

    It holds only what that seat may know. It can be pickled if its agent can, and so be answered
    in another process.
    """

    seat: int
    """The seat that is to move."""
    view: V
    """What that seat may know."""
    legal_actions: tuple[A, ...]
    """The moves to choose from. If there is only one, the agent is not asked."""
    _moment: Moment
    _bot: Bot[V, A] | None
    _seed: int

    def answer(self) -> Answer[A]:
        """Let the agent think. Call it anywhere: it neither reads nor changes the table.

        If the agent fails, this still returns, and `Table.accept` reports the failure.
        """
        if self._bot is None or len(self.legal_actions) == 1:
            return Answer(self._moment, "", self.legal_actions[0])
        outcome: A | Forfeited
        try:
            outcome = self._bot.choose(self.view, self.legal_actions, random.Random(self._seed))
        except Forfeited as fault:
            outcome = fault
        return Answer(self._moment, self._bot.name, outcome)

    def __repr__(self) -> str:
        return f"<Question for seat {self.seat}, with {len(self.legal_actions)} legal actions>"
