"""The rule sets that the networks are trained on."""

import attrs

import debtcycle as dc
import duelcreatures as du


def varied_duel(rng):
    """The published Duel with some of its numbers changed: a few, or nearly all."""
    share = rng.choice((0.1, 0.25, 0.5, 0.9))

    def vary(usual, low, high):
        return rng.randint(low, high) if rng.random() < share else usual

    def shifted(ends, most, least=0):
        low = max(least, ends[0] + vary(0, -most, most))
        return low, low + vary(ends[1] - ends[0], 0, 5)

    def tier(row):
        return du.TierStats(
            count=vary(row.count, row.count // 2, row.count * 3 // 2 + 1),
            cost=row.cost + vary(0, -2, 2),
            attack=shifted(row.attack, 3),
            defence=shifted(row.defence, 2),
            health=shifted(row.health, row.health[0] // 3, 1),
        )

    def bonus(row):
        return du.ClassBonus(
            hero_attack=row.hero_attack + vary(0, -4, 4),
            hero_defence=row.hero_defence + vary(0, -3, 3),
            hero_health=row.hero_health + vary(0, -10, 10),
            creature_attack=max(0, row.creature_attack + vary(0, -2, 2)),
            creature_defence=max(0, row.creature_defence + vary(0, -2, 2)),
            creature_health=max(0, row.creature_health + vary(0, -4, 4)),
            hero_mana=vary(row.hero_mana, 1, 4),
            extra_mana=vary(row.extra_mana, 0, row.extra_mana + 1),
            extra_mana_rounds=vary(5, 1, 6),
        )

    usual = du.Rules()
    return du.Rules(
        tiers={key: tier(row) for key, row in usual.tiers.items()},
        hero=du.HeroStats(
            attack=shifted(usual.hero.attack, 5),
            defence=shifted(usual.hero.defence, 4),
            health=shifted(usual.hero.health, 25),
        ),
        class_bonuses={key: bonus(row) for key, row in usual.class_bonuses.items()},
        hand_size=vary(6, 3, 8),
        lanes=vary(5, 2, 8),
        starting_mana=vary(5, 2, 10),
        mana_growth_rounds=vary(3, 1, 5),
        max_mana=vary(10, 7, 15),
        second_seat_bonus=vary(0, 0, 5),
        defence_percent=vary(50, 0, 100) if rng.random() < 0.9 else 100,
        min_damage=vary(1, 0, 3),
        hero_attack_cost=vary(10, 5, 16),
        fatigue_damage=vary(1, 0, 4),
        max_rounds=vary(100, 8, 60),
    )


def wild_duel(rng):
    """Numbers from nowhere. A few of these keep `win_chance` sensible far from the usual game."""

    def ends(least, most):
        low = rng.randint(least, most)
        return low, low + rng.randint(0, 3)

    def tier():
        count, cost = rng.randint(1, 8), rng.randint(0, 8)
        stats = {"attack": ends(0, 12), "defence": ends(0, 6), "health": ends(1, 30)}
        return du.TierStats(count=count, cost=cost, **stats)

    def bonus():
        return du.ClassBonus(
            hero_attack=rng.randint(0, 10),
            hero_health=rng.randint(0, 10),
            creature_attack=rng.randint(0, 4),
            creature_defence=rng.randint(0, 4),
            hero_mana=rng.randint(0, 5),
            extra_mana=rng.randint(0, 2),
            extra_mana_rounds=rng.randint(1, 6),
        )

    tiers = {key: tier() for key in du.Tier}
    return du.Rules(
        tiers=tiers,
        hero=du.HeroStats(attack=ends(0, 20), defence=ends(0, 12), health=ends(1, 100)),
        class_bonuses={key: bonus() for key in du.HeroClass},
        hand_size=rng.randint(1, min(8, sum(row.count for row in tiers.values()))),
        lanes=rng.randint(1, 8),
        starting_mana=rng.randint(0, 10),
        mana_growth_rounds=rng.randint(1, 4),
        max_mana=rng.randint(3, 14),
        second_seat_bonus=rng.randint(0, 4),
        defence_percent=rng.randint(0, 150),
        min_damage=rng.randint(0, 3),
        hero_attack_cost=rng.randint(1, 12),
        fatigue_damage=rng.randint(0, 8),
        max_rounds=rng.randint(1, 40),
    )


def duel(rng):
    """Mostly the two presets, with the classes fixed, so that every pairing is practised."""
    lot = rng.random()
    if lot < 0.7:
        rules = du.Rules() if lot < 0.58 else du.Rules.balanced()
    else:
        rules = varied_duel(rng) if lot < 0.94 else wild_duel(rng)
    classes = rng.choices(list(du.HeroClass), k=2)
    if rng.random() < 0.55:
        # Two Warriors or two Wizards run a close race, which is the hardest thing to judge.
        classes = rng.choices(list(du.HeroClass), weights=(30, 12, 18, 40)) * 2
    return attrs.evolve(rules, classes=classes)


def debt_cycle(rng):
    """Mostly the two presets, at any size of table."""
    players, lot = rng.choice((2, 2, 2, 3, 3, 4, 4, 4, 4, 5, 6, 7, 8)), rng.random()
    if lot < 0.65:
        return dc.Rules(players=players) if lot < 0.5 else dc.Rules.digital(players)
    deck = dc.Rules().deck
    if rng.random() < 0.5:
        deck = {
            card: rng.randint(card is dc.Card.DEBT, count * 3 // 2) for card, count in deck.items()
        }
    return dc.Rules(
        players=players,
        deck=deck,
        starting_debt=rng.randint(1, 8),
        max_rounds=rng.choice((None, 10, 15, 20, rng.randint(1, 20))),
        must_play=rng.random() < 0.3,
        self_target=rng.random() < 0.7,
        lost_gamble_draws=rng.choice((0, 0, 0, 1, 2, 3)),
        reverse_restarts=rng.random() < 0.3,
    )
