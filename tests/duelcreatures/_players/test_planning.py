import random

import pytest

import cardrules
import duelcreatures as du
from cardrules._search import searcher
from duelcreatures import Hero, HeroAttack, HeroClass, Summon, Tier
from duelcreatures._players import search as planning
from tests.helpers import states_of


def estimate(state, seed=0, **options):
    view, actions = du.view(state, state.to_move), du.legal_actions(state)
    return du.agents.Search(**options).estimate(view, actions, random.Random(seed))


def test_a_win_that_takes_three_moves_reads_as_certain():
    # Two blows take 10 each, and the creature takes the last 7 as the turn ends.
    state = du.position(
        round=11,
        heroes=(Hero(15, 11, 3), Hero(15, 11, 27)),
        hero_mana=(20, 0),
        hands=([], []),
        lanes=({1: (Tier.GOLD, 12, 5, 26)}, {0: Tier.GOLD}),
    )
    figures = estimate(state)
    assert next(iter(figures.items())) == (HeroAttack(None), 1)
    assert figures[du.EndTurn()] < 0.5


def test_it_blocks_both_lanes_that_would_kill_it():
    state = du.position(
        round=16,
        heroes=(Hero(15, 11, 2), Hero(15, 11, 12)),
        hands=([Tier.SILVER, Tier.SILVER, Tier.GOLD], []),
        lanes=({}, {1: Tier.GOLD, 3: Tier.GOLD}),
    )
    first = next(iter(estimate(state)))
    assert first in [Summon(card, lane) for card in (5, 6) for lane in (1, 3)]


def test_a_plan_does_not_count_on_the_cards_that_a_sampled_deck_would_deal():
    for state in states_of(du, 4)[2:14]:
        assert estimate(state, seed=1) == estimate(state, seed=2)


def ambush(effect, **position):
    """Seat 0 holds one card, whose summoning has `effect`. A bolt would win."""
    rules = du.Rules(
        cards={
            "trick": du.CardDesign(count=1, cost=1, on_summon=[effect]),
            "bolt": du.CardDesign(
                count=1, cost=1, on_summon=[du.Effect(damage=9, to="enemy_hero")]
            ),
        }
    )
    heroes = Hero(15, 11, 51), Hero(15, 11, 5)
    return du.position(rules, heroes=heroes, hands=(["trick"], []), **position)


@pytest.mark.parametrize(
    "harm",
    [
        {"on_death": [du.Effect(damage=1000, to="own_hero")]},
        {"on_turn": [du.Effect(damage=99, to="allies")]},
        {"on_turn": [du.Effect(attack=9, to="enemies")]},
    ],
)
def test_a_card_that_would_hurt_later_is_held_unless_it_wins(harm):
    card = du.CardDesign(count=1, cost=1, attack=12, health=30, keywords=["charge"], **harm)

    def choice(enemy_health):
        heroes = Hero(15, 11, 51), Hero(15, 11, enemy_health)
        lanes = dict.fromkeys((0, 1), Tier.GOLD), dict.fromkeys((0, 1, 2), Tier.GOLD)
        rules = du.Rules(cards={"trap": card}, starting_mana=1)
        state = du.position(rules, heroes=heroes, hands=(["trap"], []), lanes=lanes)
        return type(next(iter(estimate(state))))

    assert (choice(51), choice(3)) == (du.EndTurn, Summon)


def test_a_random_target_is_planned_at_its_odds(monkeypatch):
    monkeypatch.setattr(planning, "judge", lambda view, _: float(view.enemy.lanes[4] is None))
    lanes = {}, dict.fromkeys((0, 2, 3, 4), Tier.BRONZE)
    state = ambush(du.Effect(damage=50, to="random_enemy"), lanes=lanes)
    assert {max(estimate(state, seed).values()) for seed in range(4)} == {0.25}


def test_a_drawn_card_is_planned_with_at_its_odds(monkeypatch):
    monkeypatch.setattr(planning, "judge", lambda *_: 0.0)
    state = ambush(du.Effect(draw=1), decks=(["bolt", *[Tier.GOLD] * 3], None))
    view, actions = du.view(state, 0), du.legal_actions(state)
    search = du.agents.Search(iterations=1000)
    assert {max(search.estimate(view, actions, random.Random(n)).values()) for n in range(3)} == {
        0.25
    }


def test_a_plan_stops_when_the_clock_runs_out(monkeypatch):
    judged = []
    monkeypatch.setattr(planning, "judge", lambda *_: judged.append(1) or 0.5)
    monkeypatch.setattr(searcher, "perf_counter", lambda: len(judged) / 100)
    state = du.position(round=16, hands=([Tier.BRONZE] * 5, []), lanes=({}, {1: Tier.GOLD}))
    assert set(estimate(state, seconds=0.2)) == set(du.legal_actions(state))
    assert 19 <= len(judged) <= 21


def test_it_beats_the_heuristic():
    agents = {"search": du.agents.Search(iterations=20), "heuristic": du.agents.heuristic}
    rules = du.Rules(classes=(HeroClass.ELF, HeroClass.ELF))
    report = cardrules.tournament(du.GAME, agents, games=16, seed=1, rules=rules)
    assert report.standings["search"].score > 0.65
