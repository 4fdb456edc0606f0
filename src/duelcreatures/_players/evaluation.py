"""A guess at who will win, for a search that stops before the end."""

import math

from duelcreatures._engine.state import State


def evaluate(state: State, seat: int) -> float:
    """`seat`'s expected payoff in an open game."""
    lead = _strength(state, seat) - _strength(state, 1 - seat)
    return 0.5 + 0.5 * math.tanh(lead / 2)


def _strength(state: State, seat: int) -> float:
    """In log odds. The weights are a logistic fit to games of `heuristic` against itself."""
    rules = state.rules
    hero, enemy = state._heroes[seat], state._heroes[1 - seat]
    # Health is measured in whole heroes, so that the weights carry over to other rules.
    whole = max(1, sum(rules.hero.health) / 2)
    enemy_life = enemy.health + whole / 5

    force = unblocked = 0.0
    for card, foe in zip(state._lanes[seat], state._lanes[1 - seat], strict=True):
        if card is not None:
            threat = rules.damage(card.attack, enemy.defence)
            force += math.sqrt(threat * card.health)
            unblocked += threat if foe is None else 0
    blow = rules.damage(hero.attack, enemy.defence) / enemy_life
    moving = state.to_move == seat
    return (
        2.7 * math.log(hero.health + whole / 5)
        + (5.5 * force + 1.5 * unblocked) / whole
        + blow * (3.5 + 6.8 * state._hero_mana[seat] / rules.hero_attack_cost)
        + moving * (0.2 + 5.5 * unblocked / enemy_life)
        + 0.75 * min(len(state._decks[seat]), 5)
        + 4.3 * sum([card.cost for card in state._hands[seat]]) / whole
    )
