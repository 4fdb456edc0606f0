"""`why_not`, `preview`, `follow` and a refusal's details, on positions worked out by hand."""

import pickle

import attrs
import numpy as np
import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import IllegalAction, InvalidState, Rewind
from debtcycle import Card
from duelcreatures import Tier
from examples import third_game
from tests.helpers import random_game

# Seat 0 has 5 mana, Bronze 0 and Gold 15 in hand, and a 12/5/30 Gold in lane 1.
DUEL = du.position(
    hands=([Tier.BRONZE, Tier.GOLD], [Tier.SILVER]),
    lanes=({1: (Tier.GOLD, 12, 5, 30)}, {1: (Tier.BRONZE, 1, 2, 6)}),
)
DEBT = dc.position(hands=[[Card.DISCARD, Card.GAMBLE_30], [Card.REVERSE], [], []])


@pytest.mark.parametrize(
    ("game_", "state", "action", "reason", "details"),
    [
        (
            du,
            DUEL,
            du.Summon(15, 0),
            "not_enough_mana",
            {"tier": Tier.GOLD, "card_id": 15, "cost": 7, "mana": 5},
        ),
        (du, DUEL, du.Summon(0, 1), "lane_occupied", {"lane": 1}),
        (du, DUEL, du.Summon(0, 9), "no_such_lane", {"lane": 9, "lanes": 5}),
        (du, DUEL, du.Summon(25, 0), "not_in_hand", {"card_id": 25}),
        (du, DUEL, du.HeroAttack(0), "lane_empty", {"lane": 0}),
        (du, DUEL, du.HeroAttack(None), "not_enough_hero_mana", {"cost": 10, "hero_mana": 0}),
        (du, DUEL, du.ChooseClass(du.HeroClass.ELF), "wrong_phase", {"phase": du.Phase.BATTLE}),
        (dc, DEBT, dc.Play(Card.REVERSE), "not_in_hand", {"card": Card.REVERSE}),
        (dc, DEBT, dc.Play(Card.DEBT), "unplayable_card", {"card": Card.DEBT}),
        (dc, DEBT, dc.Draw(), "wrong_phase", {"phase": dc.Phase.PLAY}),
        (dc, DEBT, "pass", "not_an_action", {}),
    ],
)
def test_a_refusal_has_the_values_of_its_sentence(game_, state, action, reason, details):
    error = game_.why_not(game_.view(state, 0), action)
    for each in (error, pickle.loads(pickle.dumps(error))):
        assert (each.action, each.reason, each.details) == (action, reason, details)
    with pytest.raises(TypeError):
        error.details["cost"] = 0


@pytest.mark.parametrize("seat", [1, None])
def test_off_turn_the_reason_is_the_turn_even_for_a_card_in_hand(seat):
    error = du.why_not(du.view(DUEL, seat), du.Summon(25, 0))
    assert (error.reason, str(error)) == ("wrong_seat", "It is seat 0's turn")
    with pytest.raises(IllegalAction, match="It is seat 0's turn"):
        du.preview(du.view(DUEL, seat), du.EndTurn())


def test_a_preview_of_combat_has_the_hits_and_the_deaths():
    dead = du.Creature(20, Tier.BRONZE, 3, 1, 2, 0)
    assert du.why_not(du.view(DUEL, 0), du.EndTurn()) is None
    assert du.preview(du.view(DUEL, 0), du.EndTurn()) == (
        du.TurnEnded(0),
        du.CreatureHit(1, 1, 1, damage=11, health=0),
        du.CreatureDied(1, dead, 1),
        du.TurnStarted(1, mana=5, hero_mana=3),
    )


def test_a_preview_stops_at_the_first_roll_or_draw():
    gamble = dc.preview(dc.view(DEBT, 0), dc.Play(Card.GAMBLE_30))
    assert gamble == (dc.CardPlayed(0, Card.GAMBLE_30),)
    assert dc.preview(dc.view(dc.new_game(), 0), dc.Draw()) == ()
    last = du.position(lanes=({}, {0: (Tier.GOLD, 12, 5, 30)}), to_move=1)
    hit = du.HeroHit(0, 0, damage=7, health=44)
    assert du.preview(du.view(last, 1), du.EndTurn()) == (du.TurnEnded(1), hit)


def shows_the_rolls(state, action, rng, *, on_event=None):
    on_event(third_game.Rolled(1, 0))
    on_event(third_game.Rolled(1, state.rolls[0][0]))
    return state


def test_a_preview_of_another_game_leaves_out_what_depends_on_a_secret():
    showdown = attrs.evolve(third_game.GAME, apply=shows_the_rolls)
    view = third_game.view(third_game.State(third_game.Rules(), ((4,), ()), 1), 1)
    assert showdown.preview(view, third_game.Stop()) == (third_game.Rolled(1, 0),)


def test_only_a_view_is_asked(game):
    state = game.new_game()
    for ask in (game.why_not, game.preview):
        with pytest.raises(TypeError, match="view must be"):
            ask(state, game.legal_actions(state)[0])
    with pytest.raises(TypeError, match="view must be"):
        game.follow(state, game.CardDrawn(0, None))


@pytest.mark.parametrize(
    ("game_", "state", "event", "problem"),
    [
        (dc, DEBT, dc.CardPlayed(0, Card.REVERSE), "not in the hand"),
        (dc, DEBT, dc.CardPlayed(1, Card.REVERSE), "seat 0's turn"),
        (dc, DEBT, dc.CardDrawn(0, None), "redacted for another seat"),
        (dc, DEBT, dc.CardDrawn(-1, None), "no such seat"),
        (dc, DEBT, dc.DebtsGiven(0, 1, 5), "cannot be given"),
        (dc, DEBT, dc.TargetRolled(0, 1, 2), "lands elsewhere"),
        (dc, DEBT, dc.TurnStarted(1), "no turn is due"),
        (dc, DEBT, dc.PhaseStarted(2, dc.Phase.DRAW), "still to come"),
        (dc, DEBT, dc.Reversed(1), "does not turn"),
        (dc, dc.new_game(), dc.Passed(0), "draw phase"),
        (dc, dc.position(debts=(0, 4, 4, 4)), dc.Passed(0), "the game is over"),
        (du, DUEL, du.CreatureHit(1, 0, None, 1, 5), "no creature in that lane"),
        (du, DUEL, du.CreatureHit(1, -4, None, 1, 5), "no creature in that lane"),
        (du, DUEL, du.HeroHit(1, None, 1, 9), "it has 51 health"),
        (du, DUEL, du.Summoned(0, du.view(DUEL, 0).hand[0], 1), "lane is not free"),
        (du, DUEL, du.Summoned(0, du.view(DUEL, 0).hand[1], 0), "not enough mana"),
        (du, DUEL, du.CardDrawn(0, du.view(DUEL, 0).hand[0]), "has been drawn"),
        (du, DUEL, du.HeroAttacked(0, None, 10), "cannot be paid"),
        (du, DUEL, du.TurnStarted(1, 9, 9), "due 5 mana and 3 hero mana"),
        (du, DUEL, du.Fatigued(0, 1, 1, 50), "not empty"),
        (du, du.new_game(), du.TurnEnded(0), "has not begun"),
    ],
)
def test_an_event_that_cannot_follow_a_view_is_refused(game_, state, event, problem):
    with pytest.raises(InvalidState, match=f"cannot follow this view: .*{problem}"):
        game_.follow(game_.view(state, 0), event)


def test_any_event_after_any_view_gives_a_view_or_a_clear_error(game):
    steps = list(random_game(game, 3))
    events = [event for *_, told, _ in steps for event in told]
    refused = 0
    for state, *_ in steps[::7]:
        for event in events[::3]:
            try:
                assert game.describe(game.follow(game.view(state, 1), event))
            except InvalidState:
                refused += 1
    assert refused > len(steps[::7]) * len(events[::3]) / 2


def test_follow_keeps_another_seats_card_out_of_the_view_and_refuses_a_rewind():
    view = dc.view(dc.new_game(), 1)
    after = dc.follow(view, dc.CardDrawn(0, Card.REVERSE))
    assert (after.hand, after.hand_sizes, after.deck_size) == ((), (1, 0, 0, 0), 119)
    with pytest.raises(TypeError, match="Rewind cannot be followed"):
        dc.follow(view, Rewind(0))


def test_numpy_booleans_are_switches():
    assert dc.to_json(dc.Rules(must_play=np.True_)) == dc.to_json(dc.Rules(must_play=True))
    assert dc.position(doubled=np.True_) == dc.position(doubled=True)
    card = du.Creature(0, Tier.BRONZE, 3, 1, 1, 6, np.True_)
    assert du.view(du.position(lanes=({0: card}, {})), 0).own.lanes[0].ready is True


def test_a_notebook_draws_a_view_and_only_a_spectators_part_of_a_state():
    assert du.view(DUEL, 0)._repr_svg_() == du.to_svg(du.view(DUEL, 0))
    assert DUEL._repr_svg_() == du.to_svg(du.view(DUEL, None)) != du.to_svg(du.view(DUEL, 0))
    assert DEBT._repr_svg_() == dc.to_svg(dc.view(DEBT, None))


def test_a_preview_says_whether_chance_cut_it_short():
    cards = dc.Card
    view = dc.view(dc.position(hands=[[cards.GAMBLE_50, cards.REVERSE], [], [], []]), 0)
    gamble = dc.preview(view, dc.Play(cards.GAMBLE_50))
    assert gamble == (dc.CardPlayed(0, cards.GAMBLE_50),)
    assert gamble.cut_short
    assert not dc.preview(view, dc.Play(cards.REVERSE)).cut_short
    assert dc.to_data(gamble) == dc.to_data(tuple(gamble))
