"""Random rules for The Debt Cycle, with cards such as a designer writes, and some wild ones."""

import attrs

from debtcycle import Card, CardDesign, Effect, Rules

_RIVALS = ("rolled", "rolled", "next", "others", "everyone", "fewest_debts")
_ANYONE = ("self",) * 4 + _RIVALS


def _effect(rng):
    amount = rng.choice((1, 1, 1, 2, 2, 2, 3, 3, 4)) if rng.random() < 0.97 else rng.randint(5, 30)
    keys = rng.choice(
        [{"give_debt": amount, "to": rng.choice(_RIVALS)}] * 3
        + [{"discard_debt": amount, "to": rng.choice(_ANYONE)}] * 4
        + [{"draw": amount, "to": rng.choice(_ANYONE)}] * 3
        + [{"swap_debts": True, "to": rng.choice(_RIVALS)}] * 2
        + [{"take_card": amount, "to": rng.choice(_RIVALS)}] * 2
        + [{"reverse": True}, {"extra_plays": amount}]
    )
    return Effect(**keys, odds=rng.randint(1, 9) if rng.random() < 0.25 else None)


def _design(rng, most):
    while True:
        effects = [_effect(rng) for _ in range(rng.choice((1, 1, 1, 1, 2, 2, 2, 3, 3, 5)))]
        if sum(effect.verb == "extra_plays" for effect in effects) <= 1:
            return CardDesign(count=rng.randint(1, most), on_play=effects)


def with_own_cards(rules, rng):
    kinds, most = rng.choice((1, 2, 3, 4, 5, 6, 8, 12, 20)), rng.choice((4, 8, 8, 15))
    return attrs.evolve(rules, cards={f"own_{n}": _design(rng, most) for n in range(kinds)})


def _house_rules(players, rng):
    deck, lot = dict(Rules().deck), rng.random()
    if lot < 0.5:
        deck = {card: rng.randint(card is Card.DEBT, n * 3 // 2) for card, n in deck.items()}
    if lot < 0.1:
        deck = dict.fromkeys(deck, 0) | {Card.DEBT: rng.randint(1, 40)}
    return Rules(
        players=players,
        deck=deck,
        starting_debt=rng.randint(1, 8) if rng.random() < 0.9 else rng.randint(9, 40),
        max_rounds=rng.choice((None, 10, 15, 20, rng.randint(1, 20))),
        must_play=rng.random() < 0.3,
        self_target=rng.random() < 0.7,
        lost_gamble_draws=rng.choice((0, 0, 0, 0, 1, 1, 2, 3)),
        reverse_restarts=rng.random() < 0.3,
    )


def practice(rng):
    """Three in ten are a preset as it stands, at any size of table. Most others have own cards."""
    players, lot = rng.choice((2, 2, 2, 3, 3, 4, 4, 4, 4, 5, 6, 7, 8)), rng.random()
    preset = Rules(players=players) if rng.random() < 0.8 else Rules.digital(players)
    if lot < 0.6:
        return preset if lot < 0.3 else with_own_cards(preset, rng)
    rules = _house_rules(players, rng)
    return rules if lot < 0.7 else with_own_cards(rules, rng)
