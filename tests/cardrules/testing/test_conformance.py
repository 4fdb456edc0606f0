"""The suite must be able to fail."""

import attrs
import pytest

import debtcycle as dc
from cardrules.testing import check_game
from examples import third_game


def accepts_anything(state, action, rng, *, on_event=None):
    legal = third_game.legal_actions(state)
    return third_game.apply(state, action, rng, on_event=on_event) if action in legal else state


def forgets_the_rolls(view, rng):
    state = third_game.sample_state(view, rng)
    return attrs.evolve(state, rolls=tuple((1,) * len(own) for own in state.rolls))


@pytest.mark.parametrize(
    ("fault", "promise"),
    [
        ({"apply": accepts_anything}, "apply refuses"),
        ({"legal_actions": lambda state: third_game.legal_actions(state) * 2}, "no duplicates"),
        ({"sample_state": forgets_the_rolls}, "a sampled state gives"),
        ({"redact": lambda event, seat: event}, "the same events"),
        ({"follow": lambda view, event: view}, "gives the true view"),
    ],
)
def test_the_suite_catches_a_faulty_game(fault, promise):
    with pytest.raises(AssertionError, match=f"broken promise: .*{promise}"):
        check_game(attrs.evolve(third_game.GAME, **fault), examples=10)


def test_the_suite_sees_a_secret_in_an_event(game):
    with pytest.raises(AssertionError, match="states with one view give that seat the same events"):
        check_game(attrs.evolve(game.GAME, redact=lambda event, seat: event), examples=3)


def tells_a_hidden_card(state, action, rng, *, on_event=None):
    after = dc.apply(state, action, rng, on_event=on_event)
    if on_event is not None and isinstance(action, dc.Pass):
        on_event(dc.CardPlayed(0, max(dc.view(after, 0).hand, default=dc.Card.DEBT)))
    return after


def test_the_suite_sees_an_event_that_tells_what_was_hidden_before():
    fields = attrs.fields(type(dc.GAME))
    leaky = attrs.evolve(dc.GAME, apply=tells_a_hidden_card, follow=fields.follow.default)
    with pytest.raises(AssertionError, match=r"the same events|a preview is the start"):
        check_game(leaky, examples=30)
