"""The Duel, clause by clause. Expected values come from docs/duel-of-creatures.md."""

from fractions import Fraction
from functools import partial

import attrs
import pytest

import duelcreatures as du
from cardrules import Scripted
from duelcreatures import (
    ChooseClass,
    Creature,
    Ending,
    EndTurn,
    Hero,
    HeroAttack,
    HeroClass,
    Phase,
    Rules,
    Summon,
    Tier,
    position,
)
from tests import helpers

step = partial(helpers.step, du)
refusal = partial(helpers.refusal, du)
BRONZE, SILVER, GOLD = Tier
WARRIOR, GOLLUM, ELF, WIZARD = HeroClass
FULL = [SILVER] * 6  # a hand that needs no refill


def table(state, seat=None):
    return du.view(state, seat)


def side(state, seat):
    return table(state).sides[seat]


def lowest(state, action):
    """The step in which every roll is its lowest, and each draw the lowest id."""
    events = []
    return du.apply(state, action, helpers.Listener(), on_event=events.append), events


def battle(rules=None, classes=(WIZARD, WIZARD)):
    state = du.new_game(rules or Rules())
    for hero_class in classes:
        state, _ = lowest(state, ChooseClass(hero_class))
    return state


def turn_starts(state, rounds):
    """The view at the start of each turn, if nobody does anything."""
    views = []
    for _ in range(2 * rounds):
        views.append(table(state))
        state, _ = step(state, EndTurn())
    return views


def stats(card):
    return card.attack, card.defence, card.health


def test_du1_each_stat_of_each_card_is_rolled_on_its_own_with_both_ends():
    chance = helpers.Listener()
    du.apply(du.new_game(), ChooseClass(WIZARD), chance)
    hero = [(15, 18), (11, 12), (51, 55)]
    bronze, silver = [(1, 4), (1, 2), (6, 10)], [(5, 8), (3, 4), (16, 20)]
    gold = [(9, 12), (5, 6), (26, 30)]
    ends = hero + bronze * 5 + silver * 10 + gold * 5
    assert [options for _, options, _ in chance.asked[:63]] == [
        tuple(range(low, high + 1)) for low, high in ends
    ]
    assert all(set(weights) == {1} for *_, weights in chance.asked)
    assert [what for what, *_ in chance.asked[:6]] == [
        f"{card} {stat}"
        for card in ("hero", "creature")
        for stat in ("attack", "defence", "health")
    ]


def test_du1_an_army_is_five_bronze_ten_silver_and_five_gold_with_ids_of_its_own():
    state = battle(Rules(hand_size=20))
    for seat in (0, 1):
        hand = table(state, seat).hand
        expected = [(BRONZE, 3)] * 5 + [(SILVER, 5)] * 10 + [(GOLD, 7)] * 5
        assert [(card.tier, card.cost) for card in hand] == expected
        assert [card.id for card in hand] == list(range(20 * seat, 20 * seat + 20))
        assert not any(card.ready for card in hand)


def test_du1_the_tables_are_data():
    tiers = Rules().tiers.replace(BRONZE, count=1, cost=2, attack=(7, 7))
    state = battle(Rules(tiers=tiers, hero=du.HeroStats(health=(9, 9))))
    assert table(state, 0).hand[0] == Creature(0, BRONZE, 2, 7, 1, 6)
    assert (side(state, 0).hero.health, side(state, 0).deck_size) == (9, 10)
    assert table(state, 1).hand[0].id == 16


def test_du2_an_elf_rolled_16_11_51_becomes_16_11_71():
    state = du.apply(du.new_game(), ChooseClass(ELF), Scripted(16, 11, then=helpers.Listener()))
    assert side(state, 0).hero == Hero(16, 11, 71)


@pytest.mark.parametrize(
    ("hero_class", "hero", "bronze"),
    [
        (WARRIOR, (25, 7, 51), (3, 1, 6)),
        (GOLLUM, (9, 19, 51), (1, 5, 6)),
        (ELF, (15, 11, 71), (1, 1, 11)),
        (WIZARD, (15, 11, 51), (1, 1, 6)),
    ],
)
def test_du2_a_bonus_to_every_creature_does_not_reach_the_hero(hero_class, hero, bronze):
    state = battle(classes=(WIZARD, hero_class))
    assert side(state, 1).hero_class is hero_class
    assert (stats(side(state, 1).hero), stats(table(state, 1).hand[0])) == (hero, bronze)


def test_du3_seat_0_and_then_seat_1_choose_and_are_dealt_six():
    start = du.new_game()
    assert du.legal_actions(start) == tuple(map(ChooseClass, HeroClass))
    assert side(start, 0) == du.Side(None, Hero(0, 0, 0), 0, (None,) * 5, (), 0, 0)
    half, events = lowest(start, ChooseClass(ELF))
    assert (half.to_move, table(half).phase, table(half).mana) == (1, Phase.CHOOSE, 0)
    assert events == [
        du.ClassChosen(0, ELF, Hero(15, 11, 71)),
        *(du.CardDrawn(0, card) for card in table(half, 0).hand),
        du.TurnStarted(1, 0, 0),
    ]
    both, events = lowest(half, ChooseClass(ELF))
    assert (both.to_move, table(both).phase, table(both).round) == (0, Phase.BATTLE, 1)
    assert events[-2:] == [du.PhaseStarted(1, Phase.BATTLE), du.TurnStarted(0, 5, 2)]
    assert [(s.hand_size, s.deck_size) for s in table(both).sides] == [(6, 14), (6, 14)]


def test_du3_a_class_in_the_rules_is_that_seats_only_choice():
    start = du.new_game(Rules(classes=(None, GOLLUM)))
    half, _ = lowest(start, ChooseClass(ELF))
    assert (len(du.legal_actions(start)), du.legal_actions(half)) == (4, (ChooseClass(GOLLUM),))
    assert refusal(half, ChooseClass(ELF)) == (
        "class_not_allowed",
        "These rules make you the Gollum",
    )


def test_du3_each_phase_has_its_own_moves():
    for action in (EndTurn(), Summon(0, 0), HeroAttack(None)):
        assert refusal(du.new_game(), action) == ("wrong_phase", "You must choose a class first")
    assert refusal(battle(), ChooseClass(ELF)) == ("wrong_phase", "The classes have been chosen")


@pytest.mark.parametrize("lanes", [1, 5, 32])
def test_du4_lanes_count_from_zero(lanes):
    state = position(Rules(lanes=lanes), hands=([BRONZE], []))
    assert du.legal_actions(state) == (*(Summon(0, lane) for lane in range(lanes)), EndTurn())
    for lane in (-1, lanes):
        sentence = f"There is no lane {lane}; lanes are 0 to {lanes - 1}"
        assert refusal(state, Summon(0, lane)) == ("no_such_lane", sentence)
        assert refusal(state, HeroAttack(lane)) == ("no_such_lane", sentence)


def test_du5_a_round_is_seat_0s_turn_and_then_seat_1s():
    turns = [(view.round, view.to_move) for view in turn_starts(battle(), 2)]
    assert turns == [(1, 0), (1, 1), (2, 0), (2, 1)]


def test_du5_a_player_acts_in_any_order_as_often_as_they_can_pay():
    state = position(hands=([BRONZE, BRONZE], []), hero_mana=(20, 0), round=7)
    moves = [HeroAttack(None), Summon(0, 0), HeroAttack(None), Summon(1, 1)]
    ends = set()
    for order in (moves, moves[::-1]):
        after = state
        for move in order:
            after, _ = step(after, move)
        ends.add(after)
    assert len(ends) == 1
    assert du.legal_actions(after) == (EndTurn(),)


def test_du6_mana_grows_every_three_rounds_up_to_ten_and_a_wizard_adds_more():
    views = turn_starts(battle(classes=(ELF, WIZARD)), 20)
    elf = [5, 5, 5, 6, 6, 6, 7, 7, 7, 8, 8, 8, 9, 9, 9, 10, 10, 10, 10, 10]
    wizard = [5, 5, 5, 6, 7, 7, 8, 8, 8, 10, 10, 10, 11, 11, 12, 13, 13, 13, 13, 14]
    assert [view.mana for view in views[::2]] == elf
    assert [view.mana for view in views[1::2]] == wizard


def test_du6_each_mana_option_has_its_effect():
    bonuses = Rules().class_bonuses.replace(ELF, extra_mana=2, extra_mana_rounds=3)
    rules = Rules(
        starting_mana=2,
        mana_growth_rounds=1,
        max_mana=3,
        second_seat_bonus=4,
        class_bonuses=bonuses,
    )
    views = turn_starts(battle(rules, (ELF, GOLLUM)), 3)
    assert [view.mana for view in views] == [2, 6, 3, 3, 5, 3]


def test_du7_a_summon_pays_and_fills_an_empty_slot():
    after, events = step(position(hands=([BRONZE, GOLD], [])), Summon(0, 3))
    card = Creature(0, BRONZE, 3, 1, 1, 6, ready=False)
    assert (side(after, 0).lanes, table(after).mana) == ((None, None, None, card, None), 2)
    assert [held.id for held in table(after, 0).hand] == [15]
    assert events == [du.Summoned(0, card, 3)]


def test_du7_a_summon_needs_the_card_the_slot_and_the_mana():
    state = position(hands=([SILVER, Creature(17, GOLD, 7, 9, 5, 26)], []), lanes=({1: BRONZE}, {}))
    assert du.legal_actions(state) == (*(Summon(5, lane) for lane in (0, 2, 3, 4)), EndTurn())
    assert table(step(state, Summon(5, 0))[0]).mana == 0
    assert refusal(state, Summon(5, 1)) == ("lane_occupied", "Your lane 1 is occupied")
    assert refusal(state, Summon(6, 0)) == ("not_in_hand", "Creature 6 is not in your hand")
    assert refusal(state, Summon(17, 0)) == (
        "not_enough_mana",
        "Gold creature 17 costs 7 mana; you have 5",
    )


def test_du7_a_creature_blocks_at_once_and_attacks_after_one_enemy_turn():
    state, _ = step(position(hands=(FULL, FULL), lanes=({}, {2: BRONZE})), Summon(5, 2))
    state, events = step(state, EndTurn())
    assert events == [du.TurnEnded(0), du.TurnStarted(1, 5, 3)]
    state, events = step(state, EndTurn(), 0)
    assert events[1] == du.CreatureHit(0, 2, 2, 1, 15)
    assert side(state, 0).lanes[2] == Creature(5, SILVER, 5, 5, 3, 15, ready=True)
    assert step(state, EndTurn())[1][1] == du.CreatureHit(1, 2, 2, 5, 1)


def test_du8_creatures_attack_from_lane_0_up_and_nothing_strikes_back():
    own = {0: (GOLD, 12, 5, 26), 1: (SILVER, 8, 3, 16), 4: (SILVER, 7, 3, 16)}
    state = position(lanes=(own, {0: (BRONZE, 4, 2, 6), 4: (GOLD, 12, 6, 30)}))
    after, events = step(state, EndTurn())
    dead = Creature(20, BRONZE, 3, 4, 2, 0, ready=False)
    assert events[1:-1] == [
        du.CreatureHit(1, 0, 0, 11, 0),
        du.CreatureDied(1, dead, 0),
        du.HeroHit(1, 1, 3, 48),  # and none of the 5 excess damage from lane 0
        du.CreatureHit(1, 4, 4, 4, 26),
    ]
    assert side(after, 0) == side(state, 0)
    assert side(after, 1).lanes == (None,) * 4 + (Creature(35, GOLD, 7, 12, 6, 26, ready=True),)
    assert (side(after, 1).graveyard, side(after, 1).hero) == ((dead,), Hero(15, 11, 48))


@pytest.mark.parametrize(("health", "dies"), [(5, True), (6, False)])
def test_du8_a_creature_dies_at_exactly_zero(health, dies):
    after, _ = step(position(lanes=({0: SILVER}, {0: (BRONZE, 1, 1, health)})), EndTurn())
    assert (side(after, 1).lanes[0] is None) == dies


@pytest.mark.parametrize(
    ("options", "attack", "defence", "damage"),
    [
        ({}, 8, 5, 6),
        ({}, 8, 6, 5),
        ({"defence_percent": 100}, 8, 6, 2),
        ({"defence_percent": 99}, 8, 6, 3),
        ({"defence_percent": 0}, 8, 6, 8),
        ({"defence_percent": 100}, 5, 6, 1),
        ({"defence_percent": 100, "min_damage": 0}, 5, 6, 0),
        ({"min_damage": 4}, 5, 6, 4),
    ],
)
def test_du9_defence_takes_its_share_rounded_down(options, attack, defence, damage):
    lanes = ({0: (SILVER, attack, 3, 16)}, {0: (GOLD, 9, defence, 30)})
    after, _ = step(position(Rules(**options), lanes=lanes), EndTurn())
    assert side(after, 1).lanes[0].health == 30 - damage


def test_du9_by_default_exactly_half_of_the_defence_counts():
    assert Rules().damage(attack=200, defence=100) == 150


def test_du10_the_first_hero_attack_comes_in_round_5_or_for_a_wizard_in_round_4():
    state, first = battle(classes=(ELF, WIZARD)), {}
    while len(first) < 2:
        if HeroAttack(None) in du.legal_actions(state):
            first.setdefault(state.to_move, table(state).round)
        state, _ = step(state, EndTurn())
    assert first == {0: 5, 1: 4}


def test_du10_hero_mana_keeps_without_limit():
    last = turn_starts(battle(classes=(ELF, WIZARD)), 50)[-1]
    assert [s.hero_mana for s in last.sides] == [100, 150]


def test_du10_the_hero_hits_any_creature_or_the_hero_behind_them():
    state = position(lanes=({1: GOLD, 3: GOLD}, {}), hero_mana=(0, 11), round=4, to_move=1)
    assert du.legal_actions(state) == (HeroAttack(1), HeroAttack(3), HeroAttack(None), EndTurn())
    after, events = step(state, HeroAttack(3))
    assert events == [du.HeroAttacked(1, 3, 10), du.CreatureHit(0, 3, None, 13, 13)]
    assert (side(after, 1).hero_mana, after.to_move) == (1, 1)
    _, events = step(state, HeroAttack(None))
    assert events == [du.HeroAttacked(1, None, 10), du.HeroHit(0, None, 10, 41)]
    assert refusal(state, HeroAttack(0)) == ("lane_empty", "Lane 0 has no enemy creature")
    assert refusal(after, HeroAttack(None)) == (
        "not_enough_hero_mana",
        "A hero attack costs 10 hero mana; you have 1",
    )


def test_du10_the_cost_is_an_option():
    after, _ = step(battle(Rules(hero_attack_cost=3)), HeroAttack(None))
    assert side(after, 0).hero_mana == 0


def test_du11_hands_are_filled_at_the_end_of_a_round_seat_0_first():
    state, _ = step(position(hands=(FULL[:4], FULL[:5])), EndTurn())
    assert side(state, 0).hand_size == 4
    after, events = step(state, EndTurn(), 19, 0, 22)
    assert [(e.seat, e.creature.id) for e in events[1:4]] == [(0, 19), (0, 0), (1, 22)]
    assert [card.id for card in table(after, 0).hand] == [0, 5, 6, 7, 8, 19]
    assert [(s.hand_size, s.deck_size) for s in table(after).sides] == [(6, 14), (6, 14)]


def test_du11_every_handful_is_as_likely():
    odds = du.outcomes(position(hands=(FULL[:4], FULL), to_move=1), EndTurn())
    assert list(odds.values()) == [Fraction(1, 120)] * 120  # 2 of 16


@pytest.mark.parametrize(("fatigue", "damage"), [(1, 3), (4, 12), (0, 0)])
def test_du11_each_card_that_cannot_be_drawn_hurts_whatever_the_defence(fatigue, damage):
    rules = Rules(fatigue_damage=fatigue)
    state = position(rules, hands=(FULL[:2], FULL), decks=([GOLD], None), to_move=1)
    after, events = step(state, EndTurn(), 15)
    assert (side(after, 0).hero.health, side(after, 0).hand_size) == (51 - damage, 3)
    assert events[2:4] == [du.Fatigued(0, 3, damage, 51 - damage), du.PhaseStarted(2, Phase.BATTLE)]


@pytest.mark.parametrize("seat", [0, 1])
def test_du12_an_attack_ends_the_game_at_once(seat):
    def by_seat(own, other):
        return (other, own) if seat else (own, other)

    state = position(
        heroes=by_seat(None, Hero(15, 11, 4)),
        lanes=by_seat({0: GOLD, 1: GOLD}, {1: BRONZE}),
        hero_mana=(10, 10),
        round=5,
        to_move=seat,
    )
    won = du.Result((seat,), by_seat(1.0, 0.0), Ending.HERO_DEFEATED)
    for action, hit in ((EndTurn(), (0, 4)), (HeroAttack(None), (None, 10))):
        after, events = step(state, action)
        assert events[1:] == [du.HeroHit(1 - seat, *hit, 0), du.GameEnded(won)]
        assert (after.result, after.to_move, table(after).mana) == (won, None, 0)


@pytest.mark.parametrize(
    ("healths", "payoffs"), [((6, 7), (0, 1)), ((7, 2), (1, 0)), ((1, 6), (0.5, 0.5))]
)
def test_du12_both_seats_finish_the_refill_before_it_ends_the_game(healths, payoffs):
    heroes = [Hero(15, 11, health) for health in healths]
    after, events = step(position(heroes=heroes, decks=([], []), to_move=1, round=100), EndTurn())
    assert (after.result.payoffs, after.result.reason) == (payoffs, Ending.OUT_OF_CARDS)
    assert events[-1] == du.GameEnded(after.result)


def test_du12_a_game_still_open_after_the_last_round_is_a_draw():
    def ended_at(number):
        heroes = (Hero(15, 11, 1), None)
        return step(position(heroes=heroes, hands=(FULL, FULL), round=number, to_move=1), EndTurn())

    assert ended_at(99)[0].result is None
    after, events = ended_at(100)
    assert after.result == du.Result((0, 1), (0.5, 0.5), Ending.ROUND_LIMIT)
    assert (table(after).round, events[-1]) == (100, du.GameEnded(after.result))


def test_du13_a_hand_is_private_and_a_deck_is_hidden_from_its_owner_too():
    def deal(enemy_card, deck_card):
        return position(hands=([GOLD], [enemy_card]), decks=([deck_card], None))

    one, other = deal(BRONZE, (SILVER, 5, 3, 16)), deal(GOLD, (SILVER, 8, 4, 20))
    assert one != other
    assert (table(one, 0), table(one)) == (table(other, 0), table(other))
    assert table(one, 1) != table(other, 1)
    assert (table(one).hand, table(one, 1).own, table(one, 1).enemy) == (
        (),
        side(one, 1),
        side(one, 0),
    )
    assert (table(one).own, table(one).enemy) == table(one).sides


def test_du13_a_drawn_card_is_shown_to_its_holder_alone():
    drawn = du.CardDrawn(1, Creature(20, BRONZE, 3, 1, 1, 6))
    assert du.redact(drawn, 1) == drawn
    assert du.redact(drawn, 0) == du.redact(drawn, None) == attrs.evolve(drawn, creature=None)


def test_du13_unseen_cards_are_rolled_and_dealt_afresh():
    view = table(position(hands=(FULL, [GOLD]), lanes=({}, {0: BRONZE})), 0)
    chance = helpers.Listener()
    du.sample_state(view, chance)
    assert sum(what == "creature attack" for what, *_ in chance.asked) == 14 + 19
    assert chance.asked[-1] == ("card", tuple(range(21, 40)), (1,) * 19)
