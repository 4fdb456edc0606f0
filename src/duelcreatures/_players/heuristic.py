"""A greedy player that scores each move on its own. Copy it to start a bot of yours."""

import random
from collections.abc import Sequence

from duelcreatures import (
    Action,
    ChooseClass,
    ClassBonus,
    Creature,
    HeroAttack,
    HeroClass,
    Rules,
    Summon,
    Tier,
    View,
)

_WINS = 1_000_000


def heuristic(view: View, actions: Sequence[Action], rng: random.Random) -> Action:
    """Attack with the hero when it can, summon the dearest card where it does most, then end."""
    hand = {card.id: card for card in view.hand}

    def score(action: Action) -> float:
        if isinstance(action, Summon):
            return _summon_score(view, hand[action.card_id], action.lane)
        if isinstance(action, HeroAttack):
            return _WINS + _hero_attack_score(view, action.lane)
        if isinstance(action, ChooseClass):
            return _class_score(view, action.hero_class)
        return -1

    return max(actions, key=score)


def _summon_score(view: View, card: Creature, lane: int) -> int:
    rules, own, foe = view.rules, view.own, view.enemy.lanes[lane]
    if foe is None:
        gain, bonus = rules.damage(card.attack, view.enemy.hero.defence), 0
    else:
        # The foe strikes first, so the card wins the lane only if it needs fewer hits.
        hits_to_win = -(-foe.health // max(1, rules.damage(card.attack, foe.defence)))
        hits_to_lose = -(-card.health // max(1, rules.damage(foe.attack, card.defence)))
        gain, bonus = rules.damage(foe.attack, own.hero.defence), 3 * (hits_to_win < hits_to_lose)
    # A card that the deck cannot replace hurts the hero in every round from now on.
    fatigue = (rules.hand_size - own.hand_size + 1 - own.deck_size) * rules.fatigue_damage
    if fatigue > 0 and (fatigue >= own.hero.health or gain <= rules.fatigue_damage):
        return -2
    return card.cost + gain + bonus


def _hero_attack_score(view: View, lane: int | None) -> int:
    damage, own, enemy = view.rules.damage, view.own, view.enemy
    threats = [damage(c.attack, enemy.hero.defence) if c and c.ready else 0 for c in own.lanes]
    blow = damage(own.hero.attack, enemy.hero.defence)
    # What the enemy hero will have left after the unblocked creatures and any further attacks.
    left = enemy.hero.health - blow * (own.hero_mana // view.rules.hero_attack_cost - 1)
    left -= sum(threat for threat, foe in zip(threats, enemy.lanes, strict=True) if foe is None)
    if lane is None or (foe := enemy.lanes[lane]) is None:
        return 2 * _WINS if blow >= left else 6 * blow
    dealt = damage(own.hero.attack, foe.defence)
    if dealt < foe.health:
        return dealt
    return _WINS if threats[lane] >= left else foe.health + 3 * foe.attack


def _class_score(view: View, own: HeroClass) -> float:
    """How it races against the enemy's class, or against the worst one that the enemy may pick."""
    rules = view.rules
    known = view.enemy.hero_class if view.seat else rules.classes[1]
    rivals = list(HeroClass) if known is None else [known]
    return min(_pace(rules, own, rival) / _pace(rules, rival, own) for rival in rivals)


def _pace(rules: Rules, own: HeroClass, rival: HeroClass) -> float:
    """Roughly how fast `own` brings down `rival`'s hero. The weights are fitted to games."""
    ours, theirs = rules.class_bonuses[own], rules.class_bonuses[rival]
    silver, armour = rules.tiers[Tier.SILVER], rules.hero.defence[1] + theirs.hero_defence

    def wear(attacker: ClassBonus, victim: ClassBonus) -> float:
        attack = silver.attack[1] + attacker.creature_attack
        dealt = rules.damage(attack, silver.defence[1] + victim.creature_defence)
        return dealt / (silver.health[1] + victim.creature_health) + 0.01

    blow = rules.damage(rules.hero.attack[1] + ours.hero_attack, armour)
    threat = rules.damage(silver.attack[1] + ours.creature_attack, armour)
    mana = (rules.mana(10, 0, own) + 1) / (rules.mana(10, 0, rival) + 1)
    lanes = wear(ours, theirs) / wear(theirs, ours)
    by_hero = 3 * blow * ours.hero_mana / rules.hero_attack_cost
    pace = by_hero + threat * mana * mana + 8 * lanes * lanes + 1
    return pace / (rules.hero.health[1] + theirs.hero_health)
