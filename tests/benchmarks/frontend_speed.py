"""What a server pays for a move and one client's snapshot as JSON, early and late in a game.

Run `python tests/benchmarks/frontend_speed.py`.
"""

import json
import random
from statistics import mean
from time import process_time

import cardrules
import debtcycle as dc
import duelcreatures as du

HARMLESS = du.Rules(min_damage=0, defence_percent=1000, fatigue_damage=0, max_rounds=3000)
# A view lists the discard pile, so the second of these has views that grow, and the first not.
ONLY_DEBTS = dc.Rules(deck=dict.fromkeys(dc.Card, 0) | {dc.Card.DEBT: 1000}, max_rounds=None)
BIG_DECK = dc.Rules(deck=dict.fromkeys(dc.Card, 100), starting_debt=1000, max_rounds=None)


def move_times(game, rules, seed):
    table, rng, cursor = cardrules.Table(game.GAME, seed=seed, rules=rules), random.Random(seed), 0
    while table.result is None:
        seat = table.state.to_move
        action = rng.choice(table.legal_actions(seat))
        started = process_time()
        table.submit(seat, action, expect=table.version)
        snapshot = table.snapshot(0, cursor)
        json.dumps(game.to_data(snapshot))
        yield 1000 * (process_time() - started)
        cursor = snapshot.cursor


for game, long_rules in ((dc, [ONLY_DEBTS, BIG_DECK]), (du, [HARMLESS])):
    list(move_times(game, game.Rules(), 0))
    usual = [ms for seed in range(200) for ms in move_times(game, game.Rules(), seed)]
    print(f"{game.__name__}: {mean(usual):.3f} ms a move, over {len(usual):,} moves")
    for rules in long_rules:
        long = list(move_times(game, rules, 1))
        early, late = mean(long[200:500]), mean(long[-300:])
        print(f"  a game of {len(long):,} moves: {early:.3f} ms early, {late:.3f} ms late")
