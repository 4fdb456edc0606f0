"""Own cards, clause by clause. Expected values come from docs/debt-cycle.md."""

from fractions import Fraction
from functools import reduce

import pytest

import debtcycle as dc
from debtcycle import Card, CardDesign, Draw, Effect, Ending, Pass, Play, Rules
from tests import helpers

OWN = Card("own")
DEBT, DISCARD, DOUBLE, REVERSE = Card.DEBT, Card.DISCARD, Card.DOUBLE_TURNS, Card.REVERSE


def holding(*effects, hands=((OWN,), (), (), ()), options=None, **details):
    rules = Rules(cards={"own": CardDesign(count=3, on_play=effects)}, **(options or {}))
    return dc.position(rules, hands=hands, **details)


def play(state, *answers):
    """Seat 0's view after it plays the card. Every viewer's `follow` must keep up."""
    after, events = helpers.step(dc, state, Play(OWN), *answers)
    for seat in (None, 0, 1, 2):
        told = [dc.redact(event, seat) for event in events]
        assert reduce(dc.follow, told, dc.view(state, seat)) == dc.view(after, seat)
    assert dc.from_data(dc.to_data(after), dc.State) == after
    return dc.view(after, 0)


def test_dc13_own_cards_join_the_deck_after_the_published_ones_and_in_order_of_name():
    cards = {"Steal x3": CardDesign(count=4), "audit": CardDesign(count=3)}
    listener = helpers.Listener()
    dc.apply(dc.new_game(Rules(cards=cards)), Draw(), listener)
    ((_, options, weights),) = listener.asked
    assert options == (*Card, Card("audit"), Card("steal_x3"))
    assert weights[-2:] == (3, 4)
    assert dc.to_data(Play(options[-1])) == {"type": "Play", "card": "steal_x3"}


def test_dc13_endings_wait_for_the_whole_card_and_all_without_debt_share_the_win():
    after = play(holding(Effect(discard_debt=4), Effect(draw=1)), DEBT)
    assert (after.debts, after.result) == ((1, 4, 4, 4), None)
    result = play(holding(Effect(discard_debt=2, to="others"), debts=(1, 2, 3, 1))).result
    assert (result.winners, result.reason) == ((1, 3), Ending.DEBT_FREE)


def test_dc13_the_example_of_an_audit():
    audit = holding(Effect(draw=1, to="others"), Effect(discard_debt=2, odds=4))
    after = play(audit, DEBT, REVERSE, DEBT, 4)
    assert (after.debts, after.hand_sizes) == ((2, 5, 4, 5), (0, 0, 1, 0))
    assert after.discard == (DEBT, DEBT, OWN)


@pytest.mark.parametrize(
    ("to", "direction", "answers", "debts"),
    [
        ("self", 1, (), (4, 3, 5, 3)),
        ("rolled", 1, (2,), (5, 3, 4, 3)),
        ("rolled", -1, (1,), (5, 3, 5, 2)),
        ("next", 1, (), (5, 2, 5, 3)),
        ("next", -1, (), (5, 3, 5, 2)),
        ("others", 1, (), (5, 2, 4, 2)),
        ("everyone", 1, (), (4, 2, 4, 2)),
        ("fewest_debts", 1, (), (5, 2, 5, 3)),
        ("fewest_debts", -1, (), (5, 3, 5, 2)),
    ],
)
def test_dc14_an_effect_reaches_each_target(to, direction, answers, debts):
    state = holding(Effect(discard_debt=1, to=to), debts=(5, 3, 5, 3), direction=direction)
    assert play(state, *answers).debts == debts


def test_dc14_the_player_is_never_the_one_with_the_fewest_debts():
    state = holding(Effect(discard_debt=1, to="fewest_debts"), debts=(2, 5, 4, 5))
    assert play(state).debts == (2, 5, 3, 5)


def test_dc14_debts_are_given_in_order_while_they_last():
    assert play(holding(Effect(give_debt=3, to="everyone"), direction=-1)).debts == (0, 4, 5, 7)


def test_dc14_each_effect_has_its_own_roll():
    give = Effect(give_debt=1, to="rolled")
    assert play(holding(give, give, give), 1, 4, 3).debts == (2, 5, 4, 5)


def test_dc14_swaps_follow_one_another():
    state = holding(Effect(swap_debts=True, to="everyone"), debts=(1, 2, 3, 4))
    assert play(state).debts == (4, 1, 2, 3)


def test_dc14_a_taken_card_is_a_pick_by_counts_that_only_the_two_seats_see():
    hands = (OWN, DOUBLE), (REVERSE, DISCARD, DISCARD), (), ()
    state, listener = holding(Effect(take_card=1, to="everyone"), hands=hands), helpers.Listener()
    events = []
    dc.apply(state, Play(OWN), listener, on_event=events.append)
    assert listener.asked == [("taken card", (REVERSE, DISCARD), (1, 2))]
    assert sorted(dc.outcomes(state, Play(OWN)).values()) == [Fraction(1, 3), Fraction(2, 3)]
    seen = [dc.redact(events[1], seat).card for seat in (0, 1, 2, None)]
    assert seen == [REVERSE, REVERSE, None, None]
    greedy = holding(Effect(take_card=9, to="next"), hands=hands)
    assert play(greedy, DISCARD, REVERSE, DISCARD).hand == (REVERSE, DISCARD, DISCARD, DOUBLE)


def test_dc14_a_draw_takes_what_is_left():
    after = play(holding(Effect(draw=2, to="others"), deck=[DEBT] * 3), DEBT, DEBT, DEBT)
    assert (after.debts, after.result.reason) == ((4, 6, 5, 4), Ending.DECK_EMPTY)


def test_dc14_a_reverse_turns_the_effects_after_it():
    after = play(holding(Effect(reverse=True), Effect(give_debt=1, to="next")))
    assert (after.debts, after.to_move) == ((3, 4, 4, 5), 3)


def test_dc14_a_lost_gamble_rolls_no_target_draws_and_lets_later_effects_happen():
    effects = Effect(give_debt=2, to="rolled", odds=4), Effect(discard_debt=1)
    state = holding(*effects, options={"lost_gamble_draws": 1})
    assert play(state, 5, DEBT).debts == (4 + 1 - 1, 4, 4, 4)
    assert play(state, 4, 1).debts == (4 - 2 - 1, 6, 4, 4)


def test_dc14_a_turn_is_extended_only_once():
    state = holding(Effect(extra_plays=3), hands=((OWN, OWN, DOUBLE, DISCARD), (), (), ()))
    assert play(state).plays_left == 3
    for first in (OWN, DOUBLE):
        extended, _ = helpers.step(dc, state, Play(first))
        assert dc.legal_actions(extended) == (Play(DISCARD), Pass())
        assert helpers.refusal(dc, extended, Play(OWN))[0] == "already_doubled"


def test_dc14_a_gamble_for_plays_extends_the_turn_only_if_it_is_won():
    state = holding(Effect(extra_plays=3, odds=5))
    assert (play(state, 5).to_move, play(state, 5).plays_left) == (0, 3)
    assert (play(state, 6).to_move, play(state, 6).doubled) == (1, False)


def test_a_card_reads_as_its_effects():
    rules = holding(Effect(draw=1, to="others"), Effect(discard_debt=2, odds=4)).rules
    text = "Each other player draws 1 card. Roll a d10: on 4 or less, discard 2 debts."
    assert dc.describe(OWN, rules) == text
