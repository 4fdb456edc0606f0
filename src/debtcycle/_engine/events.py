"""What happens in a step, as facts that a frontend can animate."""

from typing import TypeAlias, final

import attrs

from cardrules._core.checks import seat_or_spectator
from debtcycle._engine.cards import DEBT, Card
from debtcycle._engine.rules import MAX_PLAYERS
from debtcycle._engine.state import Phase, Result


@final
@attrs.frozen
class PhaseStarted:
    """A draw phase or a play phase began. No event announces the first of a game.

    Attributes:
        round: The round, counted from 1.
        phase: The phase that began.
    """

    round: int
    phase: Phase


@final
@attrs.frozen
class TurnStarted:
    """A turn began. No event announces the first of a game.

    Attributes:
        seat: The seat that is now to move.
    """

    seat: int


@final
@attrs.frozen
class CardDrawn:
    """A card left the deck, for a hand or, if it is a debt, for the debts.

    Attributes:
        seat: The seat that drew it, perhaps because a card made it.
        card: Its kind, or `None` for an action card that the viewer may not see.
    """

    seat: int
    card: Card | None


@final
@attrs.frozen
class CardPlayed:
    """An action card went from a hand to the discard pile. Its effects follow.

    Attributes:
        seat: The seat that played it.
        card: Its kind.
    """

    seat: int
    card: Card


@final
@attrs.frozen
class Passed:
    """A seat gave up the rest of its turn.

    Attributes:
        seat: The seat that passed.
    """

    seat: int


@final
@attrs.frozen
class TargetRolled:
    """The die for an effect's target was rolled.

    Attributes:
        seat: The seat that played the card.
        roll: How many seats on the target is, in the current direction.
        target: The seat that it landed on, which may be `seat`.
    """

    seat: int
    roll: int
    target: int


@final
@attrs.frozen
class GambleRolled:
    """The d10 for a gamble was rolled.

    Attributes:
        seat: The seat that played the card.
        roll: The face, from 1 to 10.
        won: Whether it was low enough, so that the effect follows.
    """

    seat: int
    roll: int
    won: bool


@final
@attrs.frozen
class DebtsGiven:
    """Debts went from one seat to another.

    Attributes:
        seat: The seat that gave them.
        target: The seat that got them.
        count: How many, which is at least 1.
    """

    seat: int
    target: int
    count: int


@final
@attrs.frozen
class DebtDiscarded:
    """One debt went to the discard pile.

    Attributes:
        seat: The seat that had it.
    """

    seat: int


@final
@attrs.frozen
class Reversed:
    """Play changed direction.

    Attributes:
        direction: The new direction: 1 is up the seats, and -1 is down.
    """

    direction: int


@final
@attrs.frozen
class DebtsSwapped:
    """Two seats exchanged their debts.

    Only own cards bring this event.

    Attributes:
        seat: The seat that played the card.
        target: The other seat.
        debts: How many `seat` has now.
        target_debts: How many `target` has now.
    """

    seat: int
    target: int
    debts: int
    target_debts: int


@final
@attrs.frozen
class CardTaken:
    """An action card went from one hand to another.

    Only own cards bring this event.

    Attributes:
        seat: The seat that took it.
        target: The seat that lost it.
        card: Its kind, or `None` for any viewer but those two.
    """

    seat: int
    target: int
    card: Card | None


@final
@attrs.frozen
class PlaysGranted:
    """A gamble for extra plays was won.

    Only own cards bring this event. Extra plays that are certain come with `CardPlayed`.

    Attributes:
        seat: The seat that played the card.
        plays: How many cards it may still play this turn.
    """

    seat: int
    plays: int


@final
@attrs.frozen
class GameEnded:
    """The last event of a game.

    Attributes:
        result: Who won, and why.
    """

    result: Result


Event: TypeAlias = (
    PhaseStarted
    | TurnStarted
    | CardDrawn
    | CardPlayed
    | Passed
    | TargetRolled
    | GambleRolled
    | DebtsGiven
    | DebtDiscarded
    | Reversed
    | DebtsSwapped
    | CardTaken
    | PlaysGranted
    | GameEnded
)

Log: TypeAlias = list[Event] | None  # None when nobody listens, so that no event is built


def redact(event: Event, seat: int | None) -> Event:
    """`event` as `seat` may see it: a card that is hidden from that seat becomes `None`.

    A `seat` of `None` is a spectator.

    Raises:
        TypeError: It is no event of this game.
        ValueError: There is no such seat.
    """
    seat = seat_or_spectator(seat, MAX_PLAYERS)
    if type(event) is CardDrawn and event.card is not DEBT and event.seat != seat:
        return CardDrawn(event.seat, None)
    if type(event) is CardTaken and seat not in (event.seat, event.target):
        return CardTaken(event.seat, event.target, None)
    if not isinstance(event, Event):
        raise TypeError(f"{type(event).__name__} is not an event of The Debt Cycle")
    return event
