"""Who sits where, and who may do what. Every decision that concerns people is made here.

Nothing waits for ever on somebody who is away, and nobody who is away loses their place to
anything but a newcomer who is here:

- The host is the first person who is here.
- When a game waits for somebody who has been away for a while, the others may hand the seat to
  the computer, or put it out of the game.
- A game can begin without those who are away. The computer minds their seats, unless somebody
  in the queue needs one.
- Whoever comes back may take their seat from the computer.
"""

import json
from functools import cached_property
from typing import Any, Self

import attrs
import bridge

from .dealer import Position
from .messages import Refusal

COMPUTER_NAMES = ("Robin", *bridge.COMPUTER_NAMES)  # by seat, to match the page's portraits


@attrs.frozen(eq=False)
class Person:
    name: str
    key: str
    wants_rematch: bool = False
    replaced: bool = False
    """Whether the computer is minding their seat."""


@attrs.frozen
class Setup:
    """All that is saved of a room besides its table."""

    game: str
    options: dict[str, str]
    turn_seconds: int
    """0 is no clock."""
    seats: tuple[Person | None, ...]
    """A computer plays each seat that has no person."""
    match: int = 0
    """How many games have begun here."""
    queue: tuple[Person, ...] = ()
    """Those who wait for a seat in the next game."""
    handovers: tuple[bridge.Handover, ...] = ()
    """When the seats have changed hands in this game."""

    @cached_property
    def text(self) -> str:
        return json.dumps(attrs.asdict(self))

    @cached_property
    def members(self) -> list[Person]:
        return [*filter(None, self.seats), *self.queue]

    @cached_property
    def computers(self) -> list[int]:
        return [seat for seat, person in enumerate(self.seats) if not person or person.replaced]

    @property
    def players(self) -> list[str]:
        """Who makes each seat's moves."""
        return [
            person.name if person and not person.replaced else COMPUTER_NAMES[seat]
            for seat, person in enumerate(self.seats)
        ]

    @property
    def names(self) -> list[str]:
        """As the board and the results show them."""
        return [
            f"{player} (for {person.name})" if person and person.replaced else player
            for player, person in zip(self.players, self.seats, strict=True)
        ]

    def member(self, key: str) -> Person | None:
        return next((person for person in self.members if person.key == key), None)

    def seat_of(self, key: str) -> int | None:
        return next((seat for seat, p in enumerate(self.seats) if p and p.key == key), None)

    def had_lost_seat(self, key: str, version: int) -> bool:
        """Whether that person had lost their seat when the table moved on from `version`."""
        seat = self.seat_of(key)
        afters = [h.after for h in self.handovers if (h.seat, h.version) == (seat, version)]
        return seat is not None and afters[-1:] in ([None], [COMPUTER_NAMES[seat]])

    def with_member(self, person: Person) -> Self:
        objections = {
            "You": "The game calls every player You",
            **{name: f"{name} is the name of a computer player" for name in COMPUTER_NAMES},
            **{other.name: f"The name {other.name} is taken" for other in self.members},
        }
        for name, objection in objections.items():
            if name.casefold() == person.name.casefold():
                raise Refusal("bad_name", f"{objection}; choose another name")
        return self._with_members([*self.members, person])

    def without(self, key: str) -> Self:
        return self._with_members([person for person in self.members if person.key != key])

    def changing(self, key: str, **fields: Any) -> Self:
        def changed(person: Person) -> Person:
            return attrs.evolve(person, **fields) if person.key == key else person

        seats = tuple(person and changed(person) for person in self.seats)
        return attrs.evolve(self, seats=seats, queue=tuple(map(changed, self.queue)))

    def _with_members(self, members: list[Person]) -> Self:
        """Before the first game the seats fill from the top. Later, only the queue changes."""
        if self.match:
            return attrs.evolve(self, queue=tuple(p for p in members if p not in self.seats))
        size = len(self.seats)
        seats = (*members, *[None] * size)[:size]
        return attrs.evolve(self, seats=seats, queue=tuple(members[size:]))


@attrs.frozen
class Situation:
    """A room at one moment."""

    setup: Setup
    position: Position | None
    here: frozenset[str]
    overdue: bool
    """Whether the person to move has been away for long enough."""

    def offers(self, key: str) -> list[str]:
        """The requests that the holder of `key` may make. The room refuses all others."""
        setup, me = self.setup, self.setup.member(key)
        if me is None:
            queueing = sum(person.key in self.here for person in setup.queue)
            return ["Sit"] if queueing < len(self._open_seats()) else []
        playing, decides = me in self._playing(), me in self._deciders()
        allowed = {
            "Stand": not setup.match or me in setup.queue,
            "Start": decides and self.is_over if setup.match else me == self.host,
            "Move": playing,
            "Resign": playing,
            "Replace": decides and self.overdue,
            "Claim": playing and self.overdue,
            "TakeBack": me.replaced and me in self._still_in(),
            "Rematch": self.is_over,
            "Withdraw": self.is_over and me.wants_rematch,
        }
        return [request for request, offered in allowed.items() if offered]

    @property
    def host(self) -> Person | None:
        return next(iter(self._deciders()), None)

    @property
    def is_over(self) -> bool:
        """Nobody need sit through the rest of a game that only computers are playing."""
        return self.position is not None and not self._playing()

    def is_agreed(self, *, without_absent: bool = False) -> bool:
        """Whether the next game should begin. A vote counts only while the voter is here."""
        deciders = self._deciders()
        if not (self.is_over and deciders and all(person.wants_rematch for person in deciders)):
            return False
        return without_absent or all(p in deciders or p.replaced for p in self._seated())

    def viewer(self, key: str) -> int | None:
        """The seat whose view `key` is shown. Those who are not in the game watch it."""
        setup, seat = self.setup, self.setup.seat_of(key)
        left_early = self.position and seat in self.position.out and len(setup.seats) > 2
        return None if left_early or seat in setup.computers else seat

    def admitting(self, name: str, key: str) -> Setup:
        setup = self.setup
        if len(setup.queue) >= len(setup.seats):  # Some of them are away, or no seat is on offer.
            setup = setup.without(next(p.key for p in setup.queue if p.key not in self.here))
        return setup.with_member(Person(name, key, wants_rematch=self.is_over))

    def next_game(self) -> Setup:
        setup = self.setup
        seats = [p and Person(p.name, p.key, replaced=p.key not in self.here) for p in setup.seats]
        queue = [Person(p.name, p.key) for p in setup.queue if p.key in self.here]
        for seat in self._open_seats()[: len(queue)]:
            seats[seat] = queue.pop(0)
        if setup.match:  # Everyone moves along a seat, so that another goes first.
            seats.append(seats.pop(0))
        minded = tuple(
            bridge.Handover(0, 0, seat, person.name, COMPUTER_NAMES[seat])
            for seat, person in enumerate(seats)
            if person and person.replaced
        )
        return attrs.evolve(
            setup, seats=tuple(seats), queue=tuple(queue), match=setup.match + 1, handovers=minded
        )

    def setup_after(self, earlier: Self) -> Setup:
        """The setup, with a note of each seat that has changed hands since `earlier`."""
        if (then := earlier.position) is None:
            return self.setup
        players = zip(earlier._players(), self._players(), strict=True)
        new = [
            bridge.Handover(then.version, then.cursor, seat, before, after)
            for seat, (before, after) in enumerate(players)
            if before and before != after
        ]
        return (
            attrs.evolve(self.setup, handovers=(*self.setup.handovers, *new)) if new else self.setup
        )

    def _players(self) -> list[str | None]:
        out = self.position.out if self.position else {}
        return [None if seat in out else name for seat, name in enumerate(self.setup.players)]

    def _seated(self) -> list[Person]:
        return [person for person in self.setup.seats if person]

    def _still_in(self) -> list[Person]:
        position = self.position
        if position is None or position.mover is None:
            return []
        return [p for seat, p in enumerate(self.setup.seats) if p and seat not in position.out]

    def _playing(self) -> list[Person]:
        return [person for person in self._still_in() if not person.replaced]

    def _deciders(self) -> list[Person]:
        """Those who are here. The queue has a say only when nobody with a seat is."""
        seated = [person for person in self._seated() if person.key in self.here]
        return seated or [person for person in self.setup.queue if person.key in self.here]

    def _open_seats(self) -> list[int]:
        """What the queue may have: the computers' own seats, and then those of the absent."""
        seats = list(enumerate(self.setup.seats))
        absent = [seat for seat, person in seats if person and person.key not in self.here]
        return [seat for seat, person in seats if not person] + absent[::-1]
