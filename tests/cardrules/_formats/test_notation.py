"""Moves as text: `parse_action` and `action_text`."""

from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import debtcycle as dc
import duelcreatures as du
from cardrules import IllegalAction
from debtcycle import Card, Play
from duelcreatures import Tier
from tests.helpers import random_game

HAND = [Card.STEAL_1, Card.STEAL_2, Card.DISCARD, Card.DISCARD, Card.DRAW_2]
VIEWS = {
    dc: dc.view(dc.position(hands=[HAND, [], [], []]), 0),
    du: du.view(
        du.position(
            hands=[[Tier.BRONZE, Tier.GOLD], []],
            lanes=[{}, {3: Tier.GOLD}],
            hero_mana=[10, 0],
            round=5,
            mana=5,
        ),
        0,
    ),
}


@settings(max_examples=15)
@given(data=st.data())
@pytest.mark.parametrize("game", [dc, du])
def test_every_legal_action_is_read_back_from_its_text(game, data):
    rules = data.draw(game.strategies.rules())
    for state, *_ in islice(random_game(game, data.draw(st.integers(0, 99)), rules), 0, 40, 5):
        view = game.view(state, state.to_move)
        for action in game.legal_actions(state):
            assert game.GAME.parse_action(view, game.GAME.action_text(view, action)) == action


@pytest.mark.parametrize("game", [dc, du])
def test_an_actions_english_is_read_too(game):
    for state, *_ in islice(random_game(game, 1), 40):
        view = game.view(state, state.to_move)
        for action in game.legal_actions(state):
            assert game.parse_action(view, game.describe(action)) == action


@pytest.mark.parametrize(
    ("game", "text", "action"),
    [
        (dc, "2", Play(Card.STEAL_2)),
        (dc, "play 3", Play(Card.DISCARD)),
        (dc, "steal x1", Play(Card.STEAL_1)),
        (dc, "steal_2", Play(Card.STEAL_2)),
        (dc, "disc", Play(Card.DISCARD)),
        (dc, ' **"Pass."**\n', dc.Pass()),
        (du, "0 3", du.Summon(0, 3)),
        (du, "0,3", du.Summon(0, 3)),
        (du, "`Summon  0 to lane 3`", du.Summon(0, 3)),
        (du, "summon bronze 2", du.Summon(0, 2)),
        (du, "Summon the Bronze 0 to lane 4", du.Summon(0, 4)),
        (du, "bro 1", du.Summon(0, 1)),
        (du, "attack the gold", du.HeroAttack(3)),
        (du, "a3", du.HeroAttack(3)),
        (du, "attack hero", du.HeroAttack(None)),
        (du, "end", du.EndTurn()),
    ],
)
def test_a_move_can_be_typed_short_or_in_words(game, text, action):
    assert game.parse_action(VIEWS[game], text) == action


@pytest.mark.parametrize(
    ("game", "text", "reason", "words"),
    [
        (dc, "steal", "not_an_action", "Steal x1 or Steal x2"),
        (dc, "5", "not_an_action", "'5' is not a move"),
        (dc, "steal 0.1", "not_an_action", "is not a move"),
        (dc, "gamble 30%", "not_in_hand", "no Gamble 30% card"),
        (dc, "draw", "wrong_phase", "cannot draw"),
        (du, "0", "not_an_action", "and then the lane"),
        (du, "summon bronze", "not_an_action", "and then the lane"),
        (du, "summon silver 1", "not_an_action", "no such Silver in your hand"),
        (du, "summon bronze 15 1", "not_an_action", "no such Bronze in your hand"),
        (du, "summon gold 1", "not_enough_mana", "costs 7 mana"),
        (du, "15", "not_enough_mana", "costs 7 mana"),
        (du, "a", "not_an_action", "Aim the attack"),
        (du, "0 1 2", "not_an_action", "is not a move"),
        (du, "a 1", "lane_empty", "Lane 1 has no enemy"),
        *(
            (game, text, "not_an_action", "not a move")
            for game in (dc, du)
            for text in ("", "\x1b")
        ),
    ],
)
def test_text_that_is_no_legal_move_is_told_why_and_what_may_be_typed(game, text, reason, words):
    with pytest.raises(IllegalAction, match=words) as caught:
        game.parse_action(VIEWS[game], text)
    offers = {
        dc: "play steal_1, play steal_2, play discard, play draw_2, pass",
        du: "summon CARD LANE (CARD is 0; LANE is 0 or 1 or 2 or 3 or 4), "
        "attack 3, attack hero, end",
    }
    why, offer = str(caught.value).split("\n")
    assert (caught.value.reason, offer) == (reason, f"You may type: {offers[game]}")
    assert why.isprintable()


@pytest.mark.parametrize("seat", [1, None])
def test_only_the_seat_to_move_can_type_a_move(game, seat):
    with pytest.raises(IllegalAction, match=r"^It is seat 0's turn$"):
        game.parse_action(game.view(game.new_game(), seat), "1")


def test_own_cards_may_be_named_like_moves_numbers_and_each_other():
    titles = {"pass": None, "1": None, "draw": "Catch 2-2", "twin": "Pass", "\u9f8d": "\U0001f409"}
    cards = {name: dc.CardDesign(count=1, title=title) for name, title in titles.items()}
    hand = [Card.DISCARD, *map(Card, titles)]
    state = dc.position(dc.Rules(players=2, cards=cards), hands=[hand, []])
    view, legal = dc.view(state, 0), dc.legal_actions(state)
    assert tuple(dc.parse_action(view, dc.action_text(view, each)) for each in legal) == legal
    typed = [dc.parse_action(view, text) for text in ("1", "pass", "Catch 2-2", "\U0001f409")]
    assert typed == [Play(Card.DISCARD), dc.Pass(), Play(Card("draw")), Play(Card("\u9f8d"))]


def test_a_creatures_name_is_a_move_unless_its_copies_differ():
    rules = du.Rules(cards={"vampire": du.CardDesign(count=2, title="Count Orlok")})

    def parse(text, second_attack):
        hand = [("vampire", 1, 1, 6), ("vampire", second_attack, 1, 6)]
        return du.parse_action(du.view(du.position(rules, hands=[hand, []]), 0), text)

    assert parse("summon vampire 2", 1) == parse("summon count orlok 2", 1) == du.Summon(20, 2)
    assert parse("summon vampire 21 2", 4) == du.Summon(21, 2)
    with pytest.raises(IllegalAction, match="could be Count Orlok 20 or Count Orlok 21"):
        parse("summon vampire 2", 4)


def test_classes_are_numbered_among_those_on_offer():
    own = {"boss": du.ClassBonus(offered=False), "monk": du.ClassBonus(title="Quiet one")}
    bonuses = {**du.Rules().class_bonuses, **{du.HeroClass(k): row for k, row in own.items()}}
    view = du.view(du.new_game(du.Rules(class_bonuses=bonuses)), 0)
    for text in ("5", "quiet", "choose monk"):
        assert du.parse_action(view, text) == du.ChooseClass(du.HeroClass("monk"))
    with pytest.raises(IllegalAction, match="do not offer the Boss"):
        du.parse_action(view, "boss")
