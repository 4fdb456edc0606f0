"""A whole game of each, played through `legal_actions` and `apply` and told from its events."""

import random

import debtcycle
import duelcreatures

for game in (debtcycle, duelcreatures):
    rng = random.Random(7)
    state = game.new_game()
    while state.result is None:
        events = []
        action = rng.choice(game.legal_actions(state))
        state = game.apply(state, action, rng, on_event=events.append)
        for event in events:
            print(game.describe(game.redact(event, None)))
    print()
