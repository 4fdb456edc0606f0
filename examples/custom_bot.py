"""Write a bot, and learn how strong it is.

It also plays from the command line: duelcreatures play --level examples/custom_bot.py:rush
"""

import random
from collections.abc import Sequence

import cardrules
import duelcreatures as duel


def rush(view: duel.View, actions: Sequence[duel.Action], rng: random.Random) -> duel.Action:
    """Go for the enemy hero: the hardest hitter into an open lane, and never mind blocking."""
    attack = {card.id: card.attack for card in view.hand}

    def appeal(action: duel.Action) -> int:
        match action:
            case duel.ChooseClass(hero_class):
                return hero_class is duel.HeroClass.WARRIOR
            case duel.Summon(card_id, lane):
                return attack[card_id] * (2 if view.enemy.lanes[lane] is None else 1)
            case duel.HeroAttack(lane):
                return 1 if lane is None else -1
            case duel.EndTurn():
                return 0

    return max(actions, key=appeal)


if __name__ == "__main__":
    print(
        cardrules.tournament(
            duel.GAME,
            {"rush": rush, "heuristic": duel.agents.heuristic, "random": duel.agents.random_move},
            games=600,
            seed=1,
        )
    )
