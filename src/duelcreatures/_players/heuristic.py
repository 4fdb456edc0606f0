"""A greedy player that scores each move on its own, by what the card does."""

import random
from collections.abc import Sequence

from duelcreatures._engine import views
from duelcreatures._engine.actions import Action, ChooseClass, HeroAttack, Summon
from duelcreatures._engine.cards import Creature
from duelcreatures._engine.state import CHOOSE_PHASE
from duelcreatures._players.appraisal import appraisals, best_classes
from duelcreatures._players.codes import AT_HERO, keyword_bits
from duelcreatures._players.scoring import (
    END_TURN_SCORE,
    WINS,
    Appraisal,
    Card,
    Side,
    health_left,
    hero_attack_score,
    summon_score,
)

_NO_CARD = Card(0, 0, 0)


def heuristic(view: views.View, actions: Sequence[Action], rng: random.Random) -> Action:
    """Attack with the hero when it can, summon the best card where it does most, then end."""
    rules = view.rules
    if len(actions) == 1:
        return actions[0]
    if view.phase is CHOOSE_PHASE:
        rival = view.enemy.hero_class if view.seat else rules.classes[1]
        choice = ChooseClass(best_classes(rules)[rival])
        return choice if choice in actions else actions[0]
    known = appraisals(rules)
    own, enemy = _side(view.own, known), _side(view.enemy, known)
    hand = {card.id: (_card(card, known), known[card.kind]) for card in view.hand}
    # A card that the deck cannot replace hurts the hero in every round from now on.
    fatigue = (rules.hand_size + 1 - len(hand) - view.own.deck_size) * rules.fatigue_damage
    left = health_left(rules, own, enemy) if own.hero_mana >= rules.hero_attack_cost else 0

    def score(action: Action) -> int:
        if isinstance(action, Summon):
            card, kind = hand[action.card_id]
            return summon_score(rules, own, enemy, card, kind, action.lane, fatigue)
        if isinstance(action, HeroAttack):
            lane = AT_HERO if action.lane is None else action.lane
            return 4 * WINS + hero_attack_score(rules, own, enemy, lane, left)
        return END_TURN_SCORE

    return max(actions, key=score)


def _side(side: views.Side, known: dict[str, Appraisal]) -> Side:
    assert side.hero_class is not None
    lanes, occupied, ready = [_NO_CARD] * len(side.lanes), 0, 0
    for lane, card in enumerate(side.lanes):
        if card is not None:
            lanes[lane] = _card(card, known)
            occupied |= 1 << lane
            ready |= card.ready << lane
    hero = Card(side.hero.attack, side.hero.defence, side.hero.health)
    return Side(side.hero_class, hero, side.hero_mana, lanes, occupied, ready)


def _card(card: Creature, known: dict[str, Appraisal]) -> Card:
    keywords = keyword_bits(card.keywords) if card.keywords else 0
    return Card(card.attack, card.defence, card.health, keywords, known[card.kind].effects)
