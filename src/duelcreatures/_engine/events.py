"""What happens in a step, as facts that a frontend can animate."""

from typing import TypeAlias, final

import attrs

from cardrules._core.checks import seat_or_spectator
from duelcreatures._engine.cards import Creature, Hero, HeroClass, Stat, Trigger
from duelcreatures._engine.state import Phase, Result


@final
@attrs.frozen
class ClassChosen:
    """`seat`'s army was rolled. A creature's rolls show only when it is drawn."""

    seat: int
    hero_class: HeroClass
    hero: Hero


@final
@attrs.frozen
class PhaseStarted:
    """A round of the battle began. The first of these ends the choice of classes."""

    round: int
    phase: Phase


@final
@attrs.frozen
class TurnStarted:
    """`seat` is now to move, with this much mana and hero mana. Its creatures are ready."""

    seat: int
    mana: int
    hero_mana: int


@final
@attrs.frozen
class CardDrawn:
    """A card went from the deck to the hand. `creature` is `None` if the viewer may not see it."""

    seat: int
    creature: Creature | None


@final
@attrs.frozen
class Summoned:
    """`seat` paid for `creature`, which went from its hand to `lane`."""

    seat: int
    creature: Creature
    lane: int


@final
@attrs.frozen
class HeroAttacked:
    """`seat` paid `cost` hero mana to aim at `lane`, or at the enemy hero. The hit follows."""

    seat: int
    lane: int | None
    cost: int


@final
@attrs.frozen
class TurnEnded:
    """`seat` ended its turn. Its creatures' hits follow."""

    seat: int


@final
@attrs.frozen
class CreatureHit:
    """`seat`'s creature in `lane` took `damage`, and has `health` left."""

    seat: int
    lane: int
    from_lane: int | None
    """Where the attacker stands; `None` is the enemy hero."""
    damage: int
    health: int


@final
@attrs.frozen
class HeroHit:
    """`seat`'s hero took `damage`, and has `health` left."""

    seat: int
    from_lane: int | None
    """Where the attacker stands; `None` is the enemy hero."""
    damage: int
    health: int


@final
@attrs.frozen
class CreatureDied:
    """`seat`'s creature went from `lane` to the graveyard."""

    seat: int
    creature: Creature
    lane: int


@final
@attrs.frozen
class Fatigued:
    """`seat` could not draw `cards` cards, so its hero took `damage` and has `health` left."""

    seat: int
    cards: int
    damage: int
    health: int


@final
@attrs.frozen
class Triggered:
    """The `trigger` list of the card `name` in `lane` began. With no lane, `name` is a class."""

    seat: int
    lane: int | None
    trigger: Trigger
    name: str


@final
@attrs.frozen
class WardBroken:
    """`seat`'s creature in `lane` lost `ward`, which is why it has just taken 0 damage."""

    seat: int
    lane: int


@final
@attrs.frozen
class CreatureDamaged:
    """An effect dealt `damage` to `seat`'s creature in `lane`, which has `health` left."""

    seat: int
    lane: int
    damage: int
    health: int


@final
@attrs.frozen
class HeroDamaged:
    """An effect dealt `damage` to `seat`'s hero, which has `health` left."""

    seat: int
    damage: int
    health: int


@final
@attrs.frozen
class CreatureChanged:
    """`stat` of `seat`'s creature in `lane` changed by `change`, which made it `creature`."""

    seat: int
    lane: int
    creature: Creature
    stat: Stat
    change: int


@final
@attrs.frozen
class HeroChanged:
    """`stat` of `seat`'s hero changed by `change`, which made it `hero`."""

    seat: int
    hero: Hero
    stat: Stat
    change: int


@final
@attrs.frozen
class ManaGained:
    """`seat`, which is to move, gained `gain` mana, and has `mana`."""

    seat: int
    gain: int
    mana: int


@final
@attrs.frozen
class HeroManaGained:
    """`seat` gained `gain` hero mana from an effect, and has `hero_mana`."""

    seat: int
    gain: int
    hero_mana: int


@final
@attrs.frozen
class GameEnded:
    """The last event of a game."""

    result: Result


Event: TypeAlias = (
    ClassChosen
    | PhaseStarted
    | TurnStarted
    | CardDrawn
    | Summoned
    | HeroAttacked
    | TurnEnded
    | CreatureHit
    | HeroHit
    | CreatureDied
    | Fatigued
    | Triggered
    | WardBroken
    | CreatureDamaged
    | HeroDamaged
    | CreatureChanged
    | HeroChanged
    | ManaGained
    | HeroManaGained
    | GameEnded
)

Log: TypeAlias = list[Event] | None  # None when nobody listens, so that no event is built


def redact(event: Event, seat: int | None) -> Event:
    """`event` as `seat` may see it (DU13). `None` is a spectator."""
    seat = seat_or_spectator(seat, 2)
    if type(event) is CardDrawn and event.seat != seat:
        return CardDrawn(event.seat, None)
    if not isinstance(event, Event):
        raise TypeError(f"{type(event).__name__} is not an event of The Duel of Creatures")
    return event
