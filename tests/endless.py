"""A Duel that tests time budgets: 640 summons to choose from, and 10,000 rounds without damage."""

import random

import duelcreatures as du


def endless_duel():
    row = du.TierStats(count=20, cost=1, attack=(0, 0), defence=(0, 0), health=(5, 9))
    rules = du.Rules(
        tiers=dict.fromkeys(du.Tier, row),
        hero=du.HeroStats(attack=(0, 0)),
        class_bonuses=dict.fromkeys(du.HeroClass, du.ClassBonus()),
        lanes=32,
        hand_size=20,
        min_damage=0,
        fatigue_damage=0,
        max_rounds=10_000,
    )
    state, rng = du.new_game(rules), random.Random(0)
    for _ in range(2):
        state = du.apply(state, du.ChooseClass(du.HeroClass.ELF), rng)
    return state
