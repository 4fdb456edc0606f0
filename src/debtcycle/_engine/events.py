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
    """A draw or play phase began."""

    round: int
    phase: Phase


@final
@attrs.frozen
class TurnStarted:
    """`seat` is now to move."""

    seat: int


@final
@attrs.frozen
class CardDrawn:
    """A card left the deck. `card` is `None` for an action card that the viewer may not see."""

    seat: int
    card: Card | None


@final
@attrs.frozen
class CardPlayed:
    """An action card went from a hand to the discard pile. Its effects follow."""

    seat: int
    card: Card


@final
@attrs.frozen
class Passed:
    """`seat` gave up the rest of its turn."""

    seat: int


@final
@attrs.frozen
class TargetRolled:
    """The roll for an effect's target, and the seat that it landed on."""

    seat: int
    roll: int
    target: int


@final
@attrs.frozen
class GambleRolled:
    """The d10 for a gamble."""

    seat: int
    roll: int
    won: bool


@final
@attrs.frozen
class DebtsGiven:
    """`count` debts went from `seat` to another seat, `target`."""

    seat: int
    target: int
    count: int


@final
@attrs.frozen
class DebtDiscarded:
    """One of `seat`'s debts went to the discard pile."""

    seat: int


@final
@attrs.frozen
class Reversed:
    """Play now goes in `direction`: 1 is up the seats, -1 is down."""

    direction: int


@final
@attrs.frozen
class DebtsSwapped:
    """`seat` and `target` exchanged their debts, and now have this many."""

    seat: int
    target: int
    debts: int
    target_debts: int


@final
@attrs.frozen
class CardTaken:
    """`seat` took a card from `target`'s hand. `card` is `None` for any other viewer."""

    seat: int
    target: int
    card: Card | None


@final
@attrs.frozen
class PlaysGranted:
    """`seat` won a gamble for extra plays, and has this many."""

    seat: int
    plays: int


@final
@attrs.frozen
class GameEnded:
    """The last event of a game."""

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
    """`event` as `seat` may see it (DC12, DC14). `None` is a spectator."""
    seat = seat_or_spectator(seat, MAX_PLAYERS)
    if type(event) is CardDrawn and event.card is not DEBT and event.seat != seat:
        return CardDrawn(event.seat, None)
    if type(event) is CardTaken and seat not in (event.seat, event.target):
        return CardTaken(event.seat, event.target, None)
    if not isinstance(event, Event):
        raise TypeError(f"{type(event).__name__} is not an event of The Debt Cycle")
    return event
