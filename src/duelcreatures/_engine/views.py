"""What a seat may know (DU13), and from that back to a state that it could have come from."""

from typing import Self, final

import attrs

from cardrules._core.card_lists import changed_fields_repr
from cardrules._core.chance import Source, take
from cardrules._core.checks import seat_or_spectator
from cardrules._core.errors import InvalidState
from cardrules._core.lazy import picture_of
from cardrules._core.quick import quick_constructor
from cardrules._core.timeline import ending_meant
from duelcreatures._engine.armies import army_designs, roll_creatures
from duelcreatures._engine.cards import BY_ID, Cards, Creature, Hero, HeroClass, in_id_order
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Ending, Phase, Result, State
from duelcreatures._engine.wounds import survivor_wins


@final
@attrs.frozen(weakref_slot=False)
class Side:
    """What everyone sees of one seat. Until it has chosen a class, its numbers are 0.

    Attributes:
        hero_class: Its class, or `None` until it has chosen.
        hero: Its hero.
        hero_mana: What it has saved for hero attacks.
        lanes: A `Creature` or `None` for each lane.
        graveyard: Its dead creatures, in id order.
        hand_size: How many cards it holds.
        deck_size: How many cards it has left to draw.
    """

    hero_class: HeroClass | None
    hero: Hero
    hero_mana: int
    lanes: tuple[Creature | None, ...]
    graveyard: tuple[Creature, ...] = attrs.field(hash=False)  # Long, and seldom what differs.
    hand_size: int
    deck_size: int


@final
@attrs.frozen(weakref_slot=False)
class View:
    """The table as one seat may know it (DU13). Get one from `view`. A notebook draws it.

    Attributes:
        rules: The rule set of this game.
        seat: Whose view it is, or `None` for a spectator.
        to_move: The seat whose move it is, or `None` once the game is over.
        result: How the game ended, or `None` while it is open.
        round: The round, counted from 1.
        phase: Whether classes are being chosen, or the battle has begun.
        mana: The mana of the seat to move, who may not be the viewer. It is 0 before and after
            the battle.
        hand: The viewer's own cards, in id order.
        sides: A `Side` for each seat. `own` and `enemy` are shortcuts, which are not in the
            JSON.
    """

    rules: Rules = attrs.field(repr=changed_fields_repr)  # Whole, as OpenSpiel observes this repr.
    seat: int | None
    to_move: int | None
    result: Result | None
    round: int
    phase: Phase
    mana: int
    hand: tuple[Creature, ...]
    sides: tuple[Side, Side]

    @property
    def own(self) -> Side:
        """The viewer's side. A spectator looks from seat 0."""
        return self.sides[self.seat or 0]

    @property
    def enemy(self) -> Side:
        """The other side."""
        return self.sides[1 - (self.seat or 0)]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    _repr_svg_ = picture_of


_new_view, _new_side = quick_constructor(View), quick_constructor(Side)


def view(state: State, seat: int | None) -> View:
    """What `seat` may know of `state`, which is safe to hand to a player or a bot.

    Seats count from 0, and `None` is a spectator, who sees no hand.

    Raises:
        ValueError: There is no such seat.
    """
    seat = seat_or_spectator(seat, 2)
    return _new_view(
        rules=state.rules,
        seat=seat,
        to_move=state.to_move,
        result=state.result,
        round=state._round,
        phase=state._phase,
        mana=state._mana,
        hand=() if seat is None else state._hands[seat],
        sides=(_side(state, 0), _side(state, 1)),
    )


def _side(state: State, seat: int) -> Side:
    return _new_side(
        hero_class=state._classes[seat],
        hero=state._heroes[seat],
        hero_mana=state._hero_mana[seat],
        lanes=state._lanes[seat],
        graveyard=state._graveyards[seat],
        hand_size=len(state._hands[seat]),
        deck_size=len(state._decks[seat]),
    )


def result_shown(view: View, told: Result) -> Result | None:
    """DU12: the result by the rules, if the table shows the ending that `told` names."""
    fallen = [side for side in view.sides if not side.hero.health]
    happened = {
        Ending.HERO_DEFEATED: len(fallen) == 1,
        Ending.OUT_OF_CARDS: fallen and not any(side.deck_size for side in fallen),
        Ending.ROUND_LIMIT: not fallen and view.round == view.rules.max_rounds,
    }
    ending = ending_meant(told, happened)
    heroes = view.sides[0].hero, view.sides[1].hero
    return survivor_wins(heroes, ending) if happened[ending] else None


def sample_state(view: View, rng: Source) -> State:
    """Invent a state that gives `view`, as a player that looks ahead needs.

    The hidden cards are rolled and dealt as the rules would do it, by `rng`. Nothing is concluded
    from how the other seats have played.

    Raises:
        cardrules.InvalidState: No state could give this view.
    """
    first, second = view.sides
    hands, decks = zip(_hand_and_deck(view, 0, rng), _hand_and_deck(view, 1, rng), strict=True)
    return State(
        rules=view.rules,
        to_move=view.to_move,
        result=view.result,
        round=view.round,
        phase=view.phase,
        mana=view.mana,
        classes=(first.hero_class, second.hero_class),
        heroes=(first.hero, second.hero),
        hero_mana=(first.hero_mana, second.hero_mana),
        lanes=(tuple(first.lanes), tuple(second.lanes)),
        hands=hands,
        decks=decks,
        graveyards=(tuple(first.graveyard), tuple(second.graveyard)),
    )


def _hand_and_deck(view: View, seat: int, rng: Source) -> tuple[Cards, Cards]:
    side = view.sides[seat]
    if side.hero_class is None:
        return (), ()
    known = tuple(view.hand) if seat == view.seat else ()
    seen = {card.id for card in (*known, *side.lanes, *side.graveyard) if card is not None}
    designs = army_designs(view.rules, seat, side.hero_class)
    unseen = roll_creatures([design for design in designs if design.id not in seen], rng)
    if seat == view.seat:
        return known, tuple(unseen)
    if not 0 <= side.hand_size <= len(unseen):
        raise InvalidState(f"sides[{seat}].hand_size", f"must be from 0 to {len(unseen)}")
    hand = take(rng, "card", unseen, BY_ID, side.hand_size)
    return in_id_order(hand), tuple(unseen)
