"""A position, secrets included.

Invariants, which `positions.check` tests:

- Each pair has seat 0's entry, then seat 1's.
- Once a seat has a class, each card of its army is in exactly one of its deck, hand, lanes and
  graveyard, with the kind and cost of its id, and stats that rolls and effects could give.
- Decks, hands and graveyards are in id order, so a deck has no future in it.
- Only a creature in a lane is wounded or ready. The dead have health 0.
- While the game is open, both heroes live. Once it is over, nobody is to move and mana is 0.
"""

from typing import TYPE_CHECKING, Self, TypeVar, final

import attrs

from cardrules._core import game as shared
from cardrules._core.lazy import picture_of
from cardrules._core.names import Named
from cardrules._core.quick import quick_drafter
from duelcreatures._engine.cards import Cards, Creature, Hero, HeroClass, Lanes
from duelcreatures._engine.rules import Rules

T = TypeVar("T")


class Phase(Named):
    """The two parts of a game.

    Attributes:
        CHOOSE: Seat 0 and then seat 1 choose a class.
        BATTLE: The rounds of the battle.
    """

    CHOOSE = 0
    BATTLE = 1


# Looking a member up on its enum is slow in Python 3.11, so the rules use these.
CHOOSE_PHASE, BATTLE_PHASE = Phase.CHOOSE, Phase.BATTLE


class Ending(Named):
    """Why a game ended.

    Attributes:
        HERO_DEFEATED: An attack or an effect took a hero's last health.
        OUT_OF_CARDS: A hero fell because its hand could not be refilled. If both did, it is a
            draw.
        ROUND_LIMIT: Both heroes outlasted the last round, so it is a draw.
    """

    HERO_DEFEATED = 0
    OUT_OF_CARDS = 1
    ROUND_LIMIT = 2


@final
@attrs.frozen
class Result(shared.Result):
    """Who won, and why the game ended.

    Attributes:
        winners: The seats that share the win. It is never empty.
        payoffs: A number for each seat: 1/k for each of k winners, and 0 for the rest.
        reason: The `Ending` that happened.
    """

    reason: Ending


@attrs.define(eq=False, repr=False, weakref_slot=False)
class Draft:
    """The fields of a state, while a step sets them. Only the library reads the private ones."""

    rules: Rules
    to_move: int | None
    result: Result | None
    _round: int
    _phase: Phase
    _mana: int
    _classes: tuple[HeroClass | None, HeroClass | None]
    _heroes: tuple[Hero, Hero]
    _hero_mana: tuple[int, int]
    _lanes: tuple[Lanes, Lanes]
    _hands: tuple[Cards, Cards]
    _decks: tuple[Cards, Cards]
    _graveyards: tuple[Cards, Cards] = attrs.field(hash=False)  # Long, and seldom what differs.
    _dying: tuple[tuple[int, int, str], ...] = ()
    """DU18's queue, of seat, lane and name. It is empty between moves."""

    if TYPE_CHECKING:
        _field: tuple[list[Creature | None], list[Creature | None]] = attrs.field(init=False)
        """`_lanes` while `apply` runs, as lists that the rules edit in place."""

    def _freeze(self) -> "State":
        """Changing the class is several times quicker than building a frozen instance."""
        self.__class__ = State
        return self  # type: ignore[return-value]


@final
@attrs.frozen(repr=False, weakref_slot=False)
class State(Draft):
    """The whole game at one moment, secrets included. Read it through `view`.

    A state never changes, so you can try several moves from it, or use it as a key in a dict.
    Equal positions are equal however they were reached. A deck has no order, so no state holds
    the future. States come from `new_game`, `apply`, `position`, `sample_state` and `from_json`.
    A notebook draws one as a spectator sees it.

    Attributes:
        rules: The rule set of this game.
        to_move: The seat whose move it is, counted from 0, or `None` once the game is over.
        result: How the game ended, or `None` while it is open.
    """

    def __repr__(self) -> str:
        # No hidden card, since reprs end up in logs.
        status = f"seat {self.to_move} to move" if self.result is None else repr(self.result)
        return (
            f"<duelcreatures.State round {self._round}, {self._phase.name.lower()} phase, "
            f"hero health {tuple(hero.health for hero in self._heroes)}, {status}>"
        )

    def __deepcopy__(self, memo: object) -> Self:
        return self

    _repr_svg_ = picture_of


draft_of = quick_drafter(Draft)
Draft._field = vars(Draft)["_lanes"]


def put(pair: tuple[T, T], seat: int, value: T) -> tuple[T, T]:
    """`pair` with `seat`'s entry replaced."""
    return (pair[0], value) if seat else (value, pair[1])
