"""The kernels against the Python rules, on card lists that generated ones seldom reach."""

import itertools

import numpy as np
import pytest
from numba.core import event

import duelcreatures as du
import duelcreatures.fast
from duelcreatures import CardDesign, ClassBonus, Effect, HeroClass, Rules
from duelcreatures import _kernels as kernels
from duelcreatures._engine.cards import KEYWORDS, TARGETS, TRIGGERS, VERBS
from tests.lockstep import play_in_lockstep

OWN = HeroClass("own")
UNAIMED = ("draw", "mana", "hero_mana")


def lockstep(rules, seed=0):
    return play_in_lockstep(du, kernels, du.agents.heuristic, rules, seed)


def duel_of(cards, on_turn=(), **options):
    """Both seats have four copies of each card, and the mana to crowd three lanes at once."""
    row = ClassBonus(deck=dict.fromkeys(cards, 4), on_turn=on_turn, hero_mana=4)
    usual = {"hand_size": 3, "lanes": 3, "starting_mana": 9, "max_rounds": 8}
    bonuses = {**Rules().class_bonuses, OWN: row}
    return Rules(cards=cards, class_bonuses=bonuses, classes=(OWN, OWN), **usual | options)


def card(**fields):
    return CardDesign(**{"count": 0, "attack": (0, 9), "health": (1, 9)} | fields)


@pytest.mark.parametrize("pair", [*itertools.combinations(KEYWORDS, 2)], ids="+".join)
def test_the_kernels_know_each_pair_of_keywords(pair):
    cards = {word: card(keywords=[word]) for word in pair} | {"both": card(keywords=pair)}
    assert lockstep(duel_of(cards, min_damage=0)) > 4


@pytest.mark.parametrize("verb", VERBS)
def test_the_kernels_know_each_verb_with_each_target_in_each_list(verb):
    amount = -3 if verb == "defence" else 3
    for seed, to in enumerate([None] if verb in UNAIMED else TARGETS):
        effects = [Effect(**{verb: amount}, to=to)]
        lists = [when for when in TRIGGERS if (when, to) != ("on_death", "self")]
        cards = {when: card(**{when: effects}) for when in lists} | {"w": card(keywords=["ward"])}
        of_class = () if to in ("self", "opposite", "neighbours") else effects
        assert lockstep(duel_of(cards, of_class), seed) > 4


def test_every_creature_on_the_widest_board_can_die_in_one_chain():
    blast = [Effect(damage=9, to="enemies"), Effect(damage=1, to="enemy_hero")]
    rules = Rules(cards={"bomb": card(count=32, on_death=blast)}, lanes=32, hero_attack_cost=1)
    full = dict.fromkeys(range(32), "bomb")
    state = du.position(rules, lanes=(full, full), hero_mana=(1, 0))
    board = du.fast.Board(state, seed=0)
    du.fast.step(board, board.move_of(du.HeroAttack(31)))
    for side in du.view(board.get_state(), None).sides:
        assert (len(side.graveyard), side.hero.health) == (32, 51 - 32)


def test_no_stat_overflows_as_it_grows():
    stats = ("attack", "defence", "health")
    growth = [Effect(**{stat: 1_000}, to=to) for stat in stats for to in ("own_hero", "allies")]
    big = dict.fromkeys(stats, 10_000)
    cards = {"giant": card(**big, keywords=["drain"], on_turn=growth)}
    rules = duel_of(cards, growth, hero=du.HeroStats(**big), defence_percent=100, max_rounds=30)
    assert lockstep(rules) > 40


def test_the_longest_card_list_fits_and_compiles_nothing():
    du.fast.simulate(1, seed=0)
    effects = [Effect(damage=1, to="random_enemy")] * 8
    cards = {f"c{n}": card(cost=n, **dict.fromkeys(TRIGGERS, effects)) for n in range(50)}
    deck = dict.fromkeys(cards, 1)
    own = {HeroClass(f"k{n:02}"): ClassBonus(deck=deck, on_turn=effects) for n in range(12)}
    rules = Rules(
        cards=cards,
        class_bonuses={**Rules().class_bonuses, **own},
        classes=(None, HeroClass("k11")),
        starting_mana=60,
        max_mana=60,
    )
    assert lockstep(rules) > 4
    with event.install_recorder("numba:compile") as compiles:
        assert np.all(du.fast.simulate(10, seed=0, rules=rules).payoffs.sum(axis=1) == 1)
    assert compiles.buffer == []
