"""A greedy player that scores each move on its own, by what the card does."""

import random
from collections.abc import Sequence

from duelcreatures._engine import views
from duelcreatures._engine.actions import Action, ChooseClass, HeroAttack, Summon
from duelcreatures._engine.state import CHOOSE_PHASE
from duelcreatures._players.classes import best_class
from duelcreatures._players.options import card_of, class_number, options_of, side_of
from duelcreatures._players.scoring import (
    END_TURN_SCORE,
    HOLD,
    best_summon,
    health_left,
    hero_attack_score,
)
from duelcreatures._players.traits import AT_HERO


def heuristic(view: views.View, actions: Sequence[Action], rng: random.Random) -> Action:
    """Attack with the hero when it can, summon the best card where it does most, then end.

    It is an `Agent`. It judges a card by its stats, keywords and effects, so it plays any card
    list, and it never uses `rng`.
    """
    if len(actions) == 1:
        return actions[0]
    rules = options_of(view.rules)
    if view.phase is CHOOSE_PHASE:
        rival = class_number(view.rules, view.enemy.hero_class) if view.seat else rules.classes[1]
        rows: list[Action] = [*map(ChooseClass, view.rules.class_bonuses)]
        return rows[best_class(rules, sorted(map(rows.index, actions)), rival)]
    own, enemy = side_of(view.rules, view.own), side_of(view.rules, view.enemy)
    if attacks := [action for action in actions if type(action) is HeroAttack]:
        left = health_left(rules, own, enemy)
        aims = [AT_HERO if attack.lane is None else attack.lane for attack in attacks]
        scores = [hero_attack_score(rules, own, enemy, aim, left) for aim in aims]
        return attacks[scores.index(max(scores))]
    # A card that the deck cannot replace hurts the hero in every round from now on.
    fatigue = (rules.hand_size + 1 - len(view.hand) - view.own.deck_size) * rules.fatigue_damage
    lanes: dict[int, int] = {}
    for action in actions:
        if type(action) is Summon:
            lanes[action.card_id] = lanes.get(action.card_id, 0) | 1 << action.lane
    best, kinds = actions[-1], rules.class_bonuses[own.hero_class].kind_of
    best_score = HOLD - 1 if type(best) is Summon else END_TURN_SCORE
    for held in view.hand:
        if held.id in lanes:
            card = card_of(view.rules, held)
            kind = rules.kinds[kinds[card.number]]
            score, lane = best_summon(rules, own, enemy, card, kind, lanes[held.id], fatigue)
            if score > best_score:
                best, best_score = Summon(held.id, lane), score
    return best


def would_hurt(view: views.View, summon: Summon) -> bool:
    """Whether the card's later effects would cost its owner more than it brings."""
    rules, held = view.rules, next(card for card in view.hand if card.id == summon.card_id)
    if not (rules.card_list[held.kind].on_death or rules.card_list[held.kind].on_turn):
        return False
    own, enemy = side_of(rules, view.own), side_of(rules, view.enemy)
    options, card = options_of(rules), card_of(rules, held)
    kind = options.kinds[options.class_bonuses[own.hero_class].kind_of[card.number]]
    return best_summon(options, own, enemy, card, kind, 1 << summon.lane, 0)[0] == HOLD
