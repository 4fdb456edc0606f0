import numpy as np
import pytest

import debtcycle as game
from debtcycle import Card, Draw, Pass, Play, Rules

RULES = Rules(players=3)
ENCODING = game.envs.encoding(RULES)


def block(view, name):
    return ENCODING.observe(view)[ENCODING.blocks[name].span].tolist()


def table(**fields):
    hands = [[Card.REVERSE], [Card.STEAL_1, Card.STEAL_1, Card.DRAW_4], []]
    discard = [Card.DEBT, *[Card.DISCARD] * 3]
    state = game.position(
        RULES, debts=[2, 4, 8], hands=hands, discard=discard, round=5, to_move=1, **fields
    )
    return game.view(state, 1)


def test_the_published_game_has_47_numbers_and_12_actions():
    assert (game.envs.encoding().size, game.envs.encoding().action_count) == (47, 12)


def test_an_observation_holds_the_documented_numbers():
    view = table(doubled=True, plays_left=2)
    deck = 132 - 14 - 4 - 4
    assert block(view, "table") == pytest.approx([5 / 10, 1, 0, 2 / 2, 1, deck / 120])
    assert block(view, "seats") == [*(1, 0.75, 1, 0, 0), *(2, 0, 0, 1, 0), *(0.5, 0.25, 0, 0, 1)]
    assert block(view, "hand") == [1, 0, 0, 0, 0, 0, 0, 0, 0, 0.5]
    assert block(view, "discard") == pytest.approx([1 / 57, 0, 0, 0, 0, 0, 0, 3 / 15, 0, 0, 0])


def test_seats_are_listed_from_the_viewer_in_the_direction_of_play():
    view = table(direction=-1)
    assert np.multiply(block(view, "seats")[::5], 4).tolist() == [4, 2, 8]
    assert block(view, "table")[2] == 1


def test_a_play_is_numbered_by_its_card_between_draw_and_pass():
    actions = [Draw(), Play(Card.STEAL_1), Play(Card.DRAW_4), Pass()]
    assert [ENCODING.index(table(), action) for action in actions] == [0, 1, 10, 11]
    with pytest.raises(ValueError, match="no index"):
        ENCODING.index(table(), Play(Card.DEBT))


def test_each_own_card_adds_an_action_before_pass_and_a_place_in_the_hand_and_the_discard():
    spree = game.CardDesign(count=4, on_play=[game.Effect(extra_plays=5)])
    rules = Rules(cards={"spree": spree, "audit": game.CardDesign(count=1, on_play=spree.on_play)})
    encoding, hand = game.envs.encoding(rules), [Card("spree")] * 2
    assert (encoding.size, encoding.action_count) == (47 + 4, 12 + 2)
    state = game.position(
        rules, hands=[hand, [], [], []], discard=[Card("audit")], doubled=True, plays_left=5
    )
    view, actions = game.view(state, 0), [Play(Card("audit")), Play(Card("spree")), Pass()]
    assert [encoding.index(view, action) for action in actions] == [11, 12, 13]
    seen = encoding.observe(view)
    assert seen[encoding.blocks["hand"].span][-2:].tolist() == [0, 1]
    assert seen[encoding.blocks["discard"].span][-2:].tolist() == [1, 0]
    assert seen[3] == encoding.high[3] == 5 / 2
