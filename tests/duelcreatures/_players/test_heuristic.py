import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardrules
import duelcreatures as du
from duelcreatures import (
    CardDesign,
    ChooseClass,
    ClassBonus,
    Effect,
    EndTurn,
    Hero,
    HeroAttack,
    HeroClass,
    Summon,
    Tier,
)

WEAK_HEROES = du.Rules(hero=du.HeroStats(attack=(9, 9)))  # A blow takes 9 - 5 from a hero.
GOLD = (Tier.GOLD, 12, 5, 26)  # It takes 12 - 5 from a hero.
DYING = (Tier.GOLD, 12, 5, 3)


def choice(state):
    view = du.view(state, state.to_move)
    return du.agents.heuristic(view, du.legal_actions(state), random.Random(0))


def race(health, hero_mana, lanes):
    heroes = Hero(9, 11, 50), Hero(9, 11, health)
    return du.position(WEAK_HEROES, round=11, heroes=heroes, hero_mana=(hero_mana, 0), lanes=lanes)


@pytest.mark.parametrize(
    ("health", "hero_mana", "target"), [(11, 10, None), (12, 10, 0), (15, 20, None), (16, 20, 0)]
)
def test_it_passes_up_a_kill_if_its_hero_and_an_unblocked_creature_win(health, hero_mana, target):
    assert choice(race(health, hero_mana, ({1: GOLD}, {0: DYING}))) == HeroAttack(target)


@pytest.mark.parametrize(("health", "target"), [(7, 1), (8, 0)])
def test_it_clears_a_blocker_if_the_creature_behind_it_then_wins(health, target):
    lanes = {1: GOLD}, {0: DYING, 1: (Tier.BRONZE, 1, 1, 2)}
    assert choice(race(health, 10, lanes)) == HeroAttack(target)


@pytest.mark.parametrize(
    ("health", "deck", "summons"), [(2, [], False), (3, [], True), (1, [Tier.BRONZE] * 2, True)]
)
def test_it_does_not_summon_itself_to_death(health, deck, summons):
    state = du.position(
        du.Rules(hand_size=2),
        round=20,
        heroes=(Hero(15, 11, health), Hero(15, 11, 50)),
        hands=([GOLD], [Tier.SILVER] * 2),
        decks=(deck, None),
    )
    assert isinstance(choice(state), Summon if summons else EndTurn)


def test_it_keeps_a_card_that_would_cost_as_much_fatigue_as_it_deals():
    hands = [Tier.BRONZE], [Tier.SILVER]
    state = du.position(du.Rules(hand_size=1), round=20, hands=hands, decks=([], None))
    assert choice(state) == EndTurn()


@pytest.mark.parametrize("favourite", HeroClass)
def test_no_one_class_beats_it_under_the_balanced_rules(favourite):
    def loyal(view, actions, rng):
        if view.phase is du.Phase.CHOOSE:
            return ChooseClass(favourite)
        return du.agents.heuristic(view, actions, rng)

    agents = {"loyal": loyal, "heuristic": du.agents.heuristic}
    report = cardrules.tournament(du.GAME, agents, games=40, seed=1, rules=du.Rules.balanced())
    assert report.standings["loyal"].score < 0.65


def holding(cards, health=50, enemy_health=50, lanes=({}, {}), hero_mana=0, **others):
    """Seat 0 holds one of each of `cards`, which cost all its mana."""
    designs = {name: CardDesign(count=1, cost=5, **fields) for name, fields in cards.items()}
    designs |= {name: CardDesign(count=1, **fields) for name, fields in others.items()}
    return du.position(
        du.Rules(cards=designs),
        heroes=(Hero(15, 11, health), Hero(15, 11, enemy_health)),
        round=4,
        mana=5,
        hero_mana=(hero_mana, 0),
        hands=([*cards], []),
        lanes=lanes,
    )


def summoned(state):
    action = choice(state)
    names = {card.id: card.name for card in du.view(state, 0).hand}
    return (names[action.card_id], action.lane) if isinstance(action, Summon) else None


@pytest.mark.parametrize(
    "better",
    [
        {"keywords": ["charge"]},
        {"attack": 12},
        {"on_summon": [Effect(damage=4, to="enemies")]},
        {"on_death": [Effect(health=5, to="own_hero")]},
        {"on_turn": [Effect(hero_mana=1)]},
    ],
)
@pytest.mark.parametrize("name", ["aa", "zz"])
def test_it_prefers_the_card_that_does_more_whatever_its_name(better, name):
    assert summoned(holding({"plain": {}, name: better}, lanes=({}, {2: GOLD})))[0] == name


def test_it_aims_an_effect_at_the_strongest_foe():
    sniper = {"on_summon": [Effect(damage=99, to="opposite")]}
    lanes = {}, {0: Tier.BRONZE, 3: GOLD, 4: Tier.SILVER}
    assert summoned(holding({"sniper": sniper}, lanes=lanes)) == ("sniper", 3)


def test_it_puts_a_guard_where_it_stops_most():
    lanes = {}, {0: GOLD, 3: GOLD, 4: GOLD}
    assert summoned(holding({"wall": {"keywords": ["guard"]}}, lanes=lanes)) == ("wall", 3)


def test_it_holds_a_card_only_while_that_would_kill_its_own_creatures():
    plague = {"plague": {"on_summon": [Effect(damage=99, to="allies")]}}
    assert summoned(holding(plague, lanes=({0: GOLD}, {}))) is None
    assert summoned(holding(plague)) is not None


@pytest.mark.parametrize("when", ["on_summon", "on_death", "on_turn"])
def test_it_holds_a_strong_card_that_could_kill_its_own_hero(when):
    pact = {"pact": {"attack": 40, when: [Effect(damage=3, to="own_hero")]}}
    assert summoned(holding(pact, health=3)) is None
    assert summoned(holding(pact, health=50)) is not None


@pytest.mark.parametrize(("health", "kills"), [(5, False), (6, True)])
def test_it_spares_a_foe_whose_death_would_kill_its_hero(health, kills):
    bomb = {"attack": 30, "on_death": [Effect(damage=5, to="enemy_hero")]}
    sweeper = {"sweeper": {"on_summon": [Effect(damage=20, to="enemies")]}}
    table = {"health": health, "lanes": ({}, {1: "bomb"}), "bomb": bomb}
    assert choice(holding({}, hero_mana=10, **table)) == HeroAttack(1 if kills else None)
    assert (summoned(holding(sweeper, **table)) is not None) == kills


@pytest.mark.parametrize(("order", "played"), [(1, "spark"), (-1, "giant")])
def test_it_plays_a_card_that_hits_both_heroes_only_if_the_enemys_falls_first(order, played):
    effects = [Effect(damage=2, to="enemy_hero"), Effect(damage=2, to="own_hero")][::order]
    cards = {"giant": {"attack": 40}, "spark": {"on_summon": effects}}
    assert summoned(holding(cards, health=2, enemy_health=2))[0] == played


@pytest.mark.parametrize(
    ("row", "chosen"),
    [
        (ClassBonus(on_turn=[Effect(damage=5, to="enemy_hero")]), True),
        (ClassBonus(deck={"ogre": 20}), True),
        (ClassBonus(deck={"ogre": 20}, offered=False), False),
        (ClassBonus(hero_health=30, on_turn=[Effect(damage=12, to="own_hero")]), False),
        (ClassBonus(hero_health=30, deck={"bronze": 20}), False),
    ],
)
def test_it_chooses_an_own_class_by_what_that_does(row, chosen):
    cards = {"ogre": CardDesign(count=0, tier=Tier.GOLD, cost=3)}
    rules = du.Rules(cards=cards, class_bonuses={**du.Rules().class_bonuses, HeroClass("new"): row})
    assert (choice(du.new_game(rules)) == ChooseClass(HeroClass("new"))) == chosen


@settings(max_examples=30)
@given(du.strategies.rules(), st.integers(0, 2**32))
def test_no_summon_or_hero_attack_of_its_own_loses_it_the_game(rules, seed):
    state, rng = du.new_game(rules), random.Random(seed)
    while (seat := state.to_move) is not None:
        state = du.apply(state, action := choice(state), rng)
        if state.result and isinstance(action, Summon | HeroAttack):
            assert state.result.payoffs[seat] == 1
