"""A greedy player that scores each move on its own. Copy it to start a bot of yours."""

import random
from collections.abc import Sequence

from duelcreatures import Action, ChooseClass, ClassBonus, Creature, HeroAttack, Summon, View


def heuristic(view: View, actions: Sequence[Action], rng: random.Random) -> Action:
    """Attack with the hero when it can, summon the dearest card where it does most, then end."""
    hand = {card.id: card for card in view.hand}

    def score(action: Action) -> tuple[int, int]:
        if isinstance(action, Summon):
            return 1, _summon_score(view, hand[action.card_id], action.lane)
        if isinstance(action, HeroAttack):
            return 2, _hero_attack_score(view, action.lane)
        if isinstance(action, ChooseClass):
            return 0, _class_score(view, view.rules.class_bonuses[action.hero_class])
        return 0, 0

    return max(actions, key=score)


def _summon_score(view: View, card: Creature, lane: int) -> int:
    damage, enemy = view.rules.damage, view.enemy
    foe = enemy.lanes[lane]
    if foe is None:
        return card.cost + damage(card.attack, enemy.hero.defence)
    # The foe strikes first, so the card wins the lane only if it needs fewer hits.
    hits_to_win = -(-foe.health // max(1, damage(card.attack, foe.defence)))
    hits_to_lose = -(-card.health // max(1, damage(foe.attack, card.defence)))
    blocked = damage(foe.attack, view.own.hero.defence)
    return card.cost + blocked + (3 if hits_to_win < hits_to_lose else 0)


def _hero_attack_score(view: View, lane: int | None) -> int:
    attack, enemy = view.own.hero.attack, view.enemy
    foe = None if lane is None else enemy.lanes[lane]
    if foe is None:
        dealt = view.rules.damage(attack, enemy.hero.defence)
        return 1_000_000 if dealt >= enemy.hero.health else 6 * dealt
    dealt = view.rules.damage(attack, foe.defence)
    return foe.health + 3 * foe.attack if dealt >= foe.health else dealt


def _class_score(view: View, bonus: ClassBonus) -> int:
    """Roughly, a class's worth in hero health. Defence counts as far as the rules let it."""
    hero = 2 * bonus.hero_attack + bonus.hero_health
    creatures = 12 * bonus.creature_attack + 2 * bonus.creature_health
    defence = (5 * bonus.hero_defence + 11 * bonus.creature_defence) * view.rules.defence_percent
    mana = 10 * bonus.hero_mana + 50 * bonus.extra_mana // bonus.extra_mana_rounds
    return hero + creatures + defence // 100 + mana
