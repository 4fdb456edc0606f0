"""The order in which the expert's playouts draw their cards."""

from collections import Counter

import duelcreatures as du
from cardrules._fast.compiling import entry, template
from cardrules._fast.kernels import options_for
from duelcreatures import EndTurn, Tier
from duelcreatures import _kernels as kernels
from duelcreatures._kernels.step import make_move_with


@template
def step_in_order(board, rules, move, luck):
    make_move_with(board, rules, move, luck)


def ended(state, luck):
    board, rules = kernels.pack_state(state)[0], state.rules
    move = kernels.pack_action(rules, EndTurn())
    entry(step_in_order, kernels)(board, options_for(kernels, rules)[0], move, luck)
    return kernels.unpack_state(board, rules)


def drawn(state, seat, luck):
    return set(du.view(ended(state, luck), seat).hand) - set(du.view(state, seat).hand)


def test_a_seat_meets_the_same_cards_however_many_each_seat_has_summoned():
    five = [Tier.SILVER] * 5
    sparing = du.position(hands=[five, five], to_move=1)
    lavish = du.position(hands=[five[:3], five], graveyards=[five[:2], []], to_move=1)
    for luck in range(30):
        assert [len(drawn(state, 0, luck)) for state in (sparing, lavish)] == [1, 3]
        assert drawn(sparing, 0, luck) < drawn(lavish, 0, luck)
        assert drawn(sparing, 1, luck) == drawn(lavish, 1, luck)


def test_every_card_of_a_deck_is_as_likely_to_be_on_top():
    state = du.position(hands=[[Tier.SILVER] * 5] * 2, to_move=1)
    tops = Counter(card.id for luck in range(1500) for card in drawn(state, 0, luck))
    assert len(tops) == 15
    assert all(60 < count < 140 for count in tops.values())  # 100, give or take four deviations


def test_nothing_is_drawn_before_the_round_ends():
    assert drawn(du.position(to_move=0), 0, 1) == set()


def test_each_card_that_a_deck_cannot_give_still_costs_one_health():
    state = du.position(decks=[[Tier.GOLD] * 2, None], to_move=1)
    before, after = (du.view(each, 0).own for each in (state, ended(state, 1)))
    assert (after.hand_size, before.hero.health - after.hero.health) == (2, 4)
