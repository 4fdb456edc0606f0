"""Own cards and classes, clause by clause. Expected values come from docs/duel-of-creatures.md."""

from fractions import Fraction
from functools import partial, reduce
from itertools import combinations

import pytest
from attrs import evolve

import duelcreatures as du
from duelcreatures import (
    CardDesign,
    ChooseClass,
    ClassBonus,
    Effect,
    Ending,
    EndTurn,
    Hero,
    HeroAttack,
    HeroClass,
    Rules,
    Summon,
    Tier,
)
from tests import helpers

refusal = partial(helpers.refusal, du)
MONK, WIZARD = HeroClass("monk"), HeroClass.WIZARD
HERO = Hero(15, 12, 51)  # Half of its defence is 6.


def card(attack=9, defence=2, health=10, *keywords, **lists):
    stats = {"attack": attack, "defence": defence, "health": health}
    return CardDesign(count=1, cost=1, keywords=keywords, **stats, **lists)


def board(own=(), enemy=(), hand=(), heroes=(HERO, HERO), bonus=None, options=None, **details):
    """Seat 0 to move. Each card of `own` and `enemy` stands in the lane of its place."""
    designs = [design for design in (*own, *enemy, *hand) if design]
    name = {design: f"c{designs.index(design)}" for design in designs}
    cards = {name[design]: evolve(design, count=designs.count(design)) for design in designs}
    bonuses = Rules().class_bonuses.replace(WIZARD, bonus or ClassBonus())
    lanes = [{n: name[each] for n, each in enumerate(side) if each} for side in (own, enemy)]
    rules = Rules(cards=cards, class_bonuses=bonuses, **(options or {}))
    hands = [name[design] for design in hand], ()
    return du.position(rules, heroes=heroes, lanes=lanes, hands=hands, **details)


def step(state, action, *answers):
    """The view after the move. `follow` must reach it too, and the state must be a valid one."""
    after, events = helpers.step(du, state, action, *answers)
    assert reduce(du.follow, events, du.view(state, 0)) == du.view(after, 0)
    assert du.from_data(du.to_data(after), du.State) == after
    return du.view(after, 0)


def summon(state, lane=0, *answers):
    return step(state, Summon(du.view(state, 0).hand[0].id, lane), *answers)


def health(side):
    return [each and each.health for each in side.lanes]


def heroes(view):
    return view.own.hero.health, view.enemy.hero.health


def army(rules, seat, hero_class):
    state = du.new_game(rules)
    for _ in range(seat + 1):
        state = du.apply(state, ChooseClass(hero_class), helpers.Listener())
    side = du.to_data(state)["sides"][seat]
    return sorted(side["hand"] + side["deck"], key=lambda each: each["id"])


def test_du14_own_cards_join_the_army_after_the_tiers_and_in_order_of_name():
    cards = {"Zombie": CardDesign(count=1), "Ant queen": CardDesign(count=2, tier=Tier.GOLD)}
    own = army(Rules(cards=cards), 1, WIZARD)[20:]
    assert [(each["id"], each["name"]) for each in own] == [
        (43, "ant_queen"),
        (44, "ant_queen"),
        (45, "zombie"),
    ]
    assert Rules(cards=cards) == Rules(cards=dict(reversed(cards.items())))


def test_du14_a_card_takes_from_its_tier_what_it_leaves_out_and_gains_the_class_bonus():
    imp = CardDesign(count=1, tier=Tier.SILVER, health=2, keywords=("ward", "charge"))
    *_, plain, found = army(Rules(cards={"imp": imp}), 0, HeroClass.ELF)
    stats = {"cost": 5, "attack": 5, "defence": 3, "health": 2 + 5, "ready": False}
    assert (
        found == {"id": 20, "tier": "silver", "name": "imp", "keywords": ["charge", "ward"]} | stats
    )
    assert not {"name", "keywords"} & plain.keys()


def test_du15_a_deck_replaces_the_usual_army_and_ids_start_at_the_largest():
    monk = ClassBonus(deck={"Gold": 2, "Imp": 4})
    bonuses = {**Rules().class_bonuses, MONK: monk}
    rules = Rules(cards={"imp": CardDesign(count=0)}, class_bonuses=bonuses)
    found = [(each["id"], each.get("name", each["tier"])) for each in army(rules, 1, MONK)]
    assert found == [(20, "gold"), (21, "gold"), *((n, "imp") for n in range(22, 26))]
    assert (rules.army_size, monk.hero_mana) == (20, 2)


def test_du15_a_class_that_is_not_offered_can_only_be_given():
    bonuses = {**Rules().class_bonuses, MONK: ClassBonus(offered=False)}
    state = du.new_game(Rules(class_bonuses=bonuses, classes=(None, MONK)))
    assert refusal(state, ChooseClass(MONK))[0] == "class_not_offered"
    state = du.apply(state, ChooseClass(WIZARD), helpers.Listener())
    assert du.legal_actions(state) == (ChooseClass(MONK),)


def test_du16_charge_attacks_in_the_turn_of_its_summons():
    state = board(hand=[card(9, 2, 10, "charge")])
    state, _ = helpers.step(du, state, du.legal_actions(state)[0])
    assert heroes(step(state, EndTurn())) == (51, 51 - 3)


def test_du16_a_defender_gets_ready_but_never_attacks():
    after = step(board([card(9, 2, 10, "defender")]), EndTurn())
    assert heroes(after) == (51, 51)
    assert after.own.lanes[0].ready


def test_du16_of_two_guards_the_lower_takes_the_hit_and_a_far_one_does_not():
    guard = card(0, 2, 20, "guard")
    after = step(board([None, card(), None, None, card()], [guard, None, guard]), EndTurn())
    assert health(after.enemy) == [12, None, 20, None, None]
    assert heroes(after) == (51, 48)


def test_du16_a_guard_does_not_take_a_hit_that_has_something_opposite():
    after = step(board([card()], [card(0, 2, 20), card(0, 2, 20, "guard")]), EndTurn())
    assert health(after.enemy)[:2] == [12, 20]


def test_du16_ward_outlasts_a_hit_of_nothing_and_lethal_needs_1_damage():
    weak, foes = card(1, 2, 10, "lethal"), [card(0, 2, 5, "ward"), card(0, 2, 5)]
    after = step(board([weak, weak], foes, options={"min_damage": 0}), EndTurn())
    assert (health(after.enemy)[:2], after.enemy.lanes[0].keywords) == ([5, 5], ("ward",))


def test_du16_ward_also_stops_a_hero_and_an_effect():
    warded, zap = card(0, 2, 5, "ward"), card(on_summon=[Effect(damage=9, to="opposite")])
    state = board(enemy=[warded], hand=[zap], round=5, hero_mana=(10, 0))
    for after in (step(state, HeroAttack(0)), summon(state)):
        assert (after.enemy.lanes[0].health, after.enemy.lanes[0].keywords) == (5, ())


def test_du16_drain_works_on_a_hero_and_lethal_does_not():
    assert heroes(step(board([card(9, 2, 10, "drain", "lethal")]), EndTurn())) == (54, 48)


@pytest.mark.parametrize("foe_health", [6, 20])
@pytest.mark.parametrize("pair", [*combinations(du.GLOSSARY, 2)], ids="+".join)
def test_du16_each_pair_of_keywords_in_attacker_and_target(pair, foe_health):
    """A 12/5/30 deals 11 to a 3/2. The target stands beside it if it is a guard."""
    lane = "guard" in pair
    foes = [None] * lane + [card(3, 2, foe_health, *pair)]
    after = step(board([card(12, 5, 30, *pair)], foes), EndTurn())
    lands = not {"defender", "ward"} & {*pair}
    left = foe_health if not lands else 0 if "lethal" in pair else max(0, foe_health - 11)
    drained = min(11, foe_health) if lands and "drain" in pair else 0
    trampled = max(0, 11 - foe_health) if lands and "trample" in pair else 0
    assert health(after.enemy)[lane] == (left or None)
    assert heroes(after) == (51 + drained, 51 - trampled)
    if "ward" in pair:
        assert ("ward" in after.enemy.lanes[lane].keywords) == ("defender" in pair)


def test_du16_the_example_of_drain_and_trample_with_and_without_ward():
    attacker = card(12, 5, 30, "drain", "trample")
    after = step(board([attacker], [card(3, 2, 6)]), EndTurn())
    assert (heroes(after), len(after.enemy.graveyard)) == ((51 + 6, 51 - 5), 1)
    after = step(board([attacker], [card(3, 2, 6, "ward")]), EndTurn())
    assert (heroes(after), health(after.enemy)[0]) == ((51, 51), 6)


@pytest.mark.parametrize(
    ("to", "own", "enemy", "both"),
    [
        ("own_hero", [10, 10, 10, 10, None], [10, None, 10, None, 10], (48, 51)),
        ("enemy_hero", [10, 10, 10, 10, None], [10, None, 10, None, 10], (51, 48)),
        ("self", [10, 10, 7, 10, None], [10, None, 10, None, 10], (51, 51)),
        ("opposite", [10, 10, 10, 10, None], [10, None, 7, None, 10], (51, 51)),
        ("neighbours", [10, 7, 10, 7, None], [10, None, 10, None, 10], (51, 51)),
        ("allies", [7, 7, 10, 7, None], [10, None, 10, None, 10], (51, 51)),
        ("enemies", [10, 10, 10, 10, None], [7, None, 7, None, 7], (51, 51)),
    ],
)
def test_du17_damage_reaches_each_target_whatever_its_defence(to, own, enemy, both):
    plain, zap = card(), card(on_summon=[Effect(damage=3, to=to)])
    after = summon(board([plain, plain, None, plain], [plain, None] * 2 + [plain], [zap]), 2)
    assert (health(after.own), health(after.enemy), heroes(after)) == (own, enemy, both)


def test_du17_a_random_enemy_is_a_pick_among_the_occupied_lanes_if_there_are_any():
    zap = card(on_summon=[Effect(damage=3, to="random_enemy")])
    state, listener = board(enemy=[None, card(), None, card()], hand=[zap]), helpers.Listener()
    action = du.legal_actions(state)[0]
    du.apply(state, action, listener)
    assert listener.asked == [("target lane", (1, 3), (1, 1))]
    assert [*du.outcomes(state, action).values()] == [Fraction(1, 2)] * 2
    assert health(summon(state, 0, 3).enemy) == [None, 10, None, 7, None]
    assert heroes(summon(board(hand=[zap]))) == (51, 51)


def test_du17_stats_change_for_good_and_stop_at_0_and_30000():
    changes = [Effect(attack=-20, to="self"), Effect(defence=3, to="self")]
    changes += [Effect(health=5, to="self"), Effect(health=1000, to="own_hero")]
    after = summon(board(hand=[card(on_summon=changes)], heroes=(Hero(15, 12, 29_500), HERO)))
    changed = after.own.lanes[0]
    assert (changed.attack, changed.defence, changed.health) == (0, 5, 15)
    assert after.own.hero.health == 30_000


def test_du17_a_draw_stops_at_the_hand_size_or_an_empty_deck_unhurt():
    scholar = card(on_summon=[Effect(draw=5)])
    assert len(summon(board(hand=[scholar], options={"hand_size": 2}), 0, 0, 1).hand) == 2
    after = summon(board(hand=[scholar], decks=([Tier.BRONZE], None)), 0, 0)
    assert (len(after.hand), heroes(after)) == (1, (51, 51))


def test_du17_mana_comes_only_in_the_owners_turn_and_hero_mana_in_either():
    gains = [Effect(mana=4), Effect(hero_mana=3)]
    killer = card(on_summon=[Effect(damage=10, to="opposite"), *gains])
    after = summon(board(enemy=[card(on_death=gains)], hand=[killer]))
    assert (after.mana, after.own.hero_mana, after.enemy.hero_mana) == (5 - 1 + 4, 3, 3)


def test_du18_a_list_runs_to_its_end_before_the_deaths_that_it_caused():
    effects = [Effect(damage=10, to="self"), Effect(health=9, to="self")]
    effects += [Effect(health=5, to="opposite")]
    bomb = card(on_summon=effects, on_death=[Effect(damage=12, to="opposite")])
    after = summon(board(enemy=[card()], hand=[bomb]))
    assert (health(after.own)[0], health(after.enemy)[0]) == (None, 10 + 5 - 12)


def test_du18_the_queue_is_worked_off_oldest_first():
    """Lane 0's death kills the summoner, whose own list must wait for lane 1's."""
    first = card(on_death=[Effect(damage=10, to="enemies")])
    second = card(on_death=[Effect(health=10, to="own_hero")])
    wipe = [Effect(damage=10, to="enemies")]
    summoner = card(on_summon=wipe, on_death=[Effect(damage=55, to="enemy_hero")])
    assert heroes(summon(board(enemy=[first, second], hand=[summoner]))) == (51, 51 + 10 - 55)


def test_du18_the_example_of_a_vampire_whose_death_stops_the_next_lane():
    vampire = card(5, 3, 1, "drain", on_death=[Effect(damage=3, to="enemies")])
    after = step(board([card(9, 2, 3)] * 2, [vampire]), EndTurn())
    assert (health(after.own), heroes(after)) == ([None] * 5, (51, 51))


def test_du18_a_lane_attacks_as_it_then_is():
    curse = card(0, 0, 1, on_death=[Effect(attack=-2, to="enemies")])
    assert heroes(step(board([card(), card()], [curse]), EndTurn())) == (51, 51 - (7 - 6))


def test_du18_a_turn_starts_with_mana_then_the_class_then_the_creatures_still_there():
    bonus = ClassBonus(on_turn=[Effect(damage=5, to="allies"), Effect(mana=1)])
    frail, sturdy = (card(9, 2, n, on_turn=[Effect(hero_mana=n)]) for n in (5, 10))
    after = step(board(enemy=[frail, sturdy], bonus=bonus), EndTurn())
    assert (health(after.enemy)[:2], after.mana, after.enemy.hero_mana) == ([None, 5], 6, 2 + 10)


def test_du18_a_fallen_hero_ends_the_game_at_once_even_by_its_own_card():
    doom = [Effect(damage=51, to="own_hero"), Effect(damage=51, to="enemy_hero")]
    after = summon(board(hand=[card(on_summon=doom)]))
    assert (after.result.winners, after.result.reason) == ((1,), Ending.HERO_DEFEATED)
    assert heroes(after) == (0, 51)


def test_du18_nothing_follows_a_deadly_trample_or_a_deadly_hit():
    weak, avenger = Hero(15, 12, 2), card(0, 0, 1, on_death=[Effect(damage=60, to="enemy_hero")])
    after = step(board([card(9, 2, 10, "trample")], [avenger], heroes=(HERO, weak)), EndTurn())
    assert heroes(after) == (51, 0)
    assert heroes(step(board([card(9, 2, 10, "drain")], heroes=(HERO, weak)), EndTurn())) == (51, 0)


def test_a_card_reads_as_its_effects():
    design = card(9, 2, 10, "guard", on_death=[Effect(damage=3, to="enemies")])
    text = "Guard. When it dies, deal 3 damage to each enemy creature."
    assert du.describe("Bone wall", Rules(cards={"bone_wall": design})) == text
