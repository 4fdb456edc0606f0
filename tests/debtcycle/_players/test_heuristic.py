"""The players judge a card by what it does."""

import random

import pytest

import debtcycle as game
from debtcycle import Card, CardDesign, Effect, Pass, Play, Rules
from debtcycle.agents import heuristic, win_chance

NEW = Card("new")


def turn(effects, debts, also=(), rivals_hold=(), **fields):
    rules = Rules(cards={"new": CardDesign(count=3, on_play=effects)})
    hands = [[NEW, *also], rivals_hold, [], []]
    state = game.position(rules, debts=debts, hands=hands, **fields)
    return game.view(state, 0), game.legal_actions(state), random.Random(0)


SWAP = Effect(swap_debts=True, to="next")


@pytest.mark.parametrize(
    ("effects", "debts"),
    [
        ([Effect(give_debt=3, to="rolled")], [4, 4, 4, 4]),
        ([Effect(discard_debt=2)], [4, 4, 4, 4]),
        ([Effect(draw=1), Effect(discard_debt=3)], [4, 4, 4, 4]),
        ([Effect(give_debt=1, to="others")], [4, 4, 4, 4]),
        ([Effect(discard_debt=3, to="everyone")], [3, 4, 4, 4]),
        ([SWAP], [5, 2, 6, 6]),
        ([Effect(swap_debts=True, to="fewest_debts")], [5, 6, 2, 6]),
    ],
)
def test_it_prefers_a_better_card_that_it_has_never_seen(effects, debts):
    assert heuristic(*turn(effects, debts, also=[Card.DISCARD])) == Play(NEW)


@pytest.mark.parametrize(
    ("effects", "debts"),
    [
        ([Effect(draw=4)], [4, 4, 4, 4]),
        ([Effect(draw=4)], [9, 1, 1, 1]),
        ([Effect(discard_debt=2, to="others")], [4, 4, 4, 4]),
        ([Effect(discard_debt=1, to="everyone")], [4, 4, 1, 4]),
        ([Effect(discard_debt=1), Effect(discard_debt=3, to="others")], [4, 4, 4, 4]),
        ([SWAP], [2, 5, 1, 1]),
        ([Effect(reverse=True), SWAP], [4, 1, 4, 6]),
        ([Effect(discard_debt=9), SWAP], [2, 5, 5, 5]),
        ([Effect(take_card=1, to="next")], [4, 4, 4, 4]),
        ([Effect(give_debt=3, to="self")], [4, 4, 4, 4]),
        ([Effect(extra_plays=3)], [4, 4, 4, 4]),
    ],
)
def test_it_holds_a_card_that_would_hurt_it_or_do_nothing(effects, debts):
    assert heuristic(*turn(effects, debts)) == Pass()


def test_it_aims_in_the_current_direction():
    assert heuristic(*turn([SWAP], [4, 6, 6, 2], direction=-1)) == Play(NEW)


def test_it_takes_cards_when_there_are_some():
    taking = turn([Effect(take_card=1, to="next")], [4] * 4, rivals_hold=[Card.REVERSE])
    assert heuristic(*taking) == Play(NEW)


def test_it_extends_a_turn_that_it_can_fill_unless_it_can_win_at_once():
    longer, cards = [Effect(extra_plays=3)], [Card.DISCARD, Card.GAMBLE_50]
    assert heuristic(*turn(longer, [4] * 4, also=cards)) == Play(NEW)
    assert heuristic(*turn(longer, [1, 4, 4, 4], also=cards)) == Play(Card.DISCARD)


def test_it_takes_a_risk_only_when_time_is_short():
    lottery = [Effect(draw=3, to="rolled")]
    assert heuristic(*turn(lottery, [4, 3, 4, 4], round=2)) == Pass()
    assert heuristic(*turn(lottery, [4, 3, 4, 4], round=10)) == Play(NEW)


def test_the_network_sees_what_an_own_card_in_the_hand_would_do():
    def chance(effect):
        return win_chance(turn([effect], [5, 4, 4, 4], round=5)[0])

    assert chance(Effect(discard_debt=5)) > 0.9
    assert chance(Effect(discard_debt=2)) > chance(Effect(discard_debt=2, to="others")) + 0.05


def test_the_expert_finds_a_win_in_two_plays_that_the_heuristic_misses():
    # Reversing first turns the swap on the leader, in the last turn of the game.
    rules = Rules(players=3, cards={"new": CardDesign(count=1, on_play=[SWAP])})
    state = game.position(
        rules,
        round=10,
        debts=[4, 5, 1],
        hands=[[NEW, Card.REVERSE], [], []],
        waiting=[],
        doubled=True,
        plays_left=2,
    )
    asked = game.view(state, 0), game.legal_actions(state), random.Random(0)
    assert heuristic(*asked) == Pass()
    assert next(iter(game.agents.Expert().estimate(*asked).items())) == (Play(Card.REVERSE), 1)
    assert game.agents.Expert()(*asked) == Play(Card.REVERSE)
