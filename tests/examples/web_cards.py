"""Rules files that use every verb, keyword and trigger, for the tests of the page."""

import tempfile
from pathlib import Path

import cardrules
import debtcycle
import duelcreatures

MARKUP = "<img src=x onerror=alert(1)> & <b>co</b>"

DEBT_CYCLE = f"""
players = 3
[cards.levy]
count = 6
on_play = [{{ give_debt = 1, to = "others" }}, {{ draw = 2, to = "next" }}]
[cards.hand]  # The page has a style of this name.
title = "{MARKUP}"
count = 6
on_play = [{{ swap_debts = true, to = "fewest_debts" }}]
[cards.pickpocket]
count = 8
on_play = [{{ take_card = 1, to = "next" }}]
[cards.constructor]
title = "Second wind"
count = 8
on_play = [
    {{ extra_plays = 3, odds = 9 }},
    {{ reverse = true }},
    {{ discard_debt = 1, to = "everyone", odds = 4 }},
]
"""

DUEL = f"""
[tiers.silver]
count = 2
[cards.wall]
count = 2
cost = 2
attack = 0
health = [20, 24]
keywords = ["guard", "defender", "ward"]
[cards.vampire]
tier = "silver"
count = 2
keywords = ["drain", "trample", "charge"]
on_death = [{{ damage = 3, to = "enemies" }}]
[cards.hand]
title = "{MARKUP}"
count = 2
keywords = ["lethal"]
on_summon = [{{ draw = 1 }}, {{ damage = 4, to = "opposite" }}, {{ mana = 1 }}, {{ hero_mana = 2 }}]
[cards.constructor]
title = "War drummer"
count = 2
on_summon = [{{ attack = 2, to = "neighbours" }}, {{ damage = 2, to = "random_enemy" }}]
on_turn = [{{ health = 1, to = "self" }}, {{ defence = -1, to = "enemy_hero" }}]
[class_bonuses.necromancer]
hero_health = -10
on_turn = [{{ damage = 1, to = "enemy_hero" }}]
deck = {{ vampire = 8, wall = 4, bronze = 4, gold = 4 }}
[class_bonuses.lich]
title = "{MARKUP}"
offered = false
hero_health = 500
"""

FILES = {debtcycle: DEBT_CYCLE, duelcreatures: DUEL}


def own_rules(game, before=""):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rules.toml")
        path.write_text(before + FILES[game], encoding="utf-8")
        return cardrules.load_rules(game.GAME, path)


def own_duel():
    """The person holds one of each own card, and faces a wall, a vampire and a plain creature."""
    start = duelcreatures.position(
        own_rules(duelcreatures),
        hands=[["wall", "vampire", "hand", "constructor"], []],
        lanes=[
            {0: ("gold", 12, 5, 30), 1: ("silver", 8, 3, 16), 3: ("vampire", 8, 3, 16)},
            {0: "wall", 1: ("vampire", 5, 3, 1), 2: ("bronze", 1, 1, 6)},
        ],
        round=12,
    )
    return cardrules.Table(duelcreatures.GAME, start=start, seed=1)


def own_debt_cycle():
    """The person holds one of each own card."""
    rules = own_rules(debtcycle)
    start = debtcycle.position(
        rules=rules,
        hands=[[debtcycle.Card(name) for name in ("levy", "hand", "pickpocket", "constructor")]]
        + [[debtcycle.Card.DISCARD]] * 2,
        debts=[5, 4, 2],
        phase=debtcycle.Phase.PLAY,
    )
    return cardrules.Table(debtcycle.GAME, start=start, seed=1)
