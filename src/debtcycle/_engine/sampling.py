"""From a view back to a state that it could have come from."""

from cardrules._core.chance import Source, draw
from cardrules._core.errors import InvalidState
from debtcycle._engine.piles import DEBTS, pile_of
from debtcycle._engine.state import State
from debtcycle._engine.views import View


def sample_state(view: View, rng: Source) -> State:
    """A state that gives `view`, with the hidden cards dealt at their odds under the deal."""
    rules = view.rules
    hand, discard = pile_of(view.hand, rules, "hand"), pile_of(view.discard, rules, "discard")
    unseen = [n - held - gone for n, held, gone in zip(rules._deck, hand, discard, strict=True)]
    # Drawn debts are public, so every unseen debt is in the deck.
    deck_debts = unseen[DEBTS] + rules.starting_debt * rules.players - sum(view.debts)
    unseen[DEBTS] = 0
    held = sum(view.hand_sizes) - len(view.hand)
    if min(deck_debts, *unseen) < 0 or not 0 <= held <= sum(unseen):
        raise InvalidState("cards", "the view shows more cards than the game has")

    hands = []
    for seat, size in enumerate(view.hand_sizes):
        if seat == view.seat:
            hands.append(hand)
            continue
        dealt = [0] * len(unseen)
        for kind in draw(rng, "card", rules._kinds, unseen, size):
            unseen[kind] -= 1
            dealt[kind] += 1
        hands.append(tuple(dealt))
    unseen[DEBTS] = deck_debts

    return State(
        rules=rules,
        to_move=view.to_move,
        result=view.result,
        round=view.round,
        phase=view.phase,
        direction=view.direction,
        leader=view.leader,
        waiting=sum([1 << seat for seat in view.waiting]),
        plays_left=view.plays_left,
        doubled=view.doubled,
        debts=tuple(view.debts),
        hands=tuple(hands),
        deck=tuple(unseen),
        discard=discard,
    )
