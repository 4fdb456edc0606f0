"""From a view back to a state that it could have come from."""

from cardrules._core.chance import Source, take
from cardrules._core.errors import InvalidState
from duelcreatures._engine.armies import army_designs, roll_creatures
from duelcreatures._engine.cards import BY_ID, Cards, in_id_order
from duelcreatures._engine.state import State
from duelcreatures._engine.views import View


def sample_state(view: View, rng: Source) -> State:
    """A state that gives `view`, with every unseen card rolled and dealt afresh."""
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
