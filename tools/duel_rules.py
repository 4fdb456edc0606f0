"""The rule sets that the Duel's network is trained on."""

from pathlib import Path

import attrs

import cardrules
import duelcreatures as du
from duelcreatures._engine.cards import KEYWORDS, STATS, TARGETS, TRIGGERS, VERBS

HARD_LISTS = Path(__file__).parent / "hard_lists"
_HOSTILE = ("enemy_hero", "opposite", "enemies", "random_enemy")
_FROM_A_LANE = ("self", "opposite", "neighbours")
_MANY = ("allies", "enemies")
_MOST_CARDS = 60


def house_rules(rng):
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
        hand_size=vary(6, 2, 9),
        lanes=vary(5, 1, 10),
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


def wild_rules(rng):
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
        hero=du.HeroStats(
            attack=ends(0, 20), defence=ends(0, 12), health=ends(1, rng.choice((30, 100, 400)))
        ),
        class_bonuses={key: bonus() for key in du.HeroClass},
        hand_size=rng.randint(1, min(8, sum(row.count for row in tiers.values()))),
        lanes=rng.randint(1, 10),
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


def _effect(rng, trigger, barred=(), extreme=False):
    """Mostly one that helps its owner, of about the size that a designer would give it.

    An `extreme` one is often huge, and often a drawback.
    """
    verb = rng.choice((*VERBS, "damage", "damage", "health", "attack"))
    size = rng.choice((0.5, 1, 1, 1, 2, 3)) * (0.45 if trigger == "on_turn" else 1)
    if verb not in (*STATS, "damage"):
        return du.Effect(**{verb: max(1, round(size * rng.uniform(1, 3 + 2 * (verb != "draw"))))})
    size *= rng.choice((1, 1, 3, 8, 20)) if extreme else 8 if rng.random() < 0.03 else 1
    harms = verb == "damage" or (verb != "health" and rng.random() < 0.35)
    aims_at_enemy = harms != (rng.random() < (0.45 if extreme else 0.15))
    to = rng.choice([t for t in TARGETS if (t in _HOSTILE) == aims_at_enemy and t not in barred])
    size *= (0.6 if to in _MANY else 1) * (1 if verb in ("damage", "health") else 0.45)
    amount = max(1, round(size * rng.uniform(2, 8)))
    return du.Effect(**{verb: -amount if harms and verb != "damage" else amount}, to=to)


def _card(rng, tiers, with_keywords, with_effects, extreme):
    tier = rng.choice(list(tiers))
    row, fields = tiers[tier], {}
    for stat in STATS:
        if rng.random() < 0.6:
            low = round(sum(getattr(row, stat)) / 2 * rng.choice((0, 0.4, 0.7, 0.7, 1, 1.3, 1.7)))
            low = max(low, rng.randint(1, 4) * (stat == "health"))
            fields[stat] = low, low + rng.choice((0, 0, 1, 2, 4))
    if rng.random() < 0.7:
        fields["cost"] = max(0, row.cost + rng.randint(-2, 2))
    if extreme and rng.random() < 0.4:
        fields["cost"] = rng.randint(0, 3)
        fields[rng.choice(STATS)] = rng.choice((1, 20, 40, 100))
    if rng.random() < with_keywords:
        fields["keywords"] = rng.sample(KEYWORDS, rng.choice((1, 1, 1, 2, 2, 3)))
    if rng.random() < with_effects:
        for trigger in rng.choices(TRIGGERS, k=rng.choice((1, 1, 1, 2))):
            barred = ("self",) * (trigger == "on_death")
            fields[trigger] = [
                _effect(rng, trigger, barred, extreme) for _ in range(rng.choice((1, 1, 2)))
            ]
    return du.CardDesign(count=rng.choice((0, 1, 1, 2, 2, 3, 4)), tier=tier, **fields)


def _own_class(rng, like, names):
    fields = {"hero_health": like.hero_health + rng.randint(0, 10)}
    if rng.random() < 0.6:
        fields["on_turn"] = [_effect(rng, "on_turn", _FROM_A_LANE)]
    if rng.random() < 0.7:
        kinds = rng.sample(names, min(len(names), rng.randint(2, 8)))
        cards = kinds + rng.choices(kinds, k=rng.randint(10, 24))
        fields["deck"] = {name: cards.count(name) for name in kinds}
    return attrs.evolve(like, **fields)


def card_list(rng, extreme=False):
    """Own cards, and often own classes, in the published game or under house rules."""
    lot = rng.random()
    rules = du.Rules() if lot < 0.6 else house_rules(rng) if lot < 0.95 else wild_rules(rng)
    mix = rng.choice((0.3, 0.5, 0.8)), rng.choice((0.3, 0.6, 0.9))
    cards = {f"card_{n}": _card(rng, rules.tiers, *mix, extreme) for n in range(rng.randint(2, 14))}
    kept = rng.choice((0, 0.3, 0.6, 1))
    tiers = {
        key: attrs.evolve(row, count=int(row.count * kept)) for key, row in rules.tiers.items()
    }
    size = sum(row.count for row in (*tiers.values(), *cards.values()))
    if not 12 <= size <= _MOST_CARDS:
        return card_list(rng, extreme)
    bonuses, names = dict(rules.class_bonuses), [*rules.card_list, *cards]
    for number in range(rng.choice((0, 0, 1, 2, 4))):
        like = rng.choice((du.ClassBonus(), *rules.class_bonuses.values()))
        bonuses[du.HeroClass(f"class_{number}")] = _own_class(rng, like, names)
    return attrs.evolve(rules, tiers=tiers, cards=cards, class_bonuses=bonuses)


def extreme_list(rng):
    return card_list(rng, extreme=True)


def hard_lists():
    """Those on which `tools.find_hard_lists` has seen `Expert` do badly against `heuristic`."""
    return [cardrules.load_rules(du.GAME, path) for path in sorted(HARD_LISTS.glob("*.toml"))]


def unpublished(rng):
    makers = {card_list: 60, extreme_list: 27, house_rules: 9, wild_rules: 4}
    return rng.choices(list(makers), weights=makers.values())[0](rng)
