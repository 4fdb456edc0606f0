"""A greedy player that scores each move on its own, by what the card does."""

import random
from collections.abc import Sequence

from duelcreatures._engine import views
from duelcreatures._engine.actions import Action, ChooseClass, HeroAttack, Summon
from duelcreatures._engine.cards import Creature
from duelcreatures._engine.state import CHOOSE_PHASE
from duelcreatures._players.appraisal import appraisals, class_rankings
from duelcreatures._players.codes import AT_HERO, keyword_bits
from duelcreatures._players.scoring import (
    END_TURN_SCORE,
    HOLD,
    Appraisal,
    Card,
    Side,
    health_left,
    hero_attack_score,
    summon_score,
    verdict,
)

_NO_CARD = Card(0, 0, 0)


def heuristic(view: views.View, actions: Sequence[Action], rng: random.Random) -> Action:
    """Attack with the hero when it can, summon the best card where it does most, then end."""
    rules = view.rules
    if len(actions) == 1:
        return actions[0]
    if view.phase is CHOOSE_PHASE:
        rival = view.enemy.hero_class if view.seat else rules.classes[1]
        return next(c for c in map(ChooseClass, class_rankings(rules)[rival]) if c in actions)
    known = appraisals(rules)
    own, enemy = _side(view.own, known), _side(view.enemy, known)
    if attacks := [action for action in actions if type(action) is HeroAttack]:
        left = health_left(rules, own, enemy)
        aims = [AT_HERO if attack.lane is None else attack.lane for attack in attacks]
        scores = [hero_attack_score(rules, own, enemy, aim, left) for aim in aims]
        return attacks[scores.index(max(scores))]
    # A card that the deck cannot replace hurts the hero in every round from now on.
    fatigue = (rules.hand_size + 1 - len(view.hand) - view.own.deck_size) * rules.fatigue_damage
    best, best_score, last_id = actions[-1], HOLD - 1, None
    for action in actions:
        score = END_TURN_SCORE
        if type(action) is Summon:
            if action.card_id != last_id:
                held = next(card for card in view.hand if card.id == action.card_id)
                last_id, kind = held.id, known[held.kind]
                card = _card(held, kind)
                settled = 0 if kind.plain else verdict(rules, own, enemy, card, fatigue)
            score = settled or summon_score(rules, own, enemy, card, kind, action.lane, fatigue)
        if score > best_score:
            best, best_score = action, score
    return best


def would_hurt(view: views.View, summon: Summon) -> bool:
    """Whether the card's later effects would cost its owner more than it brings."""
    rules, held = view.rules, next(card for card in view.hand if card.id == summon.card_id)
    if not (rules.card_list[held.kind].on_death or rules.card_list[held.kind].on_turn):
        return False
    known = appraisals(rules)
    own, enemy, kind = _side(view.own, known), _side(view.enemy, known), known[held.kind]
    weighed = rules, own, enemy, _card(held, kind)
    return (verdict(*weighed, 0) or summon_score(*weighed, kind, summon.lane, 0)) == HOLD


def _side(side: views.Side, known: dict[str, Appraisal]) -> Side:
    assert side.hero_class is not None
    lanes, occupied, ready = [_NO_CARD] * len(side.lanes), 0, 0
    for lane, card in enumerate(side.lanes):
        if card is not None:
            lanes[lane] = _card(card, known[card.kind])
            occupied |= 1 << lane
            ready |= card.ready << lane
    hero = Card(side.hero.attack, side.hero.defence, side.hero.health)
    return Side(side.hero_class, hero, side.hero_mana, lanes, occupied, ready)


def _card(card: Creature, kind: Appraisal) -> Card:
    keywords = keyword_bits(card.keywords) if card.keywords else 0
    return Card(card.attack, card.defence, card.health, keywords, kind.effects)
