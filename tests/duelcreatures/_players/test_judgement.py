"""What the players must make of a card, under any card list."""

import random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import duelcreatures as du
from duelcreatures import CardDesign, Effect, Hero, Summon, Tier
from tools.duel_rules import card_list

STATS = {"attack": 6, "defence": 3, "health": 18}
DRAWBACKS = [
    Effect(attack=5, to="enemies"),
    Effect(health=9, to="enemy_hero"),
    Effect(defence=2, to="opposite"),
    Effect(damage=4, to="own_hero"),
    Effect(damage=3, to="allies"),
    Effect(attack=-2, to="neighbours"),
]
MERITS = [Effect(damage=9, to="enemies"), Effect(health=30, to="own_hero"), Effect(draw=2)]
seeds = st.integers(0, 10**6)


def with_odd_card(seed, **design):
    """A random card list, in which the Elves have one copy of the card "odd"."""
    rules = card_list(random.Random(seed))
    odd = CardDesign(**{"count": 1, "tier": Tier.SILVER, "cost": 4, **STATS} | design)
    return attrs.evolve(rules, cards={**rules.cards, "odd": odd}, classes=[du.HeroClass.ELF] * 2)


def chances(rules, **zones):
    """Of both seats and a spectator. Seat 1's copy is dead, and the other cards are unseen."""
    zones = {"hands": ([], []), "graveyards": ([], ["odd"])} | zones
    state = du.position(rules, round=min(4, rules.max_rounds), **zones)
    return [du.agents.win_chance(du.view(state, seat)) for seat in (0, 1, None)]


@given(seed=seeds, merit=st.sampled_from(MERITS))
@pytest.mark.parametrize("stats", [{"health": 300}, {"attack": 0, "cost": 99}, {}])
def test_a_card_that_is_dead_changes_nothing(seed, stats, merit):
    other = {"keywords": ["guard", "lethal"], "on_turn": [merit], "on_death": [merit], **stats}
    dead = {"graveyards": (["odd"], ["odd"])}
    usual, changed = (chances(with_odd_card(seed, **design), **dead) for design in ({}, other))
    assert changed == usual


@given(seed=seeds, effect=st.sampled_from(MERITS + DRAWBACKS))
def test_what_a_creature_has_spent_changes_nothing(seed, effect):
    spent = {"on_summon": [effect], "keywords": ["charge"], "cost": 0}
    fielded = {"lanes": ({0: "odd"}, {})}
    usual, changed = (chances(with_odd_card(seed, **design), **fielded) for design in ({}, spent))
    assert changed == usual


@given(seed=seeds, drawback=st.sampled_from(DRAWBACKS), held=st.booleans())
@pytest.mark.parametrize("when", ["on_summon", "on_turn", "on_death"])
def test_a_drawback_on_a_card_in_the_hand_or_the_deck_never_helps(seed, when, drawback, held):
    hands = {"hands": (["odd"] * held, [])}
    designs = {}, {when: [drawback]}
    usual, worse = (chances(with_odd_card(seed, **design), **hands) for design in designs)
    assert worse[0] <= usual[0]
    assert worse[1] >= usual[1]


@pytest.mark.parametrize("drawback", DRAWBACKS, ids=lambda effect: f"{effect.verb} {effect.to}")
def test_a_drawback_on_a_creature_in_a_lane_costs_its_owner(drawback):
    """The network has learned this and is not built to it, so it holds on the average."""
    lanes = {"lanes": ({0: Tier.SILVER, 1: "odd"}, {1: Tier.SILVER, 2: Tier.SILVER})}
    changes = []
    for hero_class in du.HeroClass:
        usual, worse = (
            du.Rules(
                cards={"odd": CardDesign(count=1, tier=Tier.SILVER, on_turn=effects)},
                classes=[hero_class] * 2,
            )
            for effects in ([], [drawback])
        )
        changes.append(chances(worse, **lanes)[0] - chances(usual, **lanes)[0])
    assert sum(changes) < 0


WINNERS = {
    "charge": ({"keywords": ["charge"]}, {}, {}),
    "charge past a guard": ({"keywords": ["charge"]}, {}, {0: "wall", 3: Tier.GOLD}),
    "charge with harm to come": (
        {"keywords": ["charge"], "on_turn": [Effect(damage=99, to="own_hero")]},
        {},
        {},
    ),
    "charge and trample": (
        {"keywords": ["charge", "trample"], "attack": 20},
        {},
        {0: Tier.GOLD, 1: Tier.GOLD, 2: Tier.BRONZE, 3: Tier.GOLD, 4: Tier.GOLD},
    ),
    "clearing a blocker": (
        {"on_summon": [Effect(damage=10, to="enemies")]},
        {2: Tier.BRONZE},
        {2: Tier.BRONZE},
    ),
}


@pytest.mark.parametrize("way", WINNERS)
def test_the_heuristic_takes_a_win_that_one_card_brings(way):
    design, own, enemy = WINNERS[way]
    cards = {
        "small": CardDesign(count=1, cost=5, **design),
        "wall": CardDesign(count=1, keywords=["guard"]),
    }
    state = du.position(
        du.Rules(cards=cards),
        heroes=(Hero(15, 11, 50), Hero(15, 11, 1)),
        hands=([Tier.SILVER, "small"], []),
        lanes=(own, enemy),
    )
    rng, board = random.Random(0), du.fast.Board(state, seed=0)
    action = du.agents.heuristic(du.view(state, 0), du.legal_actions(state), rng)
    assert isinstance(action, Summon)
    assert board.action_of(du.fast.heuristic_move(board)) == action
    assert du.apply(du.apply(state, action, rng), du.EndTurn(), rng).result.winners == (0,)
