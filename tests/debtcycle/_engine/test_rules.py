"""The Debt Cycle, clause by clause. Expected values come from docs/debt-cycle.md."""

from collections import Counter
from fractions import Fraction
from functools import partial

import pytest

import debtcycle as dc
from cardrules import InvalidRules
from debtcycle import Card, Draw, Ending, Pass, Phase, Play, Rules, position
from tests import helpers

step = partial(helpers.step, dc)
refusal = partial(helpers.refusal, dc)
DEBT, DISCARD, DOUBLE, REVERSE = Card.DEBT, Card.DISCARD, Card.DOUBLE_TURNS, Card.REVERSE


def table(state, seat=None):
    return dc.view(state, seat)


def holding(*cards, seat=0, rules=None, **details):
    rules = rules or Rules()
    hands = [cards if other == seat else () for other in range(rules.players)]
    return position(rules, hands=hands, to_move=seat, **details)


def next_turns(state, count):
    """The seats that move from here, if nobody plays a card."""
    seats = []
    for _ in range(count):
        seats.append(state.to_move)
        drawing = table(state).phase is Phase.DRAW
        state, _ = step(state, Draw(), DEBT) if drawing else step(state, Pass())
    return seats


def test_dc1_two_to_eight_players_sit_from_seat_zero():
    assert len(table(dc.new_game()).debts) == 4
    for players in (2, 8):
        state = dc.new_game(Rules(players=players))
        assert next_turns(state, players + 1) == [*range(players), 0]
    for players in (1, 9):
        with pytest.raises(InvalidRules, match="players"):
            Rules(players=players)


def test_dc2_the_deck_has_120_cards_of_eleven_kinds():
    assert {str(card): count for card, count in Rules().deck.items()} == {
        "Debt": 45,
        "Steal x1": 8,
        "Steal x2": 5,
        "Reverse": 6,
        "Gamble 30%": 15,
        "Gamble 50%": 8,
        "Gamble 70%": 4,
        "Discard": 15,
        "Double Turns": 6,
        "Draw x2": 5,
        "Draw x4": 3,
    }
    assert table(dc.new_game()).deck_size == 120


def test_dc2_a_card_is_drawn_at_its_share_of_the_deck():
    odds = dc.outcomes(dc.new_game(), Draw())
    by_hand = {table(state, 0).hand: chance for state, chance in odds.items()}
    assert len(by_hand) == 11
    assert by_hand[()] == Fraction(45, 120)
    assert by_hand[(Card.DRAW_4,)] == Fraction(3, 120)


def test_dc2_a_debt_cannot_be_played():
    assert refusal(holding(), Play(DEBT)) == ("unplayable_card", "A Debt cannot be played")


def test_dc2_discard_sheds_one_debt():
    after, events = step(holding(DISCARD, seat=1), Play(DISCARD))
    assert table(after).debts == (4, 3, 4, 4)
    assert table(after).discard == (DEBT, DISCARD)
    assert events == [dc.CardPlayed(1, DISCARD), dc.DebtDiscarded(1), dc.TurnStarted(2)]


@pytest.mark.parametrize(("card", "count"), [(Card.DRAW_2, 2), (Card.DRAW_4, 4)])
def test_dc2_a_draw_card_makes_its_target_draw(card, count):
    drawn = [REVERSE] + [DEBT] * (count - 1)
    after, events = step(holding(card), Play(card), 2, *drawn)
    assert table(after).debts == (4, 4, 3 + count, 4)
    assert table(after, 2).hand == (REVERSE,)
    assert events[1:-1] == [dc.TargetRolled(0, 2, 2), *(dc.CardDrawn(2, c) for c in drawn)]


def test_dc3_four_players_start_with_136_cards():
    start = table(dc.new_game())
    assert (start.debts, start.hand_sizes, start.discard) == ((4,) * 4, (0,) * 4, ())
    assert start.deck_size + sum(start.debts) == 136
    assert table(dc.new_game(Rules(starting_debt=7))).debts == (7,) * 4


def test_dc4_a_round_is_a_draw_phase_and_then_a_play_phase():
    state, seen = dc.new_game(Rules(players=2)), []
    for move in [(Draw(), DEBT), (Draw(), REVERSE), (Pass(),), (Pass(),), (Draw(), DEBT)]:
        view = table(state)
        seen.append((view.round, view.phase, view.to_move, view.plays_left, view.waiting))
        state, events = step(state, *move)
    assert seen == [
        (1, Phase.DRAW, 0, 0, (1,)),
        (1, Phase.DRAW, 1, 0, ()),
        (1, Phase.PLAY, 0, 1, (1,)),
        (1, Phase.PLAY, 1, 1, ()),
        (2, Phase.DRAW, 0, 0, (1,)),
    ]
    assert events == [dc.CardDrawn(0, DEBT), dc.TurnStarted(1)]
    assert (table(state).debts, table(state, 1).hand) == ((6, 4), (REVERSE,))


def test_dc4_a_new_phase_is_announced():
    _, events = step(holding(seat=3), Pass())
    assert events == [dc.Passed(3), dc.PhaseStarted(2, Phase.DRAW), dc.TurnStarted(0)]


def test_dc4_each_phase_has_its_own_moves():
    drawing = holding(DISCARD, phase=Phase.DRAW)
    assert dc.legal_actions(drawing) == (Draw(),)
    must_draw = ("wrong_phase", "You must draw a card in the draw phase")
    assert refusal(drawing, Pass()) == refusal(drawing, Play(DISCARD)) == must_draw
    assert refusal(holding(), Draw()) == ("wrong_phase", "You cannot draw in the play phase")


def test_dc4_action_cards_keep_without_limit():
    state = holding(*[DISCARD] * 15, phase=Phase.DRAW)
    after, _ = step(state, Draw(), REVERSE)
    assert table(after, 0).hand == (REVERSE, *[DISCARD] * 15)


def test_dc5_a_turn_is_one_card_or_a_pass():
    state = holding(DISCARD, DISCARD, REVERSE)
    assert dc.legal_actions(state) == (Play(REVERSE), Play(DISCARD), Pass())
    after, _ = step(state, Play(DISCARD))
    assert (after.to_move, table(after, 0).hand) == (1, (REVERSE, DISCARD))
    assert refusal(state, Play(Card.STEAL_1)) == ("not_in_hand", "You have no Steal x1 card")


def test_dc5_must_play_allows_a_pass_only_with_nothing_to_play():
    rules = Rules(must_play=True)
    state = holding(REVERSE, rules=rules)
    assert dc.legal_actions(state) == (Play(REVERSE),)
    assert refusal(state, Pass()) == ("must_play", "You must play a card when you can")
    for stuck in (holding(rules=rules), holding(DOUBLE, rules=rules, doubled=True)):
        assert dc.legal_actions(stuck) == (Pass(),)
        assert step(stuck, Pass())[0].to_move == 1


@pytest.mark.parametrize(
    ("direction", "roll", "debts"),
    [(1, 1, (4, 3, 5, 4)), (1, 3, (5, 3, 4, 4)), (-1, 1, (5, 3, 4, 4)), (-1, 3, (4, 3, 5, 4))],
)
def test_dc6_the_roll_counts_seats_in_the_current_direction(direction, roll, debts):
    after, _ = step(holding(Card.STEAL_1, seat=1, direction=direction), Play(Card.STEAL_1), roll)
    assert table(after).debts == debts


def test_dc6_the_top_roll_lands_on_the_player():
    after, events = step(holding(Card.STEAL_2), Play(Card.STEAL_2), 4)
    assert table(after).debts == (4, 4, 4, 4)
    assert events[1:] == [dc.TargetRolled(0, 4, 0), dc.TurnStarted(1)]
    after, _ = step(holding(Card.DRAW_2), Play(Card.DRAW_2), 4, DEBT, DEBT)
    assert table(after).debts == (6, 4, 4, 4)


@pytest.mark.parametrize(("self_target", "faces"), [(True, (1, 2, 3, 4)), (False, (1, 2, 3))])
def test_dc6_without_self_target_the_die_stops_one_short(self_target, faces):
    chance = helpers.Listener()
    state = holding(Card.STEAL_1, rules=Rules(self_target=self_target))
    dc.apply(state, Play(Card.STEAL_1), chance)
    assert chance.asked == [("target roll", faces, (1,) * len(faces))]


@pytest.mark.parametrize(("held", "given"), [(4, 2), (2, 2), (1, 1)])
def test_dc7_a_player_gives_no_more_than_they_hold(held, given):
    after, events = step(holding(Card.STEAL_2, debts=(held, 4, 4, 4)), Play(Card.STEAL_2), 1)
    assert table(after).debts == (held - given, 4 + given, 4, 4)
    assert dc.DebtsGiven(0, 1, given) in events


@pytest.mark.parametrize(
    ("card", "top"), [(Card.GAMBLE_30, 3), (Card.GAMBLE_50, 5), (Card.GAMBLE_70, 7)]
)
def test_dc8_a_gamble_wins_on_a_low_enough_d10(card, top):
    won, events = step(holding(card), Play(card), top)
    assert events[1:3] == [dc.GambleRolled(0, top, True), dc.DebtDiscarded(0)]
    lost, events = step(holding(card), Play(card), top + 1)
    assert events[1:] == [dc.GambleRolled(0, top + 1, False), dc.TurnStarted(1)]
    assert (table(won).debts[0], table(lost).debts[0], table(lost).discard) == (3, 4, (card,))
    odds = dc.outcomes(holding(card), Play(card))
    assert odds == {won: Fraction(top, 10), lost: Fraction(10 - top, 10)}


def test_dc8_a_lost_gamble_can_cost_draws():
    state = holding(Card.GAMBLE_30, seat=2, rules=Rules(lost_gamble_draws=2))
    lost, _ = step(state, Play(Card.GAMBLE_30), 10, DEBT, DEBT)
    won, _ = step(state, Play(Card.GAMBLE_30), 1)
    assert (table(lost).debts[2], table(won).debts[2]) == (6, 3)


def test_dc9_after_a_reverse_every_seat_still_has_one_turn():
    after, events = step(holding(REVERSE, seat=1), Play(REVERSE))
    assert events[1:] == [dc.Reversed(-1), dc.TurnStarted(3)]
    assert next_turns(after, 10) == [3, 2, 0, 3, 2, 1, 0, 3, 2, 1]


def test_dc9_a_second_reverse_turns_play_back():
    after, _ = step(holding(REVERSE, direction=-1), Play(REVERSE))
    assert next_turns(after, 4) == [1, 2, 3, 0]


def test_dc9_a_restarting_reverse_gives_everyone_else_a_turn_and_the_lead():
    after, _ = step(holding(REVERSE, seat=1, rules=Rules(reverse_restarts=True)), Play(REVERSE))
    assert next_turns(after, 11) == [0, 3, 2, 1, 0, 3, 2, 1, 0, 3, 2]


def test_dc9_the_direction_flips_before_the_second_play():
    state, _ = step(holding(REVERSE, Card.STEAL_1, doubled=True), Play(REVERSE))
    after, _ = step(state, Play(Card.STEAL_1), 1)
    assert table(after).debts == (3, 4, 4, 5)


def test_dc10_double_turns_gives_two_more_plays():
    state, seen = holding(DOUBLE, *[DISCARD] * 3), []
    for card in (DOUBLE, DISCARD, DISCARD):
        state, _ = step(state, Play(card))
        seen.append((state.to_move, table(state).plays_left, table(state).doubled))
    assert seen == [(0, 2, True), (0, 1, True), (1, 1, False)]


def test_dc10_neither_play_may_be_another_double_turns():
    first, _ = step(holding(DOUBLE, DOUBLE, DISCARD), Play(DOUBLE))
    second, _ = step(first, Play(DISCARD))
    for state in (first, second):
        assert refusal(state, Play(DOUBLE))[0] == "already_doubled"


def test_dc10_a_pass_gives_up_the_plays_that_remain():
    assert step(holding(DISCARD, doubled=True), Pass())[0].to_move == 1


@pytest.mark.parametrize("seat", range(4))
def test_dc11_a_player_with_no_debt_wins_at_once(seat):
    debts = [1 if other == seat else 4 for other in range(4)]
    after, events = step(holding(DISCARD, seat=seat, debts=debts, doubled=True), Play(DISCARD))
    payoffs = tuple(float(other == seat) for other in range(4))
    assert after.result == dc.Result((seat,), payoffs, Ending.DEBT_FREE)
    assert (after.result.winner, after.to_move) == (seat, None)
    assert events[-1] == dc.GameEnded(after.result)
    assert (table(after).plays_left, table(after).waiting, table(after).doubled) == (0, (), False)


@pytest.mark.parametrize("seat", range(4))
def test_dc11_the_least_debt_wins_at_the_other_endings(seat):
    debts = [2 if other == seat else 4 for other in range(4)]
    payoffs = tuple(float(other == seat) for other in range(4))
    emptied, _ = step(position(debts=debts, deck=[REVERSE], phase=Phase.DRAW), Draw(), REVERSE)
    assert emptied.result == dc.Result((seat,), payoffs, Ending.DECK_EMPTY)
    timed_out, events = step(position(debts=debts, round=10, to_move=3), Pass())
    assert timed_out.result == dc.Result((seat,), payoffs, Ending.ROUND_LIMIT)
    assert events == [dc.Passed(3), dc.GameEnded(timed_out.result)]


def test_dc11_tied_players_share_the_win():
    after, _ = step(position(debts=(3, 5, 3, 3), round=10, to_move=3), Pass())
    assert (after.result.winners, after.result.winner) == ((0, 2, 3), None)
    assert after.result.payoffs == (1 / 3, 0, 1 / 3, 1 / 3)


def test_dc11_a_forced_draw_takes_what_is_left_and_outranks_the_round_limit():
    state = holding(Card.DRAW_4, seat=3, deck=[DEBT, DEBT], round=10)
    after, _ = step(state, Play(Card.DRAW_4), 1, DEBT, DEBT)
    assert (table(after).debts, after.result.reason) == ((6, 4, 4, 4), Ending.DECK_EMPTY)


def test_dc11_no_debt_outranks_the_other_endings():
    after, _ = step(holding(DISCARD, seat=3, debts=(4, 4, 4, 1), round=10), Play(DISCARD))
    assert after.result.reason is Ending.DEBT_FREE
    assert position(debts=(0, 4, 4, 4), deck=[]).result.reason is Ending.DEBT_FREE


def test_dc11_the_last_round_is_played_in_full_and_none_means_no_limit():
    assert step(position(round=10, to_move=3, phase=Phase.DRAW), Draw(), DEBT)[0].result is None
    assert step(position(round=9, to_move=3), Pass())[0].result is None
    assert step(position(Rules(max_rounds=None), round=10, to_move=3), Pass())[0].result is None
    assert step(position(Rules(max_rounds=1), to_move=3), Pass())[0].result is not None


def test_dc12_only_the_kinds_in_a_hand_are_private():
    one = position(hands=[[DISCARD], [REVERSE, DOUBLE], [], []])
    other = position(hands=[[DISCARD], [Card.DRAW_2, Card.DRAW_4], [], []])
    for seat in (0, 2, 3, None):
        assert table(one, seat) == table(other, seat)
    assert table(one, 1).hand == (REVERSE, DOUBLE)
    assert (table(one).hand, table(one).hand_sizes, table(one).deck_size) == ((), (1, 2, 0, 0), 117)


def test_dc12_a_drawn_debt_is_public_and_a_drawn_action_card_is_not():
    for seat in (0, 7, None):
        assert dc.redact(dc.CardDrawn(1, DEBT), seat) == dc.CardDrawn(1, DEBT)
        assert dc.redact(dc.CardDrawn(1, REVERSE), seat) == dc.CardDrawn(1, None)
    assert dc.redact(dc.CardDrawn(1, REVERSE), 1) == dc.CardDrawn(1, REVERSE)


def test_dc12_hidden_cards_are_sampled_at_their_odds():
    view = table(position(hands=[[DISCARD], [REVERSE], [], []], discard=[DISCARD] * 4), 0)
    chance = helpers.Listener()
    dc.sample_state(view, chance)
    ((_, cards, weights),) = chance.asked
    unseen = Counter(dict(Rules().deck)) - Counter({DEBT: 45, DISCARD: 5})
    assert dict(zip(cards, weights, strict=True)) == unseen


def test_the_digital_preset_has_the_four_departures():
    assert Rules.digital(3) == Rules(
        players=3, must_play=True, self_target=False, lost_gamble_draws=1, reverse_restarts=True
    )
    assert Rules.digital().players == 4
