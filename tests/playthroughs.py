"""Seeded games in plain English. `python -m tests.playthroughs` stores them anew."""

import debtcycle
import duelcreatures
from tests.helpers import FIXTURES, random_game

GAMES = {
    "debtcycle-table": (debtcycle, debtcycle.Rules(), 1),
    "debtcycle-digital": (debtcycle, debtcycle.Rules.digital(3), 2),
    "duelcreatures-default": (duelcreatures, duelcreatures.Rules(), 1),
    "duelcreatures-full-defence": (duelcreatures, duelcreatures.Rules(defence_percent=100), 2),
}


def narrate(game, rules, seed):
    lines = [f"{rules!r}, seed {seed}"]
    for number, (state, action, events, after) in enumerate(random_game(game, seed, rules), 1):
        lines.append(f"{number}. {game.describe(action)} (of {len(game.legal_actions(state))})")
        lines += [f"    {game.describe(event)}" for event in events]
        if number % 25 == 1 or after.result is not None:
            lines += ["", game.describe(game.view(after, 0)), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    for name, setup in GAMES.items():
        (FIXTURES / f"{name}.txt").write_text(narrate(*setup))
