"""Seeded games, as facts and in English. `python -m tests.playthroughs` stores the English anew.

The facts are what a seed must give for good. They were stored by release 1.0.0.
"""

import debtcycle
import duelcreatures
from tests.helpers import FIXTURES, random_game

ENGLISH = FIXTURES / "english"
GAMES = {
    "debtcycle-table": (debtcycle, debtcycle.Rules(), 1),
    "debtcycle-digital": (debtcycle, debtcycle.Rules.digital(3), 2),
    "duelcreatures-default": (duelcreatures, duelcreatures.Rules(), 1),
    "duelcreatures-full-defence": (duelcreatures, duelcreatures.Rules(defence_percent=100), 2),
}


def facts(game, rules, seed):
    """Each action and event, and now and then a view or state, as lines of JSON."""
    values = [rules]
    for number, (_, action, events, after) in enumerate(random_game(game, seed, rules), 1):
        values += [action, *events]
        if number % 25 == 1 or after.result is not None:
            values += [game.view(after, 0), after]
    return "".join(f"{game.to_json(value)}\n" for value in values)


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
        (ENGLISH / f"{name}.txt").write_text(narrate(*setup))
