import random

import pytest

import cardrules
import duelcreatures as du
from duelcreatures import ChooseClass, EndTurn, Hero, HeroAttack, HeroClass, Summon, Tier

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
