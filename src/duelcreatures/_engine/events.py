"""What happens in a step, as facts that a frontend can animate."""

from typing import TypeAlias, final

import attrs

from cardrules._core.checks import seat_or_spectator
from duelcreatures._engine.cards import Creature, Hero, HeroClass, Stat, Trigger
from duelcreatures._engine.state import Phase, Result


@final
@attrs.frozen
class ClassChosen:
    """A class was chosen, and its army rolled. A creature's rolls show only when it is drawn.

    Attributes:
        seat: The seat that chose.
        hero_class: Its class.
        hero: Its hero, as rolled.
    """

    seat: int
    hero_class: HeroClass
    hero: Hero


@final
@attrs.frozen
class PhaseStarted:
    """A round of the battle began. The first of these ends the choice of classes.

    Attributes:
        round: The round, counted from 1.
        phase: Always `Phase.BATTLE`.
    """

    round: int
    phase: Phase


@final
@attrs.frozen
class TurnStarted:
    """A turn began, and the seat's creatures are ready. No event announces the first of a game.

    Attributes:
        seat: The seat that is now to move.
        mana: The mana that it has, which is 0 while it chooses a class.
        hero_mana: The hero mana that it has, with this round's included.
    """

    seat: int
    mana: int
    hero_mana: int


@final
@attrs.frozen
class CardDrawn:
    """A card went from a deck to its hand.

    Attributes:
        seat: The seat that drew it.
        creature: The card, or `None` if the viewer may not see it.
    """

    seat: int
    creature: Creature | None


@final
@attrs.frozen
class Summoned:
    """A creature was paid for, and went from the hand to a lane.

    Attributes:
        seat: Its owner.
        creature: The creature, as it stands there.
        lane: Its lane.
    """

    seat: int
    creature: Creature
    lane: int


@final
@attrs.frozen
class HeroAttacked:
    """A hero attack was paid for. The hit follows.

    Attributes:
        seat: The seat that attacks.
        lane: The lane of the enemy creature that it aims at, or `None` for the enemy hero.
        cost: The hero mana that it paid.
    """

    seat: int
    lane: int | None
    cost: int


@final
@attrs.frozen
class TurnEnded:
    """A seat ended its turn. Its creatures' hits follow.

    Attributes:
        seat: The seat that ended it.
    """

    seat: int


@final
@attrs.frozen
class CreatureHit:
    """A creature was hit by a creature or by the enemy hero.

    Attributes:
        seat: The owner of the creature that was hit.
        lane: Its lane.
        from_lane: The attacker's lane, or `None` if the enemy hero struck.
        damage: The damage that it took.
        health: The health that it has left.
    """

    seat: int
    lane: int
    from_lane: int | None
    damage: int
    health: int


@final
@attrs.frozen
class HeroHit:
    """A hero was hit by a creature, perhaps through `trample`, or by the enemy hero.

    Attributes:
        seat: The seat whose hero was hit.
        from_lane: The attacker's lane, or `None` if the enemy hero struck.
        damage: The damage that it took.
        health: The health that it has left.
    """

    seat: int
    from_lane: int | None
    damage: int
    health: int


@final
@attrs.frozen
class CreatureDied:
    """A creature went from its lane to the graveyard.

    Attributes:
        seat: Its owner.
        creature: The creature, with 0 health.
        lane: The lane that it left.
    """

    seat: int
    creature: Creature
    lane: int


@final
@attrs.frozen
class Fatigued:
    """A hand could not be refilled, which hurt its hero.

    Attributes:
        seat: The seat whose deck is empty.
        cards: How many cards it could not draw.
        damage: The damage that its hero took.
        health: The health that its hero has left.
    """

    seat: int
    cards: int
    damage: int
    health: int


@final
@attrs.frozen
class Triggered:
    """A list of effects began.

    Only own cards and classes bring this event.

    Attributes:
        seat: The owner of the creature or the class.
        lane: Where the creature stands or died, or `None` for a class.
        trigger: `"on_summon"`, `"on_death"` or `"on_turn"`.
        name: The name of the card or the class.
    """

    seat: int
    lane: int | None
    trigger: Trigger
    name: str


@final
@attrs.frozen
class WardBroken:
    """A creature lost its `ward`, which is why it has just taken 0 damage.

    Only own cards and classes bring this event.

    Attributes:
        seat: Its owner.
        lane: Its lane.
    """

    seat: int
    lane: int


@final
@attrs.frozen
class CreatureDamaged:
    """An effect dealt damage to a creature.

    Only own cards and classes bring this event.

    Attributes:
        seat: The creature's owner.
        lane: Its lane.
        damage: The damage that it took.
        health: The health that it has left.
    """

    seat: int
    lane: int
    damage: int
    health: int


@final
@attrs.frozen
class HeroDamaged:
    """An effect dealt damage to a hero.

    Only own cards and classes bring this event.

    Attributes:
        seat: The seat whose hero it is.
        damage: The damage that it took.
        health: The health that it has left.
    """

    seat: int
    damage: int
    health: int


@final
@attrs.frozen
class CreatureChanged:
    """An effect changed one of a creature's stats.

    Only own cards and classes bring this event.

    Attributes:
        seat: The creature's owner.
        lane: Its lane.
        creature: The creature as it is now.
        stat: `"attack"`, `"defence"` or `"health"`.
        change: What the stat gained, which is negative for a loss.
    """

    seat: int
    lane: int
    creature: Creature
    stat: Stat
    change: int


@final
@attrs.frozen
class HeroChanged:
    """An effect, or `drain`, changed one of a hero's stats.

    Only own cards and classes bring this event.

    Attributes:
        seat: The seat whose hero it is.
        hero: The hero as it is now.
        stat: `"attack"`, `"defence"` or `"health"`.
        change: What the stat gained, which is negative for a loss.
    """

    seat: int
    hero: Hero
    stat: Stat
    change: int


@final
@attrs.frozen
class ManaGained:
    """An effect gave mana to the seat to move.

    Only own cards and classes bring this event.

    Attributes:
        seat: That seat.
        gain: What it gained.
        mana: What it has now.
    """

    seat: int
    gain: int
    mana: int


@final
@attrs.frozen
class HeroManaGained:
    """An effect gave hero mana.

    Only own cards and classes bring this event.

    Attributes:
        seat: The seat that gained it.
        gain: What it gained.
        hero_mana: What it has now.
    """

    seat: int
    gain: int
    hero_mana: int


@final
@attrs.frozen
class GameEnded:
    """The last event of a game.

    Attributes:
        result: Who won, and why.
    """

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
    """`event` as `seat` may see it: a card that is hidden from that seat becomes `None`.

    A `seat` of `None` is a spectator.

    Raises:
        TypeError: It is no event of this game.
        ValueError: There is no such seat.
    """
    seat = seat_or_spectator(seat, 2)
    if type(event) is CardDrawn and event.seat != seat:
        return CardDrawn(event.seat, None)
    if not isinstance(event, Event):
        raise TypeError(f"{type(event).__name__} is not an event of The Duel of Creatures")
    return event
