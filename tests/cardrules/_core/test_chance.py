import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import ChanceError, Scripted, TooManyOutcomes, pick
from debtcycle import Card
from tests.helpers import Listener, random_game


class Fixed:
    def __init__(self, *numbers):
        self.numbers = list(numbers)

    def random(self):
        return self.numbers.pop(0)


@pytest.mark.parametrize(
    ("number", "option"), [(0, "b"), (0.2499, "b"), (0.25, "d"), (1 - 2**-53, "d")]
)
def test_options_share_the_unit_interval_by_weight(number, option):
    assert pick(Fixed(number), "letter", "abcde", [0, 1, 0, 3, 0]) == option


def test_a_pick_costs_one_number_even_with_one_option():
    rng = Fixed(0.5, 0.25)
    assert (pick(rng, "letter", "a"), rng.numbers) == ("a", [0.25])


def test_an_rng_and_a_chance_that_wraps_it_play_the_same_step(game):
    for number, (state, action, _, _) in enumerate(random_game(game, 1)):
        direct, wrapped = random.Random(number), random.Random(number)
        assert game.apply(state, action, direct) == game.apply(
            state, action, Scripted(then=wrapped)
        )
        assert direct.getstate() == wrapped.getstate()


def test_a_chance_is_offered_only_what_can_happen():
    chance = Listener()
    assert pick(chance, "letter", "abc", [0, 2, 1]) == "b"
    assert chance.asked == [("letter", ("b", "c"), (2, 1))]


def test_numpys_generator_is_an_rng(game):
    rng, state = np.random.default_rng(1), game.new_game()
    while state.result is None:
        state = game.apply(state, game.legal_actions(state)[0], rng)
    assert game.from_json(game.to_json(state), game.State) == state


@pytest.mark.parametrize("number", [1.0, -0.1, float("nan")])
def test_a_number_out_of_range_is_refused(game, number):
    state = game.new_game()
    with pytest.raises(ChanceError, match="at least 0 and below 1"):
        game.apply(state, game.legal_actions(state)[0], Fixed(number))


def test_a_seed_is_not_an_rng(game):
    state = game.new_game()
    with pytest.raises(TypeError, match=r"needs a random\(\) or pick\(\) method; got 7"):
        game.apply(state, game.legal_actions(state)[0], 7)


def test_a_script_that_is_wrong_or_short_says_so_and_gives_no_event():
    state, events = dc.position(hands=[[Card.DRAW_2], [], [], []]), []
    for script, message in [
        (Scripted(5), "target roll cannot be 5; the options are 1, 2, 3, 4"),
        (Scripted(True), "cannot be True"),
        (Scripted(1, Card.DEBT), "no answer left for the card"),
    ]:
        with pytest.raises(ChanceError, match=message):
            dc.apply(state, dc.Play(Card.DRAW_2), script, on_event=events.append)
    assert events == []


def every_order(game, state, action, answers=(), odds=Fraction(1)):
    """`outcomes` the slow way, through the public interface, each order of draws on its own."""
    chance = Listener()
    after = game.apply(state, action, Scripted(*answers, then=chance))
    if not chance.asked:
        return Counter({after: odds})
    _, options, weights = chance.asked[0]
    found = Counter()
    for option, weight in zip(options, weights, strict=True):
        found += every_order(game, state, action, (*answers, option), odds * weight / sum(weights))
    return found


def test_outcomes_agree_with_walking_every_order_of_draws():
    deck = [Card.DEBT] * 3 + [Card.REVERSE] * 2 + [Card.DISCARD]
    rules = dc.Rules(players=2, lost_gamble_draws=2)
    state = dc.position(rules, hands=[[Card.DRAW_4, Card.GAMBLE_30], []], deck=deck)
    for action in dc.legal_actions(state):
        assert dc.outcomes(state, action) == every_order(dc, state, action)
    gold = [du.Tier.GOLD]
    refill = du.position(du.Rules(hand_size=2), decks=(gold * 4, gold * 3), to_move=1)
    assert du.outcomes(refill, du.EndTurn()) == every_order(du, refill, du.EndTurn())


def test_draw_four_from_a_full_deck_has_exact_odds():
    state = dc.position(hands=[[Card.DRAW_4], [], [], []])
    odds = dc.outcomes(state, dc.Play(Card.DRAW_4))
    (worst,) = (p for after, p in odds.items() if dc.view(after, None).debts[0] == 8)
    assert worst == Fraction(1, 4) * Fraction(45 * 44 * 43 * 42, 119 * 118 * 117 * 116)
    assert sum(odds.values()) == 1


def test_rolling_an_army_has_too_many_outcomes_and_the_limit_is_adjustable():
    with pytest.raises(TooManyOutcomes, match="200,000"):
        du.outcomes(du.new_game(), du.ChooseClass(du.HeroClass.ELF))
    assert len(dc.outcomes(dc.new_game(), dc.Draw(), limit=11)) == 11
    with pytest.raises(TooManyOutcomes):
        dc.outcomes(dc.new_game(), dc.Draw(), limit=10)
    huge = du.position(du.Rules(tiers=du.Rules().tiers.replace(du.Tier.GOLD, count=100)), to_move=1)
    with pytest.raises(TooManyOutcomes):
        du.outcomes(huge, du.EndTurn())


def test_outcomes_refuses_an_illegal_action(game):
    with pytest.raises(game.IllegalAction):
        game.outcomes(game.new_game(), "draw")


@pytest.mark.parametrize(
    ("options", "weights", "cause"),
    [
        ("ab", [0.5, 0.5], "whole numbers"),
        ("ab", [2, -1], "whole numbers"),
        ("ab", [1, float("nan")], "whole numbers"),
        ("ab", [1, float("inf")], "whole numbers"),
        ("ab", [1, "1"], "whole numbers"),
        ("abc", [1, 1], "3 options, but 2 weights"),
        ("ab", [1, 1, 1], "2 options, but 3 weights"),
        ("ab", [], "2 options, but 0 weights"),
        ("ab", [0, 0], "all 0"),
        ("", None, "no options"),
    ],
)
def test_weights_that_give_no_odds_are_refused(options, weights, cause):
    for source in (random.Random(1), Scripted("a")):
        with pytest.raises(ChanceError, match=cause):
            pick(source, "letter", options, weights)


def test_options_and_weights_may_be_arrays_or_booleans():
    assert pick(Scripted(7), "die", np.array([6, 7]), np.array([1, 3])) == 7
    assert pick(random.Random(1), "die", np.array([6, 7]), np.array([0.0, 3.0])) == 7
    assert pick(Scripted(False), "coin", (True, False)) is False
    assert pick(Scripted(np.True_), "coin", (1, True)) is True
